package optimize

import "joinlab/engine/sql/plan"

// limitPushDown limits each partition of an input whose every row is sure to be output. It decides which rows show()
// prints of an outer join.
//
//	LocalLimit 3                 LocalLimit 3
//	+- Join LeftOuter       =>   +- Join LeftOuter
//	   :- a                         :- LocalLimit 3
//	   +- b                         :  +- a
//	                                +- b
func limitPushDown(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.LocalLimit:
		return pushLocalLimit(node)
	case *plan.GlobalLimit:
		if input, count := plan.AsLimit(node); input != nil && count == 1 {
			if first := firstOfDistinct(input); first != nil {
				return plan.NewLimit(first, 1)
			}
		}
	case *plan.Join:
		// With no condition, all that counts is whether the right side has a row.
		if node.Type.IsSemiOrAnti() && node.Condition == nil && plan.MaxRows(node.Right()) > 1 {
			return node.WithSide(plan.Right, limited(node.Right(), 1))
		}
	default:
	}
	return node
}

func pushLocalLimit(limit *plan.LocalLimit) plan.Node {
	switch child := limit.Child.(type) {
	case *plan.Union:
		return plan.WithChildren(limit, plan.MapChildren(child, func(input plan.Node) plan.Node {
			return limited(input, limit.Count)
		}))
	case *plan.Join:
		return plan.WithChildren(limit, withLimitedSides(child, limit.Count))
	case *plan.Project:
		if join, isJoin := child.Child.(*plan.Join); isJoin {
			return plan.WithChildren(limit, plan.WithChildren(child, withLimitedSides(join, limit.Count)))
		}
		return plan.WithChildren(limit, plan.MapChildren(child, func(input plan.Node) plan.Node {
			return stoppingAt(input, limit.Count)
		}))
	case *plan.BatchEvalPython, *plan.UnionLoop:
		return plan.WithChildren(limit, stoppingAt(child, limit.Count))
	case *plan.Offset:
		return plan.WithChildren(child, plan.NewLocalLimit(child.Child, limit.Count+child.Count))
	default:
	}
	return limit
}

// stoppingAt spares Python the rows past a limit, and ends a recursive query once it has enough.
func stoppingAt(node plan.Node, count int) plan.Node {
	switch node := node.(type) {
	case *plan.BatchEvalPython:
		return plan.WithChildren(node, limited(node.Child, count))
	case *plan.UnionLoop:
		if node.Limit == 0 && count > 0 {
			return plan.Edit(node, func(loop *plan.UnionLoop) { loop.Limit = count })
		}
	default:
	}
	return node
}

func withLimitedSides(join *plan.Join, count int) plan.Node {
	for _, side := range plan.Sides {
		isOuterSide := (join.Type == plan.LeftOuter || join.Type == plan.RightOuter) && join.Type.KeepsUnmatched(side)
		isProduct := join.Condition == nil && join.Type != plan.LeftSingle && join.Type != plan.Existence
		if isOuterSide || isProduct && (side == plan.Left || !join.Type.IsSemiOrAnti()) {
			join = join.WithSide(side, limited(join.Sides[side], count))
		}
	}
	return join
}

// limited adds no limit where the plan already has fewer rows.
func limited(node plan.Node, count int) plan.Node {
	if plan.MaxRowsPerPartition(node) <= float64(count) {
		return node
	} else if global, isGlobal := node.(*plan.GlobalLimit); isGlobal {
		node = global.Child
	}
	return plan.NewLocalLimit(node, count)
}

// firstOfDistinct spares the grouping when only one row is wanted of a DISTINCT. It is nil for anything else.
func firstOfDistinct(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Aggregate:
		if node.IsGroupOnly() {
			return plan.NewProject(plan.NewLocalLimit(node.Child, 1), node.Results)
		}
	case *plan.Project:
		if aggregate, isAggregate := node.Child.(*plan.Aggregate); isAggregate && aggregate.IsGroupOnly() {
			return plan.WithChildren(node, firstOfDistinct(aggregate))
		}
	default:
	}
	return nil
}

// eliminateLimits drops a limit that cuts nothing, merges two in a row, and settles a limit of 0.
//
//	SELECT * FROM (SELECT * FROM a LIMIT 5) LIMIT 2   =>   SELECT * FROM a LIMIT 2
func eliminateLimits(node plan.Node) plan.Node {
	if input, count := plan.AsLimit(node); input != nil {
		if plan.MaxRows(input) <= float64(count) {
			return input
		} else if inner, _ := plan.AsLimit(input); inner != nil {
			return plan.NewLimit(inner, count)
		}
	}
	switch node := node.(type) {
	case *plan.GlobalLimit:
		if node.Count == 0 {
			return plan.Empty(node.Output())
		} else if plan.MaxRows(node.Child) <= float64(node.Count) {
			return node.Child
		} else if inner, isLimit := node.Child.(*plan.GlobalLimit); isLimit {
			return plan.WithChildren(node, inner.Child)
		}
	case *plan.LocalLimit:
		if inner, isLimit := node.Child.(*plan.LocalLimit); isLimit {
			return plan.NewLocalLimit(inner.Child, min(node.Count, inner.Count))
		}
	default:
	}
	return node
}

// eliminateOffsets drops an offset of 0, merges two in a row, and settles one that skips every row.
//
//	Offset 1        =>   Offset 3
//	+- Offset 2
func eliminateOffsets(offset *plan.Offset) plan.Node {
	switch inner, isOffset := offset.Child.(*plan.Offset); {
	case offset.Count == 0:
		return offset.Child
	case plan.MaxRows(offset.Child) <= float64(offset.Count):
		return plan.Empty(offset.Output())
	case isOffset:
		return &plan.Offset{Unary: plan.Over(inner.Child), Count: offset.Count + inner.Count}
	}
	return offset
}

// pushProjectionThroughLimitAndOffset keeps a limit on top, where the planner can collect its rows without a shuffle.
//
//	Project [k]              GlobalLimit 3
//	+- GlobalLimit 3    =>   +- LocalLimit 3
//	   +- LocalLimit 3          +- Project [k]
func pushProjectionThroughLimitAndOffset(project *plan.Project) plan.Node {
	if !plan.IsDeterministic(project) {
		return project
	}
	below := func(cut plan.Node) plan.Node {
		return plan.WithChildren(cut, plan.WithChildren(project, cut.Children()[0]))
	}
	switch cut := project.Child.(type) {
	case *plan.LocalLimit, *plan.Offset:
		return below(cut)
	case *plan.GlobalLimit:
		if plan.Is[*plan.LocalLimit](cut.Child) {
			return plan.WithChildren(cut, below(cut.Child))
		}
	default:
	}
	return project
}
