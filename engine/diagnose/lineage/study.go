// Package lineage tells what became of each row of a join's tables, and where each row of its result came from.
//
// The optimiser removes the very rows that need explaining, so a Study never looks inside the real run. The workers
// bring the tables to the leader, which replays the analysed, unsalted plan there, one operator at a time, and notes
// how the rows of each relate to those of the next. The replayed rows are then paired with the real ones by value.
package lineage

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// Limits that keep a study within the leader's memory, and within seconds.
const (
	// MaxRows is the most rows of a table that is studied, and of a join whose rows are traced.
	MaxRows = 5_000_000
	// MaxCells bounds the same by rows times columns.
	MaxCells = 100_000_000
	// MaxTested is the most pairs of rows that a condition other than equal keys is tested on.
	MaxTested = 25_000_000
)

// Study is one scenario's join, row by row. Its sides are the scenario's, whichever the join puts first.
// Only New and Collect involve other workers. All else is for the leader, after Match.
type Study struct {
	// Program is the scenario without salt and hints.
	*scenario.Program
	// Request is the one that the study now works for, which may be cancelled.
	Request cluster.Link
	// Outcome is the real run, or nil if that failed.
	Outcome *scenario.Outcome
	// Join is the analysed join, and Later the operators above it, from the bottom. Errors give NULL in both.
	Join  *plan.Join
	Later []plan.Node
	// Type is that of Join, unless an anti join is written as a left join.
	Type  plan.JoinType
	Sides [2]*Input
	matching

	// actual is the real result, once Collect has found it small enough.
	actual    *table.Batch
	collected bool
	traced    *trace
}

// Input is one side of the join.
type Input struct {
	// Rows reach the join.
	Rows
	// Unnumbered is the rows just before a join by position numbers them.
	Unnumbered Rows

	source Rows
	// width counts the table's own columns.
	width int
	steps []plan.Node
	// checkpoints has the real output of each step that depends on where rows lie.
	checkpoints map[plan.Node]table.Batch
	trail       trail
}

func isTooLarge(rows, columns int) bool { return rows > MaxRows || rows*columns > MaxCells }

func tooLarge(what string) error {
	return fault.New(fault.LimitExceeded, "Up to %s or %s can be explained, and %s has more.", Count(MaxRows, "row"), Count(MaxCells, "cell"), what)
}

// New brings a scenario's tables to the leader.
func New(in scenario.Runner, written scenario.Scenario, outcome *scenario.Outcome) (_ *Study, err error) {
	s := &Study{Request: in.Link, Outcome: outcome}
	if s.Program, err = scenario.Build(written.Plain(), in.Loaded); err != nil {
		return nil, err
	}
	root, err := s.AsJoins()
	if err != nil {
		return nil, err
	}
	root = plan.Up(root, func(node plan.Node) plan.Node { return plan.MapExpressions(node, forgiving) })
	s.Join = scenario.MainJoin(root)
	_, s.Later = descend(root, func(node plan.Node) bool { return node == s.Join })
	if s.Type = s.Join.Type; written.Join.Via != "" {
		s.Type = plan.LeftAnti
	}
	for _, side := range plan.Sides {
		if s.Sides[side], err = s.gather(in.Worker, side); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// forgiving makes errors NULL, since a replay also computes the values that the real run's optimiser spares.
func forgiving(e *expr.Expr) *expr.Expr {
	return e.Up(func(part *expr.Expr) *expr.Expr {
		if part.Mode != expr.ANSI {
			return part
		}
		changed := *part
		changed.Mode = expr.Try
		return &changed
	})
}

// descend finds the topmost operator of a kind that a call made, and lists those above it from the bottom.
func descend(node plan.Node, isEnd func(plan.Node) bool) (_ plan.Node, above []plan.Node) {
	for ; !isEnd(node); node = node.Children()[0] {
		above = append(above, node)
	}
	slices.Reverse(above)
	return node, above
}

func (s *Study) gather(w *cluster.Worker, side plan.Side) (_ *Input, err error) {
	origin := s.Tables[side]
	source, steps := descend(s.Join.Sides[s.JoinSide(side)], func(node plan.Node) bool { return node.Origin() == origin })
	own, _ := s.Analyzer.Analyze(origin)
	in := &Input{source: Rows{Refs: source.Output()}, width: len(own.Output()), steps: steps, checkpoints: map[plan.Node]table.Batch{}}
	if in.source.Batch, err = s.bring(w, source, side); err != nil {
		return nil, err
	}
	for _, step := range steps {
		if dependsOnPlacement(step) {
			if in.checkpoints[step], err = s.bring(w, step, side); err != nil {
				return nil, err
			}
		}
	}
	return in, nil
}

func (s *Study) bring(w *cluster.Worker, node plan.Node, side plan.Side) (table.Batch, error) {
	refusal, columns := tooLarge(s.Scenario.Table(side).Name), len(node.Output())
	scan, isScan := node.(*plan.Scan)
	switch series := plan.First[*plan.Range](node); {
	case isScan && isTooLarge(scan.Table.Source.Rows(), columns), series != nil && series.Series.Len() > MaxRows:
		return table.Batch{}, refusal
	case isScan && (scan.Table.Source.Starts == nil || w.Size() == 1):
		return scan.Table.Source.Held, nil
	case isScan:
		// Spark's partitions would put the files of a folder in another order than the table shows.
		asHeld := *scan.Table
		asHeld.Bounds = asHeld.Source.Starts
		node = plan.Edit(scan, func(scan *plan.Scan) { scan.Table = &asHeld })
	}
	result, err := query.Execute(w, s.Analyzer, node)
	if err != nil {
		return table.Batch{}, err
	} else if isTooLarge(result.RowCount(), columns) {
		return table.Batch{}, refusal
	}
	return result.Collect(w, 0, result.RowCount())
}

// Collect brings the real result to the leader, for Lineage and Fates.
func (s *Study) Collect(w *cluster.Worker) error {
	o := s.Outcome
	if s.collected || o.Explosion != nil || isTooLarge(o.RowCount, len(o.Schema())) {
		return nil
	}
	rows, err := o.Rows(w, 0, o.RowCount)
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
		if actual, ok := in.checkpoints[step]; ok {
			hops, _, err = replay{study: s, Rows: in.Rows, unsure: expr.Set{}}.reconcile([]plan.Node{step}, actual)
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
func (s *Study) Name(side plan.Side) string { return s.Scenario.Table(side).Name }

// Base is the side that the join is about: the one that it preserves or filters, or else the left.
func (s *Study) Base() plan.Side {
	if s.Type == plan.RightOuter {
		return plan.Right
	}
	return s.JoinSide(plan.Left)
}

// KeepsUnmatched tells whether a side's rows come out with no partner.
func (s *Study) KeepsUnmatched(side plan.Side) bool { return s.Type.KeepsUnmatched(s.JoinSide(side)) }

// Returns tells whether a side's rows can come out at all.
func (s *Study) Returns(side plan.Side) bool { return !s.Type.IsExistence() || side == s.Base() }
