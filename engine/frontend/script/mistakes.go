package script

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// mistake is a call that could not be analysed.
type mistake struct {
	call    *frame.Frame
	failure error
}

// mistakesAt explains why a join could not be analysed, or why a later call could not if this join is at fault.
func (s *Session) mistakesAt(j *joinRecord) []*finding.Finding {
	failed := s.lastMistake
	if j.node == nil {
		failed = mistake{j.origin, j.failure}
	}
	if failed.call == nil || !frame.Is[frame.Join](j.origin) {
		return nil
	}
	isOnJoin := false
	failed.call.Walk(func(f *frame.Frame) { isOnJoin = isOnJoin || f == j.origin })
	if !isOnJoin || fault.From(failed.failure).Condition == finding.Ambiguous && !s.bringsNamesakes(j, failed.call) {
		return nil
	}
	t, _ := plan.ParseJoinType(j.call().How)
	return finding.Explain(finding.Mistake{
		Analyzer: s.Analyzer, Failure: fault.From(failed.failure), Result: failed.call,
		Inputs: [2]*frame.Frame(j.origin.Inputs), Names: j.tableNames(), Type: t, Using: j.call().Using,
	})
}

// bringsNamesakes tells whether a name in a call could mean a column from either side of a join.
func (s *Session) bringsNamesakes(j *joinRecord, failed *frame.Frame) bool {
	if failed == j.origin {
		return true
	}
	inputs := expr.Map(failed.Inputs, s.Analyzed)
	for _, input := range inputs {
		if input == nil {
			return false
		}
		join, _ := diagnose.Locate(input, j.origin.ID)
		for _, name := range expr.Parts(failed.Call.Expressions(), expr.OfKind(expr.Name)) {
			meant := expr.Keep(input.Output(), func(column *expr.Expr) bool {
				return len(name.Path) == 1 && s.Settings.SameName(column.Name, name.Path[0])
			})
			has := func(side plan.Node) bool { return slices.ContainsFunc(meant, plan.OutputSet(side).Has) }
			if join != nil && has(join.Left()) && has(join.Right()) {
				return true
			}
		}
	}
	return false
}
