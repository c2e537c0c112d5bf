package function

import (
	"math/bits"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Targets says which states are merged into each of Count results.
// Either each state belongs to one of the Groups, or each result has a frame of states, From one up To another.
type Targets struct {
	Count            int
	Groups, From, To []int32
}

// columnar has an Accumulator's steps on whole columns, which spare it a Go value for each row.
// Any step may be missing, or give nil to leave a column to the steps on values.
type columnar struct {
	start  func(call *expr.Expr, state table.Type, args table.Batch) *table.Column
	merge  func(call *expr.Expr, states *table.Column, into Targets) *table.Column
	finish func(call *expr.Expr, states *table.Column) *table.Column
}

// StartAll gives the state of each row alone.
func (f Accumulator) StartAll(call *expr.Expr, args table.Batch) *table.Column {
	if f.start != nil {
		if states := f.start(call, f.State(call), args); states != nil {
			return states
		}
	}
	states, values := table.NewBuilder(f.State(call), args.Rows), make([]any, len(call.Args))
	for row := range args.Rows {
		for k, arg := range args.Columns {
			values[k] = arg.Value(row)
		}
		states.Append(f.Start(call, values))
	}
	return states.Finish()
}

// MergeAll merges states in their order.
func (f Accumulator) MergeAll(call *expr.Expr, states *table.Column, into Targets) (_ *table.Column, err error) {
	if f.merge != nil {
		if merged := f.merge(call, states, into); merged != nil {
			return merged, nil
		}
	}
	folded := make([]any, into.Count)
	for row := 0; row < len(into.Groups) && err == nil; row++ {
		folded[into.Groups[row]], err = f.Add(call, folded[into.Groups[row]], states.Value(row))
	}
	if into.From == nil {
		return columnOf(states.Type, folded), err
	}
	merged := table.NewBuilder(states.Type, into.Count)
	var state any
	for frame := 0; frame < into.Count && err == nil; frame++ {
		row, grows := into.resume(frame)
		if !grows {
			state = nil
		}
		for ; row < into.To[frame] && err == nil; row++ {
			state, err = f.Add(call, state, states.Value(int(row)))
		}
		merged.Append(state)
	}
	return merged.Finish(), err
}

// resume gives the first state that a frame has to merge. One that only grows goes on from the frame before.
func (t *Targets) resume(frame int) (row int32, grows bool) {
	if frame > 0 && t.From[frame] == t.From[frame-1] && t.To[frame] >= t.To[frame-1] {
		return max(t.To[frame-1], t.From[frame]), true
	}
	return t.From[frame], false
}

// FinishAll gives the result of each state.
func (f Accumulator) FinishAll(call *expr.Expr, states *table.Column) (*table.Column, error) {
	if f.finish != nil {
		if results := f.finish(call, states); results != nil {
			return results, nil
		}
	}
	results := table.NewBuilder(call.Type, states.Len())
	for row := range states.Len() {
		value, err := f.Finish(call, states.Value(row))
		if err != nil {
			return nil, err
		}
		results.Append(value)
	}
	return results.Finish(), nil
}

func startAsArgument(_ *expr.Expr, state table.Type, args table.Batch) *table.Column {
	first := args.Columns[0]
	if state.Storage() != first.Type.Storage() {
		return table.NewColumn(state, Int64s(first), first.Valid())
	}
	return first.Relabel(state, first.Valid())
}

func finishAsState(_ *expr.Expr, states *table.Column) *table.Column { return states }

// partOf is a field of some structs, which is NULL where they are.
func partOf(structs *table.Column, place int) *table.Column {
	part := structs.Child(place)
	return part.Relabel(part.Type, table.ValidInAll(structs, part))
}

func finishAsFirstPart(_ *expr.Expr, states *table.Column) *table.Column { return partOf(states, 0) }

var counting = columnar{
	start: func(_ *expr.Expr, _ table.Type, args table.Batch) *table.Column {
		return table.NewColumn(long, slices.Repeat([]int64{1}, args.Rows), table.ValidInAll(args.Columns...))
	},
	merge: func(_ *expr.Expr, states *table.Column, into Targets) *table.Column {
		counts, _, _ := addEach(table.Values[int64](states), states.Valid(), into)
		return table.NewColumn(long, counts, nil)
	},
	finish: finishAsState,
}

var summing = columnar{
	start: startAsArgument,
	merge: sums,
	finish: func(call *expr.Expr, states *table.Column) *table.Column {
		for row := 0; row < states.Len() && call.Type.Kind == table.Decimal; row++ {
			if _, fits := table.Rescale(table.Values[table.Int128](states)[row], 1, 0, 1, call.Type.Precision); !fits {
				return nil
			}
		}
		return states
	},
}

// sums leaves any overflow to addUp, which has its error.
func sums(_ *expr.Expr, states *table.Column, into Targets) *table.Column {
	switch t, valid := states.Type, states.Valid(); t.Kind {
	case table.Double:
		totals, valid, _ := addEach(table.Values[float64](states), valid, into)
		return table.NewColumn(t, totals, valid)
	case table.Long:
		if totals, valid, wraps := addEach(table.Values[int64](states), valid, into); !wraps {
			return table.NewColumn(t, totals, valid)
		}
	case table.Decimal:
		narrow := make([]int64, states.Len())
		for row, number := range table.Values[table.Int128](states) {
			var fits bool
			if narrow[row], fits = table.Narrow(number); !fits && valid.Has(row) {
				return nil
			}
		}
		if totals, valid, wraps := addEach(narrow, valid, into); !wraps {
			return table.NewColumn(t, widened(totals), valid)
		}
	default:
	}
	return nil
}

// addEach also marks the totals that have a value, and tells whether a sum of integers has wrapped around.
func addEach[T int64 | float64](values []T, valid table.Bitmap, into Targets) (_ []T, _ table.Bitmap, wraps bool) {
	totals := make([]T, into.Count)
	if valid == nil && len(into.Groups) > 0 && !mayWrap(values) {
		// No group is empty.
		addToGroups(totals, values, into.Groups)
		return totals, nil, false
	}
	hasValue := make([]bool, into.Count)
	for row, group := range into.Groups {
		if valid.Has(row) {
			before, value := totals[group], values[row]
			if totals[group], hasValue[group] = before+value, true; before+value < before != (value < 0) {
				wraps = true
			}
		}
	}
	for frame, end := range into.To {
		var total T
		row, grows := into.resume(frame)
		if grows {
			total, hasValue[frame] = totals[frame-1], hasValue[frame-1]
		}
		for ; row < end; row++ {
			if value := values[row]; valid.Has(int(row)) {
				total, wraps, hasValue[frame] = total+value, wraps || total+value < total != (value < 0), true
			}
		}
		totals[frame] = total
	}
	var given table.Bitmap
	for target, has := range hasValue {
		if !has {
			given.Clear(target, into.Count)
		}
	}
	return totals, given, wraps
}

func mayWrap[T int64 | float64](values []T) bool {
	integers, areIntegers := any(values).([]int64)
	return areIntegers && magnitudeBits(integers)+bits.Len(uint(len(values))) > 63
}

func addToGroups[T int64 | float64](totals, values []T, groups []int32) {
	if len(totals) == 1 {
		totals[0] = table.Sum(values)
		return
	}
	for row, group := range groups[:len(values)] {
		totals[group] += values[row]
	}
}

var averaging = columnar{
	start: func(_ *expr.Expr, state table.Type, args table.Batch) *table.Column {
		parts := args.Beside(table.Constant(long, int64(1), args.Rows))
		return table.NewStructs(state, args.Rows, parts.Columns, args.Columns[0].Valid())
	},
	merge: func(call *expr.Expr, states *table.Column, into Targets) *table.Column {
		totals := sums(call, partOf(states, 0), into)
		if totals == nil {
			return nil
		}
		parts := []*table.Column{totals, sums(call, partOf(states, 1), into)}
		return table.NewStructs(states.Type, into.Count, parts, totals.Valid())
	},
	finish: func(call *expr.Expr, states *table.Column) *table.Column {
		totals, counts, valid := states.Child(0), table.Values[int64](states.Child(1)), states.Valid()
		if call.Type.Kind == table.Double {
			means := slices.Clone(table.Values[float64](totals))
			for row, count := range counts {
				means[row] /= float64(count)
			}
			return table.NewColumn(call.Type, means, valid)
		} else if call.Type.Kind != table.Decimal {
			return nil
		}
		means, shift := slices.Clone(table.Values[table.Int128](totals)), call.Type.Scale-totals.Type.Scale
		for row, count := range counts {
			var fits bool
			if means[row], fits = table.Rescale(means[row], 1, shift, count, call.Type.Precision); !fits && valid.Has(row) {
				return nil
			}
		}
		return table.NewColumn(call.Type, means, valid)
	},
}

// pickEach merges states by keeping one of each target: the first, until a later one replaces it.
func pickEach(states *table.Column, into Targets, replaces func(later, kept int32) bool) *table.Column {
	kept, valid := slices.Repeat([]int32{table.NoRow}, into.Count), states.Valid()
	for row, group := range into.Groups {
		if valid.Has(row) && (kept[group] < 0 || replaces(int32(row), kept[group])) {
			kept[group] = int32(row)
		}
	}
	for frame, end := range into.To {
		row := into.From[frame]
		// The state that won the frame before still beats all that it met there.
		if frame > 0 && row >= into.From[frame-1] && end >= into.To[frame-1] &&
			(kept[frame-1] >= row || kept[frame-1] < 0) {
			row, kept[frame] = max(row, into.To[frame-1]), kept[frame-1]
		}
		for ; row < end; row++ {
			if valid.Has(int(row)) && (kept[frame] < 0 || replaces(row, kept[frame])) {
				kept[frame] = row
			}
		}
	}
	return states.Take(kept)
}

// listing keeps each group's values in one array.
var listing = columnar{
	start: func(_ *expr.Expr, state table.Type, args table.Batch) *table.Column {
		return table.NewArrays(state, table.Sequence(0, args.Rows+1), args.Columns[0], args.Columns[0].Valid())
	},
	merge: func(_ *expr.Expr, states *table.Column, into Targets) *table.Column {
		if into.From != nil {
			return nil
		}
		offsets, valid, starts := states.Offsets(), states.Valid(), make([]int32, into.Count+2)
		for row, group := range into.Groups {
			starts[group+2] += (offsets[row+1] - offsets[row]) * int32(table.Bit(valid.Has(row)))
		}
		for group := range into.Count {
			starts[group+2] += starts[group+1]
		}
		elements := make([]int32, starts[into.Count+1])
		for row, group := range into.Groups {
			for element := offsets[row]; element < offsets[row+1] && valid.Has(row); element++ {
				elements[starts[group+1]] = element
				starts[group+1]++
			}
		}
		return table.NewArrays(states.Type, starts[:into.Count+1], states.Child(0).Take(elements), nil)
	},
}
