package optimize

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// collapseWindow computes two windows with the same keys in one operator.
//
//	Window [max(x) OVER w]        =>   Window [min(x) OVER w, max(x) OVER w]
//	+- Window [min(x) OVER w]
func collapseWindow(upper *plan.Window) plan.Node {
	between, lower := windowBelow(upper)
	if lower == nil || !sameKeys(upper, lower) {
		return upper
	}
	merged := plan.Edit(lower, func(w *plan.Window) { w.Functions = slices.Concat(lower.Functions, upper.Functions) })
	if between == nil {
		return merged
	}
	return plan.NewProject(merged, slices.Concat(between.List, expr.Outputs(upper.Functions)))
}

func sameKeys(a, b *plan.Window) bool {
	partition, order := a.Keys()
	otherPartition, otherOrder := b.Keys()
	return slices.EqualFunc(append(partition, order...), append(otherPartition, otherOrder...), (*expr.Expr).Same)
}

// windowBelow finds another window, perhaps under a projection, whose own input has all that this one reads.
func windowBelow(upper *plan.Window) (between *plan.Project, lower *plan.Window) {
	below := upper.Child
	if between, _ = below.(*plan.Project); between != nil {
		below = between.Child
	}
	lower, _ = below.(*plan.Window)
	if lower == nil || !expr.All(plan.Expressions(upper), plan.OutputSet(lower.Child).Covers) {
		return nil, nil
	}
	return between, lower
}

// transposeWindow computes first the window whose keys are among the other's, which spares a shuffle.
//
//	Window [PARTITION BY k]             Window [PARTITION BY k, x]
//	+- Window [PARTITION BY k, x]  =>   +- Window [PARTITION BY k]
func transposeWindow(upper *plan.Window) plan.Node {
	between, lower := windowBelow(upper)
	if lower == nil {
		return upper
	}
	fewer, _ := upper.Keys()
	more, _ := lower.Keys()
	if len(fewer) >= len(more) || !expr.All(fewer, func(key *expr.Expr) bool { return key.In(more) }) {
		return upper
	}
	swapped := plan.WithChildren(lower, plan.WithChildren(upper, lower.Child))
	if between == nil {
		return plan.NewProject(swapped, upper.Output())
	}
	return plan.NewProject(swapped, slices.Concat(between.List, expr.Outputs(upper.Functions)))
}

// eliminateWindowPartitions drops constants from what a window is partitioned by.
//
//	OVER (PARTITION BY 1 ORDER BY k)   =>   OVER (ORDER BY k)
func eliminateWindowPartitions(e *expr.Expr) *expr.Expr {
	if e.Kind != expr.Over {
		return e
	}
	if constants, others := expr.Split(e.Args, (*expr.Expr).Constant); constants != nil {
		return e.WithArgs(others...)
	}
	return e
}

func isRank(function *expr.Expr) bool {
	return function.Args[0].Args[0].Is("row_number", "rank", "dense_rank")
}

// limitPushDownThroughWindow ranks only the first rows, if the window has no partitions.
//
//	LocalLimit 3                               Window [row_number() OVER (ORDER BY x)]
//	+- Window [row_number() OVER (ORDER BY x)]   =>   +- the first 3 rows by x
func limitPushDownThroughWindow(limit *plan.LocalLimit) plan.Node {
	below := limit.Child
	project, _ := below.(*plan.Project)
	if project != nil {
		below = project.Child
	}
	window, isWindow := below.(*plan.Window)
	if !isWindow || !expr.All(window.Functions, isRank) || plan.MaxRows(window.Child) <= float64(limit.Count) {
		return limit
	}
	partition, order := window.Keys()
	if len(partition) > 0 || len(order) == 0 {
		return limit
	}
	sorted := &plan.Sort{Unary: plan.Over(window.Child), Keys: order, Global: true}
	if below = plan.WithChildren(window, plan.NewLimit(sorted, limit.Count)); project != nil {
		return plan.WithChildren(project, below)
	}
	return below
}

// largestGroupLimit is the default of spark.sql.optimizer.windowGroupLimitThreshold.
const largestGroupLimit = 1000

// inferWindowGroupLimit drops rows before the shuffle, when a filter keeps only the first ranks of a window.
//
//	Filter (n <= 2)                       Filter (n <= 2)
//	+- Window [row_number() AS n]    =>   +- Window [row_number() AS n]
//	                                         +- WindowGroupLimit row_number(), 2
func inferWindowGroupLimit(filter *plan.Filter) plan.Node {
	window, isWindow := filter.Child.(*plan.Window)
	if !isWindow || plan.Is[*plan.WindowGroupLimit](window.Child) || !expr.All(window.Functions, seesOnlyEarlierRows) {
		return filter
	}
	partition, order := window.Keys()
	rank, limit := tightestLimit(window, filter.Condition)
	switch {
	case rank == nil || len(order) == 0 || limit > largestGroupLimit || plan.MaxRows(window.Child) <= float64(limit):
		return filter
	case limit < 1:
		return plan.Empty(filter.Output())
	case rank.Is("row_number") && len(partition) == 0:
		return plan.WithChildren(filter, plan.NewLimit(window, limit))
	}
	groupLimit := plan.GroupLimit{Partition: partition, Order: order, Rank: rank, Limit: limit}
	early := &plan.WindowGroupLimit{Unary: plan.Over(window.Child), GroupLimit: groupLimit}
	return plan.WithChildren(filter, plan.WithChildren(window, early))
}

func seesOnlyEarlierRows(function *expr.Expr) bool {
	over := function.Args[0]
	frame := over.WindowFrame()
	return frame.ByRows && frame.Lower == expr.UnboundedPreceding && frame.Upper == 0 &&
		!over.Args[0].Is("ntile", "percent_rank", "cume_dist")
}

// tightestLimit prefers row_number to the other ranks, since it is the cheapest. The rank is nil if none is limited.
func tightestLimit(window *plan.Window, condition *expr.Expr) (rank *expr.Expr, limit int) {
	for _, function := range expr.Keep(window.Functions, isRank) {
		call := function.Args[0].Args[0]
		for _, term := range condition.Conjuncts() {
			most, isBound := upperBound(term, function)
			isCheaper := rank != nil && call.Is("row_number") && !rank.Is("row_number")
			if isBound && (rank == nil || isCheaper || most < limit && call.Is("row_number") == rank.Is("row_number")) {
				rank, limit = call, most
			}
		}
	}
	return rank, limit
}

func upperBound(term, column *expr.Expr) (most int, isBound bool) {
	for i := 0; i < 2 && term.IsComparison(); i++ {
		operator := [2]string{term.Name, expr.Mirrored[term.Name]}[i]
		if most, isNumber := term.Args[1-i].WholeNumber(); isNumber && sameID(term.Args[i], column) {
			return most - int(table.Bit(operator == "<")), operator == "<" || operator == "<=" || operator == "="
		}
	}
	return 0, false
}
