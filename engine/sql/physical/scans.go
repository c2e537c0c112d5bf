package physical

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
	"joinlab/engine/sql/tree"
)

// Rows is what the scans of stored rows share.
type Rows struct {
	Leaf
	Source *table.Source
	// Stored has a column for each of the Source's, and Columns those that are read.
	Stored, Columns []*expr.Expr
	// Partitions has the rows that each task reads.
	Partitions [][]table.Range
}

func (r *Rows) Output() []*expr.Expr { return slices.Clip(r.Columns) }
func (r *Rows) slots(s *expr.Slots)  { s.Own(&r.Stored); s.Own(&r.Columns) }

// RDDScan reads a table that was made from a Python list, or the one row that stands for a missing FROM.
type RDDScan struct {
	Rows
	isOneRow bool
	arranged arrangement
}

func (r *RDDScan) clone() Node { return new(*r) }

func (r *RDDScan) Describe() (name, detail string) {
	if r.isOneRow {
		return "Scan OneRowRelation", "[]"
	}
	return rddScan, "[" + expr.List(r.Columns, ",") + "]"
}

func (r *RDDScan) partitionings() []Partitioning {
	if r.isOneRow {
		return []Partitioning{single}
	}
	return r.arranged.partitioningsOf(r.Columns)
}

func (r *RDDScan) orderings() [][]*expr.Expr { return r.arranged.orderingsOf(r.Columns) }

func (r *RDDScan) fields() []string {
	if r.isOneRow {
		return []string{listField("Output", nil)}
	}
	return rddFields(r)
}

const rddScan = "Scan ExistingRDD"

func rddFields(node Node) []string {
	return []string{listField("Output", node.Output()), "Arguments: " + tree.Arguments(
		expr.Bracketed(node.Output()),
		fmt.Sprintf("MapPartitionsRDD[%d] at applySchemaToPythonRDD at NativeMethodAccessorImpl.java:0", node.ID()),
		"ExistingRDD", "UnknownPartitioning(0)",
	)}
}

// LocalTableScan reads rows that the plan itself holds.
type LocalTableScan struct{ Rows }

func (l *LocalTableScan) clone() Node { return new(*l) }

func (l *LocalTableScan) Describe() (name, detail string) {
	return "LocalTableScan", spaced(plan.NewLocalRelation(l.Columns, l.Source.Held).Arguments())
}

// FileScan reads the files that pass its PartitionFilters. It is told of the DataFilters, which a Filter applies.
type FileScan struct {
	Rows
	Table                         *frame.Table
	PartitionFilters, DataFilters []*expr.Expr
	bucketing
}

func (f *FileScan) clone() Node         { return new(*f) }
func (*FileScan) supportsCodegen() bool { return false }

func (f *FileScan) slots(s *expr.Slots) {
	f.Rows.slots(s)
	s.List(&f.PartitionFilters)
	s.List(&f.DataFilters)
	s.Own(&f.keys)
}

// isBatched tells whether Spark reads the file a column at a time.
func (f *FileScan) isBatched() bool {
	return (f.Source.File.Format == "parquet" || f.Source.File.Format == "orc") && len(f.Columns) <= mostCompiledFields
}

func (f *FileScan) pushedFilters() string {
	pushed := slices.DeleteFunc(expr.Map(f.DataFilters, translateFilter), func(filter string) bool { return filter == "" })
	return "[" + strings.Join(pushed, ", ") + "]"
}

func (f *FileScan) readSchema() string {
	keys := expr.IDs(partitionColumns(f.Logical().(*plan.Scan)))
	_, stored := expr.Split(f.Columns, keys.Has)
	return table.Type{Kind: table.Struct, Fields: expr.Schema(stored)}.String()
}

func (f *FileScan) Describe() (name, detail string) {
	file := f.Source.File
	format := strings.ToUpper(file.Format)
	if file.Format == "parquet" {
		format = "Parquet"
	}
	bucketed, selected := f.bucketFields()
	if bucketed != "" {
		bucketed = ", " + bucketed
	}
	if selected != "" {
		selected = ", " + selected
	}
	return "FileScan " + file.Format, fmt.Sprintf(" %s[%s] Batched: %t%s, DataFilters: %s, Format: %s, Location: %s, "+
		"PartitionFilters: %s, PushedFilters: %s, ReadSchema: %s%s",
		f.Table.Identifier, expr.List(f.Columns, ","), f.isBatched(), bucketed,
		abbreviated(expr.Bracketed(f.DataFilters)), format,
		abbreviated("InMemoryFileIndex(1 paths)[file:"+file.Name+"]"), abbreviated(expr.Bracketed(f.PartitionFilters)),
		abbreviated(f.pushedFilters()), abbreviated(f.readSchema()), selected)
}

func (f *FileScan) title() string { return "Scan " + f.Source.File.Format + " " + f.Table.Identifier }

func (f *FileScan) fields() []string {
	bucketed, selected := f.bucketFields()
	return slices.DeleteFunc([]string{
		listField("Output", f.Columns),
		fmt.Sprint("Batched: ", f.isBatched()),
		bucketed,
		"Location: InMemoryFileIndex [file:" + f.Source.File.Name + "]",
		"PartitionFilters: " + expr.Bracketed(f.PartitionFilters),
		"PushedFilters: " + f.pushedFilters(),
		"ReadSchema: " + f.readSchema(),
		selected,
	}, func(field string) bool { return field == "" || strings.HasSuffix(field, "Filters: []") })
}

func abbreviated(text string) string {
	const longest = 100
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-3]) + "..."
	}
	return text
}

// Range makes the numbers of a series.
type Range struct {
	Leaf
	Columns    []*expr.Expr
	Series     frame.Series
	Partitions [][]table.Range
}

func (r *Range) clone() Node          { return new(*r) }
func (r *Range) Output() []*expr.Expr { return slices.Clip(r.Columns) }
func (r *Range) slots(s *expr.Slots)  { s.Own(&r.Columns) }

func (r *Range) Describe() (name, detail string) {
	return "Range", fmt.Sprintf(" (%d, %d, step=%d, splits=%d)",
		r.Series.Start, r.Series.End, r.Series.Step, len(r.Partitions))
}

func (r *Range) fields() []string {
	return []string{listField("Output", r.Columns), "Arguments: " + r.Logical().Describe()}
}

func (r *Range) partitionings() []Partitioning {
	switch {
	case r.Series.Len() == 0:
		return nil
	case len(r.Partitions) == 1:
		return []Partitioning{single}
	}
	return []Partitioning{{Ranges, len(r.Partitions), r.orderings()[0]}}
}

func (r *Range) orderings() [][]*expr.Expr {
	key := r.Columns[0].Ascending()
	key.Descending, key.NullsLast = r.Series.Step < 0, r.Series.Step < 0
	return [][]*expr.Expr{{key}}
}

// EmptyRelation is what adaptive execution leaves of a join that has proved to have no rows.
type EmptyRelation struct {
	Leaf
	Columns []*expr.Expr
}

func (e *EmptyRelation) clone() Node          { return new(*e) }
func (e *EmptyRelation) Output() []*expr.Expr { return slices.Clip(e.Columns) }
func (e *EmptyRelation) slots(s *expr.Slots)  { s.Own(&e.Columns) }
func (*EmptyRelation) supportsCodegen() bool  { return false }

func (e *EmptyRelation) Describe() (name, detail string) {
	return "EmptyRelation", spaced(expr.Bracketed(e.Columns))
}
