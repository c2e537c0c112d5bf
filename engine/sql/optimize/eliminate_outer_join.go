package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// eliminateOuterJoin narrows an outer join when the filter above rejects the NULLs that it pads a side with.
//
//	Filter (b.y > 0)                         Filter (b.y > 0)
//	+- Join LeftOuter, (a.k = b.k)      =>   +- Join Inner, (a.k = b.k)
//
// It also removes an outer join that cannot affect the result.
//
//	SELECT DISTINCT a.x FROM a LEFT JOIN b ON a.k = b.k   =>   SELECT DISTINCT a.x FROM a
func eliminateOuterJoin(root plan.Node) plan.Node {
	return transformDown(removeUnusedOuterJoin)(transformDown(narrowJoinType)(root))
}

// narrowJoinType stops padding a side whose NULLs the filter above would reject.
func narrowJoinType(filter *plan.Filter) plan.Node {
	join, isJoin := filter.Child.(*plan.Join)
	if !isJoin || join.Type == plan.LeftSingle {
		return filter
	}
	pads := [2]bool{join.Type.Pads(plan.Left), join.Type.Pads(plan.Right)}
	if pads == [2]bool{} {
		return filter
	}
	terms := append(filter.Condition.Conjuncts(), constraints(filter)...)
	for side, child := range join.Sides {
		pads[side] = pads[side] && !slices.ContainsFunc(expr.Keep(terms, plan.OutputSet(child).Covers), rejectsNulls)
	}
	narrowed := map[[2]bool]plan.JoinType{
		{false, false}: plan.Inner,
		{false, true}:  plan.LeftOuter,
		{true, false}:  plan.RightOuter,
		{true, true}:   plan.FullOuter,
	}[pads]
	if narrowed == join.Type {
		return filter
	}
	return plan.WithChildren(filter, plan.Edit(join, func(join *plan.Join) { join.Type = narrowed }))
}

// rejectsNulls tells whether a condition fails a row in which every column is NULL.
func rejectsNulls(condition *expr.Expr) bool {
	if !condition.Deterministic() || condition.Any(isUnevaluable) {
		return false
	}
	verdict, err := function.Fold(condition.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Kind != expr.Column {
			return nil
		}
		return expr.NewLiteral(part.Type, nil)
	}))
	return err == nil && !verdict.IsBool(true)
}

// removeUnusedOuterJoin drops a left or right join if nothing reads its padded side, and either that side is unique on
// the keys or the aggregate above ignores duplicates.
func removeUnusedOuterJoin(node plan.Node) plan.Node {
	reader := node
	aggregate, ignoresDuplicates := node.(*plan.Aggregate)
	ignoresDuplicates = ignoresDuplicates && !slices.ContainsFunc(aggregate.Results, countsDuplicates)
	switch {
	case ignoresDuplicates && plan.Is[*plan.Project](aggregate.Child):
		reader = aggregate.Child
	case !ignoresDuplicates && !plan.Is[*plan.Project](node):
		return node
	}
	join, isJoin := reader.Children()[0].(*plan.Join)
	if !isJoin || join.Type != plan.LeftOuter && join.Type != plan.RightOuter {
		return node
	}
	side := join.Type.IntactSides()[0]
	kept := join.Sides[side]
	switch toleratesDuplicates := ignoresDuplicates && plan.IsDeterministic(reader); {
	case !expr.All(plan.Expressions(reader), plan.OutputSet(kept).Covers):
		return node
	case !toleratesDuplicates && !join.IsUniqueOnKeys(side.Other()):
		return node
	case reader == node:
		return plan.WithChildren(node, kept)
	}
	return plan.WithChildren(node, plan.WithChildren(reader, kept))
}
