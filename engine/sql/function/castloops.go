package function

import (
	"math"
	"strconv"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// castKernel has loops for the casts that keys often have. They handle the plain values, and leave the rest to Convert.
func castKernel(cast *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	in, from, to := args[0], cast.Args[0].Type.In(cast.Zone), cast.Type
	switch {
	case from.Equal(to), from.Storage() == table.Texts && to.Storage() == table.Texts:
		return in, nil
	case from.IsIntegral() && to.Kind == table.Long:
		return table.NewColumn(to, Int64s(in), in.Valid()), nil
	case from.IsIntegral() && to.Kind == table.Double:
		return table.NewColumn(to, convertEach[int64, float64](Int64s(in)), in.Valid()), nil
	case from.IsIntegral() && to.Kind == table.String:
		numbers := Int64s(in)
		return buildText(args, func(out []byte, row int) []byte { return strconv.AppendInt(out, numbers[row], 10) }), nil
	}
	if plain := plainIntegers(in, from, to); plain != nil {
		values, valid, err := castEach(cast, in, plain)
		return integerColumn(to, values, valid), err
	}
	if plain := plainDoubles(in, from); plain != nil && to.Kind == table.Double {
		values, valid, err := castEach(cast, in, plain)
		return table.NewColumn(to, values, valid), err
	}
	if plain := plainDecimals(in, from, to); plain != nil {
		values, valid, err := castEach(cast, in, plain)
		return table.NewColumn(to, values, valid), err
	}
	byRow := RowByRow(func(_ *expr.Expr, v []any) (any, error) { return Convert(v[0], from, to, cast.Mode) })
	return byRow(cast, args, rows)
}

// A plainCast casts one row, unless its value needs more care.
type plainCast[T any] func(row int) (value T, isPlain bool)

func castEach[T any](cast *expr.Expr, in *table.Column, plain plainCast[T]) ([]T, table.Bitmap, error) {
	values, valid := make([]T, in.Len()), table.ValidInAll(in)
	for row := range values {
		isDone := !valid.Has(row)
		if !isDone {
			values[row], isDone = plain(row)
		}
		if isDone {
			continue
		}
		value, err := Convert(in.Value(row), cast.Args[0].Type, cast.Type, cast.Mode)
		if err != nil {
			return values, valid, err
		}
		if values[row], isDone = value.(T); !isDone {
			valid.Clear(row, len(values))
		}
	}
	return values, valid, nil
}

// plainIntegers is for the types that are stored as integers.
func plainIntegers(in *table.Column, from, to table.Type) plainCast[int64] {
	switch {
	case from.Kind == table.String && to.Kind == table.Date:
		strings := in.Strings()
		return func(row int) (int64, bool) { return table.ParseDate(strings.At(row)) }
	case from.IsTemporal() && to.IsTemporal():
		times := Int64s(in)
		return func(row int) (int64, bool) { return fromLocal(to, toLocal(from, times[row])), true }
	case !to.IsIntegral():
		return nil
	}
	switch low, high := to.Bounds(); {
	case from.Kind == table.String:
		strings := in.Strings()
		return func(row int) (int64, bool) {
			number, err := strconv.ParseInt(strings.At(row), 10, 64)
			return number, err == nil && low <= number && number <= high
		}
	case from.IsIntegral():
		numbers := Int64s(in)
		return func(row int) (int64, bool) { return numbers[row], low <= numbers[row] && numbers[row] <= high }
	case from.Kind == table.Double:
		numbers := table.Values[float64](in)
		return func(row int) (int64, bool) { return int64(numbers[row]), math.Abs(numbers[row]) < float64(high) }
	}
	return nil
}

// plainDigits is how many digits a bigint always holds, and the scale up to which a double has a power of ten exactly.
const plainDigits = 18

func plainDoubles(in *table.Column, from table.Type) plainCast[float64] {
	switch {
	case from.Kind == table.String:
		strings := in.Strings()
		return func(row int) (float64, bool) { return table.ParseFloating(strings.At(row), double) }
	case from.Kind == table.Decimal && from.Scale <= plainDigits:
		numbers, unit := table.Values[table.Int128](in), math.Pow10(from.Scale)
		// A quotient of two exact doubles is rounded once, and so rightly.
		return func(row int) (float64, bool) {
			unscaled := int64(numbers[row].LowBits())
			return float64(unscaled) / unit, numbers[row].HighBits() == unscaled>>63 && -1<<53 < unscaled && unscaled < 1<<53
		}
	}
	return nil
}

// plainDecimals is for casts that need no rounding. A number that fits a bigint cannot overflow as it is scaled.
func plainDecimals(in *table.Column, from, to table.Type) plainCast[table.Int128] {
	added := to.Scale - from.Scale
	if to.Kind != table.Decimal || added < 0 || added > plainDigits {
		return nil
	}
	factor, alwaysFits := table.Int128Of(table.Pow10(added).Int64()), holds(to, from)
	rescale := func(number table.Int128) (table.Int128, bool) {
		scaled := number.Mul(factor)
		isNarrow := number.HighBits() == int64(number.LowBits())>>63
		return scaled, alwaysFits || isNarrow && scaled.FitsInPrecision(int32(to.Precision))
	}
	switch {
	case from.IsIntegral():
		numbers := Int64s(in)
		return func(row int) (table.Int128, bool) { return rescale(table.Int128Of(numbers[row])) }
	case from.Kind == table.Decimal:
		numbers := table.Values[table.Int128](in)
		return func(row int) (table.Int128, bool) { return rescale(numbers[row]) }
	}
	return nil
}

func convertEach[From, To int32 | int64 | float64](values []From) []To {
	converted := make([]To, len(values))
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
