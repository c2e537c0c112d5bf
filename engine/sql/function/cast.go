package function

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

var castTraits = expr.Traits{Strict: true, Nullable: func(cast *expr.Expr) bool {
	from := cast.Args[0]
	if cast.Mode == expr.Try {
		return from.Nullable() || MayLose(cast)
	}
	return from.Nullable() || castMayGiveNull(from.Type, cast.Type)
}}

func resolveCast(cast *expr.Expr) (*expr.Expr, error) {
	from, to := cast.Args[0].Type, cast.Type
	cast.Traits = &castTraits
	switch {
	case canCast(from, to, cast.Mode):
		return cast, nil
	case cast.Mode != expr.Legacy &&
		(from.IsNumeric() && to.Kind == table.Date || from.Kind == table.Date && to.IsNumeric()):
		return nil, Mismatch("CAST_WITH_FUNC_SUGGESTION", cast, "function.cannotCast",
			"from", from.SQL(), "to", to.SQL())
	case cast.Mode == expr.ANSI && canCast(from, to, expr.Legacy):
		return nil, Mismatch("CAST_WITH_CONF_SUGGESTION", cast, "function.cannotCastWithANSI",
			"from", from.SQL(), "to", to.SQL())
	}
	return nil, Mismatch("CAST_WITHOUT_SUGGESTION", cast, "function.cannotCast", "from", from.SQL(), "to", to.SQL())
}

func canCast(from, to table.Type, mode expr.Mode) bool {
	switch {
	case from.Kind == table.Null || to.Kind == table.String:
		return true
	case from.IsNested() || to.IsNested():
		ok := from.Kind == to.Kind && len(from.Fields) == len(to.Fields)
		for i := 0; ok && i < len(from.Fields); i++ {
			ok = canCast(from.Fields[i].Type, to.Fields[i].Type, mode)
		}
		return ok
	case to.Kind == table.Null:
		return false
	case from.Kind == table.String || from.Kind == to.Kind:
		return true
	case from.Kind == table.Binary || to.Kind == table.Binary:
		return from.IsIntegral() && mode == expr.Legacy
	case from.IsInterval() || to.IsInterval():
		return asDecimal(from).Kind == table.Decimal || asDecimal(to).Kind == table.Decimal
	case from.Kind == table.TimestampNTZ || to.Kind == table.TimestampNTZ:
		return from.IsTemporal() && to.IsTemporal()
	case from.IsTemporal() == to.IsTemporal():
		return true
	case to.Kind == table.Date:
		return false
	}
	return mode == expr.Legacy || from.Kind != table.Date && (from.IsNumeric() || to.IsNumeric())
}

// holds tells whether every value of one exact numeric type is a value of another.
func holds(wide, narrow table.Type) bool {
	wide, narrow = asDecimal(wide), asDecimal(narrow)
	return wide.Kind == table.Decimal && narrow.Kind == table.Decimal &&
		wide.Scale >= narrow.Scale && wide.Precision-wide.Scale >= narrow.Precision-narrow.Scale
}

// CanUpCast tells whether Spark counts a cast as one that loses nothing.
func CanUpCast(from, to table.Type) bool {
	switch {
	case from.Equal(to) || from.Kind == table.Null || to.Kind == table.String && !from.IsNested():
		return true
	case from.Kind == table.Decimal || to.Kind == table.Decimal:
		return holds(to, from)
	case from.IsNumeric() && to.IsNumeric():
		return from.Kind < to.Kind
	case from.IsTemporal() && to.IsTemporal():
		return to.Kind != table.Date
	case from.IsInterval():
		return from.Kind == to.Kind
	}
	return from.Kind == table.Timestamp && to.Kind == table.Long || from.Kind == table.Long && to.Kind == table.Timestamp
}

// MayLose tells whether a cast is other than an upcast.
func MayLose(cast *expr.Expr) bool { return !CanUpCast(cast.Args[0].Type, cast.Type) }

// castMayGiveNull is Spark's rule for schemas, which ignores ANSI mode.
func castMayGiveNull(from, to table.Type) bool {
	switch {
	case from.Kind == table.Null || from.Equal(to) || to.Kind == table.String || to.Kind == table.Binary,
		from.IsTemporal() && to.IsTemporal() && (from.Kind == table.Timestamp || to.Kind == table.Timestamp):
		return false
	case from.Kind == table.String || from.Kind == table.Date || to.Kind == table.Date:
		return true
	case to.Kind == table.Decimal && from.Kind == table.Boolean:
		return !holds(to, table.DecimalType(1, 0))
	case to.Kind == table.Decimal:
		return !holds(to, from) && (from.Kind != table.Decimal || to.Precision-to.Scale <= from.Precision-from.Scale)
	case to.Kind == table.Timestamp:
		return from.IsFloating()
	case from.Kind == table.Timestamp:
		return to.IsIntegral() && to.Kind != table.Long
	}
	return to.IsIntegral() && from.IsNumeric() && !from.IsIntegral()
}
