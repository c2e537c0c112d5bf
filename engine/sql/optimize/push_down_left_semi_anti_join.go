package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// pushDownLeftSemiAntiJoin moves a semi or anti join towards the tables, since it only filters its left side. The case
// of a join below is a rule of its own in Spark, PushLeftSemiLeftAntiThroughJoin.
//
//	Join LeftSemi, (a.k = b.k)        Project [a.k]
//	:- Project [a.k]             =>   +- Join LeftSemi, (a.k = b.k)
//	:  +- a                              :- a
//	+- b                                 +- b
func (o *optimizer) pushDownLeftSemiAntiJoin(join *plan.Join) plan.Node {
	// Below, the condition could not tell apart a column that both sides had.
	sharesColumns := func() bool { return slices.ContainsFunc(plan.Inputs(join.Left()), plan.OutputSet(join.Right()).Has) }
	if !join.Type.IsSemiOrAnti() || !plan.IsDeterministic(join.Left()) || sharesColumns() ||
		expr.AnyIn(plan.Expressions(join.Left()), isCorrelatedScalar) {
		return join
	}
	over := func(input plan.Node, columns map[int]*expr.Expr) plan.Node {
		return join.WithCondition(join.Condition.Substitute(columns)).WithSide(plan.Left, input)
	}
	readsOnly := func(columns []*expr.Expr) bool {
		return expr.References(slices.Concat(columns, join.Right().Output())...).Covers(join.Condition)
	}
	switch left := join.Left().(type) {
	case *plan.Aggregate:
		_, keys := expr.Split(left.Results, hasAggregate)
		if len(left.Keys) > 0 && o.canPlanAsBroadcastHashJoin(join) && readsOnly(expr.Outputs(keys)) {
			return plan.WithChildren(left, over(left.Child, expr.Definitions(keys)))
		}
	case *plan.Project:
		onlyRenames := expr.All(left.List, func(e *expr.Expr) bool { return len(e.Unaliased().Args) == 0 })
		if onlyRenames || join.Condition == nil {
			return plan.WithChildren(left, over(left.Child, expr.Definitions(left.List)))
		}
	case *plan.Union:
		return plan.MapChildren(left, func(branch plan.Node) plan.Node {
			return over(branch, expr.Pair(left.Output(), branch.Output()))
		})
	case *plan.Window:
		if partition, _ := left.Keys(); readsOnly(partition) {
			return plan.WithChildren(left, over(left.Child, nil))
		}
	case *plan.Generate, *plan.Repartition, *plan.Sort, *plan.Expand:
		if input := left.Children()[0]; readsOnly(input.Output()) {
			return plan.WithChildren(left, over(input, nil))
		}
	case *plan.Join:
		for _, side := range left.Type.IntactSides() {
			if !left.Type.IsExistence() && left.Type != plan.LeftSingle && readsOnly(left.Sides[side].Output()) {
				return left.WithSide(side, over(left.Sides[side], nil))
			}
		}
	default:
		// The join stays above any other operator.
	}
	return join
}

// canPlanAsBroadcastHashJoin is Spark's guess at the strategy of a semi or anti join, which can only broadcast its
// right side. It must not ask the planner: Spark's guess overlooks a merge hint, which its JoinSelection obeys.
func (o *optimizer) canPlanAsBroadcastHashJoin(join *plan.Join) bool {
	equalities, _ := join.Equalities()
	hint := join.Hints[plan.Right]
	isSmall := hint != plan.ShuffleHashHint && plan.Size(join.Right()) <= float64(o.settings.BroadcastThreshold)
	return equalities != nil && (hint == plan.BroadcastHint || isSmall)
}
