package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// inferFiltersFromConstraints adds the filters that a filter or a join implies, so that they can be pushed down.
//
//	Join Inner, (a.k = b.k)        Join Inner, (a.k = b.k)
//	:- Filter (a.k > 5)       =>   :- Filter (isnotnull(a.k) AND a.k > 5)
//	:  +- a                        :  +- a
//	+- b                           +- Filter (b.k > 5 AND isnotnull(b.k))
//	                                  +- b
func inferFiltersFromConstraints(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Filter:
		stated := append(constraints(node.Child), node.Condition.Conjuncts()...)
		if implied := expr.Without(constraints(node), stated); implied != nil {
			return plan.Filtered(node.Child, function.And(implied...), node.Condition)
		}
	case *plan.Join:
		if node.Type != plan.Existence && node.Type != plan.LeftSingle {
			return inferForSides(node)
		}
	default:
	}
	return node
}

func inferForSides(join *plan.Join) plan.Node {
	known := expr.Unique(slices.Concat(constraints(join.Left()), constraints(join.Right()), join.Condition.Conjuncts()))
	known = append(known, inferAdditionalConstraints(known)...)
	for _, side := range plan.Sides {
		if child := join.Sides[side]; !join.Type.KeepsUnmatched(side) {
			required := constraintsOn(child, slices.Concat(known, isNotNullConstraints(known, child)))
			join = join.WithSide(side, plan.Filtered(child, expr.Without(required, constraints(child))...))
		}
	}
	return join
}

// inferFiltersFromGenerate drops the rows for which a generator has nothing, so that the filter can be pushed down.
//
//	Generate explode(items)   =>   Generate explode(items)
//	                               +- Filter (size(items) > 0 AND isnotnull(items))
func inferFiltersFromGenerate(generate *plan.Generate) plan.Node {
	input := generate.Generator.Args[0]
	if generate.Outer || generate.Generator.Is(function.ReplicateRows, "json_tuple") || !isColumn(input) {
		return generate
	}
	hasRows := function.Call(">", function.Call("size", input), expr.Integer(0))
	implied := expr.Without([]*expr.Expr{hasRows, function.Call("isnotnull", input)}, constraints(generate.Child))
	return plan.WithChildren(generate, plan.Filtered(generate.Child, implied...))
}
