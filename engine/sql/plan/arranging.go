package plan

import (
	"fmt"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/tree"
)

// The operators here order, cut or move rows, and change none.

// Sort orders all rows if it is Global, and otherwise each partition.
type Sort struct {
	Unary
	Keys   []*expr.Expr
	Global bool
}

func (s *Sort) clone() Node { return new(*s) }
func (s *Sort) Describe() string {
	return tree.Words("Sort", expr.Bracketed(s.Keys), fmt.Sprint(s.Global))
}
func (s *Sort) slots(slots *expr.Slots) { slots.List(&s.Keys) }

// GlobalLimit keeps the first rows of all.
type GlobalLimit struct {
	Unary
	withoutExpressions
	Count int
}

func (l *GlobalLimit) clone() Node      { return new(*l) }
func (l *GlobalLimit) Describe() string { return fmt.Sprint("GlobalLimit ", l.Count) }

// LocalLimit keeps the first rows of each partition.
type LocalLimit struct {
	Unary
	withoutExpressions
	Count int
}

// NewLocalLimit limits each partition of a node.
func NewLocalLimit(child Node, count int) *LocalLimit {
	return &LocalLimit{Unary: Over(child), Count: count}
}

func (l *LocalLimit) clone() Node      { return new(*l) }
func (l *LocalLimit) Describe() string { return fmt.Sprint("LocalLimit ", l.Count) }

// NewLimit is what LIMIT stands for: a limit on each partition, and then on all.
func NewLimit(child Node, count int) *GlobalLimit {
	return &GlobalLimit{Unary: Over(NewLocalLimit(child, count)), Count: count}
}

// AsLimit takes apart what NewLimit makes. The input is nil for any other node.
func AsLimit(node Node) (input Node, count int) {
	if global, isGlobal := node.(*GlobalLimit); isGlobal {
		if local, isLocal := global.Child.(*LocalLimit); isLocal && local.Count == global.Count {
			return local.Child, local.Count
		}
	}
	return nil, 0
}

// Offset skips the first rows.
type Offset struct {
	Unary
	withoutExpressions
	Count int
}

func (o *Offset) clone() Node      { return new(*o) }
func (o *Offset) Describe() string { return fmt.Sprint("Offset ", o.Count) }

// Repartition moves rows to other partitions: by Keys, evenly, or without a Shuffle by merging partitions.
type Repartition struct {
	Unary
	// Count is 0 where the settings decide.
	Count   int
	Keys    []*expr.Expr
	Shuffle bool
}

func (r *Repartition) clone() Node         { return new(*r) }
func (r *Repartition) slots(s *expr.Slots) { s.List(&r.Keys) }

func (r *Repartition) Describe() string {
	switch {
	case r.Count == 0:
		return tree.Words("RepartitionByExpression", expr.Bracketed(r.Keys))
	case len(r.Keys) == 0:
		return fmt.Sprintf("Repartition %d, %t", r.Count, r.Shuffle)
	}
	return fmt.Sprintf("RepartitionByExpression %s, %d", expr.Bracketed(r.Keys), r.Count)
}
