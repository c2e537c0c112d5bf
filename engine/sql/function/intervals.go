package function

import (
	"errors"
	"math"
	"math/big"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Intervals as values: their casts, their parts, and their arithmetic with each other and with numbers.

const (
	// extractFromInterval is followed by a unit in the plural.
	extractFromInterval = "extractansiinterval"
	intervalArithmetic  = "interval-arithmetic"
)

func init() {
	for unit, name := range []string{"years", "months", "days", "hours", "minutes"} {
		defineIntervalPart(extractFromInterval+name, table.Unit(unit))
	}
	for _, symbol := range []string{"+", "-", "*", "/"} {
		Define(intervalArithmetic+symbol, Definition{
			Traits: printed(expr.Traits{Strict: true, Nullable: nullableIfTried}, between(symbol, "(", ")")),
			Least:  2, Most: 2, Kernel: RowByRow(calculateInterval),
			Resolve: func(call *expr.Expr) (*expr.Expr, error) {
				if call.Type = call.Args[0].Type; symbol == "*" || symbol == "/" {
					call.Type = widestInterval(call.Type)
				}
				return call, nil
			},
		})
	}
	zero, seconds := expr.Integer(0), table.DecimalType(18, 6)
	Define("make_dt_interval", Definition{
		Traits: strict, Takes: types(integer, integer, integer, seconds), Gives: table.IntervalType(table.Day, table.Second),
		Defaults: []*expr.Expr{zero, zero, zero, expr.NewLiteral(seconds, table.Int128{})}, Kernel: RowByRow(makeInterval),
	})
	Define("make_ym_interval", Definition{
		Traits: strict, Takes: types(integer, integer), Gives: table.IntervalType(table.Year, table.Month),
		Defaults: []*expr.Expr{zero, zero}, Kernel: RowByRow(makeInterval),
	})
}

func nullableIfTried(call *expr.Expr) bool { return call.Mode == expr.Try || anyNullable(call) }

func between(symbol, open, end string) printer {
	return func(_ *expr.Expr, args []string, _ bool) string {
		return open + args[0] + " " + symbol + " " + args[1] + end
	}
}

// TimeUnit finds the field of an interval that a unit counts in, and its size in months or microseconds.
func TimeUnit(name string) (_ table.Unit, size int64, ok bool) {
	switch name {
	case "quarter":
		return table.Month, 3, true
	case "week":
		return table.Day, 7 * table.MicrosPerDay, true
	case "millisecond":
		return table.Second, 1000, true
	case "microsecond":
		return table.Second, 1, true
	}
	if unit, ok := table.UnitNamed(name); ok {
		return unit, unit.Size(), true
	}
	return 0, 0, false
}

func widestInterval(t table.Type) table.Type {
	if t.Kind == table.YearMonth {
		return table.IntervalType(table.Year, table.Month)
	}
	return table.IntervalType(table.Day, table.Second)
}

func defineIntervalPart(name string, unit table.Unit) {
	isFirst := unit == table.Year || unit == table.Day
	d := Definition{Traits: strict, Least: 1, Most: 1, Gives: table.ByteType, Kernel: Total(func(v []any) any {
		if isFirst {
			return v[0].(int64) / unit.Size()
		}
		return v[0].(int64) % (unit - 1).Size() / unit.Size()
	})}
	d.Resolve = func(call *expr.Expr) (*expr.Expr, error) {
		if t := call.Args[0].Type; !t.IsInterval() || unit < t.Start || unit > t.End {
			return nil, fault.New("INVALID_EXTRACT_FIELD", "function.intervalLacksUnit", "type", t.SQL())
		}
		return call, nil
	}
	if isFirst {
		d.Gives = integer
	}
	Define(name, d)
}

func fitsInterval(t table.Type, amount *big.Int) bool {
	return amount.IsInt64() && wrap(amount.Int64(), t) == amount.Int64()
}

// fitInterval fails on overflow even with ANSI off, as Spark does.
func fitInterval(call *expr.Expr, amount *big.Int) (any, error) {
	switch {
	case fitsInterval(call.Type, amount):
		return amount.Int64(), nil
	case call.Mode == expr.Try:
		return nil, nil
	}
	return nil, fault.New("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "function.intervalOverflow",
		"call", call.SQL())
}

func makeInterval(call *expr.Expr, v []any) (any, error) {
	total := new(big.Int)
	for i, value := range v {
		if count, isWhole := value.(int64); isWhole {
			total.Add(total, new(big.Int).Mul(big.NewInt(count), big.NewInt((call.Type.Start+table.Unit(i)).Size())))
		} else {
			total.Add(total, value.(table.Int128).BigInt())
		}
	}
	return fitInterval(call, total)
}

// calculateInterval rounds half away from zero.
func calculateInterval(call *expr.Expr, v []any) (any, error) {
	amount, operator := big.NewInt(v[0].(int64)), call.Name[len(call.Name)-1]
	if operator == '/' && (v[1] == int64(0) || v[1] == 0.0 || v[1] == table.Int128{}) {
		if call.Mode == expr.Try {
			return nil, nil
		}
		return nil, fault.New("INTERVAL_DIVIDED_BY_ZERO", "function.divideByZero", "call", call.SQL())
	}
	var other *big.Int
	switch number := v[1].(type) {
	case float64:
		if operator == '/' {
			return roundInterval(call, float64(v[0].(int64))/number)
		}
		return roundInterval(call, float64(v[0].(int64))*number)
	case table.Int128:
		other = number.BigInt()
	default:
		other = big.NewInt(number.(int64))
	}
	switch unit := table.Pow10(call.Args[1].Type.Scale); operator {
	case '+':
		amount.Add(amount, other)
	case '-':
		amount.Sub(amount, other)
	case '*':
		amount = table.DivideHalfUp(amount.Mul(amount, other), unit)
	default:
		amount = table.DivideHalfUp(amount.Mul(amount, unit), other)
	}
	return fitInterval(call, amount)
}

func roundInterval(call *expr.Expr, amount float64) (any, error) {
	if math.Abs(amount) < math.MaxInt64 {
		return fitInterval(call, big.NewInt(int64(math.Round(amount))))
	}
	return fitInterval(call, table.Pow10(table.MaxPrecision))
}

// errNoInterval is raised even with ANSI off.
func errNoInterval(written string, t table.Type, cause error) error {
	condition := "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING"
	if errors.Is(cause, table.ErrFieldRange) {
		condition = "IllegalArgumentException"
	} else if t.Kind == table.DayTime {
		condition += "_WITH_NOTICE"
	}
	failure := fault.New(condition, "function.notInterval", "value", written, "type", t.SQL())
	failure.Exception = "IllegalArgumentException"
	return failure
}

// fromInterval counts the interval's last unit. It fails on overflow even with ANSI off.
func (c conversion) fromInterval(amount int64) (any, error) {
	if c.mode == expr.Legacy {
		c.mode = expr.ANSI
	}
	switch count := amount / c.from.End.Size(); {
	case c.to.IsInterval():
		return c.to.Truncate(amount), nil
	case c.to.Kind != table.Decimal:
		return c.narrow(count, true, amount)
	case c.from.End == table.Second:
		return c.fromDecimal(big.NewInt(amount), 6, amount)
	default:
		return c.fromDecimal(big.NewInt(count), 0, amount)
	}
}

func (c conversion) toInterval(unscaled *big.Int, scale int, original any) (any, error) {
	amount := table.DivideHalfUp(unscaled.Mul(unscaled, big.NewInt(c.to.End.Size())), table.Pow10(scale))
	if fitsInterval(c.to, amount) {
		return amount.Int64(), nil
	}
	if c.mode == expr.Legacy {
		c.mode = expr.ANSI
	}
	return c.tooLarge(original)
}
