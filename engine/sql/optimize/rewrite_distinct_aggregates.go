package optimize

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// rewriteDistinctAggregates computes DISTINCT aggregates of different columns in one pass. An Expand copies each row
// once for each set of such columns, marked with a group id, and once more for the other aggregates. A first
// aggregate makes the copies distinct, and a second lets each call see only its own. The planner handles a single set.
//
//	Aggregate [count(DISTINCT x), count(DISTINCT s)]
//	=>
//	Aggregate [count(x) FILTER (WHERE gid = 1), count(s) FILTER (WHERE gid = 2)]
//	+- Aggregate [x, s, gid], [x, s, gid]
//	   +- Expand [[x, null, 1], [null, s, 2]], [x, s, gid]
func (o *optimizer) rewriteDistinctAggregates(aggregate *plan.Aggregate) plan.Node {
	distinct, regular := expr.Split(expr.Unique(expr.Parts(aggregate.Results, function.IsAggregate)),
		func(call *expr.Expr) bool { return call.Distinct })
	sets := bySetOfOperands(distinct)
	isFiltered := slices.ContainsFunc(distinct, func(call *expr.Expr) bool { return call.Filter != nil })
	isOfConstants := len(sets) == 1 && len(aggregate.Keys) == 0 && function.DistinctOperands(distinct[0])[0].Constant()
	if len(sets) < 2 && !isFiltered && !isOfConstants {
		return aggregate
	}
	r := distinctRewrite{optimizer: o, gid: expr.NewColumn(table.Field{Name: "gid", Type: table.IntType}, o.newID())}
	r.keys = r.carry(aggregate.Keys, false)
	r.operands = r.carry(slices.Concat(expr.Map(distinct, function.DistinctOperands)...), true)
	r.filters = r.carry(filtersOf(distinct), true)
	r.inputs = r.carry(regularInputs(regular), true)

	expand := &plan.Expand{Unary: plan.Over(aggregate.Child)}
	expand.Columns = slices.Concat(
		r.keys.columns, r.operands.columns, []*expr.Expr{r.gid}, r.filters.columns, r.inputs.columns,
	)
	firstKeys := expand.Columns[:len(r.keys.columns)+len(r.operands.columns)+1]
	passed := expr.Map(r.filters.columns, func(column *expr.Expr) *expr.Expr {
		return function.Call("max", column).As(column.Name, o.newID())
	})
	firstResults := slices.Concat(firstKeys, passed)

	var calls, replacements []*expr.Expr
	if regular != nil {
		expand.Projections = append(expand.Projections, r.projection(0, nil, nil, r.inputs.values))
	}
	for _, call := range regular {
		computed := call.ReplaceSame(r.inputs.values, r.inputs.columns).As(call.FullSQL(), o.newID())
		firstResults = append(firstResults, computed)
		calls, replacements = append(calls, call), append(replacements, r.regularResult(computed))
	}
	for i, set := range sets {
		operands := function.DistinctOperands(set[0])
		expand.Projections = append(expand.Projections, r.projection(i+1, operands, filtersOf(set), nil))
		for _, call := range set {
			condition := function.And(r.isGroup(i+1), call.Filter.ReplaceSame(r.filters.values, expr.Outputs(passed)))
			plain := withoutDistinct(call).WithFilter(nil).ReplaceSame(r.operands.values, r.operands.columns)
			calls, replacements = append(calls, call), append(replacements, plain.WithFilter(condition))
		}
	}
	from, to := slices.Concat(calls, r.keys.values), slices.Concat(replacements, r.keys.columns)
	results := expr.Map(aggregate.Results, func(e *expr.Expr) *expr.Expr { return e.ReplaceSame(from, to) })
	return plan.NewAggregate(plan.NewAggregate(expand, firstKeys, firstResults), r.keys.columns, results)
}

type distinctRewrite struct {
	*optimizer
	gid *expr.Expr
	// What the Expand carries: the keys, the operands and filters of DISTINCT calls, and the inputs of the others.
	keys, operands, filters, inputs carried
}

// carried has values, and the columns of the Expand that hold them.
type carried struct{ values, columns []*expr.Expr }

// carry gives each value a column. One that some copies of a row leave out is NULL in those.
func (r distinctRewrite) carry(values []*expr.Expr, mayBeLeftOut bool) carried {
	values = expr.Unique(values)
	return carried{values, expr.Map(values, func(value *expr.Expr) *expr.Expr {
		if isColumn(value) && !mayBeLeftOut {
			return value
		}
		return expr.NewColumn(table.Field{Name: value.FullSQL(), Type: value.Type, Nullable: true}, r.newID())
	})}
}

func (c carried) only(wanted []*expr.Expr) []*expr.Expr {
	return expr.Map(c.values, func(value *expr.Expr) *expr.Expr {
		if value.In(wanted) {
			return value
		}
		return expr.Null(value.Type)
	})
}

func (r distinctRewrite) projection(group int, operands, filters, inputs []*expr.Expr) []*expr.Expr {
	id := []*expr.Expr{expr.Integer(int64(group))}
	return slices.Concat(r.keys.values, r.operands.only(operands), id, r.filters.only(filters), r.inputs.only(inputs))
}

func (r distinctRewrite) isGroup(group int) *expr.Expr {
	return function.Call("=", r.gid, expr.Integer(int64(group)))
}

// regularResult picks up what the first aggregate computed. For no rows that has no group, so a count must become 0.
func (r distinctRewrite) regularResult(computed *expr.Expr) *expr.Expr {
	picked := function.Call("first", computed.Output(), expr.Bool(true)).WithFilter(r.isGroup(0))
	if empty := function.OverNoRows(computed.Args[0]); !empty.IsNull() {
		return function.Call("coalesce", picked, empty)
	}
	return picked
}

// bySetOfOperands groups DISTINCT calls that make the same values distinct.
func bySetOfOperands(calls []*expr.Expr) (sets [][]*expr.Expr) {
	keyOf := func(call *expr.Expr) string {
		return strings.Join(table.Ascending(expr.Map(function.DistinctOperands(call), (*expr.Expr).Key)), ",")
	}
	for len(calls) > 0 {
		key := keyOf(calls[0])
		var set []*expr.Expr
		set, calls = expr.Split(calls, func(call *expr.Expr) bool { return keyOf(call) == key })
		sets = append(sets, set)
	}
	return sets
}

func filtersOf(calls []*expr.Expr) (filters []*expr.Expr) {
	for _, call := range calls {
		if call.Filter != nil {
			filters = append(filters, call.Filter)
		}
	}
	return filters
}

func regularInputs(calls []*expr.Expr) (inputs []*expr.Expr) {
	for _, call := range calls {
		varies := func(e *expr.Expr) bool { return !e.Constant() }
		inputs = append(inputs, expr.Keep(function.DistinctOperands(call), varies)...)
	}
	return append(inputs, expr.Columns(filtersOf(calls)...)...)
}
