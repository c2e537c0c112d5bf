package exec

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// searchedTerms has the ANDed terms of a condition, with each limit on a difference solved for its operands, so that a
// search can use it.
//
//	abs(a.t - b.t) <= 600   =>   a.t <= b.t + 600, b.t <= a.t + 600, a.t >= b.t - 600, b.t >= a.t - 600
func searchedTerms(condition *expr.Expr) (terms []*expr.Expr) {
	for _, term := range condition.Conjuncts() {
		if solved := solveDistance(term); solved != nil {
			terms = append(terms, solved...)
		} else {
			terms = append(terms, term)
		}
	}
	return terms
}

// solveDistance gives nil for any other term.
func solveDistance(term *expr.Expr) []*expr.Expr {
	if !term.Is("<", "<=", ">", ">=") {
		return nil
	}
	distance, limit, isUpper := term.Args[0], term.Args[1], term.Name[0] == '<'
	if distance.Kind == expr.Literal {
		distance, limit, isUpper = limit, distance, !isUpper
	}
	isAbsolute := distance.Is("abs") && isUpper
	if isAbsolute {
		distance = distance.Args[0]
	}
	if limit.Kind != expr.Literal || limit.IsNull() {
		return nil
	}
	var scale func(*expr.Expr) *expr.Expr
	switch {
	case distance.Is("-") && distance.Type.IsIntegral():
		// Doubling fails, and so turns the search off, wherever the difference could overflow.
		scale = func(e *expr.Expr) *expr.Expr { return function.Call("+", e, e) }
		limit = scale(limit)
	case distance.Is("datediff", "date_diff"):
		scale = func(e *expr.Expr) *expr.Expr { return function.Call("datediff", e, expr.NewLiteral(e.Type, int64(0))) }
	case distance.Is(function.TimeDifference):
		scale = func(e *expr.Expr) *expr.Expr {
			return function.Coerce(e, table.TimestampNTZType, expr.ANSI).InZone(distance.Zone)
		}
	default:
		return nil
	}
	// atMost says that x - y is at most the limit, once about each of them.
	atMost := func(x, y, limit *expr.Expr) []*expr.Expr {
		return []*expr.Expr{
			function.Call("<=", x, function.Call("+", y, limit)), function.Call(">=", y, function.Call("-", x, limit)),
		}
	}
	switch x, y := scale(distance.Args[0]), scale(distance.Args[1]); {
	case isAbsolute:
		return append(atMost(x, y, limit), atMost(y, x, limit)...)
	case isUpper:
		return atMost(x, y, limit)
	default:
		return atMost(y, x, function.Call("negative", limit))
	}
}
