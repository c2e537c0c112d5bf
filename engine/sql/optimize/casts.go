package optimize

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// simplifyCasts drops a cast to the type that a value has, and the inner of two casts that both widen a number.
//
//	cast(cast(tiny as int) as bigint)   =>   cast(tiny as bigint)
func simplifyCasts(e *expr.Expr) *expr.Expr {
	if e.Kind != expr.Cast {
		return e
	}
	switch inner := e.Args[0]; {
	case inner.Type.Equal(e.Type):
		return inner
	case inner.Kind == expr.Cast && widens(inner.Args[0].Type, inner.Type) && widens(inner.Type, e.Type):
		return e.WithArgs(inner.Args[0])
	}
	return e
}

func widens(from, to table.Type) bool {
	return from.IsNumeric() && to.IsNumeric() && function.CanUpCast(from, to)
}

// unwrapCastInBinaryComparison casts the literal of a comparison instead of the column, so that a file reader can use
// the test.
//
//	cast(x as bigint) > 5L    =>   x > 5
//	cast(x as double) > 1.5   =>   x > 1
func unwrapCastInBinaryComparison(e *expr.Expr) *expr.Expr {
	switch {
	case e.Is("in", "inset") && canUnwrap(e.Args[0]) && expr.All(e.Listed(), isLiteral):
		return unwrapIn(e)
	case !e.IsComparison():
		return e
	}
	for i, operand := range e.Args {
		literal, operator := e.Args[1-i], e.Name
		if !isLiteral(literal) || literal.IsNull() {
			continue
		}
		if i == 1 {
			operator = expr.Mirrored[operator]
		}
		unwrapped := unwrapComparison(operator, operand, literal)
		switch {
		case unwrapped == nil:
		case i == 1 && unwrapped.IsComparison():
			return function.Call(expr.Mirrored[unwrapped.Name], unwrapped.Args[1], unwrapped.Args[0])
		default:
			return unwrapped
		}
	}
	return e
}

// canUnwrap tells whether a cast keeps distinct values distinct, and in the same order.
func canUnwrap(cast *expr.Expr) bool {
	if cast.Kind != expr.Cast || cast.Args[0].Constant() {
		return false
	}
	from, to := cast.Args[0].Type, cast.Type
	losesDigits := from.Kind == table.Int && to.Kind == table.Float || from.Kind == table.Long && to.IsFloating()
	return widens(from, to) && !losesDigits
}

// narrowed casts a literal to a column's type, and tells how the original compares with what it became.
func narrowed(literal *expr.Expr, t table.Type) (_ *expr.Expr, order int) {
	value, _ := function.Convert(literal.Value, literal.Type, t, expr.Try)
	back, _ := function.Convert(value, t, literal.Type, expr.Try)
	return expr.NewLiteral(t, value), table.Compare(literal.Value, back)
}

// constantUnlessNull gives true or false for every value of a column, and NULL for NULL, as a comparison would.
func constantUnlessNull(verdict bool, column *expr.Expr) *expr.Expr {
	unknown := expr.NewLiteral(table.BooleanType, nil)
	if verdict {
		return function.Call("or", function.Call("isnotnull", column), unknown)
	}
	return function.Call("and", function.Call("isnull", column), unknown)
}

func unwrapComparison(operator string, cast, literal *expr.Expr) *expr.Expr {
	widensTime := cast.Kind == expr.Cast && cast.Args[0].Type.IsTemporal() && cast.Type.IsTemporal() &&
		cast.Type.Kind != table.Date && cast.Type.Kind != cast.Args[0].Type.Kind
	if !widensTime && !canUnwrap(cast) {
		return nil
	}
	column := cast.Args[0]
	value, order := narrowed(expr.NewLiteral(literal.Type.In(cast.Zone), literal.Value), column.Type.In(cast.Zone))
	if widensTime && column.Type.Kind != table.Date && order != 0 {
		return nil
	}
	isEquality := operator == "=" || operator == "<=>"
	switch {
	case value.IsNull() && !column.Type.IsIntegral():
		return nil
	case operator == "<=>" && (value.IsNull() || order != 0):
		return expr.Bool(false)
	case value.IsNull():
		// The literal lies beyond the type's range.
		zero, _ := function.Convert(int64(0), table.IntType, literal.Type, expr.Try)
		isAbove := table.Compare(literal.Value, zero) > 0
		return constantUnlessNull(!isEquality && isAbove == (operator[0] == '<'), column)
	case order == 0:
		return function.Call(operator, column, value)
	case isEquality:
		return constantUnlessNull(false, column)
	case (order > 0) == (operator[0] == '<'):
		return function.Call(operator[:1]+"=", column, value)
	}
	return function.Call(operator[:1], column, value)
}

func unwrapIn(e *expr.Expr) *expr.Expr {
	column := e.Args[0].Args[0]
	var nulls, values []*expr.Expr
	for _, item := range e.Listed() {
		if value, order := narrowed(item, column.Type); item.IsNull() {
			nulls = append(nulls, value)
		} else if order == 0 {
			values = append(values, value)
		}
	}
	if nulls == nil && values == nil {
		return constantUnlessNull(false, column)
	}
	return e.WithListed(column, append(nulls, values...))
}
