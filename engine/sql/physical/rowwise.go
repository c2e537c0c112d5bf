package physical

import (
	"fmt"
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// The operators here work on one row at a time.

// Project computes a select list.
type Project struct {
	Unary
	List []*expr.Expr
	// belongsToScan marks one that was planned together with the file that it reads.
	belongsToScan bool
}

func (p *Project) clone() Node                     { return new(*p) }
func (p *Project) Output() []*expr.Expr            { return expr.Outputs(p.List) }
func (p *Project) Describe() (name, detail string) { return "Project", spaced(expr.Bracketed(p.List)) }
func (p *Project) slots(s *expr.Slots)             { s.List(&p.List) }
func (p *Project) partitionings() []Partitioning   { return partitioningsThrough(p.Child, p.List) }
func (p *Project) orderings() [][]*expr.Expr       { return orderingsThrough(p.Child, p.List) }

func (p *Project) fields() []string {
	return []string{listField("Output", p.List), listField("Input", p.Child.Output())}
}

// Filter keeps the rows for which a condition is true.
type Filter struct {
	Unary
	Condition *expr.Expr
}

func (f *Filter) clone() Node { return new(*f) }
func (f *Filter) Describe() (name, detail string) {
	return "Filter", spaced(plan.FilterArgument(f.Condition))
}
func (f *Filter) slots(s *expr.Slots)       { s.One(&f.Condition) }
func (f *Filter) orderings() [][]*expr.Expr { return f.Child.orderings() }

func (f *Filter) fields() []string {
	return []string{listField("Input", f.Child.Output()), "Condition : " + f.Condition.String()}
}

func (f *Filter) Output() []*expr.Expr {
	checked := expr.References(expr.Keep(f.Condition.Conjuncts(), checksNotNull)...)
	return expr.Map(f.Child.Output(), func(column *expr.Expr) *expr.Expr {
		return column.WithNullable(column.MayBeNull && !checked.Has(column))
	})
}

// checksNotNull tells whether a term is an isnotnull that any NULL column under it would fail.
func checksNotNull(term *expr.Expr) bool {
	return term.Is("isnotnull") && !term.Args[0].Any(func(part *expr.Expr) bool {
		return len(part.Args) > 0 && !part.Strict()
	})
}

// Generate gives a row for each row of a generator, beside the Required columns of its input.
type Generate struct {
	Unary
	Generator         *expr.Expr
	Outer             bool
	Required, Columns []*expr.Expr
}

func (g *Generate) clone() Node          { return new(*g) }
func (g *Generate) Output() []*expr.Expr { return slices.Concat(g.Required, g.Columns) }
func (g *Generate) slots(s *expr.Slots)  { s.One(&g.Generator); s.List(&g.Required); s.Own(&g.Columns) }

func (g *Generate) supportsCodegen() bool { return !g.Generator.Is(function.ReplicateRows) }

func (g *Generate) Describe() (name, detail string) {
	required := expr.Bracketed(g.Required)
	return "Generate", spaced(g.Generator.String(), required, fmt.Sprint(g.Outer), expr.Bracketed(g.Columns))
}

// Expand gives each row once for each of its projections.
type Expand struct {
	Unary
	Projections [][]*expr.Expr
	Columns     []*expr.Expr
}

func (e *Expand) clone() Node {
	copied := *e
	copied.Projections = slices.Clone(e.Projections)
	return &copied
}

func (e *Expand) Output() []*expr.Expr        { return slices.Clip(e.Columns) }
func (*Expand) partitionings() []Partitioning { return nil }

func (e *Expand) Describe() (name, detail string) {
	return "Expand", spaced(plan.ExpandArguments(e.Projections, e.Columns))
}

func (e *Expand) slots(s *expr.Slots) {
	for i := range e.Projections {
		s.List(&e.Projections[i])
	}
	s.Own(&e.Columns)
}

// BatchEvalPython adds a column for each call of a Python UDF.
type BatchEvalPython struct {
	Unary
	Calls, Columns []*expr.Expr
}

func (b *BatchEvalPython) clone() Node               { return new(*b) }
func (b *BatchEvalPython) Output() []*expr.Expr      { return slices.Concat(b.Child.Output(), b.Columns) }
func (b *BatchEvalPython) slots(s *expr.Slots)       { s.List(&b.Calls); s.Own(&b.Columns) }
func (b *BatchEvalPython) orderings() [][]*expr.Expr { return b.Child.orderings() }
func (*BatchEvalPython) supportsCodegen() bool       { return false }

func (b *BatchEvalPython) Describe() (name, detail string) {
	return "BatchEvalPython", spaced(expr.Bracketed(b.Calls), expr.Bracketed(b.Columns))
}

// Sample keeps rows by chance.
type Sample struct {
	Unary
	frame.Sampling
}

func (s *Sample) clone() Node                     { return new(*s) }
func (s *Sample) Describe() (name, detail string) { return "Sample", spaced(s.Arguments()) }

// ColumnarToRow is where Spark turns a file's batches into rows. The engine works on batches throughout.
type ColumnarToRow struct{ Unary }

func (c *ColumnarToRow) clone() Node                   { return new(*c) }
func (*ColumnarToRow) Describe() (name, detail string) { return "ColumnarToRow", "" }

// ZipWithIndex numbers rows. Spark does that in an RDD, and so shows only a scan of it.
type ZipWithIndex struct {
	Unary
	Columns []*expr.Expr
}

func (z *ZipWithIndex) clone() Node                 { return new(*z) }
func (z *ZipWithIndex) Output() []*expr.Expr        { return slices.Clip(z.Columns) }
func (z *ZipWithIndex) slots(s *expr.Slots)         { s.Own(&z.Columns) }
func (*ZipWithIndex) partitionings() []Partitioning { return nil }
func (z *ZipWithIndex) fields() []string            { return rddFields(z) }

func (z *ZipWithIndex) Describe() (name, detail string) {
	return rddScan, "[" + expr.List(z.Columns, ",") + "]"
}
