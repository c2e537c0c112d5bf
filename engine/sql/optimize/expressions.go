package optimize

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Helpers on expressions that several rules share.

// maxGrowth is how many nodes an expression may gain in one rewrite. Without a bound, inlining a chain of aliases such
// as x + x would double it at every step.
const maxGrowth = 200

func size(e *expr.Expr) (nodes int) {
	e.Visit(func(*expr.Expr) { nodes++ })
	return nodes
}

func isWithinLimits(e *expr.Expr) bool { return e.CheckSize() == nil }

func isColumn(e *expr.Expr) bool { return e.Kind == expr.Column }

func isLiteral(e *expr.Expr) bool { return e.Kind == expr.Literal }

func not(e *expr.Expr) *expr.Expr { return function.Call("not", e) }

func hasAggregate(e *expr.Expr) bool { return e.Any(function.IsAggregate) }

// countsDuplicates tells whether an expression has an aggregate whose value changes if an input row is repeated.
func countsDuplicates(e *expr.Expr) bool {
	return e.Any(func(part *expr.Expr) bool { return function.IsAggregate(part) && !function.IsDuplicateAgnostic(part) })
}

// isUnevaluable is true of the parts that have no value until the plan runs.
func isUnevaluable(e *expr.Expr) bool {
	return e.Kind == expr.Subquery || e.Kind == expr.Outer || function.IsPythonUDF(e)
}

func hasCorrelatedSubquery(e *expr.Expr) bool { return e.Any((*expr.Expr).IsCorrelated) }

func isCorrelatedScalar(e *expr.Expr) bool {
	return e.IsSubquery(expr.ScalarSubquery) && e.IsCorrelated()
}

// canEvaluateWithinJoin is false of a term that will become a join of its own.
func canEvaluateWithinJoin(term *expr.Expr) bool {
	return term.Deterministic() && !term.Any(func(part *expr.Expr) bool {
		return part.IsCorrelated() || part.IsSubquery(expr.Exists, expr.InSubquery)
	})
}

// substituteNamed swaps columns within a select list, whose items keep their names and ids.
func substituteNamed(list []*expr.Expr, byID map[int]*expr.Expr) []*expr.Expr {
	return expr.Map(list, func(e *expr.Expr) *expr.Expr {
		if value, isSwapped := byID[e.ID]; isSwapped && isColumn(e) {
			alias := value.As(e.Name, e.ID)
			alias.Path = e.Path
			return alias
		}
		return e.Substitute(byID)
	})
}
