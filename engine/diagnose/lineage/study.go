// Package lineage tells what became of each row of a join's tables, and where each row of its result came from.
//
// The optimiser removes the very rows that need explaining, so a Study never looks inside the real run. The workers
// bring the tables to the leader, which replays the analysed plan there, one operator at a time, and notes
// how the rows of each relate to those of the next. The replayed rows are then paired with the real ones by value.
package lineage

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/plan"
)

// Subject is a join, and what is known around it.
type Subject struct {
	diagnose.Subject
	// Run is nil if the query failed.
	Run *diagnose.Run
	// Sources are the frames whose rows a side's are numbered by. The default is the join's own input.
	Sources [2]*frame.Frame
	// IsAnti reads a left join, whose matches a filter then removes, as the anti join that it stands for.
	IsAnti bool
	// MayInvent is set if the Run may have rows that the plan does not give, as under the textbook salt.
	MayInvent bool
}

// Study is one join, row by row.
// Only New and Collect involve other workers. All else is for the leader, after Match.
type Study struct {
	Subject
	Settings conf.Settings
	// Request is the one that the study now works for, which may be cancelled.
	Request cluster.Link
	// Join is the analysed join. Later has the operators above it that its rows can be followed through, from the
	// bottom, and what the last of them gives is the result. Errors give NULL in all of them.
	Join  *plan.Join
	Later []plan.Node
	// Type is that of Join, unless IsAnti is set.
	Type  plan.JoinType
	Sides [2]*Input
	matching

	condition *expr.Expr
	later     []passage
	// isWhole is set if the result is that of the Run.
	isWhole bool
	// total counts the rows of the result. Once Collect has found them few enough, actual has them.
	total     int
	actual    *table.Batch
	collected bool
	// others has the rows of the other side of each later join.
	others map[plan.Node]table.Batch
	traced *trace
	copied []*expr.Expr
}

// Input is one side of the join.
type Input struct {
	// Rows reach the join.
	Rows
	// Numbering is how a join by position numbers them, and Unnumbered the rows just before that.
	Numbering  frame.WithIndex
	Unnumbered Rows
	// IsShuffled is set if they are shuffled before they are numbered.
	IsShuffled bool

	source Rows
	// width counts the table's own columns.
	width int
	steps []passage
	// checkpoints has the real output of each step that depends on where rows lie.
	checkpoints map[plan.Node]table.Batch
	trail       trail
	// fetch is set if Rows may lack columns.
	fetch func(rows []int32) (Rows, error)
}

// New brings the join's tables to the leader.
func New(w *cluster.Worker, subject Subject) (*Study, error) {
	s := &Study{Subject: subject, Settings: subject.Analyzer.Settings, Request: w.Link}
	root, err := optimize.AsJoins(s.Plan, s.Settings, s.Analyzer.NewID)
	if err != nil {
		return nil, err
	}
	if join, _ := diagnose.Locate(root, s.JoinID); join != nil {
		s.condition = join.Condition
	}
	root = plan.Up(root, func(node plan.Node) plan.Node { return plan.MapExpressions(node, forgiving) })
	join, above := diagnose.Locate(root, s.JoinID)
	if join == nil || plan.IsCorrelated(join) {
		return nil, fault.Unsupported("lineage.noJoin")
	}
	s.Join, s.Type, s.later = join, join.Type, follow(join, above)
	s.Later = above[:len(s.later)]
	s.isWhole = s.Run != nil && !s.Run.IsPart && s.top() == root
	if s.IsAnti {
		s.Type = plan.LeftAnti
	}
	for _, side := range plan.Sides {
		if s.Sides[side], err = s.gather(w, side); err != nil {
			return nil, err
		}
	}
	return s, s.countResult(w)
}

// top is the operator that gives the result.
func (s *Study) top() plan.Node {
	if len(s.Later) == 0 {
		return s.Join
	}
	return s.Later[len(s.Later)-1]
}

func (s *Study) countResult(w *cluster.Worker) error {
	switch {
	case s.Run == nil:
	case s.isWhole:
		s.total = s.Run.RowCount
	default:
		result, err := s.Rows(w, plan.NewProject(s.top(), nil))
		if err != nil {
			return err
		}
		s.total = result.RowCount()
	}
	return nil
}

// forgiving makes errors NULL, since a replay also computes the values that the real run's optimiser spares.
func forgiving(e *expr.Expr) *expr.Expr {
	changed := e.MapArgs(forgiving)
	if changed == e && e.Mode != expr.ANSI {
		return e
	}
	changed = new(*changed)
	if e.Mode == expr.ANSI {
		changed.Mode = expr.Try
	}
	if e.Source == "" && !e.Implicit && e.Kind != expr.Alias {
		// Messages quote it as it was.
		changed.Source = Text(e)
	}
	return changed
}

// descend goes down to the top operator of a frame, and lists those above it from the bottom.
func descend(node plan.Node, source *frame.Frame) (_ plan.Node, above []plan.Node) {
	for ; source != nil && node.Origin() != source; node = node.Children()[0] {
		above = append(above, node)
	}
	slices.Reverse(above)
	return node, above
}

func (s *Study) gather(w *cluster.Worker, side plan.Side) (_ *Input, err error) {
	source, above := descend(s.Join.Sides[s.JoinSide(side)], s.Sources[side])
	in := &Input{
		source: Rows{Refs: source.Output()}, width: len(source.Output()), steps: follow(source, above),
		checkpoints: map[plan.Node]table.Batch{},
	}
	if len(in.steps) < len(above) {
		return nil, fault.Unsupported("lineage.noProvenance", "table", s.Name(side))
	}
	if own := s.Analyzer.Analyzed(s.Sources[side]); own != nil {
		// A later filter may have widened it.
		in.width = len(own.Output())
	}
	if in.source.Batch, err = Bring(w, s.Subject.Subject, source, s.Name(side)); err != nil {
		return nil, err
	}
	for _, step := range in.steps {
		if call, numbers := callOf(step).(frame.WithIndex); numbers && in.Numbering.Method == "" {
			in.Numbering, in.IsShuffled = call, diagnose.Shuffles(step.input)
		}
		if step.byPlacement {
			if in.checkpoints[step.Node], err = Bring(w, s.Subject.Subject, step.Node, s.Name(side)); err != nil {
				return nil, err
			}
		}
	}
	return in, nil
}

// callOf is the call that an operator came from, or nil.
func callOf(node plan.Node) frame.Call {
	if node.Origin() == nil {
		return nil
	}
	return node.Origin().Call
}

// Collect brings the real result to the leader, for Lineage and Fates.
func (s *Study) Collect(w *cluster.Worker) (err error) {
	if s.collected || s.Run.IsPreview || IsTooLarge(s.total, len(s.Output())) {
		return nil
	}
	s.others = map[plan.Node]table.Batch{}
	for _, step := range s.later {
		if join, isJoin := step.Node.(*plan.Join); isJoin {
			other := join.Sides[1-slices.Index(join.Sides[:], step.input)]
			if s.others[join], err = Bring(w, s.Subject.Subject, other, ""); err != nil {
				return err
			}
		}
	}
	var rows table.Batch
	if s.isWhole {
		rows, err = s.Run.Result.Collect(w, 0, s.total)
	} else {
		rows, err = Bring(w, s.Subject.Subject, s.top(), "")
	}
	if err == nil {
		s.actual, s.collected = &rows, true
	}
	return err
}

// prepare takes a table through its steps.
func (s *Study) prepare(in *Input) (err error) {
	in.Rows, in.Unnumbered, in.trail = in.source, Rows{}, nil
	for _, step := range in.steps {
		if frame.Is[frame.WithIndex](step.Origin()) && in.Unnumbered.Refs == nil {
			in.Unnumbered = in.Rows
		}
		var hops trail
		if actual, ok := in.checkpoints[step.Node]; ok {
			hops, _, err = replay{study: s, Rows: in.Rows, unsure: expr.Set{}}.reconcile([]passage{step}, actual)
			in.Rows = Rows{step.Output(), actual}
		} else {
			r := replay{study: s, Rows: in.Rows}
			err = r.apply(step)
			in.Rows, hops = r.Rows, r.trail
		}
		if in.trail = append(in.trail, hops...); err != nil {
			return err
		}
	}
	return nil
}

// Name is a side's table.
func (s *Study) Name(side plan.Side) string { return s.Names[side] }

// IsPositional tells whether the join is on row numbers.
func (s *Study) IsPositional() bool { return s.Sides[plan.Left].Numbering.Method != "" }

func (s *Study) shape() Tally { return Tally{Type: s.Type, Swapped: s.Swapped} }

// Base is the side that the join is about.
func (s *Study) Base() plan.Side { return s.shape().Base() }

// KeepsUnmatched tells whether a side's rows come out with no partner.
func (s *Study) KeepsUnmatched(side plan.Side) bool { return s.shape().KeepsUnmatched(side) }

// Returns tells whether a side's rows can come out at all.
func (s *Study) Returns(side plan.Side) bool { return s.shape().Returns(side) }
