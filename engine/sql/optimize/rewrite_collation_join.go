package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// rewriteCollationJoin has two collated columns joined by the bytes of their keys, which can be hashed. As in Spark,
// any other collated key is left to a sort-merge join.
//
//	a.name = b.name   =>   collationkey(a.name) = collationkey(b.name)
func rewriteCollationJoin(join *plan.Join) plan.Node {
	if join.Condition == nil {
		return join
	}
	isCollated := func(e *expr.Expr) bool { return isColumn(e) && e.Type.Collation != "" }
	condition := join.Condition.Up(func(e *expr.Expr) *expr.Expr {
		if !e.Is("=", "<=>") || !expr.All(e.Args, isCollated) {
			return e
		}
		return e.MapArgs(func(column *expr.Expr) *expr.Expr { return function.Call(function.CollationKey, column) })
	})
	if condition == join.Condition {
		return join
	}
	return join.WithCondition(condition)
}
