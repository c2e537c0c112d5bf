package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// eliminateSorts drops sort keys that are constant, and a sort under another sort, a join, or an aggregate that does
// not depend on order.
//
//	Aggregate [max(x)]        Aggregate [max(x)]
//	+- Sort [k]          =>   +- a
//	   +- a
func eliminateSorts(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Sort:
		constants, keys := expr.Split(node.Keys, func(key *expr.Expr) bool { return key.Args[0].Constant() })
		if keys == nil {
			return eliminateSorts(node.Child)
		} else if constants != nil {
			node = plan.Edit(node, func(sort *plan.Sort) { sort.Keys = keys })
		}
		return plan.WithChildren(node, withoutSorts(node.Child, node.Global))
	case *plan.Join:
		return plan.MapChildren(node, func(side plan.Node) plan.Node { return withoutSorts(side, true) })
	case *plan.Aggregate:
		if !expr.AnyIn(node.Results, dependsOnOrder) {
			return plan.WithChildren(node, withoutSorts(node.Child, true))
		}
	default:
	}
	return node
}

// dependsOnOrder is true even of a sum of floating-point numbers, which rounds at each step.
func dependsOnOrder(e *expr.Expr) bool {
	if e.Is("sum", "avg", "mean") {
		return function.DistinctOperands(e)[0].Type.IsFloating()
	}
	return function.IsAggregate(e) && !e.Is("count", "min", "max")
}

func withoutSorts(node plan.Node, evenGlobal bool) plan.Node {
	switch node := node.(type) {
	case *plan.Sort:
		if evenGlobal || !node.Global {
			return withoutSorts(node.Child, evenGlobal)
		}
	case *plan.Project, *plan.Filter, *plan.LocalLimit, *plan.Repartition:
		if plan.IsDeterministic(node) {
			return plan.WithChildren(node, withoutSorts(node.Children()[0], evenGlobal || plan.Is[*plan.Repartition](node)))
		}
	default:
	}
	return node
}
