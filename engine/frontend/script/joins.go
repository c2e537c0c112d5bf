package script

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/session"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// joinRecord is a join that ran or failed, kept so that it can be explained afterwards.
type joinRecord struct {
	origin      *frame.Frame
	left, right plan.Node
	how         string
	keys        []string
	condition   *expr.Expr
	variables   [2]string
	settings    map[string]string
	// node is nil if the call failed.
	node *plan.Join
	// ran is the first action that had the join in it, or nil if there was none or it failed.
	ran     *query.Query
	failure error
}

// noteJoin keeps a call of join.
func (s *Session) noteJoin(f *frame.Frame, variables [2]string, failure error) {
	call := f.Call.(frame.Join)
	record := &joinRecord{
		origin: f, left: s.Analyzed(f.Inputs[plan.Left]), right: s.Analyzed(f.Inputs[plan.Right]), how: call.How,
		keys: call.Using, condition: call.Condition, variables: variables, settings: s.Conf(), failure: failure,
	}
	if record.left != nil && record.right != nil {
		s.joins = append(s.joins, record)
	}
}

// noteFailedStatement keeps the join at which the analysis of some SQL failed, if it did at one.
func (s *Session) noteFailedStatement(met []*frame.Frame, failure error) {
	for _, f := range met {
		if frame.Is[frame.Join](f) && s.Analyzed(f) == nil {
			s.noteJoin(f, [2]string{}, failure)
			return
		}
	}
}

// noteRun marks the joins of an action as run. Those of SQL and of subqueries are first met here.
func (s *Session) noteRun(analyzed plan.Node, e *session.Execution, failure error) {
	joined, err := optimize.AsJoins(analyzed, s.Settings, s.NewID)
	if err != nil {
		joined = analyzed
	}
	var joins []*plan.Join
	plan.Visit(joined, func(node plan.Node) {
		if join, isJoin := node.(*plan.Join); isJoin && !plan.IsCorrelated(join) {
			joins = append(joins, join)
		}
	})
	slices.SortStableFunc(joins, func(a, b *plan.Join) int { return a.Origin().ID - b.Origin().ID })
	for _, join := range joins {
		if record := s.recordOf(join); record.node == nil || failure != nil {
			record.node, record.left, record.right = join, join.Left(), join.Right()
			if record.failure, record.settings = failure, s.Conf(); e != nil {
				record.ran = e.Query
			}
			if record.keys == nil {
				record.condition = join.Condition
			}
		}
	}
}

func (s *Session) recordOf(join *plan.Join) *joinRecord {
	at := slices.IndexFunc(s.joins, func(record *joinRecord) bool { return record.origin == join.Origin() })
	if at >= 0 {
		return s.joins[at]
	}
	record := &joinRecord{origin: join.Origin(), how: string(join.Type)}
	if call, isJoin := join.Origin().Call.(frame.Join); isJoin {
		record.keys = call.Using
	}
	s.joins = append(s.joins, record)
	return record
}

// joinSummary names a join in a list.
type joinSummary struct {
	Index int    `json:"index"`
	Line  int    `json:"line"`
	Left  string `json:"left"`
	Right string `json:"right"`
	How   string `json:"how"`
	// Failure is the condition with which the join, or an action on it, failed.
	Failure string `json:"failure,omitempty"`
}

// MaxListed is the most joins that are offered. Those that a loop makes after that are left out.
const MaxListed = 100

// listJoins lists those that ran or failed. WithLast adds the last that was made, which an error may be about.
type listJoins struct{ WithLast bool }

func (l listJoins) answer(s *request) (any, error) {
	summaries := []joinSummary{}
	for index, record := range s.joins {
		isWanted := record.failure != nil || record.ran != nil && len(summaries) < MaxListed || l.WithLast && index == len(s.joins)-1
		if !isWanted {
			continue
		}
		names := record.tableNames()
		summary := joinSummary{Index: index, Line: record.origin.Line, Left: names[plan.Left], Right: names[plan.Right], How: record.spelling()}
		if record.failure != nil {
			summary.Failure = fault.From(record.failure).Condition
		}
		summaries = append(summaries, summary)
	}
	return summaries, nil
}

var spellings = map[plan.JoinType]string{
	plan.Inner: "inner", plan.Cross: "cross", plan.LeftOuter: "left", plan.RightOuter: "right", plan.FullOuter: "full",
	plan.LeftSemi: "left_semi", plan.LeftAnti: "left_anti",
}

func (j *joinRecord) spelling() string {
	if t, err := plan.ParseJoinType(j.how); err == nil {
		return spellings[t]
	}
	return j.how
}

// tableNames prefers the script's variables, then aliases.
func (j *joinRecord) tableNames() (names [2]string) {
	for side, input := range []plan.Node{j.left, j.right} {
		for plan.Is[*plan.ResolvedHint](input) || plan.Is[*plan.Filter](input) || plan.Is[*plan.Project](input) {
			input = input.Children()[0]
		}
		alias, isAlias := input.(*plan.SubqueryAlias)
		switch isPlain := func(name string) bool { return name != "" && expr.QuoteIfNeeded(name) == name && name[0] != '_' }; {
		case isPlain(j.variables[side]):
			names[side] = j.variables[side]
		case isAlias && isPlain(alias.Name()):
			names[side] = alias.Name()
		default:
			names[side] = plan.Side(side).String() + "_side"
		}
	}
	if plan.Spelling(names[plan.Left]) == plan.Spelling(names[plan.Right]) {
		names[plan.Right] += "_2"
	}
	return names
}

// strategy finds how the script's own plan was to run the join, or nil if the optimiser removed or moved it.
func (j *joinRecord) strategy() *physical.Join {
	if j.ran == nil {
		return nil
	}
	for _, join := range physical.Collect[*physical.Join](j.ran.Physical.Root) {
		if join.Logical().Origin() == j.origin {
			return join
		}
	}
	return nil
}
