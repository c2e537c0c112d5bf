package physical

import (
	"slices"

	"joinlab/engine/sql/expr"
)

// prepared applies the rules that follow planning, in Spark's order.
func (p *Planner) prepared(root Node, isAdaptive bool) *Plan {
	root = p.EnsureRequirements(removeRedundantProjects(root, true))
	if p.Settings.DropsIdleBucketing {
		root = disableUnnecessaryBucketedScan(root, bucketUse{})
	}
	if root = Up(Up(root, removeRedundantSort), removeRedundantGroupLimit); !isAdaptive {
		root = p.WithTransitions(root)
	}
	return &Plan{Root: root, IsAdaptive: isAdaptive}
}

// needsAdaptation tells whether Spark's InsertAdaptiveSparkPlan would take a plan. It takes only one that has an
// exchange, an operator that could need one, or a subquery.
func needsAdaptation(root Node) bool {
	return slices.ContainsFunc(CollectShown[Node](root), func(node Node) bool {
		switch node := node.(type) {
		case *ShuffleExchange:
			return true
		case *Join:
			return node.Strategy != CartesianProduct || Subqueries(node) != nil
		case *InMemoryTableScan:
			return node.Cache.Plan.IsAdaptive
		default:
			return requirementOf(node).distribution != unspecified || Subqueries(node) != nil
		}
	})
}

// removeRedundantProjects drops a projection that only reorders a file's columns, where their order does not matter.
func removeRedundantProjects(node Node, needsOrder bool) Node {
	switch node := node.(type) {
	case *Project:
		isReordering := len(node.List) == len(node.Child.Output()) && len(expr.IDs(node.List)) == len(node.List) &&
			expr.All(node.List, expr.OfKind(expr.Column))
		if node.belongsToScan && isReordering && !needsOrder {
			return node.Child
		}
		needsOrder = false
	case *Aggregate:
		needsOrder = slices.ContainsFunc(node.Calls, func(call Call) bool { return call.Mode != Partial })
	case *Filter, *Join, *Window, *Expand:
	default:
		needsOrder = true
	}
	return MapChildren(node, func(child Node) Node { return removeRedundantProjects(child, needsOrder) })
}

// removeRedundantSort drops a sort of rows that are in that order already.
func removeRedundantSort(node Node) Node {
	if sort, isSort := node.(*Sort); isSort && isSortedBy(sort.Child, sort.Keys) {
		return sort.Child
	}
	return node
}

// removeRedundantGroupLimit drops the partial step where no shuffle has come between it and the final one.
func removeRedundantGroupLimit(node Node) Node {
	if final, isLimit := node.(*WindowGroupLimit); isLimit && final.IsFinal {
		if partial, isLimit := final.Child.(*WindowGroupLimit); isLimit && !partial.IsFinal {
			return WithChildren(final, partial.Child)
		}
	}
	return node
}

// WithTransitions puts a ColumnarToRow above each file that Spark reads in batches. An adaptive plan gets those only
// when it runs.
func (p *Planner) WithTransitions(root Node) Node {
	if Is[*ColumnarToRow](root) {
		return root
	} else if scan, isScan := root.(*FileScan); isScan && scan.isBatched() {
		return p.Add(&ColumnarToRow{Over(scan)}, scan.Logical())
	}
	return MapChildren(root, p.WithTransitions)
}
