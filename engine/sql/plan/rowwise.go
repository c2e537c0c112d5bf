package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/tree"
)

// The operators here work on one row at a time.

// Project computes a select list.
type Project struct {
	Unary
	List []*expr.Expr
	// Hidden has the keys that a join by names left out. Qualified names still reach them.
	Hidden []*expr.Expr
}

// NewProject selects from a node.
func NewProject(child Node, list []*expr.Expr) *Project {
	return &Project{Unary: Over(child), List: list}
}

// WithList copies the node.
func (p *Project) WithList(list []*expr.Expr) *Project {
	return Edit(p, func(p *Project) { p.List = list })
}

func (p *Project) clone() Node         { return new(*p) }
func (p *Project) Describe() string    { return tree.Words("Project", expr.Bracketed(p.List)) }
func (p *Project) slots(s *expr.Slots) { s.List(&p.List); s.Own(&p.Hidden) }

func (p *Project) Output() []*expr.Expr {
	return p.remembered(func() []*expr.Expr { return expr.Outputs(p.List) })
}

// Filter keeps the rows for which a condition is true.
type Filter struct {
	Unary
	Condition *expr.Expr
}

// Filtered keeps the rows that pass all the terms. With no terms it is the node itself.
func Filtered(child Node, terms ...*expr.Expr) Node {
	if condition := function.And(terms...); condition != nil {
		return &Filter{Unary: Over(child), Condition: condition}
	}
	return child
}

func (f *Filter) clone() Node         { return new(*f) }
func (f *Filter) Describe() string    { return "Filter " + FilterArgument(f.Condition) }
func (f *Filter) slots(s *expr.Slots) { s.One(&f.Condition) }

// FilterArgument is what follows the name, in the physical plan too. Spark gives a bare column its type there.
func FilterArgument(condition *expr.Expr) string {
	if condition.Kind == expr.Column {
		return condition.String() + ": boolean"
	}
	return condition.String()
}

// Generate gives a row for each row of a generator, such as explode.
type Generate struct {
	Unary
	Generator *expr.Expr
	// Outer keeps a row for which the generator has none.
	Outer     bool
	Qualifier string
	Columns   []*expr.Expr
	// Unrequired has the places of the input's columns that only the generator reads.
	Unrequired []int
}

// Required lists the input's columns that are passed on.
func (g *Generate) Required() (columns []*expr.Expr) {
	for place, column := range g.Child.Output() {
		if !slices.Contains(g.Unrequired, place) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (g *Generate) clone() Node         { return new(*g) }
func (g *Generate) slots(s *expr.Slots) { s.One(&g.Generator); s.Own(&g.Columns) }

func (g *Generate) Output() []*expr.Expr {
	return g.remembered(func() []*expr.Expr { return append(g.Required(), g.Columns...) })
}

func (g *Generate) Describe() string {
	unrequired := "[" + strings.Join(expr.Map(g.Unrequired, strconv.Itoa), ", ") + "]"
	return tree.Words("Generate", g.Generator.String(), unrequired, fmt.Sprint(g.Outer), g.Qualifier,
		expr.Bracketed(g.Columns))
}

// Expand gives each row once for each of its projections. Rollups and several DISTINCT aggregates are built on it.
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

func (e *Expand) Output() []*expr.Expr { return slices.Clip(e.Columns) }
func (e *Expand) Describe() string     { return "Expand " + ExpandArguments(e.Projections, e.Columns) }

func (e *Expand) slots(s *expr.Slots) {
	for i := range e.Projections {
		s.List(&e.Projections[i])
	}
	s.Own(&e.Columns)
}

// ExpandArguments is what follows the name, in the physical plan too.
func ExpandArguments(projections [][]*expr.Expr, columns []*expr.Expr) string {
	return tree.Arguments("["+expr.Shorten(expr.Map(projections, expr.Bracketed), ", ")+"]", expr.Bracketed(columns))
}

// BatchEvalPython adds a column for each call of a Python UDF.
type BatchEvalPython struct {
	Unary
	Calls, Columns []*expr.Expr
}

func (b *BatchEvalPython) clone() Node         { return new(*b) }
func (b *BatchEvalPython) slots(s *expr.Slots) { s.List(&b.Calls); s.Own(&b.Columns) }

func (b *BatchEvalPython) Output() []*expr.Expr {
	return b.remembered(func() []*expr.Expr { return slices.Concat(b.Child.Output(), b.Columns) })
}

func (b *BatchEvalPython) Describe() string {
	return tree.Words("BatchEvalPython", expr.Bracketed(b.Calls), expr.Bracketed(b.Columns))
}

// Sample keeps rows by chance.
type Sample struct {
	Unary
	withoutExpressions
	frame.Sampling
}

func (s *Sample) clone() Node      { return new(*s) }
func (s *Sample) Describe() string { return "Sample " + s.Arguments() }

// ZipWithIndex is a trip through an RDD that numbers the rows. Its Columns are new: its child's, and then the index.
type ZipWithIndex struct {
	Unary
	Columns []*expr.Expr
}

func (z *ZipWithIndex) clone() Node          { return new(*z) }
func (z *ZipWithIndex) Output() []*expr.Expr { return slices.Clip(z.Columns) }
func (z *ZipWithIndex) Describe() string {
	return "LogicalRDD " + expr.Bracketed(z.Columns) + ", false"
}
func (z *ZipWithIndex) slots(s *expr.Slots) { s.Own(&z.Columns) }

// MakesColumns tells whether Spark takes a node for a table, and so never looks below it.
func MakesColumns(node Node) bool { return len(node.Children()) == 0 || Is[*ZipWithIndex](node) }
