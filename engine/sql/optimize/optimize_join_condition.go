package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// optimizeJoinCondition recognises a null-safe equality that is spelled out, so that the join gets a key.
//
//	a.k = b.k OR (a.k IS NULL AND b.k IS NULL)   =>   a.k <=> b.k
func optimizeJoinCondition(join *plan.Join) plan.Node {
	var rewrite func(e *expr.Expr) *expr.Expr
	rewrite = func(e *expr.Expr) *expr.Expr {
		for i := 0; i < len(e.Args) && e.Is("or"); i++ {
			if equality := e.Args[i]; equality.Is("=") {
				bothNull := function.And(function.Call("isnull", equality.Args[0]), function.Call("isnull", equality.Args[1]))
				if e.Args[1-i].Same(bothNull) {
					return function.Call("<=>", equality.Args...)
				}
			}
		}
		// <=> gives false where the OR gives NULL. Under NOT, or in a function, that would change the result.
		if e.Is("and", "or") {
			return e.MapArgs(rewrite)
		}
		return e
	}
	return plan.MapExpressions(join, rewrite)
}
