package function

import (
	"math"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// castKernel has loops for the common casts. They handle the plain values, and leave the rest to Convert.
func castKernel(cast *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	in, from, to := args[0], cast.Args[0].Type.In(cast.Zone), cast.Type
	byRow := RowByRow(func(_ *expr.Expr, v []any) (any, error) { return Convert(v[0], from, to, cast.Mode) })
	switch {
	case from.Equal(to), from.Storage() == table.Texts && to.Storage() == table.Texts:
		return in, nil
	case from.IsIntegral() && to.Kind == table.Long:
		return table.NewColumn(to, Int64s(in), in.Valid()), nil
	case from.IsIntegral() && to.Kind == table.Double:
		return table.NewColumn(to, convertEach[int64, float64](Int64s(in)), in.Valid()), nil
	case from.IsIntegral() && to.Kind == table.Decimal && to.Scale == 0 && holds(to, from):
		return table.NewColumn(to, widened(Int64s(in)), in.Valid()), nil
	case from.Kind == table.Float && to.Kind == table.Double,
		from.Kind == table.Decimal && to.Kind == table.Decimal && to.Scale == from.Scale && holds(to, from):
		return in.Relabel(to, in.Valid()), nil
	case from.IsIntegral() && to.Kind == table.String:
		numbers := Int64s(in)
		return buildText(args, func(out []byte, row int) []byte { return table.AppendDecimal(out, numbers[row], 0) }), nil
	case from.Kind == table.Decimal && to.Kind == table.String && from.Precision <= table.NarrowDigits &&
		from.Scale <= plainScale:
		numbers := table.Values[table.Int128](in)
		return buildText(args, func(out []byte, row int) []byte {
			return table.AppendDecimal(out, int64(numbers[row].LowBits()), from.Scale)
		}), nil
	case from.Kind == table.Double && to.Kind == table.String:
		numbers := table.Values[float64](in)
		return buildText(args, func(out []byte, row int) []byte { return table.AppendDouble(out, numbers[row]) }), nil
	case from.IsTemporal() && to.Kind == table.String:
		times := Int64s(in)
		return buildText(args, func(out []byte, row int) []byte { return table.AppendTemporal(out, from, times[row]) }), nil
	case from.IsIntegral() && to.IsIntegral():
		return truncated(cast, args, Int64s(in), byRow)
	case from.Kind == table.Double && to.IsIntegral():
		return truncated(cast, args, table.Values[float64](in), byRow)
	case from.Kind == table.Timestamp && to.Kind == table.Long:
		return onIntegers(cast, args, func(instant, _ int64) int64 { return table.FloorDiv(instant, table.MicrosPerSecond) })
	case from.IsIntegral() && to.Kind == table.Timestamp:
		return onIntegers(cast, args, func(seconds, _ int64) int64 { return secondsAsInstant(seconds) })
	case from.IsTemporal() && to.IsTemporal():
		read, write := localOf(from), fromLocalOf(to)
		return onIntegers(cast, args, func(time, _ int64) int64 { return write(read(time)) })
	}
	if plain := plainIntegers(in, from, to); plain != nil && to.Storage() == table.Int64s {
		return withShortcut(cast, args, plain, byRow)
	} else if plain != nil {
		return withShortcut(cast, args, func(row int) (int32, bool) {
			number, isPlain := plain(row)
			return int32(number), isPlain
		}, byRow)
	}
	if plain := plainDoubles(in, from); plain != nil && to.Kind == table.Double {
		return withShortcut(cast, args, plain, byRow)
	}
	if plain := plainDecimals(in, from, to); plain != nil {
		return withShortcut(cast, args, plain, byRow)
	}
	return byRow(cast, args, rows)
}

// truncated casts numbers to an integral type, and leaves those at or past its ends to the general kernel.
func truncated[T int64 | float64](
	cast *expr.Expr, args []*table.Column, numbers []T, general Kernel,
) (*table.Column, error) {
	low, high := cast.Type.Bounds()
	whole, others, count := table.Uncleared[int64](len(numbers)), table.Uncleared[int32](len(numbers)), 0
	for row, number := range numbers {
		if whole[row] = int64(number); T(low) >= number || number >= T(high) || number != number {
			others[count], count = int32(row), count+1
		}
	}
	return completed(cast, args, integerColumn(cast.Type, whole, args[0].Valid()), others[:count], general)
}

// plainScale is the most at which a decimal is never written with an exponent.
const plainScale = 6

// plainIntegers is for the types that are stored as integers.
func plainIntegers(in *table.Column, from, to table.Type) shortcut[int64] {
	if from.Kind == table.String && to.IsTemporal() {
		strings := in.Strings()
		return func(row int) (int64, bool) { return table.ParseTemporal(to, strings.At(row)) }
	} else if !to.IsIntegral() {
		return nil
	}
	switch low, high := to.Bounds(); {
	case from.Kind == table.String:
		strings := in.Strings()
		return func(row int) (int64, bool) {
			number, scale, ok := table.ParseNarrow(strings.At(row))
			return number, ok && scale == 0 && low <= number && number <= high
		}
	case from.Kind == table.Decimal && from.Scale <= table.NarrowDigits:
		numbers, unit := table.Values[table.Int128](in), table.Pow10(from.Scale).Int64()
		return func(row int) (int64, bool) {
			unscaled, ok := table.Narrow(numbers[row])
			return unscaled / unit, ok && low <= unscaled/unit && unscaled/unit <= high
		}
	}
	return nil
}

// plainDoubles divides two exact doubles, whose quotient is rounded once, and so rightly.
func plainDoubles(in *table.Column, from table.Type) shortcut[float64] {
	const exact = 1 << 53
	switch {
	case from.Kind == table.String:
		strings := in.Strings()
		return func(row int) (float64, bool) {
			unscaled, scale, ok := table.ParseNarrow(strings.At(row))
			if ok && unscaled != 0 && max(unscaled, -unscaled) < exact {
				return float64(unscaled) / math.Pow10(scale), true
			}
			return table.ParseFloating(strings.At(row), double)
		}
	case from.Kind == table.Decimal && from.Scale <= table.NarrowDigits:
		numbers, unit := table.Values[table.Int128](in), math.Pow10(from.Scale)
		return func(row int) (float64, bool) {
			unscaled, ok := table.Narrow(numbers[row])
			return float64(unscaled) / unit, ok && -exact < unscaled && unscaled < exact
		}
	}
	return nil
}

func plainDecimals(in *table.Column, from, to table.Type) shortcut[table.Int128] {
	precision, scale := to.Precision, to.Scale
	switch {
	case to.Kind != table.Decimal:
	case from.IsIntegral():
		numbers := Int64s(in)
		return func(row int) (table.Int128, bool) {
			return table.Rescale(table.Int128Of(numbers[row]), 1, scale, 1, precision)
		}
	case from.Kind == table.Decimal:
		numbers, shift := table.Values[table.Int128](in), scale-from.Scale
		return func(row int) (table.Int128, bool) { return table.Rescale(numbers[row], 1, shift, 1, precision) }
	case from.Kind == table.Double:
		numbers, limit := table.Values[float64](in), math.Pow10(precision)
		return func(row int) (table.Int128, bool) {
			unscaled, ok := table.RoundDouble(numbers[row], scale)
			return table.Int128Of(unscaled), ok && math.Abs(float64(unscaled)) < limit
		}
	case from.Kind == table.String:
		strings := in.Strings()
		return func(row int) (table.Int128, bool) {
			unscaled, written, isNarrow := table.ParseNarrow(strings.At(row))
			number, fits := table.Rescale(table.Int128Of(unscaled), 1, scale-written, 1, precision)
			return number, isNarrow && fits
		}
	}
	return nil
}

func convertEach[From, To int8 | int32 | int64 | float64](values []From) []To {
	converted := table.Uncleared[To](len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

// Int64s reads any column that is stored as integers.
func Int64s(column *table.Column) []int64 {
	if column.Type.Storage() == table.Int32s {
		return convertEach[int32, int64](table.Values[int32](column))
	}
	return table.Values[int64](column)
}

func integerColumn(t table.Type, values []int64, valid table.Bitmap) *table.Column {
	if t.Storage() == table.Int32s {
		return table.NewColumn(t, convertEach[int64, int32](values), valid)
	}
	return table.NewColumn(t, values, valid)
}
