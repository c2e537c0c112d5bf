// Package sparksql prints DataFrame calls as one Spark SQL query, over views named as its tables.
//
// Calls fold into one SELECT for as long as that means the same. A call that reads a computed column, or follows a
// grouping, starts another, and the one before becomes a common table expression.
package sparksql

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// NoSubstitution comes first in a query that has ${, which Spark would otherwise replace, even within quotes.
const NoSubstitution = "SET spark.sql.variable.substitute = false;\n"

const heading = "-- Each table is a temporary view, and the settings are those of the PySpark.\n"

type printer struct {
	*analyze.Analyzer
	definitions, taken []string
	// named has the name under which a frame can stand in a FROM.
	named map[*frame.Frame]string
	// failed is set by whatever SQL cannot say.
	failed bool
}

// Print takes the calls on some tables, each of which is held in a variable of its name. It gives "" for calls that
// have
// a mistake, or no SQL form.
func Print(a *analyze.Analyzer, result *frame.Frame, tables []*frame.Frame) string {
	if _, err := a.Analyze(result); err != nil {
		return ""
	}
	p := &printer{Analyzer: a, named: map[*frame.Frame]string{}}
	for _, input := range tables {
		p.taken, p.named[input] = append(p.taken, input.Variable), pyspark.SQLName(input.Variable)
	}
	text := p.calls(result).String() + "\n"
	if p.failed {
		return ""
	} else if p.definitions != nil {
		text = "WITH " + strings.Join(p.definitions, ",\n") + "\n" + text
	}
	if strings.Contains(text, "${") {
		return NoSubstitution + heading + text
	}
	return heading + text
}

// node cannot fail, since the whole program has been analysed.
func (p *printer) node(f *frame.Frame) plan.Node {
	node, _ := p.Analyze(f)
	return node
}

// define adds a common table expression.
func (p *printer) define(name string, b *block) string {
	p.taken = append(p.taken, expr.Fresh(name, p.taken))
	name = pyspark.SQLName(p.taken[len(p.taken)-1])
	p.definitions = append(p.definitions, name+" AS (\n"+b.lines("  ")+"\n)")
	return name
}

// view gives the name of a table, or defines one for any other frame.
func (p *printer) view(f *frame.Frame, fallback string) string {
	if p.named[f] == "" {
		name := f.Variable
		if name == "" || name == f.FirstTable().Name {
			name = fallback + "_prepared"
		}
		p.named[f] = p.define(name, p.calls(f))
	}
	return p.named[f]
}

// input starts from a frame, by its name if the code has one for it.
func (p *printer) input(f *frame.Frame) *block {
	if f.Variable == "" {
		return p.calls(f)
	}
	columns := p.node(f).Output()
	b := reading(p.view(f, f.Variable), columns, expr.Map(columns, nameOf))
	for i, column := range columns {
		if p.countNamed(columns, column.Name) > 1 {
			delete(b.scope, column.ID)
			b.items[i].text = ""
		}
	}
	return b
}

func nameOf(column *expr.Expr) string { return column.Name }

func (p *printer) countNamed(columns []*expr.Expr, name string) int {
	return len(expr.Keep(columns, func(column *expr.Expr) bool { return p.Settings.SameName(column.Name, name) }))
}

// wrap starts a new SELECT on top of one. Columns that share a name get names of their own in between.
func (p *printer) wrap(b *block) *block {
	var names []string
	b.items = slices.Clone(b.items)
	columns := make([]*expr.Expr, len(b.items))
	for i, it := range b.items {
		names, columns[i] = append(names, expr.Fresh(it.name, names)), &expr.Expr{ID: it.id, Name: it.name}
		b.items[i].name = names[i]
	}
	return reading(p.define("step", b), columns, names)
}

func (p *printer) calls(f *frame.Frame) *block {
	switch call := f.Call.(type) {
	case frame.Join:
		return p.join(f, call)
	case frame.Exclude:
		return p.exclude(f, call)
	case frame.UnionByName:
		first, second := p.input(f.Inputs[0]), p.input(f.Inputs[1])
		second.items = expr.Map(first.items, func(wanted item) item {
			return second.items[slices.IndexFunc(second.items, func(it item) bool {
				return p.Settings.SameName(it.name, wanted.name)
			})]
		})
		first.union, first.closed = second, true
		return first
	}
	b := p.step(f, p.input(f.Inputs[0]))
	isLost := func(it item) bool { return it.text == "" }
	p.failed = p.failed || !b.isStar() && slices.ContainsFunc(b.items, isLost) || len(b.items) == 0
	return b
}

// relation writes one side of a join under its table's name, and adds its hint to a list.
func (p *printer) relation(f *frame.Frame, name string, hints *[]string) string {
	alias := pyspark.SQLName(name)
	for ; (frame.Is[frame.Alias](f) || frame.Is[frame.Hint](f)) && f.Variable == ""; f = f.Inputs[0] {
		if hint, isHint := f.Call.(frame.Hint); isHint {
			*hints = append(*hints, strings.ToUpper(hint.Name)+"("+alias+")")
		}
	}
	if view := p.view(f, name); view != alias {
		return view + " AS " + alias
	}
	return alias
}

var joinWords = map[plan.JoinType]string{
	plan.Inner: "INNER", plan.Cross: "CROSS", plan.LeftOuter: "LEFT", plan.RightOuter: "RIGHT",
	plan.FullOuter: "FULL", plan.LeftSemi: "LEFT SEMI", plan.LeftAnti: "LEFT ANTI",
}

func (p *printer) join(f *frame.Frame, call frame.Join) *block {
	node, b := p.node(f), &block{scope: map[int]string{}}
	join := plan.First[*plan.Join](node)
	var relations [2]string
	for side, input := range f.Inputs {
		relations[side] = p.relation(input, input.FirstTable().Name, &b.hints)
		columns := join.Sides[side].Output()
		for _, column := range columns {
			name := pyspark.SQLName(column.Name)
			if p.countNamed(node.Output(), column.Name) == 1 && plan.OutputSet(node).Has(column) {
				b.scope[column.ID] = name
			} else if p.countNamed(columns, column.Name) == 1 {
				b.scope[column.ID] = pyspark.SQLName(input.FirstTable().Name) + "." + name
			}
		}
	}
	b.from = []string{"FROM " + relations[plan.Left], joinWords[join.Type] + " JOIN " + relations[plan.Right]}
	if call.Using != nil {
		b.from[1] += " USING (" + strings.Join(expr.Map(call.Using, pyspark.SQLName), ", ") + ")"
	} else if call.Condition != nil {
		b.from[1] += " ON " + p.text(call.Condition.Unaliased(), nil)
	}
	for i, column := range node.Output() {
		if i < len(call.Using) && join.Type == plan.FullOuter {
			b.scope[column.ID] = pyspark.SQLName(column.Name)
		}
		b.items = append(b.items, item{column.ID, column.Name, b.scope[column.ID]})
	}
	b.star = slices.Clone(b.items)
	return b
}

func (p *printer) exclude(f *frame.Frame, call frame.Exclude) *block {
	var keys [2][]string
	var relations [2]string
	var hints []string
	for side, input := range f.Inputs {
		alias := input.Call.(frame.Alias).Name
		relations[side] = p.relation(input, alias, &hints)
		keys[side] = expr.Map(call.Keys, func(name string) string { return Qualified(alias, name) })
	}
	columns := p.node(f.Inputs[plan.Left]).Output()
	b := reading(relations[plan.Left], columns, expr.Map(columns, nameOf))
	b.items = expr.Map(p.node(f).Output(), func(column *expr.Expr) item {
		return item{column.ID, column.Name, b.scope[column.ID]}
	})
	if subject := strings.Join(keys[plan.Left], ", "); call.Form == frame.NotIn {
		if len(call.Keys) > 1 {
			subject = "(" + subject + ")"
		}
		values := strings.Join(keys[plan.Right], ", ")
		b.where = []string{subject + " NOT IN (SELECT " + values + " FROM " + relations[plan.Right] + ")"}
		return b
	}
	for i, key := range keys[plan.Right] {
		keys[plan.Left][i] += " = " + key
	}
	matches := strings.Join(keys[plan.Left], " AND ")
	b.where = []string{"NOT EXISTS (SELECT 1 FROM " + relations[plan.Right] + " WHERE " + matches + ")"}
	return b
}
