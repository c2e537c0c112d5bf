package plan

import (
	"fmt"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/tree"
)

// Scan reads a table. Spark calls it a LogicalRelation if it is a file, and a LogicalRDD otherwise.
type Scan struct {
	Leaf
	Table *frame.Table
}

func (s *Scan) clone() Node { return new(*s) }

func (s *Scan) Describe() string {
	if file := s.Table.Source.File; file != nil {
		return "Relation " + s.Table.Identifier + "[" + expr.List(s.Columns, ",") + "] " + file.Format
	}
	return tree.Words("LogicalRDD", expr.Bracketed(s.Columns), "false")
}

// Range makes the numbers of a series.
type Range struct {
	Leaf
	Table  *frame.Table
	Series frame.Series
	// HasSplits is false where SQL left the number of partitions open.
	HasSplits bool
}

func (r *Range) clone() Node { return new(*r) }

func (r *Range) Describe() string {
	splits := ""
	if r.HasSplits {
		splits = fmt.Sprintf(", splits=Some(%d)", r.Table.Partitions)
	}
	return fmt.Sprintf("Range (%d, %d, step=%d%s)", r.Series.Start, r.Series.End, r.Series.Step, splits)
}

// LocalRelation holds its rows.
type LocalRelation struct {
	Leaf
	Rows table.Batch
}

// NewLocalRelation has the given columns and rows.
func NewLocalRelation(columns []*expr.Expr, rows table.Batch) *LocalRelation {
	return &LocalRelation{Leaf: Leaf{Columns: columns}, Rows: rows}
}

// Empty has the given columns and no rows.
func Empty(columns []*expr.Expr) Node {
	return NewLocalRelation(columns, table.Empty(expr.Types(columns)))
}

// IsEmpty tells whether a node is known to have no rows.
func IsEmpty(node Node) bool {
	local, isLocal := node.(*LocalRelation)
	return isLocal && local.Rows.Rows == 0
}

func (l *LocalRelation) clone() Node      { return new(*l) }
func (l *LocalRelation) Describe() string { return tree.Words("LocalRelation", l.Arguments()) }

// Arguments is what follows the name, in the physical plan too.
func (l *LocalRelation) Arguments() string {
	if l.Rows.Rows == 0 {
		return tree.Arguments("<empty>", expr.Bracketed(l.Columns))
	}
	return tree.Arguments(expr.Bracketed(l.Columns))
}

// OneRowRelation has one row and no columns.
type OneRowRelation struct{ Leaf }

func (o *OneRowRelation) clone() Node    { return new(*o) }
func (*OneRowRelation) Describe() string { return "OneRowRelation" }

// InMemoryRelation reads a cached DataFrame.
type InMemoryRelation struct {
	Leaf
	Cache Cache
}

// Cache is what a plan needs to know of a cached DataFrame.
type Cache interface {
	// Level is the storage level.
	Level() string
	Statistics() Statistics
	// Lines draws the physical plan that fills it.
	Lines() tree.Line
}

func (m *InMemoryRelation) clone() Node { return new(*m) }

func (m *InMemoryRelation) Describe() string {
	return tree.Words("InMemoryRelation", expr.Bracketed(m.Columns), m.Cache.Level())
}
