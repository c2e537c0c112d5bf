package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// optimizeIn removes repeated literals from an IN list, and makes a long list a set.
//
//	x IN (1, 2, 1)   =>   x IN (1, 2)
//	x IN (1)         =>   x = 1
func optimizeIn(e *expr.Expr) *expr.Expr {
	if !e.Is("in") || !expr.All(e.Args[1:], isLiteral) {
		return e
	}
	args := append(e.Args[:1:1], expr.Unique(e.Args[1:])...)
	switch items := len(args) - 1; {
	case items == 0:
		return expr.Bool(false)
	case items == 1:
		return function.Call("=", args...)
	// Where Spark casts the subject it casts each item too, and so unwraps that cast before it sees literals.
	case items > inSetConversionThreshold && (!args[0].Implicit || !canUnwrap(args[0])):
		return function.Call("inset", args[0]).WithListed(args[0], args[1:])
	case len(args) < len(e.Args):
		return e.WithArgs(args...)
	}
	return e
}

// inSetConversionThreshold is the most literals that Spark compares one by one.
const inSetConversionThreshold = 10
