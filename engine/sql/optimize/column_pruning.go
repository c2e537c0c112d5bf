package optimize

import (
	"maps"
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// columnPruning drops columns as soon as nothing above reads them.
//
//	Project [a.x]                     Project [a.x]
//	+- Join Inner, (a.k = b.k)   =>   +- Join Inner, (a.k = b.k)
//	   :- a [k, x]                       :- a [k, x]
//	   +- b [k, y]                       +- Project [b.k]
//	                                        +- b [k, y]
func columnPruning(root plan.Node) plan.Node {
	return transformUp(removeProjectBeforeFilter)(transformDown(pruneBelow)(root))
}

func pruneBelow(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Project:
		return plan.WithChildren(node, pruned(node.Child, expr.References(node.List...)))
	case *plan.Aggregate, *plan.Expand:
		return plan.WithChildren(node, keepOnly(node.Children()[0], expr.References(plan.Expressions(node)...)))
	case *plan.Join:
		if node.Type.IsExistence() {
			return node.WithSide(plan.Right, keepOnly(node.Right(), expr.References(node.Condition)))
		}
	default:
	}
	return node
}

// pruned takes out of a projection's input what is not needed of it.
func pruned(input plan.Node, needed expr.Set) plan.Node {
	switch input := input.(type) {
	case *plan.Project:
		if used := expr.Keep(input.List, needed.Has); len(used) < len(input.List) {
			return input.WithList(used)
		}
		return input
	case *plan.Aggregate:
		if used := expr.Keep(input.Results, needed.Has); len(used) < len(input.Results) {
			return input.WithResults(used)
		}
	case *plan.Window:
		if used := expr.Keep(input.Functions, needed.Has); used == nil {
			return input.Child
		} else if len(used) < len(input.Functions) {
			return plan.Edit(input, func(window *plan.Window) { window.Functions = used })
		}
	case *plan.Expand:
		if !expr.All(input.Columns, needed.Has) {
			return pruneExpand(input, needed)
		}
	case *plan.Generate:
		return pruneGenerate(input, needed)
	case *plan.Union:
		return pruneUnion(input, needed)
	case *plan.SetOperation, *plan.Distinct, *plan.ZipWithIndex:
		return input
	default:
	}
	maps.Copy(needed, expr.References(plan.Expressions(input)...))
	return plan.MapChildren(input, func(child plan.Node) plan.Node { return keepOnly(child, needed) })
}

func keepOnly(node plan.Node, needed expr.Set) plan.Node {
	return projectIfFewer(node, expr.Keep(node.Output(), needed.Has))
}

func projectIfFewer(node plan.Node, kept []*expr.Expr) plan.Node {
	if len(kept) == len(node.Output()) {
		return node
	}
	return plan.NewProject(node, kept)
}

func pruneUnion(union *plan.Union, needed expr.Set) plan.Node {
	kept := expr.Keep(union.Output(), needed.Has)
	return plan.MapChildren(union, func(branch plan.Node) plan.Node {
		return projectIfFewer(branch, expr.SubstituteAll(kept, expr.Pair(union.Output(), branch.Output())))
	})
}

func pruneExpand(expand *plan.Expand, needed expr.Set) plan.Node {
	return plan.Edit(expand, func(narrower *plan.Expand) {
		narrower.Columns = expr.Keep(expand.Columns, needed.Has)
		for i, projection := range expand.Projections {
			narrower.Projections[i] = expr.SubstituteAll(narrower.Columns, expr.Pair(expand.Columns, projection))
		}
	})
}

// pruneGenerate also stops copying, to each generated row, the columns that only the generator reads.
func pruneGenerate(generate *plan.Generate, needed expr.Set) plan.Node {
	read := expr.References(generate.Generator)
	child := projectIfFewer(generate.Child, expr.Keep(generate.Child.Output(), func(column *expr.Expr) bool {
		return needed.Has(column) || read.Has(column)
	}))
	var unrequired []int
	for place, column := range child.Output() {
		if !needed.Has(column) {
			unrequired = append(unrequired, place)
		}
	}
	if child == generate.Child && slices.Equal(unrequired, generate.Unrequired) {
		return generate
	}
	return plan.Edit(generate, func(g *plan.Generate) { g.Child, g.Unrequired = child, unrequired })
}

// removeProjectBeforeFilter undoes pruning that would only get in the way of pushing the filter down.
func removeProjectBeforeFilter(upper *plan.Project) plan.Node {
	if filter, isFilter := upper.Child.(*plan.Filter); isFilter {
		if lower, isProject := filter.Child.(*plan.Project); isProject && expr.All(lower.List, isColumn) {
			return plan.WithChildren(upper, plan.WithChildren(filter, lower.Child))
		}
	}
	return upper
}
