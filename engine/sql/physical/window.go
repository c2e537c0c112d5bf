package physical

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Window adds window functions to rows that are sorted by its keys.
type Window struct {
	Unary
	Functions, Partition, Order []*expr.Expr
	// correlated counts the last keys of the Partition, which Spark lists among the functions too.
	correlated int
}

func (w *Window) clone() Node { return new(*w) }
func (w *Window) Output() []*expr.Expr {
	return slices.Concat(w.Child.Output(), expr.Outputs(w.Functions))
}
func (w *Window) slots(s *expr.Slots)       { s.List(&w.Functions); s.List(&w.Partition); s.List(&w.Order) }
func (w *Window) orderings() [][]*expr.Expr { return w.Child.orderings() }
func (*Window) supportsCodegen() bool       { return false }

func (w *Window) Describe() (name, detail string) {
	functions := slices.Concat(w.Functions, w.Partition[len(w.Partition)-w.correlated:])
	return "Window", spaced(expr.Bracketed(functions), expr.Bracketed(w.Partition), expr.Bracketed(w.Order))
}

func (w *Window) requires() requirement {
	return requirement{clustered, w.Partition, append(ascending(w.Partition), w.Order...)}
}

// WindowGroupLimit keeps the rows of each window partition up to a rank: before the shuffle, and again after it.
type WindowGroupLimit struct {
	Unary
	plan.GroupLimit
	IsFinal bool
}

func (w *WindowGroupLimit) clone() Node               { return new(*w) }
func (w *WindowGroupLimit) slots(s *expr.Slots)       { w.Slots(s) }
func (w *WindowGroupLimit) orderings() [][]*expr.Expr { return w.Child.orderings() }
func (*WindowGroupLimit) supportsCodegen() bool       { return false }

func (w *WindowGroupLimit) Describe() (name, detail string) {
	if w.IsFinal {
		return "WindowGroupLimit", spaced(w.Arguments(), "Final")
	}
	return "WindowGroupLimit", spaced(w.Arguments(), "Partial")
}

func (w *WindowGroupLimit) requires() requirement {
	sorted := requirement{order: append(ascending(w.Partition), w.Order...)}
	if w.IsFinal {
		sorted.distribution, sorted.keys = clustered, w.Partition
	}
	return sorted
}
