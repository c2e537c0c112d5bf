package optimize

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// nullPropagation simplifies an expression by its NULL literals and the columns that cannot be NULL.
//
//	x + NULL     =>   NULL
//	x <=> NULL   =>   isnull(x)
//
// It includes Spark's NullDownPropagation, by which isnull(NOT p) becomes isnull(p).
func nullPropagation(e *expr.Expr) *expr.Expr {
	hasNull := slices.ContainsFunc(e.Args, (*expr.Expr).IsNull)
	switch {
	case e.Is("isnull", "isnotnull") && !e.Args[0].Nullable():
		return expr.Bool(e.Is("isnotnull"))
	case e.Is("isnull", "isnotnull") &&
		(e.Args[0].Is("not") || e.Args[0].Kind == expr.Cast && !function.MayLose(e.Args[0])):
		return e.WithArgs(e.Args[0].Args[0])
	case e.IsSubquery(expr.InSubquery) && e.Mode == expr.Legacy && len(e.Tested()) == 1 && e.Args[0].IsNull():
		// With ANSI off, Spark overlooks that NULL is not in an empty set.
		return expr.Null(e.Type)
	case e.IsSubquery(expr.InSubquery) && len(e.Args) == 1 && e.Args[0].IsNull():
		return function.Call("if", asExists(e), expr.Null(e.Type), expr.Bool(false))
	case e.Is("<=>") && hasNull:
		return function.Call("isnull", e.Args[table.Bit(e.Args[0].IsNull())])
	case e.Is("count") && !e.Distinct && !isLiteral(e.Args[0]) && !slices.ContainsFunc(e.Args, (*expr.Expr).Nullable):
		return e.WithArgs(expr.Integer(1))
	case e.Is("coalesce"):
		return simplifyCoalesce(e)
	case e.Is("in") && e.Args[0].IsNull() && len(e.Args) > 1, e.Strict() && hasNull:
		return expr.NewLiteral(e.Type, nil)
	}
	return e
}

// asExists asks only whether an uncorrelated IN has any rows.
func asExists(in *expr.Expr) *expr.Expr {
	exists := in.WithArgs().EditQuery(func(q *expr.Query) {
		q.Form, q.Tested, q.Signature = expr.Exists, 0, "any "+q.Signature
	})
	exists.MayBeNull = false
	return exists
}

func simplifyCoalesce(e *expr.Expr) *expr.Expr {
	args := expr.Keep(e.Args, func(arg *expr.Expr) bool { return !arg.IsNull() })
	if last := slices.IndexFunc(args, func(arg *expr.Expr) bool { return !arg.Nullable() }); last >= 0 {
		args = args[:last+1]
	}
	switch len(args) {
	case 0:
		return expr.NewLiteral(e.Type, nil)
	case 1:
		return args[0]
	case len(e.Args):
		return e
	}
	return e.WithArgs(args...)
}
