package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// pushDownPredicates moves the terms of a filter, or of a join's condition, one operator nearer the tables. As in
// Spark, it is CombineFilters, PushPredicateThroughNonJoin and PushPredicateThroughJoin in one.
//
//	Filter (a.x > 0)                     Join Inner, (a.k = b.k)
//	+- Join Inner, (a.k = b.k)      =>   :- Filter (a.x > 0)
//	   :- a                              :  +- a
//	   +- b                              +- b
func pushDownPredicates(node plan.Node) plan.Node {
	if filter, isFilter := node.(*plan.Filter); isFilter && !plan.Is[*plan.Join](filter.Child) {
		if lower, isFilter := filter.Child.(*plan.Filter); isFilter {
			return combineFilters(filter, lower)
		}
		return pushPredicateThroughNonJoin(filter)
	}
	return pushPredicateThroughJoin(node)
}

func combineFilters(upper, lower *plan.Filter) plan.Node {
	movable, staying := expr.Split(upper.Condition.Conjuncts(), (*expr.Expr).Deterministic)
	if !lower.Condition.Deterministic() || movable == nil {
		return upper
	}
	if more := expr.Without(movable, lower.Condition.Conjuncts()); more != nil {
		lower = plan.Edit(lower, func(f *plan.Filter) { f.Condition = function.And(f.Condition, function.And(more...)) })
	}
	return plan.Filtered(lower, staying...)
}

// pushPredicateThroughNonJoin moves a filter below any operator whose rows it would remove all the same.
//
//	Filter (y > 0)              =>   Project [x + 1 AS y]
//	+- Project [x + 1 AS y]          +- Filter (x + 1 > 0)
func pushPredicateThroughNonJoin(filter *plan.Filter) plan.Node {
	if !plan.IsDeterministic(filter.Child) {
		return filter
	}
	switch child := filter.Child.(type) {
	case *plan.Project:
		inlined := filter.Condition.Substitute(expr.Definitions(child.List))
		if inlined == filter.Condition || isWithinLimits(inlined) && size(inlined) <= size(filter.Condition)+maxGrowth {
			return plan.WithChildren(child, plan.Filtered(child.Child, inlined))
		}
	case *plan.Aggregate:
		_, keys := expr.Split(child.Results, hasAggregate)
		definitions, below := expr.Definitions(keys), plan.OutputSet(child.Child)
		return pushBelow(filter, definitions, func(term *expr.Expr) bool {
			return len(child.Keys) > 0 && term.Has(expr.Column) && expr.IDs(keys).Covers(term) &&
				below.Covers(term.Substitute(definitions))
		})
	case *plan.Window:
		partition, _ := child.Keys()
		return pushBelow(filter, nil, expr.References(expr.Keep(partition, isColumn)...).Covers)
	case *plan.Union:
		return pushBelow(filter, nil, func(*expr.Expr) bool { return true })
	case *plan.Generate, *plan.Repartition, *plan.Sort, *plan.Expand, *plan.BatchEvalPython:
		return pushBelow(filter, nil, plan.OutputSet(child.Children()[0]).Covers)
	default:
		// No filter passes any other operator. Below a limit, for one, it would let other rows in.
	}
	return filter
}

// pushBelow moves the terms that pass a test under the filter's child, into each of its inputs.
func pushBelow(filter *plan.Filter, definitions map[int]*expr.Expr, canMove func(*expr.Expr) bool) plan.Node {
	moving, staying := expr.Split(filter.Condition.Conjuncts(), func(term *expr.Expr) bool {
		return term.Deterministic() && canMove(term)
	})
	if moving == nil {
		return filter
	}
	return plan.Filtered(plan.MapChildren(filter.Child, func(input plan.Node) plan.Node {
		if plan.Is[*plan.Union](filter.Child) {
			definitions = expr.Pair(filter.Child.Output(), input.Output())
		}
		return plan.Filtered(input, function.And(moving...).Substitute(definitions))
	}), staying...)
}

// pushPredicateThroughJoin turns the terms that read one side, of a join's condition or of a filter above the join,
// into a filter on that side.
//
//	Join LeftSemi, (a.k = b.k AND b.y > 0)   =>   Join LeftSemi, (a.k = b.k), with Filter (b.y > 0) on b
func pushPredicateThroughJoin(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Join:
		return pushJoinCondition(node)
	case *plan.Filter:
		if join, isJoin := node.Child.(*plan.Join); isJoin {
			return pushIntoJoin(node, join)
		}
	default:
	}
	return node
}

// bySide sorts terms into those of the left input alone, of the right alone, and the rest.
func bySide(terms []*expr.Expr, join *plan.Join) (own [2][]*expr.Expr, rest []*expr.Expr) {
	rest, volatile := expr.Split(terms, (*expr.Expr).Deterministic)
	for _, side := range plan.Sides {
		own[side], rest = expr.Split(rest, plan.OutputSet(join.Sides[side]).Covers)
	}
	return own, append(rest, volatile...)
}

// pushToSides filters each side that allows it by its own terms, and returns the terms that are left.
func pushToSides(terms []*expr.Expr, join *plan.Join, allows func(plan.Side) bool) (_ *plan.Join, left []*expr.Expr) {
	own, rest := bySide(terms, join)
	for _, side := range plan.Sides {
		if allows(side) {
			join = join.WithSide(side, plan.Filtered(join.Sides[side], own[side]...))
		} else {
			left = append(left, own[side]...)
		}
	}
	return join, append(left, rest...)
}

// pushIntoJoin moves a filter's terms into the sides of the join below, or into an inner join's condition. A padded
// side cannot take them: the rows that it lost would come back as NULLs.
func pushIntoJoin(filter *plan.Filter, join *plan.Join) plan.Node {
	if join.Type == plan.FullOuter {
		return filter
	}
	pushed, rest := pushToSides(filter.Condition.Conjuncts(), join, join.Type.IsIntact)
	if join.Type.IsInner() {
		var joining []*expr.Expr
		if joining, rest = expr.Split(rest, canEvaluateWithinJoin); joining != nil {
			pushed = pushed.WithCondition(function.And(append(joining, join.Condition)...))
		}
	}
	if pushed == join && slices.Equal(rest, filter.Condition.Conjuncts()) && isLeftDeep(filter.Condition) {
		return filter
	}
	return plan.Filtered(pushed, rest...)
}

// takesJoinTerms is false of a side whose unmatched rows are kept: they must come out even when they fail the
// condition. Spark leaves the condition of a single join alone, too.
func takesJoinTerms(join *plan.Join, side plan.Side) bool {
	return !join.Type.KeepsUnmatched(side) && join.Type != plan.LeftSingle
}

func pushJoinCondition(join *plan.Join) plan.Node {
	if join.Type == plan.FullOuter || join.Type == plan.LeftSingle {
		return join
	}
	terms := join.Condition.Conjuncts()
	pushed, rest := pushToSides(terms, join, func(side plan.Side) bool { return takesJoinTerms(join, side) })
	if slices.Equal(rest, terms) && isLeftDeep(join.Condition) {
		return join
	}
	return pushed.WithCondition(function.And(rest...))
}

// isLeftDeep tells whether a conjunction is already grouped as function.And would group it.
func isLeftDeep(condition *expr.Expr) bool {
	return condition == nil || !condition.Is("and") || !condition.Args[1].Is("and") && isLeftDeep(condition.Args[0])
}
