package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// pruneFilters removes the terms that already hold of a filter's input, and settles a filter on a literal.
//
//	Filter true    =>   its child
//	Filter false   =>   LocalRelation <empty>
func pruneFilters(filter *plan.Filter) plan.Node {
	switch {
	case filter.Condition.IsBool(true):
		return filter.Child
	case isLiteral(filter.Condition):
		return plan.Empty(filter.Output())
	}
	known := constraints(filter.Child)
	redundant, needed := expr.Split(filter.Condition.Conjuncts(), func(term *expr.Expr) bool { return term.In(known) })
	if redundant == nil {
		return filter
	}
	return plan.Filtered(filter.Child, needed...)
}
