package physical

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// aggregate is Spark's Aggregation strategy: a partial aggregate within each partition, and then a final one that
// merges the partial results of each key. EnsureRequirements puts the shuffle between them.
//
//	Aggregate [k], [k, sum(x)]   =>   HashAggregate(keys=[k], functions=[sum(x)])
//	                                  +- HashAggregate(keys=[k], functions=[partial_sum(x)])
//
// DISTINCT calls take two steps more, below those, which group by the keys and the distinct values together.
func (p *Planner) aggregate(logical *plan.Aggregate) Node {
	written := expr.Unique(logical.Keys)
	keys := expr.Map(written, p.groupingKey)
	var calls []Call
	results := expr.Map(logical.Results, func(e *expr.Expr) *expr.Expr {
		return e.Replace(func(part *expr.Expr) *expr.Expr {
			if function.IsAggregate(part) {
				return p.callOf(&calls, part).Value
			} else if at := slices.IndexFunc(written, part.Same); at >= 0 && part.Kind != expr.Column && !part.Constant() {
				return keys[at].Output()
			}
			return nil
		})
	})
	node := p.convert(logical.Child)
	step := func(a Aggregate) {
		a.Unary = Over(node)
		node = p.Add(&a, logical)
	}
	regular := slices.DeleteFunc(slices.Clone(calls), func(call Call) bool { return call.Function.Distinct })
	distinct := slices.DeleteFunc(calls, func(call Call) bool { return !call.Function.Distinct })
	if len(distinct) == 0 {
		step(Aggregate{Keys: keys, Calls: regular})
	} else {
		operands := function.DistinctOperands(distinct[0].Function)
		values := expr.Map(operands, p.groupingKey)
		for i := range distinct {
			distinct[i].Function = distinct[i].Function.ReplaceSame(operands, expr.Outputs(values))
		}
		both, merged := slices.Concat(keys, values), inMode(regular, PartialMerge)
		step(Aggregate{Keys: both, Calls: regular, servesDistinct: true})
		step(Aggregate{Keys: expr.Outputs(both), Calls: merged, Clusters: true, servesDistinct: true})
		step(Aggregate{Keys: expr.Outputs(keys), Calls: slices.Concat(merged, distinct), servesDistinct: true})
	}
	final := inMode(slices.Concat(regular, distinct), Final)
	step(Aggregate{Keys: expr.Outputs(keys), Calls: final, Results: results, IsFinal: true, Clusters: true})
	return node
}

// groupingKey names a key, and makes equal floating-point numbers equal in their bits.
func (p *Planner) groupingKey(key *expr.Expr) *expr.Expr {
	switch {
	case key.Kind != expr.Column:
		return function.Normalized(key).As(key.String(), p.newColumnID())
	case key.Type.IsFloating():
		return function.Normalized(key).As(key.Name, key.ID)
	}
	return key
}

// callOf adds a function to a list of calls, unless it is there.
func (p *Planner) callOf(calls *[]Call, e *expr.Expr) Call {
	if at := slices.IndexFunc(*calls, func(call Call) bool { return call.Function.Same(e) }); at >= 0 {
		return (*calls)[at]
	}
	accumulator := function.AccumulatorOf(e)
	state := expr.NewColumn(table.Field{Name: e.Name, Type: accumulator.State(e), Nullable: true}, p.newColumnID())
	state.Buffers = accumulator.Buffers(e)
	plain := e.WithFilter(nil)
	plain.Distinct = false
	name := plain.String()
	if e.Is("first", "last") {
		// Without IGNORE NULLS, Spark appends an empty Scala value, which prints as ().
		suffix := map[bool]string{true: " ignore nulls", false: "()"}[e.Args[1].IsBool(true)]
		name = e.Name + "(" + e.Args[0].String() + ")" + suffix
	}
	*calls = append(*calls, Call{Function: e, State: state, Value: e.As(name, p.newColumnID()).Output()})
	return (*calls)[len(*calls)-1]
}

func inMode(calls []Call, mode Mode) []Call {
	return expr.Map(calls, func(call Call) Call {
		call.Mode = mode
		return call
	})
}
