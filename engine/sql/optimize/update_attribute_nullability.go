package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// updateAttributeNullability makes each reference to a column as nullable as the child now says that it is. Other
// rules leave references stale, as when an outer join becomes an inner one.
//
//	Project [b.id (nullable)]   =>   Project [b.id (not null)]
//	+- Join Inner                    +- Join Inner
func updateAttributeNullability(node plan.Node) plan.Node {
	inputs := expr.Pair(plan.Inputs(node), plan.Inputs(node))
	return plan.MapExpressions(node, func(e *expr.Expr) *expr.Expr {
		return e.Up(func(part *expr.Expr) *expr.Expr {
			if input, ok := inputs[part.ID]; ok && part.Kind == expr.Column {
				return part.WithNullable(input.MayBeNull)
			}
			return part
		})
	})
}
