package analyze

import (
	"fmt"
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// withWindows is Spark's ExtractWindowExpressions. It builds three layers for a select list: the operator that computes
// what needs no window, a Window for each set of keys, and projections that put the list together again.
//
//	Project [k, sum(x + 1) OVER w AS total]   =>   Project [k, total]
//	                                               +- Window [sum(_w0) OVER w AS total]
//	                                                  +- Project [k, x + 1 AS _w0]
func (a *Analyzer) withWindows(list []*expr.Expr, below func(regular []*expr.Expr) plan.Node) plan.Node {
	return a.withWindowsOver(list, nil, below)
}

// withWindowsOver takes the keys of the aggregate that lies below, which must compute them whole.
func (a *Analyzer) withWindowsOver(list, keys []*expr.Expr, below func(regular []*expr.Expr) plan.Node) plan.Node {
	windowed, regular := expr.Split(list, func(e *expr.Expr) bool { return e.Has(expr.Over) })
	x := &windowExtractor{Analyzer: a, keys: keys, regular: expr.IDs(regular)}
	windowed = expr.Map(expr.Map(windowed, x.simplified), x.withoutWindows)
	node := below(slices.Concat(regular, x.operands))
	for functions := x.functions; len(functions) > 0; {
		keys := functions[0].Args[0].Args[1:]
		window := &plan.Window{Unary: plan.Over(node)}
		window.Functions, functions = expr.Split(functions, func(e *expr.Expr) bool {
			return slices.EqualFunc(e.Args[0].Args[1:], keys, (*expr.Expr).Same)
		})
		node = window
	}
	return plan.NewProject(plan.NewProject(node, slices.Concat(node.Output(), windowed)), expr.Outputs(list))
}

type windowExtractor struct {
	*Analyzer
	keys []*expr.Expr
	// regular has the columns that the list computes without a window anyway.
	regular expr.Set
	// operands are computed beside those, and functions by the Window operators.
	operands, functions []*expr.Expr
}

// simplified leaves an expression reading only columns from below, and its windows reading nothing more than those.
func (x *windowExtractor) simplified(e *expr.Expr) *expr.Expr {
	return e.Replace(func(part *expr.Expr) *expr.Expr {
		switch {
		case part.Kind == expr.Over:
			return part.MapArgs(func(arg *expr.Expr) *expr.Expr {
				if arg == part.Args[0] || arg.Kind == expr.Order {
					return arg.MapArgs(x.operand)
				}
				return x.operand(arg)
			})
		case part.Kind == expr.Column || function.IsAggregate(part) || part.In(x.keys):
			return x.operand(part)
		}
		return nil
	})
}

func (x *windowExtractor) operand(e *expr.Expr) *expr.Expr {
	if e.Constant() || e.Kind == expr.Outer || e.Kind == expr.Column && x.regular.Has(e) {
		return e
	}
	return x.hoist(&x.operands, e, fmt.Sprint("_w", len(x.operands)))
}

func (x *windowExtractor) withoutWindows(e *expr.Expr) *expr.Expr {
	return e.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Kind == expr.Over {
			part = part.As(fmt.Sprint("_we", len(x.functions)), x.NewID())
		} else if part.Unaliased().Kind != expr.Over {
			return nil
		}
		x.functions = append(x.functions, part)
		return part.Output()
	})
}

// withRankKeys gives a rank the keys of its window's order as arguments, as Spark does.
func withRankKeys(window *expr.Expr) *expr.Expr {
	call := window.Args[0]
	if !call.Is("rank", "dense_rank", "percent_rank") {
		return window
	}
	_, order := window.WindowKeys()
	ranked := call.WithArgs(expr.Map(order, func(key *expr.Expr) *expr.Expr { return key.Args[0] })...)
	return window.WithArgs(append([]*expr.Expr{ranked}, window.Args[1:]...)...)
}
