package optimize

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// simplifyConditionals drops the branches of a CASE or an IF that cannot be taken, and the whole of one that decides
// nothing.
//
//	CASE WHEN false THEN 1 WHEN p THEN 2 END   =>   CASE WHEN p THEN 2 END
//	if(p, true, false)                         =>   p <=> true
func simplifyConditionals(e *expr.Expr) *expr.Expr {
	if !e.Is("case", "if") {
		return e
	}
	var args []*expr.Expr
	otherwise := expr.NewLiteral(e.Type, nil)
	for branch := range slices.Chunk(e.Args, 2) {
		if len(branch) == 1 || branch[0].IsBool(true) {
			otherwise = branch[len(branch)-1]
			break
		}
		if !isLiteral(branch[0]) {
			args = append(args, branch...)
		}
	}
	allAlike := true
	for branch := range slices.Chunk(args, 2) {
		allAlike = allAlike && branch[1].Same(otherwise) && branch[0].Deterministic()
	}
	switch {
	case allAlike:
		return otherwise
	case len(args) == 2 && args[1].IsBool(true) && otherwise.IsBool(false):
		return isTrue(args[0])
	case len(args) == 2 && args[1].IsBool(false) && otherwise.IsBool(true):
		return not(isTrue(args[0]))
	case e.Is("if") && e.Type.Kind == table.Boolean && !args[0].Nullable() && isLiteral(args[1]) && isLiteral(otherwise):
		return withOneUnknown(args[0], args[1], otherwise)
	case e.Is("if") || !otherwise.IsNull():
		args = append(args, otherwise)
	}
	if slices.Equal(args, e.Args) {
		return e
	}
	return e.WithArgs(args...)
}

func isTrue(condition *expr.Expr) *expr.Expr {
	if condition.Nullable() {
		return function.Call("<=>", condition, expr.Bool(true))
	}
	return condition
}

// pushFoldableIntoBranches applies an operator to each outcome of a CASE or an IF, if at most one is not constant.
// Spark's rule takes most unary and binary expressions, and this one only the common ones.
//
//	if(p, 1, 2) = 1   =>   if(p, 1 = 1, 2 = 1)
func pushFoldableIntoBranches(e *expr.Expr) *expr.Expr {
	isOperator := e.IsComparison() ||
		e.Is("+", "-", "*", "/", "%", "not", "isnull", "isnotnull", "upper", "lower", "abs", "negative", "and", "or")
	if !isOperator && (e.Kind != expr.Cast || e.Mode == expr.ANSI && function.CanFail(e)) {
		return e
	}
	place := slices.IndexFunc(e.Args, func(arg *expr.Expr) bool { return arg.Is("case", "if") })
	if place < 0 || len(expr.Keep(e.Args, isLiteral)) != len(e.Args)-1 {
		return e
	}
	choice := e.Args[place]
	branches, varying := slices.Clone(choice.Args), 0
	if len(branches)%2 == 0 {
		branches = append(branches, expr.NewLiteral(choice.Type, nil))
	}
	pushed := choice.WithArgs(branches...)
	for i, branch := range branches {
		if function.IsOutcome(pushed, i) {
			varying += int(table.Bit(!branch.Constant()))
			args := slices.Clone(e.Args)
			args[place] = branch
			branches[i] = e.WithArgs(args...)
		}
	}
	if pushed.Type = e.Type; varying > 1 {
		return e
	}
	return pushed
}

// withOneUnknown writes a choice between NULL and a truth value with AND or OR.
func withOneUnknown(condition, then, otherwise *expr.Expr) *expr.Expr {
	if otherwise.IsNull() {
		condition, then, otherwise = not(condition), otherwise, then
	}
	if otherwise.IsBool(true) {
		return function.Call("or", not(condition), then)
	}
	return function.Call("and", condition, then)
}
