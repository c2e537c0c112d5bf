package function

import (
	"math/big"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	comparison := Definition{
		Traits: printed(strict, infix), Least: 2, Most: 2, Gives: boolean, Resolve: resolveComparison, Kernel: compare,
	}
	Define("= < <= > >=", comparison)
	comparison.Traits = expr.Traits{Nullable: never, Print: infix}
	Define("<=>", comparison)
	Define("!=", Definition{Least: 2, Most: 2, Resolve: func(call *expr.Expr) (*expr.Expr, error) {
		return expand(call, expr.Apply("not", expr.Apply("=", call.Args...)))
	}})
	Define("equal_null", Definition{Least: 2, Most: 2, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("<=>", args...)
	})})
	Define("between", Definition{Least: 3, Most: 3, Resolve: meansWith(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("and", expr.Apply(">=", args[0], args[1]), expr.Apply("<=", args[0], args[2]))
	})})

	Define("greatest least", Definition{
		Traits: expr.Traits{Nullable: allNullable}, Least: 2, Most: Variadic,
		Resolve: resolveUnified, Kernel: extreme,
	})
}

func resolveComparison(call *expr.Expr) (*expr.Expr, error) {
	a, b := call.Args[0].Type, call.Args[1].Type
	if other, hasString := besideString(a, b); hasString && call.Mode == expr.Legacy && !other.IsInterval() {
		// Text may have any number of decimals, so only a whole decimal lends it its own type.
		if other.Scale > 0 {
			other = double
		}
		coerceAll(call, other)
	}
	for i, arg := range call.Args {
		other := call.Args[1-i]
		if call.Mode == expr.Legacy && call.Is("=", "<=>") && arg.Type.Kind == table.Boolean && other.Type.IsNumeric() {
			return compareBooleanWithNumber(call, i), nil
		}
		isDecimalLiteral := other.Kind == expr.Literal && other.Type.Kind == table.Decimal && !other.IsNull()
		if arg.Type.IsIntegral() && isDecimalLiteral && !call.Is("=", "<=>") {
			return compareWithWholeNumber(call, i)
		}
	}
	narrowLiteral(call)
	return call, matchOperands(call)
}

// compareBooleanWithNumber counts true as 1, with ANSI off.
func compareBooleanWithNumber(call *expr.Expr, place int) *expr.Expr {
	truth, number := call.Args[place], call.Args[1-place]
	is := func(bit int64) bool {
		value, _ := Convert(bit, long, number.Type, expr.Try)
		return number.Kind == expr.Literal && value != nil && table.Compare(number.Value, value) == 0
	}
	if is(0) || is(1) {
		test := truth
		if is(0) {
			test = Call("not", truth)
		}
		if call.Is("<=>") {
			test = And(Call("isnotnull", truth), test)
		}
		return Replaceable(call.SQL(), test)
	}
	call.Args[place] = Coerce(truth, number.Type, call.Mode)
	return call
}

// compareWithWholeNumber turns n > 1.5 into n > 1, so that the column needs no cast to decimal.
func compareWithWholeNumber(call *expr.Expr, place int) (*expr.Expr, error) {
	operator, rounding := call.Name, "ceil"
	if place == 1 {
		operator = expr.Mirrored[operator]
	}
	if operator == ">" || operator == "<=" {
		rounding = "floor"
	}
	bound := call.Args[1-place]
	round := func(how string) *big.Int {
		return RoundDecimal(bound.Value.(table.Int128).BigInt(), bound.Type.Scale, how)
	}
	whole := round(rounding)
	if !round("floor").IsInt64() || !round("ceil").IsInt64() {
		// No bigint is that far out, so Spark answers at once, even for a NULL.
		return expr.Bool((whole.Sign() > 0) == (operator[0] == '<')), nil
	}
	call.Args[1-place] = expr.NewLiteral(long, whole.Int64())
	return call, matchOperands(call)
}

// outcomes gives each comparison's answer for less, equal and greater.
var outcomes = map[string][3]int8{
	"=": {0, 1, 0}, "<=>": {0, 1, 0}, "<": {1, 0, 0}, "<=": {1, 1, 0}, ">": {0, 0, 1}, ">=": {0, 1, 1},
}

func compare(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	out := compareEach(args[0], args[1], outcomes[call.Name])
	valid := table.ValidInAll(args...)
	if call.Name != "<=>" {
		return table.NewColumn(boolean, out, valid), nil
	}
	for i := 0; i < rows && valid != nil; i++ {
		if !valid.Has(i) {
			out[i] = table.Bit(args[0].IsNull(i) == args[1].IsNull(i))
		}
	}
	return table.NewColumn(boolean, out, nil), nil
}

func compareEach(a, b *table.Column, outcome [3]int8) []int8 {
	switch storage := a.Type.Storage(); {
	case storage == table.Texts && outcome == outcomes["="]:
		return table.EqualRows([]*table.Column{a}, []*table.Column{b}, table.Sequence(0, a.Len()))
	case storage == table.Float64s:
		out, bs := make([]int8, a.Len()), table.Values[float64](b)
		for i, x := range table.Values[float64](a) {
			out[i] = outcome[1+table.CompareFloats(x, bs[i])]
		}
		return out
	case storage == table.Int32s:
		return compareIntegers(table.Values[int32](a), table.Values[int32](b), outcome)
	case storage == table.Int64s:
		return compareIntegers(table.Values[int64](a), table.Values[int64](b), outcome)
	default:
		out, order := make([]int8, a.Len()), table.NewComparer(a, b)
		for i := range out {
			out[i] = outcome[1+order(int32(i), int32(i))]
		}
		return out
	}
}

func compareIntegers[T int32 | int64](as, bs []T, outcome [3]int8) []int8 {
	out := table.Uncleared[int8](len(as))
	// An answer differs from that for equal values only where it says so here.
	equal, less, greater := outcome[1], outcome[0]^outcome[1], outcome[2]^outcome[1]
	xs, ys, fours := table.Reinterpret[[4]T](as), table.Reinterpret[[4]T](bs), table.Reinterpret[[4]int8](out)
	for i := range xs {
		x, y, o := &xs[i], &ys[i], &fours[i]
		o[0] = equal ^ table.Bit(x[0] < y[0])&less ^ table.Bit(x[0] > y[0])&greater
		o[1] = equal ^ table.Bit(x[1] < y[1])&less ^ table.Bit(x[1] > y[1])&greater
		o[2] = equal ^ table.Bit(x[2] < y[2])&less ^ table.Bit(x[2] > y[2])&greater
		o[3] = equal ^ table.Bit(x[3] < y[3])&less ^ table.Bit(x[3] > y[3])&greater
	}
	for i := 4 * len(xs); i < len(as); i++ {
		out[i] = outcome[1+table.Bit(as[i] > bs[i])-table.Bit(as[i] < bs[i])]
	}
	return out
}

// checkOrdering is for the calls that compare or hash their arguments.
func checkOrdering(call *expr.Expr) error {
	switch {
	case call.Is("hash", "xxhash64") && slices.ContainsFunc(call.Args, HoldsMap):
		return Mismatch("HASH_MAP_TYPE", call, "function.hashOfMap")
	case !comparesArguments(call):
		return nil
	case slices.ContainsFunc(call.Args, HoldsMap):
		return Mismatch("INVALID_ORDERING_TYPE", call, "function.orderOfMaps")
	}
	return CheckComparable(call.Args)
}

func comparesArguments(call *expr.Expr) bool {
	return call.IsComparison() || call.Is("in", "inset", "greatest", "least", "min", "max") || searchesArray(call)
}

// searchesArray is true of the calls that compare elements and give none back.
func searchesArray(call *expr.Expr) bool {
	return call.Is("array_contains", "array_position", "arrays_overlap")
}
