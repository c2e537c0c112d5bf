package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// pushProjectionThroughUnion projects each branch instead of the union. Aliases get new ids in all but the first.
//
//	Project [k]        Union
//	+- Union      =>   :- Project [k]
//	   :- a            :  +- a
//	   +- b            +- Project [k]
//	                      +- b
func (o *optimizer) pushProjectionThroughUnion(project *plan.Project) plan.Node {
	union, isUnion := project.Child.(*plan.Union)
	if !isUnion || !plan.IsDeterministic(project) || len(expr.IDs(project.List)) < len(project.List) {
		return project
	}
	return plan.MapChildren(union, func(branch plan.Node) plan.Node {
		if branch == union.Inputs[0] {
			return plan.NewProject(branch, project.List)
		}
		list := expr.SubstituteAll(project.List, expr.Pair(union.Output(), branch.Output()))
		return plan.NewProject(branch, expr.Map(list, func(e *expr.Expr) *expr.Expr {
			if e.Kind == expr.Alias {
				return e.WithID(o.newID())
			}
			return e
		}))
	})
}

// combineUnions flattens nested unions. Below a DISTINCT, the inner ones need not be made distinct either.
//
//	Union(Union(a, b), c)                       =>   Union(a, b, c)
//	Distinct(Union(Distinct(Union(a, b)), c))   =>   Distinct(Union(a, b, c))
func combineUnions(node plan.Node) plan.Node {
	if union := distinctUnion(node); union != nil {
		return plan.WithChildren(node, plan.WithChildren(union, branchesOf(union, true)...))
	} else if union, isUnion := node.(*plan.Union); isUnion {
		return plan.WithChildren(union, branchesOf(union, false)...)
	}
	return node
}

// distinctUnion gives the union that a node makes distinct, or nil.
func distinctUnion(node plan.Node) *plan.Union {
	deduplicate, isDeduplicate := node.(*plan.Deduplicate)
	if !plan.Is[*plan.Distinct](node) && (!isDeduplicate || !expr.All(node.Output(), expr.IDs(deduplicate.Keys).Has)) {
		return nil
	}
	union, _ := node.Children()[0].(*plan.Union)
	return union
}

func branchesOf(union *plan.Union, isDistinct bool) (branches []plan.Node) {
	for _, input := range union.Inputs {
		inner, _ := input.(*plan.Union)
		if inner == nil && isDistinct {
			inner = distinctUnion(input)
		}
		if inner == nil {
			branches = append(branches, input)
		} else {
			branches = append(branches, branchesOf(inner, isDistinct)...)
		}
	}
	return branches
}
