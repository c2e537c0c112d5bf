package function

import (
	"math"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// extreme passes over NULLs.
func extreme(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	all := table.Concat(types(call.Type), expr.Map(args, table.BatchOfColumn)).Columns[0]
	sign := 2*int(table.Bit(call.Name == "greatest")) - 1
	return extremes(sign)(call, all, Targets{Count: rows, Groups: slices.Repeat(table.Sequence(0, rows), len(args))}), nil
}

// extremes merges values into the greatest for a sign of 1, and into the least for -1.
func extremes(sign int) func(*expr.Expr, *table.Column, Targets) *table.Column {
	return func(_ *expr.Expr, values *table.Column, into Targets) *table.Column {
		ranks, flip := ranksOf(values), int64(sign>>1)
		switch {
		case ranks == nil:
			compare := table.NewComparer(values, values)
			return pickEach(values, into, func(later, kept int32) bool { return compare(later, kept) == sign })
		case into.From != nil:
			return pickEach(values, into, func(later, kept int32) bool { return ranks[later]^flip > ranks[kept]^flip })
		}
		kept, valid := slices.Repeat([]int32{table.NoRow}, into.Count), values.Valid()
		for row, group := range into.Groups {
			if best := &kept[group]; valid.Has(row) && (*best < 0 || ranks[row]^flip > ranks[*best]^flip) {
				*best = int32(row)
			}
		}
		return values.Take(kept)
	}
}

// ranksOf has integers that are in the order of the values. It is nil unless those are stored in a word or less.
func ranksOf(values *table.Column) []int64 {
	switch values.Type.Storage() {
	case table.Int8s:
		return convertEach[int8, int64](table.Values[int8](values))
	case table.Int32s, table.Int64s:
		return Int64s(values)
	case table.Float64s:
		ranks := table.Uncleared[int64](values.Len())
		for row, number := range table.Values[float64](values) {
			bits := int64(math.Float64bits(table.Normalize(number)))
			ranks[row] = bits ^ int64(uint64(bits>>63)>>1)
		}
		return ranks
	default:
		return nil
	}
}
