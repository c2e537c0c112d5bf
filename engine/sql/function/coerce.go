package function

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Coerce adds the cast that Spark would add unasked.
func Coerce(e *expr.Expr, to table.Type, mode expr.Mode) *expr.Expr {
	if e.Type.Equal(to) {
		return e
	}
	to.IsPadded, to.Length = false, 0
	cast := e.CastTo(to)
	cast.Implicit, cast.Mode, cast.Place, cast.Traits = true, min(mode, expr.ANSI), e.Place, &castTraits
	return cast
}

func coerceAll(call *expr.Expr, to table.Type) {
	for i, arg := range call.Args {
		call.Args[i] = Coerce(arg, to, call.Mode)
	}
}

// unify casts the arguments at the given places, or all of them, to their common type.
func unify(call *expr.Expr, places ...int) (table.Type, error) {
	if places == nil {
		for i := range call.Args {
			places = append(places, i)
		}
	}
	given := expr.Map(places, func(i int) table.Type { return call.Args[i].Type })
	find := coercionOf(call).CommonType
	switch {
	case call.Is("in"):
		find = coercionOf(call).MatchedByPlace
	case call.Is("greatest", "least"):
		find = coercionOf(call).CommonTypeWithoutText
	}
	common, ok := find(given...)
	if !ok {
		return common, Mismatch("DATA_DIFF_TYPES", call, "function.noCommonType",
			"types", expr.Map(given, table.Type.SQL))
	}
	for _, i := range places {
		call.Args[i] = Coerce(call.Args[i], common, call.Mode)
	}
	return common, nil
}

// Expect casts an argument to the type that a function takes, if Spark would.
func Expect(call *expr.Expr, place int, want table.Type) error {
	switch from := call.Args[place].Type; {
	case from.Kind == table.String && want.Kind == table.String:
		return nil
	case from.Equal(want) || from.Kind == table.Null:
	case want.Kind == table.String && !from.IsNested():
	case from.IsNumeric() && want.IsNumeric(), from.IsTemporal() && want.IsTemporal():
	case from.Kind == table.String && !want.IsNested() && !want.IsInterval() &&
		(want.Kind != table.Boolean || call.Mode != expr.Legacy):
	case from.IsInterval() && call.Is("sign", "signum", "median"):
		return fault.Unsupported("function.onInterval", "function", call.Name)
	default:
		return WrongInput(call, place, message.Verbatim(want.SQL()))
	}
	call.Args[place] = Coerce(call.Args[place], want, call.Mode)
	return nil
}

// uncast refuses a first argument that has been cast, for the functions to which Spark gives only their own type.
func uncast(call *expr.Expr) (*expr.Expr, error) {
	if arg := call.Args[0]; arg.Implicit && arg.Args[0].Type.Kind != table.Null {
		return nil, WrongInput(call.WithArgs(arg.Args[0]), 0, message.Verbatim(arg.Type.SQL()))
	}
	return call, nil
}

// WrongInput is the error for one argument of the wrong type.
func WrongInput(call *expr.Expr, place int, want message.Message) error {
	return Mismatch("UNEXPECTED_INPUT_TYPE", call, "function.wrongArgument",
		"place", place+1, "wanted", want, "type", call.Args[place].Type.SQL())
}

// expectNumber leaves a number as it is, and reads a string as a double.
func expectNumber(call *expr.Expr, place int) error {
	if call.Args[place].Type.IsNumeric() {
		return nil
	}
	return Expect(call, place, double)
}

// narrowLiteral makes an integer literal beside a decimal a decimal of just its own digits.
func narrowLiteral(call *expr.Expr) {
	for i, arg := range call.Args {
		isBesideDecimal := call.Args[1-i].Type.Kind == table.Decimal
		if number, ok := arg.Value.(int64); ok && arg.Type.IsIntegral() && isBesideDecimal && arg.Type.Kind != table.Byte {
			digits := len(strings.TrimPrefix(table.Format(long, number), "-"))
			call.Args[i] = Coerce(arg, table.DecimalType(digits, 0), call.Mode)
		}
	}
}

// matchOperands casts both operands of an operator to one type.
func matchOperands(call *expr.Expr) error {
	a, b := call.Args[0].Type, call.Args[1].Type
	far := widest
	switch {
	case a.Equal(b):
		return nil
	case a.IsNested():
		far = tightest
	case call.Mode == expr.Legacy:
		far = withoutText
	}
	common, ok := coercionOf(call).meet(a, b, far)
	if !ok {
		return Mismatch("BINARY_OP_DIFF_TYPES", call, "function.operandsDiffer", "left", a.SQL(), "right", b.SQL())
	}
	coerceAll(call, common)
	return nil
}

// matchOperandsAs also requires a kind of type, to which NULLs default.
func matchOperandsAs(call *expr.Expr, accepts func(table.Type) bool, usual table.Type, want message.Message) error {
	if a, b := call.Args[0].Type, call.Args[1].Type; a.Kind == table.Null && b.Kind == table.Null {
		coerceAll(call, usual)
	}
	given := slices.Clone(call.Args)
	if err := matchOperands(call); err != nil || accepts(call.Args[0].Type) {
		return err
	}
	// Spark converts strings and decimals before it looks at what the operator takes, and other types only if that helps.
	a, b := given[0].Type, given[1].Type
	_, hasString := besideString(a, b)
	if !a.Equal(b) && !hasString && a.Kind != table.Decimal && b.Kind != table.Decimal {
		return Mismatch("BINARY_OP_DIFF_TYPES", call, "function.wrongOperandTypes",
			"wanted", want, "left", a.SQL(), "right", b.SQL())
	}
	return Mismatch("BINARY_OP_WRONG_TYPE", call, "function.wrongOperandType",
		"wanted", want, "type", call.Args[0].Type.SQL())
}
