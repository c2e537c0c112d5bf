package optimize

import (
	"cmp"
	"maps"
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// collapseProject merges a projection into the projection or aggregate below, unless that would compute something
// costly twice.
//
//	Project [y * 2 AS z]        =>   Project [(x + 1) * 2 AS z]
//	+- Project [x + 1 AS y]
func collapseProject(upper *plan.Project) plan.Node {
	switch lower := upper.Child.(type) {
	case *plan.Project:
		if list, ok := collapsed(upper.List, lower.List); ok {
			return plan.NewProject(lower.Child, list)
		}
	case *plan.Aggregate:
		// The join that such a subquery becomes would lie below the aggregate.
		if list, ok := collapsed(upper.List, lower.Results); ok && !expr.AnyIn(upper.List, isCorrelatedScalar) {
			return lower.WithResults(list)
		}
	default:
	}
	return upper
}

func collapsed(upper, lower []*expr.Expr) (list []*expr.Expr, ok bool) {
	definitions, uses := expr.Definitions(lower), map[int]int{}
	for _, column := range expr.Parts(upper, isColumn) {
		uses[column.ID]++
	}
	for id, value := range definitions {
		if uses[id] > 0 && !value.Deterministic() || uses[id] > 1 && !isCheapToRepeat(value) && !function.IsPythonUDF(value) {
			return nil, false
		}
	}
	list = substituteNamed(upper, definitions)
	return list, expr.All(list, isWithinLimits)
}

// isCheapToRepeat wants a large constant folded first: see maxGrowth.
func isCheapToRepeat(e *expr.Expr) bool { return isCheap(e) && size(e) <= maxGrowth }

// removeRedundantAliases drops an alias that gives a column the name that it has, unless the alias keeps two columns
// apart: those of a join's two sides, or of a union's branches.
//
//	Project [k AS k]   =>   Project [k]
func (o *optimizer) removeRedundantAliases(root plan.Node) plan.Node {
	if !plan.Computes(root, isSelfAlias) {
		return root
	}
	return withoutSelfAliases(root, o.kept)
}

func withoutSelfAliases(node plan.Node, kept expr.Set) plan.Node {
	var first plan.Node
	node = withNewOutput(node, func(place int, child plan.Node) plan.Node {
		also := expr.Columns(plan.Subqueries(node)...)
		switch node := node.(type) {
		case *plan.Join:
			also = slices.Concat(also, cmp.Or(first, node.Right()).Output())
		case *plan.Union, *plan.SetOperation, *plan.ZipWithIndex:
			if place == 0 {
				also = child.Output()
			}
		case *plan.Expand:
			also = node.Columns
		default:
		}
		below := expr.IDs(also)
		maps.Copy(below, kept)
		first = withoutSelfAliases(child, below)
		return first
	})
	return plan.MapExpressions(node, func(e *expr.Expr) *expr.Expr {
		if isSelfAlias(e) && !kept.Has(e) && !kept.Has(e.Args[0]) {
			return e.Args[0]
		}
		return e
	})
}

func isSelfAlias(e *expr.Expr) bool {
	return e.Kind == expr.Alias && isColumn(e.Args[0]) && e.Args[0].Name == e.Name
}

// removeNoopOperators drops a projection that changes nothing, or only the case of names. Spark's rule also drops a
// Window with no expressions, which columnPruning does here.
//
//	Project [k, x]   =>   a [k, x]
//	+- a [k, x]
func removeNoopOperators(project *plan.Project) plan.Node {
	if slices.EqualFunc(project.List, project.Child.Output(), sameID) {
		return project.Child
	}
	return project
}

func sameID(a, b *expr.Expr) bool { return isColumn(a) && a.ID == b.ID }
