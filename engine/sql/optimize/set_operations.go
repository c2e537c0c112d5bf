package optimize

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// replaceIntersectWithSemiJoin matches whole rows, with NULL equal to NULL.
//
//	a INTERSECT b   =>   SELECT DISTINCT * FROM a LEFT SEMI JOIN b ON a.k <=> b.k
func replaceIntersectWithSemiJoin(set *plan.SetOperation) plan.Node {
	if set.All || set.Operator != frame.Intersect {
		return set
	}
	return matchingRows(set, plan.LeftSemi)
}

// replaceExceptWithAntiJoin does the same for the rows without a match.
//
//	a EXCEPT b   =>   SELECT DISTINCT * FROM a LEFT ANTI JOIN b ON a.k <=> b.k
func replaceExceptWithAntiJoin(set *plan.SetOperation) plan.Node {
	if set.All || set.Operator != frame.Except {
		return set
	}
	return matchingRows(set, plan.LeftAnti)
}

func matchingRows(set *plan.SetOperation, t plan.JoinType) plan.Node {
	allEqual := function.And(pairwise("<=>", set.Left().Output(), set.Right().Output())...)
	join := plan.NewJoin(set.Left(), set.Right(), t, allEqual)
	return &plan.Distinct{Unary: plan.Over(join)}
}

func pairwise(operator string, left, right []*expr.Expr) (terms []*expr.Expr) {
	for i, value := range left {
		terms = append(terms, function.Call(operator, value, right[i]))
	}
	return terms
}

// replaceExceptWithFilter needs no join when the right side only filters what the left side reads.
//
//	SELECT * FROM a EXCEPT SELECT * FROM a WHERE x > 1   =>   SELECT DISTINCT * FROM a WHERE NOT coalesce(x > 1, false)
func replaceExceptWithFilter(set *plan.SetOperation) plan.Node {
	if set.All || set.Operator != frame.Except || plan.Computes(set, expr.OfKind(expr.Subquery)) {
		return set
	}
	left, _ := withoutFilters(set.Left())
	right, condition := withoutFilters(set.Right())
	if condition == nil || !condition.Deterministic() || plan.Signature(left) != plan.Signature(right) {
		return set
	}
	// The filter must be sayable in the columns that both sides output.
	byPlace := expr.Pair(set.Right().Output(), set.Left().Output())
	if !plan.OutputSet(set.Right()).Covers(condition) || len(byPlace) < len(set.Output()) {
		return set
	}
	isRemoved := function.Call("coalesce", condition.Substitute(byPlace), expr.Bool(false))
	return &plan.Distinct{Unary: plan.Over(plan.Filtered(set.Left(), not(isRemoved)))}
}

// withoutFilters takes the filters out from under any projection at the top of a plan.
func withoutFilters(node plan.Node) (_ plan.Node, condition *expr.Expr) {
	list := node.Output()
	if project, isProject := node.(*plan.Project); isProject {
		list, node = project.List, project.Child
	}
	for filter, isFilter := node.(*plan.Filter); isFilter; filter, isFilter = node.(*plan.Filter) {
		condition, node = function.And(filter.Condition, condition), filter.Child
	}
	return plan.NewProject(node, list), condition
}

// rewriteExceptAll counts each row up for the left side and down for the right, and repeats it by the total.
//
//	a EXCEPT ALL b   =>   Generate replicaterows(sum, k), over the groups of (1, a.k) UNION ALL (-1, b.k) with sum > 0
func (o *optimizer) rewriteExceptAll(set *plan.SetOperation) plan.Node {
	if !set.All || set.Operator != frame.Except {
		return set
	}
	weight := func(n int64) *expr.Expr { return expr.NewLiteral(table.LongType, n).As("vcol", o.newID()) }
	both := plan.NewUnion(marked(set.Left(), weight(1)), marked(set.Right(), weight(-1)))
	columns := both.Output()[1:]
	total := function.Call("sum", both.Output()[0]).As("sum", o.newID())
	counted := plan.NewAggregate(both, columns, append(columns, total))
	return o.replicated(plan.Filtered(counted, function.Call(">", total.Output(), long(0))), total.Output(), columns)
}

// rewriteIntersectAll counts each row on both sides, and repeats it by the smaller count.
//
//	a INTERSECT ALL b   =>   Generate replicaterows(min_count, k), over the groups of both that each side has rows in
func (o *optimizer) rewriteIntersectAll(set *plan.SetOperation) plan.Node {
	if !set.All || set.Operator != frame.Intersect {
		return set
	}
	yes, no := expr.Bool(true), expr.Null(table.BooleanType)
	both := plan.NewUnion(
		marked(set.Left(), yes.As("vcol1", o.newID()), no.As("vcol2", o.newID())),
		marked(set.Right(), no.As("vcol1", o.newID()), yes.As("vcol2", o.newID())),
	)
	columns := both.Output()[2:]
	counts := expr.Map(both.Output()[:2], func(mark *expr.Expr) *expr.Expr {
		return function.Call("count", mark).As(mark.Name+"_count", o.newID())
	})
	left, right := counts[0].Output(), counts[1].Output()
	inBoth := plan.Filtered(plan.NewAggregate(both, columns, slices.Concat(counts, columns)),
		function.Call(">=", left, long(1)), function.Call(">=", right, long(1)))
	fewer := function.Call("if", function.Call(">", left, right), right, left).As("min_count", o.newID())
	return o.replicated(plan.NewProject(inBoth, append(columns, fewer)), fewer.Output(), columns)
}

func long(n int64) *expr.Expr { return expr.NewLiteral(table.LongType, n) }

func marked(side plan.Node, marks ...*expr.Expr) plan.Node {
	return plan.NewProject(side, slices.Concat(marks, side.Output()))
}

func (o *optimizer) replicated(input plan.Node, times *expr.Expr, columns []*expr.Expr) plan.Node {
	generator := function.Call(function.ReplicateRows, append([]*expr.Expr{times}, columns...)...)
	copies := expr.Map(columns, func(column *expr.Expr) *expr.Expr { return column.WithID(o.newID()) })
	return plan.NewProject(&plan.Generate{Unary: plan.Over(input), Generator: generator, Columns: copies}, columns)
}
