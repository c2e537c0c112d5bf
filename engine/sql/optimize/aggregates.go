package optimize

import (
	"math"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// replaceDistinctWithAggregate groups by every column.
//
//	Distinct [k, x]   =>   Aggregate [k, x], [k, x]
func replaceDistinctWithAggregate(distinct *plan.Distinct) plan.Node {
	return plan.NewAggregate(distinct.Child, distinct.Output(), distinct.Output())
}

// replaceDeduplicateWithAggregate groups by the keys, and takes the first value of any other column.
//
//	Deduplicate [k]   =>   Aggregate [k], [k, first(x) AS x]
func (o *optimizer) replaceDeduplicateWithAggregate(root plan.Node) plan.Node {
	node := withNewOutput(root, func(_ int, child plan.Node) plan.Node { return o.replaceDeduplicateWithAggregate(child) })
	deduplicate, isDeduplicate := node.(*plan.Deduplicate)
	if !isDeduplicate {
		return node
	}
	keys := deduplicate.Keys
	results := expr.Map(node.Output(), func(column *expr.Expr) *expr.Expr {
		switch first := function.Call("first", column); {
		case column.In(keys):
			return column
		case o.kept.Has(column):
			return first.As(column.Name, column.ID)
		default:
			return first.As(column.Name, o.newID())
		}
	})
	if len(keys) == 0 {
		keys = []*expr.Expr{expr.Integer(1)}
	}
	return plan.Claim(plan.NewAggregate(deduplicate.Child, keys, results), node.Origin())
}

// eliminateDistinct drops DISTINCT where duplicates make no difference.
//
//	max(DISTINCT x)   =>   max(x)
func eliminateDistinct(call *expr.Expr) *expr.Expr {
	if call.Distinct && function.IsDuplicateAgnostic(withoutDistinct(call)) {
		return withoutDistinct(call)
	}
	return call
}

func withoutDistinct(call *expr.Expr) *expr.Expr {
	plain := *call
	plain.Distinct = false
	return &plain
}

// removeLiteralFromGroupExpressions keeps one constant if all keys are, since no keys would give a row for no input.
//
//	GROUP BY k, 'a'   =>   GROUP BY k
func removeLiteralFromGroupExpressions(aggregate *plan.Aggregate) plan.Node {
	constants, keys := expr.Split(aggregate.Keys, (*expr.Expr).Constant)
	if keys == nil {
		keys = []*expr.Expr{expr.Integer(0)}
	}
	if constants == nil || slices.EqualFunc(keys, aggregate.Keys, (*expr.Expr).Same) {
		return aggregate
	}
	return plan.NewAggregate(aggregate.Child, keys, aggregate.Results)
}

// removeRepetitionFromGroupExpressions names each key once.
//
//	GROUP BY k, k   =>   GROUP BY k
func removeRepetitionFromGroupExpressions(aggregate *plan.Aggregate) plan.Node {
	if keys := expr.Unique(aggregate.Keys); len(keys) < len(aggregate.Keys) {
		return plan.NewAggregate(aggregate.Child, keys, aggregate.Results)
	}
	return aggregate
}

// removeRedundantAggregates drops the lower of two aggregates if the upper ignores duplicates anyway, and a DISTINCT
// over rows that are already distinct.
//
//	Aggregate [k], [k, max(x)]        Aggregate [k], [k, max(x)]
//	+- Aggregate [k, x], [k, x]  =>   +- a
//	   +- a
func removeRedundantAggregates(upper *plan.Aggregate) plan.Node {
	lower, isAggregate := upper.Child.(*plan.Aggregate)
	if isAggregate && len(lower.Keys) > 0 && !slices.ContainsFunc(upper.Results, countsDuplicates) {
		plain := expr.Keep(lower.Results, func(e *expr.Expr) bool { return e.Deterministic() && !hasAggregate(e) })
		if expr.All(plan.Expressions(upper), expr.IDs(plain).Covers) {
			values := expr.Definitions(plain)
			return plan.NewAggregate(lower.Child, expr.SubstituteAll(upper.Keys, values), substituteNamed(upper.Results, values))
		}
	}
	if len(upper.Keys) > 0 && !slices.ContainsFunc(upper.Results, hasAggregate) &&
		plan.IsUniqueOn(upper.Child, upper.Keys) {
		return plan.NewProject(upper.Child, upper.Results)
	}
	return upper
}

// The most digits that a bigint and a double hold exactly.
const longDigits, doubleDigits = 18, 15

// decimalAggregates adds up short decimals as whole numbers.
//
//	sum(price)   =>   MakeDecimal(sum(UnscaledValue(price)), 17, 2)
//	avg(price)   =>   cast(avg(UnscaledValue(price)) / 100.0 as decimal(11, 6))
func (o *optimizer) decimalAggregates(node plan.Node) plan.Node {
	return plan.ReplaceParts(node, func(e *expr.Expr) *expr.Expr {
		call := e
		if e.Kind == expr.Over {
			call = e.Args[0]
		}
		if !call.Is("sum", "avg", "mean") || call.Args[0].Type.Kind != table.Decimal {
			return nil
		}
		t := call.Args[0].Type
		if call.Is("sum") && t.Precision+10 > longDigits || !call.Is("sum") && t.Precision+4 > doubleDigits {
			return nil
		}
		written := call.WithArgs(function.Call(function.UnscaledValue, call.Args[0]))
		unscaled, _ := function.Resolve(written, call.Mode)
		if e.Kind == expr.Over {
			unscaled = e.WithArgs(append([]*expr.Expr{unscaled}, e.Args[1:]...)...)
		}
		if call.Is("sum") {
			total := function.Call(function.MakeDecimal, unscaled)
			total.Type, total.Mode = e.Type, call.Mode
			return total
		}
		scale := expr.NewLiteral(table.DoubleType, math.Pow10(t.Scale))
		return function.Coerce(function.Call("/", unscaled, scale), e.Type, call.Mode)
	})
}

// optimizeOneRowPlan drops sorting and grouping of at most one row.
//
//	Sort [n]                        =>   Aggregate [count(1) AS n]
//	+- Aggregate [count(1) AS n]
func optimizeOneRowPlan(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Sort:
		if plan.MaxRows(node.Child) <= 1 {
			return node.Child
		}
	case *plan.Aggregate:
		if node.IsGroupOnly() && plan.MaxRows(node.Child) <= 1 {
			return plan.NewProject(node.Child, node.Results)
		}
	default:
	}
	return node
}
