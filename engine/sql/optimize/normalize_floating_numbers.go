package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// normalizeFloatingNumbers wraps floating-point join keys, so that 0.0 and -0.0, and all NaNs, hash alike. As in
// Spark, the planner does the same for grouping keys.
//
//	a.d = b.d   =>   normalizenanandzero(a.d) = normalizenanandzero(b.d)
func normalizeFloatingNumbers(node *plan.Join) plan.Node {
	keys, residual := node.Keys()
	if !slices.ContainsFunc(keys[plan.Left], func(key *expr.Expr) bool { return key.Type.IsFloating() }) {
		return node
	}
	var terms []*expr.Expr
	for i, key := range keys[plan.Left] {
		terms = append(terms, function.Call("=", function.Normalized(key), function.Normalized(keys[plan.Right][i])))
	}
	if residual != nil {
		terms = append(terms, residual)
	}
	return node.WithCondition(function.And(terms...))
}
