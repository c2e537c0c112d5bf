package function

import (
	"math"
	"math/big"
	"math/bits"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	operator := Definition{
		Traits: printed(strict, printOperator), Least: 2, Most: 2, Resolve: resolveArithmetic, Kernel: calculate,
	}
	operator.Nullable = func(call *expr.Expr) bool {
		mayOverflow := call.Mode == expr.Try || call.Mode == expr.Legacy && call.Type.Kind == table.Decimal
		return mayOverflow || anyNullable(call)
	}
	Define("+ - *", operator)
	operator.Nullable = always
	Define("/ % div mod pmod", operator)
	symbols := map[string]string{
		"try_add": "+", "try_subtract": "-", "try_multiply": "*", "try_divide": "/", "try_mod": "%",
	}
	for name, symbol := range symbols {
		Define(name, Definition{Least: 2, Most: 2, Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			readStringsAsDoubles(call)
			// The operands meet by the session's rules, which differ from ANSI's for a float beside a whole number.
			isPlainNumber := func(arg *expr.Expr) bool { return arg.Type.IsIntegral() || arg.Type.IsFloating() }
			if symbol != "/" && expr.All(call.Args, isPlainNumber) {
				if err := matchOperands(call); err != nil {
					return nil, err
				}
			}
			return Means(func(args []*expr.Expr) *expr.Expr {
				return &expr.Expr{Kind: expr.Call, Name: symbol, Args: args, Mode: expr.Try}
			})(call)
		}})
	}
	Define("& | ^", Definition{
		Traits: printed(strict, infix), Least: 2, Most: 2,
		Kernel: calculate, Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			err := matchOperandsAs(call, table.Type.IsIntegral, integer, message.New("function.wanted.wholeNumbers"))
			call.Type = call.Args[0].Type
			return call, err
		},
	})
}

func printOperator(call *expr.Expr, args []string, _ bool) string {
	if call.Is("mod", "pmod") {
		return call.Name + "(" + args[0] + ", " + args[1] + ")"
	}
	return "(" + args[0] + " " + call.Name + " " + args[1] + ")"
}

// readStringsAsDoubles is what arithmetic does with ANSI off.
func readStringsAsDoubles(call *expr.Expr) {
	for i, arg := range call.Args {
		if arg.Type.Kind == table.String && call.Mode == expr.Legacy {
			call.Args[i] = Coerce(arg, double, call.Mode)
		}
	}
}

func resolveArithmetic(call *expr.Expr) (*expr.Expr, error) {
	if shifted, err := resolveDateArithmetic(call); shifted != nil || err != nil {
		return shifted, err
	}
	readStringsAsDoubles(call)
	for i, arg := range call.Args {
		if other := call.Args[1-i].Type; arg.Type.Kind == table.Null && other.IsNumeric() {
			call.Args[i] = Coerce(arg, other, call.Mode)
		}
	}
	narrowLiteral(call)
	a, b := asDecimal(call.Args[0].Type), asDecimal(call.Args[1].Type)
	bothWhole := call.Args[0].Type.IsIntegral() && call.Args[1].Type.IsIntegral()
	switch {
	case a.Kind == table.Decimal && b.Kind == table.Decimal && !bothWhole:
		call.Args[0], call.Args[1] = Coerce(call.Args[0], a, call.Mode), Coerce(call.Args[1], b, call.Mode)
		call.Type = decimalResult(call.Name, a, b)
		return call, nil
	case call.Name == "div":
		err := matchOperandsAs(call, table.Type.IsIntegral, long, message.New("function.wanted.exactNumbers"))
		coerceAll(call, long)
		call.Type = long
		return call, err
	case call.Name == "/" && a.IsNumeric() && b.IsNumeric():
		coerceAll(call, double)
	}
	err := matchOperandsAs(call, table.Type.IsNumeric, double, message.New("function.wanted.numbers"))
	if call.Name == "/" {
		coerceAll(call, double)
	}
	call.Type = call.Args[0].Type
	return call, err
}

// decimalResult has room for the exact answer, and past 38 digits gives up scale down to 6.
func decimalResult(operator string, a, b table.Type) table.Type {
	wholeA, wholeB := a.Precision-a.Scale, b.Precision-b.Scale
	whole, scale := min(wholeA, wholeB), max(a.Scale, b.Scale)
	switch operator {
	case "div":
		return long
	case "+", "-":
		whole = max(wholeA, wholeB) + 1
	case "*":
		whole, scale = wholeA+wholeB+1, a.Scale+b.Scale
	case "/":
		whole, scale = wholeA+b.Scale, max(6, a.Scale+b.Precision+1)
	}
	if whole+scale > table.MaxPrecision {
		return table.DecimalType(table.MaxPrecision, max(table.MaxPrecision-whole, min(scale, 6)))
	}
	return table.DecimalType(whole+scale, scale)
}

// operatorCodes lets the loops switch on a byte.
var operatorCodes = map[string]byte{"div": '/', "mod": '%', "pmod": 'p'}

func calculate(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	operator, named := operatorCodes[call.Name]
	if !named {
		operator = call.Name[0]
	}
	c := calculation{call: call, operator: operator, rows: rows, valid: table.ValidInAll(args...)}
	switch args[0].Type.Storage() {
	case table.Int128s:
		return calculateDecimals(call, args, RowByRow(c.decimals))
	case table.Float64s:
		values := c.floats(table.Values[float64](args[0]), table.Values[float64](args[1]))
		return table.NewColumn(call.Type, values, c.valid), c.err
	default:
		values := c.integers(Int64s(args[0]), Int64s(args[1]))
		return integerColumn(call.Type, values, c.valid), c.err
	}
}

// calculation is one arithmetic operator over one batch.
type calculation struct {
	call     *expr.Expr
	operator byte
	rows     int
	valid    table.Bitmap
	err      error
}

// reject fails the query with ANSI on, and otherwise makes the row NULL.
func (c *calculation) reject(row int, problem func(*expr.Expr) error) {
	if c.valid.Has(row) && c.call.Mode == expr.ANSI && c.err == nil {
		c.err = problem(c.call)
	}
	c.valid.Clear(row, c.rows)
}

func zeroDivisor(call *expr.Expr) error {
	if call.Is("/", "div") {
		return fault.New("DIVIDE_BY_ZERO", "function.divideByZero", "call", call.SQL())
	}
	return fault.New("REMAINDER_BY_ZERO", "function.remainderByZero", "call", call.SQL())
}

func overflow(call *expr.Expr) error {
	condition := "ARITHMETIC_OVERFLOW"
	if call.Type.Kind < table.Int && len(call.Args) == 2 {
		condition = "BINARY_ARITHMETIC_OVERFLOW"
	}
	return fault.New(condition, "function.overflowCastFirst", "call", call.SQL(), "type", call.Type.SQL())
}

// combine computes +, - or * with no regard for overflow. It gives nil for any other operator.
func combine[T int64 | float64](operator byte, as, bs []T) []T {
	if operator != '+' && operator != '-' && operator != '*' {
		return nil
	}
	out, bs := table.Uncleared[T](len(as))[:len(as)], bs[:len(as)]
	for i, a := range as {
		switch operator {
		case '+':
			out[i] = a + bs[i]
		case '-':
			out[i] = a - bs[i]
		default:
			out[i] = a * bs[i]
		}
	}
	return out
}

// magnitudeBits is how many the largest of some numbers takes, without its sign.
func magnitudeBits(numbers []int64) int {
	var all int64
	for _, number := range numbers {
		all |= number ^ number>>63
	}
	return bits.Len64(uint64(all))
}

func (c *calculation) integers(as, bs []int64) []int64 {
	ofA, ofB := magnitudeBits(as), magnitudeBits(bs)
	needed := max(ofA, ofB) + 1
	if c.operator == '*' {
		needed = ofA + ofB + 1
	}
	if needed < 8*c.call.Type.Width() {
		if out := combine(c.operator, as, bs); out != nil {
			return out
		}
	}
	out, bs := table.Uncleared[int64](len(as)), bs[:len(as)]
	spare, operator := uint(64-8*c.call.Type.Width())&63, c.operator
	for i, a := range as {
		b, exact := bs[i], true
		var result int64
		switch operator {
		case '+':
			result = a + b
			exact = (a^result)&(b^result) >= 0
		case '-':
			result = a - b
			exact = (a^b)&(a^result) >= 0
		case '*':
			result = a * b
			exact = a == int64(int32(a)) && b == int64(int32(b)) || a == 0 || result/a == b && (a != -1 || b != math.MinInt64)
		case '&':
			result = a & b
		case '|':
			result = a | b
		case '^':
			result = a ^ b
		default:
			if b == 0 {
				c.reject(i, zeroDivisor)
			} else if result = a % b; operator == '/' {
				result, exact = a/b, a != math.MinInt64 || b != -1
			} else if operator == 'p' && result < 0 {
				result = (result + b) << spare >> spare % b
			}
		}
		if out[i] = result << spare >> spare; (!exact || out[i] != result) && c.call.Mode != expr.Legacy {
			c.reject(i, overflow)
		}
	}
	return out
}

func (c *calculation) floats(as, bs []float64) []float64 {
	out := combine(c.operator, as, bs)
	if out == nil {
		out = c.divide(as, bs)
	}
	for i := 0; i < len(out) && c.call.Type.Kind == table.Float; i++ {
		out[i] = float64(float32(out[i]))
	}
	return out
}

func (c *calculation) divide(as, bs []float64) []float64 {
	out, bs := table.Uncleared[float64](len(as)), bs[:len(as)]
	for i, a := range as {
		switch b := bs[i]; {
		case b == 0:
			out[i] = 0
			c.reject(i, zeroDivisor)
		case c.operator == '/':
			out[i] = a / b
		default:
			if out[i] = math.Mod(a, b); c.operator == 'p' && out[i] < 0 {
				out[i] = math.Mod(out[i]+b, b)
			}
		}
	}
	return out
}

func (c *calculation) decimals(call *expr.Expr, values []any) (any, error) {
	a, b := values[0].(table.Int128).BigInt(), values[1].(table.Int128).BigInt()
	scaleA, scaleB := call.Args[0].Type.Scale, call.Args[1].Type.Scale
	if c.operator == '*' {
		return fitResult(call, a.Mul(a, b), scaleA+scaleB)
	}
	scale := max(scaleA, scaleB)
	a.Mul(a, table.Pow10(scale-scaleA))
	b.Mul(b, table.Pow10(scale-scaleB))
	switch {
	case c.operator == '+':
		a.Add(a, b)
	case c.operator == '-':
		a.Sub(a, b)
	case b.Sign() == 0 && call.Mode == expr.ANSI:
		return nil, zeroDivisor(call)
	case b.Sign() == 0:
		return nil, nil
	case call.Name == "div":
		return a.Quo(a, b).Int64(), nil
	case c.operator == '/':
		scale = call.Type.Scale
		a = table.DivideHalfUp(a.Mul(a, table.Pow10(scale)), b)
	default:
		if a.Rem(a, b); c.operator == 'p' && a.Sign() < 0 {
			a.Rem(a.Add(a, b), b)
		}
	}
	return fitResult(call, a, scale)
}

func fitResult(call *expr.Expr, unscaled *big.Int, scale int) (any, error) {
	if number, fits := table.FitDecimal(unscaled, scale, call.Type); fits {
		return number, nil
	}
	return Raise(call, "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "function.tooManyDigits",
		"call", call.SQL(), "type", call.Type.SQL())
}
