package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// inlineCTE puts each query of a WITH clause wherever it is used. One with random values that is used twice must give
// the same rows both times, so it goes behind an exchange, which is then reused. Spark leaves that last part to
// ReplaceCTERefWithRepartition.
//
//	WITH t AS (SELECT k FROM a) SELECT * FROM t   =>   SELECT * FROM (SELECT k FROM a)
func inlineCTE(root plan.Node) plan.Node {
	if plan.Find(root, plan.Is[*plan.WithCTE]) == nil && !plan.Computes(root, expr.OfKind(expr.Subquery)) &&
		plan.Find(root, plan.Is[*plan.CTERelationRef]) == nil {
		return root
	}
	root = plan.WithSubqueries(transformUp(func(with *plan.WithCTE) plan.Node { return with.Query() }))(root)
	uses := map[int]int{}
	plan.Visit(root, func(node plan.Node) {
		if ref, isRef := node.(*plan.CTERelationRef); isRef {
			uses[ref.ID]++
		}
	})
	return plan.WithSubqueries(transformUp(func(ref *plan.CTERelationRef) plan.Node {
		isRandom := plan.Find(ref.Child, func(node plan.Node) bool { return !plan.IsDeterministic(node) }) != nil
		if isRandom && uses[ref.ID] > 1 && !plan.IsCorrelated(ref.Child) {
			return &plan.Repartition{Unary: plan.Over(ref.Child), Shuffle: true}
		}
		return ref.Child
	}))(root)
}
