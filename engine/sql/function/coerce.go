package function

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// asDecimal is the decimal that holds every value of an integral type.
func asDecimal(t table.Type) table.Type {
	if t.IsIntegral() {
		return table.DecimalType([]int{3, 5, 10, 20}[t.Kind-table.Byte], 0)
	}
	return t
}

// widerDecimal gives up scale past 38 digits, as Spark 4 does.
func widerDecimal(a, b table.Type) table.Type {
	scale := max(a.Scale, b.Scale)
	precision := max(a.Precision-a.Scale, b.Precision-b.Scale) + scale
	excess := max(0, precision-table.MaxPrecision)
	return table.DecimalType(precision-excess, max(0, scale-excess))
}

// widerType is the type to which both can be cast with no help from strings.
func widerType(a, b table.Type, mode expr.Mode) (table.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.IsNested() && a.Kind == b.Kind:
		return widerNested(a, b, mode)
	case a.Equal(b) || a.Kind == table.Null || a.IsTemporal() && b.IsTemporal():
		return b, true
	case !a.IsNumeric() || !b.IsNumeric():
		return a, false
	case b.Kind == table.Decimal && !a.IsFloating():
		return widerDecimal(asDecimal(a), b), true
	case b.Kind == table.Decimal || b.Kind == table.Float && mode != expr.Legacy:
		return double, true
	}
	return b, true
}

func widerNested(a, b table.Type, mode expr.Mode) (table.Type, bool) {
	if len(a.Fields) != len(b.Fields) {
		return a, false
	}
	a.Fields = slices.Clone(a.Fields)
	for i, other := range b.Fields {
		field := &a.Fields[i]
		wider, ok := CommonType([]table.Type{field.Type, other.Type}, mode)
		if !ok {
			return a, false
		}
		field.Nullable = field.Nullable || other.Nullable ||
			castMayGiveNull(field.Type, wider) || castMayGiveNull(other.Type, wider)
		field.Type = wider
	}
	return a, true
}

// besideString finds the other type, when exactly one of two is a string.
func besideString(a, b table.Type) (table.Type, bool) {
	if b.Kind == table.String {
		a, b = b, a
	}
	return b, a.Kind == table.String && b.Kind != table.String && b.Kind != table.Null && !b.IsNested()
}

// ansiTypeForString is what ANSI mode reads a string as, beside another type.
func ansiTypeForString(other table.Type) table.Type {
	switch {
	case other.IsIntegral():
		return long
	case other.IsNumeric():
		return double
	}
	return other
}

// CommonType is the type of a coalesce, a CASE or a union over the given types.
func CommonType(list []table.Type, mode expr.Mode) (table.Type, bool) {
	common := table.NullType
	if mode == expr.Legacy && slices.ContainsFunc(list, text.Equal) {
		common = text
	}
	for _, t := range list {
		other, hasString := besideString(common, t)
		switch wider, ok := widerType(common, t, mode); {
		case ok:
			common = wider
		case hasString && mode != expr.Legacy:
			common = ansiTypeForString(other)
		case hasString && other.Kind != table.Boolean:
			common = text
		default:
			return common, false
		}
	}
	return common, true
}

// Coerce adds the cast that Spark would add unasked.
func Coerce(e *expr.Expr, to table.Type, mode expr.Mode) *expr.Expr {
	if e.Type.Equal(to) {
		return e
	}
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
	common, ok := CommonType(given, call.Mode)
	isNamedOtherwise := func(t table.Type) bool { return !namesFieldsAlike(t, common) }
	if !ok || !call.Is("in") && slices.ContainsFunc(given, isNamedOtherwise) {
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
	case from.Equal(want) || from.Kind == table.Null:
	case want.Kind == table.String && !from.IsNested():
	case from.IsNumeric() && want.IsNumeric(), from.IsTemporal() && want.IsTemporal():
	case from.Kind == table.String && !want.IsNested() && (want.Kind != table.Boolean || call.Mode != expr.Legacy):
	default:
		return WrongInput(call, place, message.Verbatim(want.SQL()))
	}
	call.Args[place] = Coerce(call.Args[place], want, call.Mode)
	return nil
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
	common, ok := widerType(a, b, call.Mode)
	if other, hasString := besideString(a, b); hasString && call.Mode != expr.Legacy {
		common, ok = ansiTypeForString(other), true
	}
	if !ok || !a.Equal(b) && !namesFieldsAlike(a, b) {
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

// namesFieldsAlike is asked of the structs that one value may be, and of those that a comparison has to cast.
func namesFieldsAlike(a, b table.Type) bool {
	return a.Kind != b.Kind || slices.EqualFunc(a.Fields, b.Fields, func(x, y table.Field) bool {
		return strings.EqualFold(x.Name, y.Name) && namesFieldsAlike(x.Type, y.Type)
	})
}
