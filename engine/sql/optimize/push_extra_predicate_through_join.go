package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// pushExtraPredicateThroughJoin filters each side by what an OR over both sides implies of that side alone.
//
//	ON (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)   =>   also a.x = 1 OR a.x = 3, and b.y = 2 OR b.y = 4
func pushExtraPredicateThroughJoin(join *plan.Join) plan.Node {
	_, mixed := bySide(join.Condition.Conjuncts(), join)
	for _, side := range plan.Sides {
		if child := join.Sides[side]; takesJoinTerms(join, side) {
			join = join.WithSide(side, plan.Filtered(child, impliedOn(plan.OutputSet(child), function.And(mixed...))))
		}
	}
	return join
}

// impliedOn gives a condition on these columns alone that holds wherever e does, or nil.
func impliedOn(columns expr.Set, e *expr.Expr) *expr.Expr {
	if e == nil || !e.Is("and", "or") {
		if e != nil && columns.Covers(e) {
			return e
		}
		return nil
	}
	parts := []*expr.Expr{impliedOn(columns, e.Args[0]), impliedOn(columns, e.Args[1])}
	parts = slices.DeleteFunc(parts, func(part *expr.Expr) bool { return part == nil })
	if e.Is("or") && len(parts) < 2 {
		return nil
	}
	return function.Chain(e.Name, parts)
}
