package function

import (
	"cmp"
	"math"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// IsAggregate is true of a resolved call of an aggregate.
func IsAggregate(e *expr.Expr) bool { return e.Plays(expr.Aggregate) }

// NamesAggregate is IsAggregate for a call that is not resolved yet.
func NamesAggregate(name string) bool {
	return definitions[name] != nil && definitions[name].Role == expr.Aggregate
}

func init() {
	collecting := Definition{
		Traits: expr.Traits{Nullable: never, Print: printCollect}, Least: 1, Most: 1,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			call.Type = table.ArrayType(call.Args[0].Type, false)
			return call, nil
		},
	}
	DefineAggregate("collect_list", collecting, collector(func(lists *table.Column) *table.Column { return lists }))
	DefineAggregate("collect_set", collecting, collector(asScalaSets))
	DefineAggregate("median", Definition{Traits: expr.Traits{Print: printMedian}, Takes: types(double), Gives: double},
		collector(medians))
	Define("array_agg", Definition{
		Traits: expr.Traits{Role: expr.Aggregate}, Least: 1, Most: 1,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			call.Name = "collect_list"
			return Resolve(call, call.Mode)
		},
	})
	DefineAggregate("count_if", Definition{
		Traits: expr.Traits{Nullable: never}, Takes: types(boolean), Gives: long,
		Replacement: func(call *expr.Expr) *expr.Expr {
			return Call("count", Call("nullif", call.Args[0], expr.Bool(false)).Args[0])
		},
	}, Accumulator{})
	for name, meaning := range map[string]string{
		"bool_and": "min", "every": "min", "bool_or": "max", "any": "max", "some": "max",
	} {
		DefineAggregate(name, Definition{Takes: types(boolean), Gives: boolean, Replacement: renamed(meaning)}, Accumulator{})
	}
	// Of rows that tie, the later wins.
	for name, sign := range map[string]int{"max_by": 1, "min_by": -1} {
		DefineAggregate(name, Definition{Least: 2, Most: 2, Resolve: likeFirst}, extremumBy(sign))
	}
	DefineAggregate("any_value", Definition{
		Traits: expr.Traits{Print: printPick}, Least: 1, Most: 2, Defaults: []*expr.Expr{expr.Bool(false)},
		Resolve: resolvePick, Replacement: renamed("first"),
	}, Accumulator{})
	for _, name := range []string{"stddev", "std", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop"} {
		DefineAggregate(name, Definition{Takes: types(double), Gives: double}, spread)
	}
}

func likeFirst(call *expr.Expr) (*expr.Expr, error) {
	call.Type = call.Args[0].Type
	return call, nil
}

func printCollect(call *expr.Expr, args []string, sql bool) string {
	if !sql {
		return call.Name + "(" + distinctMark(call, sql) + args[0] + ", 0, 0)"
	}
	return call.Name + "(" + distinctMark(call, sql) + args[0] + ")"
}

// collector gathers the values that are not NULL, in order. It finishes with one array for each group, never NULL.
func collector(finish func(lists *table.Column) *table.Column) Accumulator {
	steps := listing
	stateOf := func(call *expr.Expr) table.Type { return table.ArrayType(call.Args[0].Type, false) }
	steps.finish = func(call *expr.Expr, states *table.Column) *table.Column {
		if rows := states.Len(); states.Valid() != nil {
			states = listing.merge(call, states, Targets{Groups: table.Sequence(0, rows), Count: rows})
		}
		return finish(states)
	}
	return Accumulator{
		HoldsObjects: true,
		Buffers:      func(*expr.Expr) table.Schema { return table.Schema{{Name: "buf"}} },
		State:        stateOf,
		columnar:     steps,
		Merge:        func(_ *expr.Expr, a, b any) (any, error) { return append(a.([]any), b.([]any)...), nil },
		Finish: func(call *expr.Expr, state any) (any, error) {
			return steps.finish(call, table.Constant(stateOf(call), state, 1)).Value(0), nil
		},
	}
}

func renamed(name string) func(*expr.Expr) *expr.Expr {
	return func(call *expr.Expr) *expr.Expr { return Call(name, call.Args...) }
}

// extremumBy keeps the value beside the greatest second argument, or with a sign of -1 the least.
func extremumBy(sign int) Accumulator {
	return Accumulator{
		State: func(call *expr.Expr) table.Type { return tupleType(expr.Types(call.Args)...) },
		Buffers: func(call *expr.Expr) table.Schema {
			return table.Schema{
				{Name: "valueWithExtremumOrdering", Type: call.Type}, {Name: "extremumOrdering", Type: call.Args[1].Type},
			}
		},
		columnar: columnar{
			start: func(_ *expr.Expr, state table.Type, args table.Batch) *table.Column {
				return table.NewStructs(state, args.Rows, args.Columns, args.Columns[1].Valid())
			},
			merge: func(_ *expr.Expr, states *table.Column, into Targets) *table.Column {
				compare := table.NewComparer(states.Child(1), states.Child(1))
				return pickEach(states, into, func(later, kept int32) bool { return sign*compare(later, kept) >= 0 })
			},
			finish: finishAsFirstPart,
		},
	}
}

// printMedian shows, in plans, the percentile that Spark computes for it.
func printMedian(call *expr.Expr, args []string, sql bool) string {
	if sql {
		return "median(" + args[0] + ")"
	}
	return "percentile(" + uncastText(call, args) + ", 0.5, 1, 0, 0, false)"
}

func medians(lists *table.Column) *table.Column {
	offsets, values, middles := lists.Offsets(), lists.Child(0), table.NewBuilder(double, lists.Len())
	numbers, ranks := table.Values[float64](values), ranksOf(values)
	for row := range lists.Len() {
		rows := table.Sequence(int(offsets[row]), int(offsets[row+1]))
		if len(rows) == 0 {
			middles.Append(nil)
			continue
		}
		low, high := numbers[nth(rows, ranks, (len(rows)-1)/2)], numbers[nth(rows, ranks, len(rows)/2)]
		if low != high {
			low = float64(0.5*low) + float64(0.5*high)
		}
		middles.Append(low)
	}
	return middles.Finish()
}

// nth finds the row that would be at a place in the order of the ranks. It parts the rows by one bit after another
// from the highest, and goes on with the part that holds the place.
func nth(rows []int32, ranks []int64, place int) int32 {
	for bit := 63; bit >= 0 && len(rows) > 1; bit-- {
		lower, isSign := 0, int64(table.Bit(bit == 63))
		for i, row := range rows {
			rows[i], rows[lower] = rows[lower], row
			lower += int(^ranks[row]>>(bit&63)&1 ^ isSign)
		}
		if place < lower {
			rows = rows[:lower]
		} else {
			rows, place = rows[lower:], place-lower
		}
	}
	return rows[0]
}

// asScalaSets drops duplicates and orders the rest as Scala's mutable.HashSet does: by bucket, then by hash.
func asScalaSets(lists *table.Column) *table.Column {
	from, values := lists.Offsets(), lists.Child(0)
	offsets, hashes := make([]int32, len(from)), javaHashes(values)
	var kept []int32
	for row, start := range from[:lists.Len()] {
		_, firsts := table.Group(table.BatchOfColumn(values.Slice(int(start), int(from[row+1]))))
		buckets := 16
		for len(firsts) >= buckets*3/4 {
			buckets *= 2
		}
		places := expr.Map(firsts, func(first int32) int64 {
			spread := hashes[start+first] ^ hashes[start+first]>>16
			return int64(int(spread)&(buckets-1))<<32 + int64(int32(spread))
		})
		for _, i := range table.Ranked(len(places), func(a, b int32) int { return cmp.Compare(places[a], places[b]) }) {
			kept = append(kept, start+firsts[i])
		}
		offsets[row+1] = int32(len(kept))
	}
	return table.NewArrays(lists.Type, offsets, values.Take(kept), nil)
}

func javaHashes(values *table.Column) []uint32 {
	if values.Type.Storage() > table.Float64s {
		return table.Hash([]*table.Column{values}, values.Len())
	}
	return expr.Map(table.Sequence(0, values.Len()), func(row int32) uint32 { return javaHash(values.Value(int(row))) })
}

// javaHash is Scala's ## of a boolean or a number, under which equal numbers of any type hash alike.
func javaHash(value any) uint32 {
	fold := func(bits uint64) uint32 { return uint32(bits ^ bits>>32) }
	switch v := value.(type) {
	case bool:
		return 1237 - 6*uint32(table.Bit(v))
	case int64:
		if v == int64(int32(v)) {
			return uint32(v)
		}
		return fold(uint64(v))
	case float64:
		if whole := int64(v); float64(whole) == v {
			return javaHash(whole)
		} else if float64(float32(v)) == v {
			return math.Float32bits(float32(v))
		}
		return fold(math.Float64bits(v))
	}
	return 0
}
