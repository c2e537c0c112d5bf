package plan

import (
	"slices"
	"strconv"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/tree"
)

// Aggregate gives one row for each value of its keys.
type Aggregate struct {
	Unary
	Keys, Results []*expr.Expr
}

// NewAggregate groups a node.
func NewAggregate(child Node, keys, results []*expr.Expr) *Aggregate {
	return &Aggregate{Unary: Over(child), Keys: keys, Results: results}
}

// WithResults copies the node.
func (a *Aggregate) WithResults(results []*expr.Expr) *Aggregate {
	return Edit(a, func(a *Aggregate) { a.Results = results })
}

// IsGroupOnly tells whether the node only makes its keys distinct.
func (a *Aggregate) IsGroupOnly() bool {
	return len(a.Keys) > 0 && expr.All(a.Results, func(e *expr.Expr) bool {
		return e.Unaliased().Constant() || e.Unaliased().In(a.Keys)
	})
}

func (a *Aggregate) clone() Node         { return new(*a) }
func (a *Aggregate) slots(s *expr.Slots) { s.List(&a.Keys); s.List(&a.Results) }

func (a *Aggregate) Output() []*expr.Expr {
	return a.remembered(func() []*expr.Expr { return expr.Outputs(a.Results) })
}

func (a *Aggregate) Describe() string {
	return tree.Words("Aggregate", expr.Bracketed(a.Keys), expr.Bracketed(a.Results))
}

// Distinct keeps one of equal rows.
type Distinct struct {
	Unary
	withoutExpressions
}

func (d *Distinct) clone() Node    { return new(*d) }
func (*Distinct) Describe() string { return "Distinct" }

// Deduplicate keeps one row for each value of its keys.
type Deduplicate struct {
	Unary
	Keys []*expr.Expr
}

func (d *Deduplicate) clone() Node         { return new(*d) }
func (d *Deduplicate) Describe() string    { return tree.Words("Deduplicate", expr.Bracketed(d.Keys)) }
func (d *Deduplicate) slots(s *expr.Slots) { s.List(&d.Keys) }

// Window adds window functions that all have the same keys.
type Window struct {
	Unary
	// Functions are aliases, each of an Over.
	Functions []*expr.Expr
	// Correlated has further keys to partition by, which keep apart the rows that a subquery has for each outer row.
	Correlated []*expr.Expr
}

// Keys gives what the window is partitioned and ordered by.
func (w *Window) Keys() (partition, order []*expr.Expr) {
	partition, order = w.Functions[0].Args[0].WindowKeys()
	return append(partition, w.Correlated...), order
}

func (w *Window) clone() Node         { return new(*w) }
func (w *Window) Describe() string    { return "Window " + w.Arguments() }
func (w *Window) slots(s *expr.Slots) { s.List(&w.Functions); s.List(&w.Correlated) }

func (w *Window) Output() []*expr.Expr {
	return w.remembered(func() []*expr.Expr { return slices.Concat(w.Child.Output(), expr.Outputs(w.Functions)) })
}

// Arguments is what follows the name.
func (w *Window) Arguments() string {
	partition, order := w.Keys()
	functions := expr.Bracketed(slices.Concat(w.Functions, w.Correlated))
	return tree.Arguments(functions, expr.Bracketed(partition), expr.Bracketed(order))
}

// WindowGroupLimit keeps the rows of each partition of a window up to a rank.
type WindowGroupLimit struct {
	Unary
	GroupLimit
}

// GroupLimit is what the logical and the physical WindowGroupLimit share.
type GroupLimit struct {
	Partition, Order []*expr.Expr
	// Rank is a call of row_number, rank or dense_rank.
	Rank  *expr.Expr
	Limit int
}

// Arguments is what follows the operator's name.
func (l *GroupLimit) Arguments() string {
	return tree.Arguments(expr.Bracketed(l.Partition), expr.Bracketed(l.Order), l.Rank.String(), strconv.Itoa(l.Limit))
}

// Slots lists its expressions.
func (l *GroupLimit) Slots(s *expr.Slots) { s.List(&l.Partition); s.List(&l.Order); s.One(&l.Rank) }

func (w *WindowGroupLimit) clone() Node         { return new(*w) }
func (w *WindowGroupLimit) Describe() string    { return "WindowGroupLimit " + w.Arguments() }
func (w *WindowGroupLimit) slots(s *expr.Slots) { w.Slots(s) }
