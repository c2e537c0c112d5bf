package function

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Coercion finds common types, as Spark's TypeCoercion does with ANSI off and its AnsiTypeCoercion with ANSI on.
type Coercion struct {
	Mode expr.Mode
	// CaseSensitive is about the names of fields.
	CaseSensitive bool
}

func coercionOf(call *expr.Expr) Coercion { return Coercion{call.Mode, call.CaseSensitive} }

// A reach says how far two types may be widened to meet. Each allows what those before it do.
type reach int

const (
	// tightest makes up no decimal type, and turns no decimal into a double. It is for compared arrays and structs.
	tightest reach = iota
	// withoutText is for greatest and least, and for the cells of VALUES.
	withoutText
	// widest lets text meet other types.
	widest
)

// CommonType is the type of a coalesce, a CASE or a union over the given types.
func (c Coercion) CommonType(list ...table.Type) (table.Type, bool) {
	if c.Mode == expr.Legacy {
		// A date and a number meet only as text, so text goes first.
		list = append(slices.DeleteFunc(slices.Clone(list), lacksText), list...)
	}
	return c.meetAll(list, widest)
}

// CommonTypeWithoutText is the same where text meets nothing but text.
func (c Coercion) CommonTypeWithoutText(list ...table.Type) (table.Type, bool) {
	return c.meetAll(list, withoutText)
}

// MatchedByPlace is the common type for a union and for IN, which mind the names of fields only if they must cast.
func (c Coercion) MatchedByPlace(list ...table.Type) (table.Type, bool) {
	if slices.ContainsFunc(list, func(t table.Type) bool { return !t.Equal(list[0]) }) {
		return c.CommonType(list...)
	}
	common := list[0]
	for _, t := range list[1:] {
		common = withNullsOf(common, t)
	}
	return common, true
}

// withNullsOf lets each nested field be NULL if it may be in another type of the same shape.
func withNullsOf(t, other table.Type) table.Type {
	t.Fields = slices.Clone(t.Fields)
	for i, field := range other.Fields {
		t.Fields[i].Type = withNullsOf(t.Fields[i].Type, field.Type)
		t.Fields[i].Nullable = t.Fields[i].Nullable || field.Nullable
	}
	return t
}

// NamesFieldsAlike tells whether the structs within two types, wherever both have one, have the same field names.
func (c Coercion) NamesFieldsAlike(a, b table.Type) bool {
	return a.Kind != b.Kind || slices.EqualFunc(a.Fields, b.Fields, func(x, y table.Field) bool {
		return conf.Settings{CaseSensitive: c.CaseSensitive}.SameName(x.Name, y.Name) && c.NamesFieldsAlike(x.Type, y.Type)
	})
}

func lacksText(t table.Type) bool {
	return t.Kind != table.String && (t.Kind != table.Array || lacksText(t.Element().Type))
}

func (c Coercion) meetAll(list []table.Type, far reach) (common table.Type, ok bool) {
	for _, t := range list {
		if common, ok = c.meet(common, t, far); !ok {
			return common, false
		}
	}
	return common, true
}

// meet gives the type to which both can be cast.
func (c Coercion) meet(a, b table.Type, far reach) (table.Type, bool) {
	if other, hasString := besideString(a, b); hasString && c.Mode == expr.Legacy {
		own := table.Type{Kind: table.String, Collation: a.Collation + b.Collation}
		return own, far == widest && other.Kind != table.Boolean && other.Kind != table.Binary
	} else if hasString {
		return ansiTypeForString(other), far == widest && !other.IsInterval()
	}
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.IsNested() && a.Kind == b.Kind:
		return c.meetNested(a, b, far)
	case a.Equal(b) || a.Kind == table.Null || a.IsTemporal() && b.IsTemporal():
		return b, true
	case a.IsInterval() && a.Kind == b.Kind:
		return table.IntervalType(min(a.Start, b.Start), max(a.End, b.End)), true
	case !a.IsNumeric() || !b.IsNumeric():
		return a, false
	case b.Kind == table.Decimal && a.IsFloating():
		return double, far > tightest
	case b.Kind == table.Decimal:
		return widerDecimal(asDecimal(a), b), far > tightest || a.IsIntegral() && holds(b, a)
	case b.Kind == table.Float && c.Mode != expr.Legacy:
		return double, true
	}
	return b, true
}

// meetAsArguments is meet for the array functions, which widen as with ANSI off in either mode.
// They then have their arguments cast, but no interval is cast that way, and with ANSI off no struct.
func (c Coercion) meetAsArguments(a, b table.Type, far reach) (table.Type, bool) {
	common, ok := Coercion{expr.Legacy, c.CaseSensitive}.meet(a, b, far)
	for a.Kind == table.Array && b.Kind == table.Array {
		a, b = a.Element().Type, b.Element().Type
	}
	isUncastable := a.IsInterval() || a.Kind == table.Struct && c.Mode == expr.Legacy
	return common, ok && (!isUncastable || a.Kind != b.Kind || a.Equal(b))
}

func (c Coercion) meetNested(a, b table.Type, far reach) (table.Type, bool) {
	if !c.NamesFieldsAlike(a, b) {
		return a, false
	}
	a.Fields = slices.Clone(a.Fields)
	for i, other := range b.Fields {
		field := &a.Fields[i]
		wider, ok := c.meet(field.Type, other.Type, far)
		if !ok {
			return a, false
		}
		field.Nullable = field.Nullable || other.Nullable ||
			castMayGiveNull(field.Type, wider) || castMayGiveNull(other.Type, wider)
		field.Type = wider
	}
	return a, a.Kind != table.Map || !entryOf(a)[0].Nullable
}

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
