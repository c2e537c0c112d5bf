package function

import (
	"math"
	"math/big"
	"strconv"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	sign := Definition{Traits: strict, Least: 1, Most: 1, Resolve: resolveSameNumber, Kernel: changeSigns}
	Define("abs", sign)
	sign.Print = printSign
	Define("negative positive", sign)
	Define("~", Definition{
		Traits: printed(strict, printSign), Least: 1, Most: 1, Resolve: resolveWhole,
		Kernel: Total(func(v []any) any {
			return ^v[0].(int64)
		}),
	})
	Define("shiftleft shiftright", Definition{
		Traits: strict, Least: 2, Most: 2, Resolve: resolveWhole, Kernel: RowByRow(shift),
	})

	for name, shown := range map[string]string{"floor": "FLOOR", "ceil": "CEIL", "ceiling": "ceiling"} {
		Define(name, Definition{
			Traits: printed(partial, spelled(shown, shown)), Least: 1, Most: 2, Resolve: resolveFloor, Kernel: floor,
		})
	}
	Define("round bround", Definition{
		Traits: partial, Least: 1, Most: 2, Defaults: []*expr.Expr{expr.Integer(0)},
		Resolve: resolveRound, Kernel: roundAll,
	})

	for name, shown := range map[string]string{"pow": "pow", "power": "POWER"} {
		Define(name, Definition{
			Traits: printed(strict, spelled(shown, shown)), Takes: types(double, double), Gives: double, Kernel: Total(power),
		})
	}
	defineOnDoubles("sqrt", "SQRT", math.Sqrt)
	defineOnDoubles("sign", "sign", signum)
	defineOnDoubles("signum", "SIGNUM", signum)
}

func defineOnDoubles(name, shown string, compute func(float64) float64) {
	Define(name, Definition{
		Traits: printed(partial, spelled(shown, shown)), Takes: types(double), Gives: double,
		Kernel: func(call *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
			return onDoubles(call, args[0], compute)
		},
	})
}

func onDoubles(call *expr.Expr, in *table.Column, compute func(float64) float64) (*table.Column, error) {
	return table.NewColumn(call.Type, expr.Map(table.Values[float64](in), compute), in.Valid()), nil
}

func signum(x float64) float64 {
	if x == 0 || x != x {
		return x
	}
	return math.Copysign(1, x)
}

func power(v []any) any {
	base, exponent := v[0].(float64), v[1].(float64)
	if math.Abs(base) == 1 && exponent-exponent != 0 {
		return math.NaN()
	}
	return math.Pow(base, exponent)
}

var signs = map[string]string{"negative": "-", "positive": "+", "~": "~"}

func printSign(call *expr.Expr, args []string, sql bool) string {
	if sql && call.Name != "~" {
		return "(" + signs[call.Name] + " " + args[0] + ")"
	}
	return signs[call.Name] + args[0]
}

func resolveSameNumber(call *expr.Expr) (*expr.Expr, error) {
	var err error
	if !call.Args[0].Type.IsInterval() || !call.Is("abs", "negative", "positive", "sum") {
		err = expectNumber(call, 0)
	}
	call.Type = call.Args[0].Type
	return call, err
}

func resolveWhole(call *expr.Expr) (*expr.Expr, error) {
	for i, arg := range call.Args {
		if call.Name == "~" && !arg.Type.IsIntegral() {
			return nil, WrongInput(call, 0, message.New("function.wanted.wholeNumber"))
		}
		if call.Name != "~" && (i > 0 || arg.Type.Kind != table.Long) {
			if err := Expect(call, i, integer); err != nil {
				return nil, err
			}
		}
	}
	call.Type = call.Args[0].Type
	return call, nil
}

func shift(call *expr.Expr, v []any) (any, error) {
	number, distance := v[0].(int64), v[1].(int64)&int64(8*call.Type.Width()-1)
	if call.Name == "shiftleft" {
		return wrap(number<<distance, call.Type), nil
	}
	return number >> distance, nil
}

func changeSigns(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	switch {
	case call.Is("positive"):
		return args[0], nil
	case call.Type.IsFloating() && call.Is("abs"):
		return onDoubles(call, args[0], math.Abs)
	case call.Type.IsFloating():
		return onDoubles(call, args[0], func(number float64) float64 { return -number })
	case call.Type.Kind == table.Decimal:
		return RowByRow(changeSign)(call, args, rows)
	}
	out, valid := make([]int64, rows), args[0].Valid()
	low := int64(-1) << (8*call.Type.Width() - 1)
	flipsAll, flipsNegative := call.Name == "negative", call.Name == "abs"
	for row, number := range Int64s(args[0]) {
		switch out[row] = number; {
		case !flipsAll && (!flipsNegative || number >= 0):
		case number != low:
			out[row] = -number
		case call.Type.IsInterval():
			return RowByRow(changeSign)(call, args, rows)
		case call.Mode == expr.ANSI && valid.Has(row):
			return nil, overflow(call)
		}
	}
	return integerColumn(call.Type, out, valid), nil
}

func changeSign(call *expr.Expr, v []any) (any, error) {
	flips := func(isNegative bool) bool { return call.Name == "negative" || call.Name == "abs" && isNegative }
	switch number := v[0].(type) {
	case int64:
		if flips(number < 0) {
			return fitInterval(call, new(big.Int).Neg(big.NewInt(number)))
		}
	case table.Int128:
		if flips(number.Sign() < 0) {
			return number.Negate(), nil
		}
	}
	return v[0], nil
}

func resolveFloor(call *expr.Expr) (*expr.Expr, error) {
	call.Type = long
	switch t := call.Args[0].Type; {
	case len(call.Args) > 1:
		return nil, fault.Unsupported("function.withScale", "function", call.Name)
	case t.Kind == table.Decimal:
		call.Type = table.DecimalType(min(t.Precision-t.Scale+min(t.Scale, 1), table.MaxPrecision), 0)
	case t.Kind != table.Long:
		return call, Expect(call, 0, double)
	}
	return call, nil
}

func floor(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	switch in := args[0]; in.Type.Kind {
	case table.Long:
		return in, nil
	case table.Decimal:
		return RowByRow(func(_ *expr.Expr, v []any) (any, error) {
			return fitResult(call, RoundDecimal(v[0].(table.Int128).BigInt(), in.Type.Scale, call.Name), 0)
		})(call, args, rows)
	default:
		out, down := make([]int64, rows), call.Name == "floor"
		for i, number := range table.Values[float64](args[0]) {
			if whole := math.Ceil(number); down {
				number = math.Floor(number)
			} else {
				number = whole
			}
			out[i] = saturate(number, int64(number))
		}
		return table.NewColumn(long, out, args[0].Valid()), nil
	}
}

// RoundDecimal drops that many digits, in the way of the named function.
func RoundDecimal(unscaled *big.Int, digits int, function string) *big.Int {
	unit := table.Pow10(digits)
	below, rest := new(big.Int).DivMod(unscaled, unit, new(big.Int))
	goesUp := rest.Sign() > 0
	switch half := rest.Lsh(rest, 1).Cmp(unit); function {
	case "floor":
		goesUp = false
	case "round":
		goesUp = half > 0 || half == 0 && unscaled.Sign() > 0
	case "bround":
		goesUp = half > 0 || half == 0 && below.Bit(0) == 1
	}
	return below.Add(below, big.NewInt(int64(table.Bit(goesUp))))
}

// ConstantArgument works out an argument that must not depend on the row.
func ConstantArgument(call *expr.Expr, place int) (any, error) {
	if !call.Args[place].Constant() {
		return nil, Mismatch("NON_FOLDABLE_INPUT", call, "function.argumentNotConstant", "place", place+1)
	}
	literal, err := Fold(call.Args[place])
	if err != nil {
		return nil, err
	}
	return literal.Value, nil
}

func resolveRound(call *expr.Expr) (*expr.Expr, error) {
	if _, err := resolveSameNumber(call); err != nil {
		return nil, err
	}
	if err := Expect(call, 1, integer); err != nil {
		return nil, err
	}
	value, err := ConstantArgument(call, 1)
	if scale, _ := value.(int64); call.Type.Kind == table.Decimal {
		kept := min(call.Type.Scale, max(int(scale), 0))
		whole := max(call.Type.Precision-call.Type.Scale, int(-scale)) + 1
		call.Type = table.DecimalType(min(whole+kept, table.MaxPrecision), kept)
	}
	return call, err
}

func roundAll(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	scale, isKnown := call.Args[1].WholeNumber()
	switch {
	case !isKnown || scale < 0:
	case call.Type.Kind == table.Decimal && call.Is("round"):
		return withShortcut(call, args, plainDecimals(args[0], call.Args[0].Type, call.Type), RowByRow(round))
	case call.Type.Kind == table.Double:
		numbers, unit, tiesToEven := table.Values[float64](args[0]), math.Pow10(scale), call.Is("bround")
		return withShortcut(call, args, func(row int) (float64, bool) {
			unscaled, ok := table.RoundDouble(numbers[row], scale)
			if tiesToEven && unscaled&1 == 1 && math.Abs(numbers[row]) == (math.Abs(float64(unscaled))-0.5)/unit {
				unscaled -= unscaled>>63 | 1
			}
			return float64(unscaled) / unit, ok
		}, RowByRow(round))
	}
	return RowByRow(round)(call, args, rows)
}

func round(call *expr.Expr, v []any) (any, error) {
	// No double has digits further out than this.
	const farthest = 400
	unscaled, scale, isFinite := table.SplitDecimal(table.Format(call.Args[0].Type, v[0]))
	if number, isFloating := v[0].(float64); isFloating {
		unscaled, scale, isFinite = table.SplitDecimal(table.Format(double, number))
	}
	if !isFinite {
		return v[0], nil
	}
	if wanted := int(max(v[1].(int64), -farthest)); wanted < scale {
		unscaled, scale = RoundDecimal(unscaled, scale-wanted, call.Name), wanted
	}
	switch {
	case call.Type.Kind == table.Decimal:
		return fitResult(call, unscaled, scale)
	case call.Type.IsFloating():
		return table.Parse(call.Type, unscaled.String()+"e"+strconv.Itoa(-scale))
	}
	unscaled.Mul(unscaled, table.Pow10(-scale))
	wrapped := wrap(unscaled.Int64(), call.Type)
	if call.Mode == expr.ANSI && unscaled.Cmp(big.NewInt(wrapped)) != 0 {
		return nil, fault.New("ARITHMETIC_OVERFLOW", "function.overflow", "call", call.SQL(), "type", call.Type.SQL())
	}
	return wrapped, nil
}
