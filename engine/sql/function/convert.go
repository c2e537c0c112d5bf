package function

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// conversion casts single values.
type conversion struct {
	from, to table.Type
	mode     expr.Mode
}

// Convert casts one value.
func Convert(value any, from, to table.Type, mode expr.Mode) (any, error) {
	c := conversion{from, to, mode}
	if value == nil || from.Equal(to) {
		return value, nil
	}
	if from.Storage() == table.Texts && to.Storage() == table.Texts {
		return value, nil
	}
	if to.Kind == table.String {
		if mode != expr.ANSI {
			return table.FormatScientific(from, value), nil
		}
		return table.Format(from, value), nil
	}
	switch v := value.(type) {
	case string:
		return c.fromText(v)
	case bool:
		if to.Kind == table.Timestamp {
			return int64(table.Bit(v)), nil
		}
		return c.fromInteger(int64(table.Bit(v)))
	case int64:
		if from.IsTemporal() {
			return c.fromTemporal(v)
		} else if from.IsInterval() {
			return c.fromInterval(v)
		}
		return c.fromInteger(v)
	case float64:
		return c.fromFloating(v)
	case table.Int128:
		return c.fromDecimal(v.BigInt(), from.Scale, v)
	}
	parts, err := make([]any, len(value.([]any))), error(nil)
	for i := 0; i < len(parts) && err == nil; i++ {
		field := min(i, len(from.Fields)-1)
		parts[i], err = Convert(value.([]any)[i], from.Fields[field].Type, to.Fields[field].Type, mode)
	}
	return parts, err
}

func (c conversion) fail(condition string, value any, id string, args ...any) (any, error) {
	if c.mode != expr.ANSI {
		return nil, nil
	}
	shown := table.Format(c.from, value)
	if c.from.Kind == table.String {
		shown = "'" + shown + "'"
	}
	failure := fault.New(condition, "function.castFails",
		"from", c.from.SQL(), "value", shown, "to", c.to.SQL(), "problem", message.New(id, args...))
	if condition == "CAST_INVALID_INPUT" {
		failure.Exception = invalidInputException(c.to.Kind)
	}
	return nil, failure
}

// invalidInputException is the class that PySpark raises when a value means nothing in the target type.
func invalidInputException(target table.Kind) string {
	switch target {
	case table.Date, table.Timestamp, table.TimestampNTZ:
		return "DateTimeException"
	case table.Boolean:
		return "SparkRuntimeException"
	default:
		return "NumberFormatException"
	}
}

func (c conversion) tooLarge(value any) (any, error) {
	if c.to.Kind == table.Decimal {
		return c.fail("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", value, "function.cast.tooManyDigits")
	}
	return c.fail("CAST_OVERFLOW", value, "function.cast.outOfRange")
}

func (c conversion) fromText(written string) (any, error) {
	if c.to.IsIntegral() && c.mode == expr.Legacy {
		if number, ok := table.ParseTruncating(written, c.to); ok {
			return number, nil
		}
		return nil, nil
	}
	value, err := table.Parse(c.to, written)
	switch {
	case err == nil:
		return value, nil
	case c.to.IsInterval() && c.mode != expr.Try:
		return nil, errNoInterval(written, c.to, err)
	case errors.Is(err, table.ErrTooLarge):
		unscaled, scale, _ := table.SplitDecimal(table.TrimControls(written))
		if len(strings.TrimPrefix(unscaled.String(), "-"))-scale > table.MaxPrecision {
			return c.fail("NUMERIC_OUT_OF_SUPPORTED_RANGE", written, "function.cast.beyondPrecision",
				"limit", table.MaxPrecision)
		}
		return c.tooLarge(written)
	}
	return c.fail("CAST_INVALID_INPUT", written, "function.cast.malformed")
}

// wrap keeps the low bits, as Java's integers do.
func wrap(number int64, t table.Type) int64 {
	spare := 64 - 8*t.Width()
	return number << spare >> spare
}

// narrow wraps with ANSI off. The original is for the message.
func (c conversion) narrow(number int64, fits bool, original any) (any, error) {
	if wrapped := wrap(number, c.to); c.mode == expr.Legacy || fits && wrapped == number {
		return wrapped, nil
	}
	return c.tooLarge(original)
}

func (c conversion) fromInteger(number int64) (any, error) {
	switch c.to.Kind {
	case table.Boolean:
		return number != 0, nil
	case table.Float:
		return float64(float32(number)), nil
	case table.Double:
		return float64(number), nil
	case table.Decimal, table.YearMonth, table.DayTime:
		return c.fromDecimal(big.NewInt(number), 0, number)
	case table.Binary:
		return string(binary.BigEndian.AppendUint64(nil, uint64(number))[8-c.from.Width():]), nil
	case table.Timestamp:
		return secondsAsInstant(number), nil
	default:
		return c.narrow(number, true, number)
	}
}

func secondsAsInstant(seconds int64) int64 {
	return saturate(float64(seconds)*table.MicrosPerSecond, seconds*table.MicrosPerSecond)
}

// saturate gives the exact value, unless its estimate is past the ends of a bigint.
func saturate(estimate float64, exact int64) int64 {
	switch {
	case estimate >= math.MaxInt64:
		return math.MaxInt64
	case estimate <= math.MinInt64:
		return math.MinInt64
	case estimate != estimate:
		return 0
	}
	return exact
}

func (c conversion) fromTemporal(instant int64) (any, error) {
	switch {
	case c.to.IsTemporal():
		return fromLocal(c.to, toLocal(c.from, instant)), nil
	case c.from.Kind == table.Date:
		return nil, nil
	case c.to.Kind == table.Boolean:
		return instant != 0, nil
	case c.to.IsIntegral():
		if seconds := table.FloorDiv(instant, table.MicrosPerSecond); wrap(seconds, c.to) == seconds {
			return seconds, nil
		}
		return c.tooLarge(instant)
	}
	return Convert(float64(instant)/table.MicrosPerSecond, double, c.to, c.mode)
}

func (c conversion) fromFloating(number float64) (any, error) {
	finite := number-number == 0
	switch c.to.Kind {
	case table.Boolean:
		return number != 0, nil
	case table.Float:
		return float64(float32(number)), nil
	case table.Double:
		return number, nil
	case table.Decimal:
		if !finite {
			return nil, nil
		}
		unscaled, scale, _ := table.SplitDecimal(table.Format(double, number))
		return c.fromDecimal(unscaled, scale, number)
	case table.Timestamp:
		if !finite {
			return c.fail("CAST_INVALID_INPUT", number, "function.cast.notFinite")
		}
		micros := number * table.MicrosPerSecond
		if math.Abs(micros) > math.MaxInt64 && c.mode != expr.Legacy {
			return c.tooLarge(number)
		}
		return saturate(micros, int64(micros)), nil
	default:
		whole := saturate(number, int64(number))
		if c.mode == expr.Legacy && c.to.Kind != table.Long {
			whole = max(math.MinInt32, min(whole, math.MaxInt32))
		}
		return c.narrow(whole, math.Abs(number) <= math.MaxInt64, number)
	}
}

func (c conversion) fromDecimal(unscaled *big.Int, scale int, original any) (any, error) {
	switch c.to.Kind {
	case table.Boolean:
		return unscaled.Sign() != 0, nil
	case table.Float, table.Double:
		number, _ := table.ParseFloating(unscaled.String()+"e"+strconv.Itoa(-scale), c.to)
		return number, nil
	case table.Decimal:
		if number, fits := table.FitDecimal(unscaled, scale, c.to); fits {
			return number, nil
		}
		return c.tooLarge(original)
	case table.YearMonth, table.DayTime:
		return c.toInterval(unscaled, scale, original)
	case table.Timestamp:
		unscaled.Mul(unscaled, big.NewInt(table.MicrosPerSecond))
		return unscaled.Quo(unscaled, table.Pow10(scale)).Int64(), nil
	default:
		whole := unscaled.Quo(unscaled, table.Pow10(scale))
		return c.narrow(whole.Int64(), whole.IsInt64(), original)
	}
}

// Cells is rows as the API gives them: NULL, or the text of a cast to string.
func Cells(batch table.Batch, mode expr.Mode) [][]*string {
	rows := batch.Cells()
	for i, column := range batch.Columns {
		mayHoldDecimals := column.Type.Kind == table.Decimal || column.Type.IsNested()
		for row := 0; row < batch.Rows && mayHoldDecimals && mode == expr.Legacy; row++ {
			if !column.IsNull(row) {
				*rows[row][i] = table.FormatScientific(column.Type, column.Value(row))
			}
		}
	}
	return rows
}
