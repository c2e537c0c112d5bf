package parser

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// selectQuery builds a frame for each clause, in the order in which they apply. It is given a FROM that came first.
func (p *parser) selectQuery(query *frame.Frame) *frame.Frame {
	first := p.peek()
	p.expect("select")
	hints, isDistinct := p.hints(), p.acceptAny("all", "distinct") == "distinct"
	items := list(p, (*parser).selectItem)
	selected := p.placeFrom(first)
	if query == nil && p.accept("from") {
		query = p.from()
	} else if query == nil {
		query = p.clause(first, frame.OneRow{})
	}
	if where := p.peek(); p.accept("where") {
		query = p.clause(where, frame.Where{Condition: p.expression()}, query)
	}
	keys := p.groupBy()
	var having *frame.Frame
	if keyword := p.peek(); p.accept("having") {
		having = p.clause(keyword, frame.Having{Condition: p.expression()})
	}
	then := func(call frame.Call) {
		query = query.Then(call)
		query.Place = selected
	}
	if items = p.withNamedWindows(items); keys == nil && having == nil {
		then(frame.Select{List: items})
	} else {
		then(frame.Aggregate{Keys: keys, Results: items})
	}
	if having != nil {
		having.Inputs, query = []*frame.Frame{query}, having
	}
	if isDistinct {
		then(frame.Distinct{})
	}
	for _, hint := range slices.Backward(hints) {
		then(hint)
	}
	return query
}

// withNamedWindows reads any WINDOW clause, and writes its windows out in a select list.
func (p *parser) withNamedWindows(items []*expr.Expr) []*expr.Expr {
	windows := map[string]*expr.Expr{}
	for more := p.accept("window"); more; more = p.accept(",") {
		name := p.name()
		p.expect("as")
		if windows[name] != nil || !p.sees("(") {
			p.fail(fault.Unsupported("parser.repeatedWindow"))
		}
		windows[name] = p.window()
	}
	return expr.Map(items, func(item *expr.Expr) *expr.Expr {
		return item.Up(func(part *expr.Expr) *expr.Expr {
			if window := windows[part.Name]; part.Kind == expr.Over && window != nil {
				return window.WithArgs(slices.Concat(part.Args, window.Args)...)
			}
			return part
		})
	})
}

// groupBy gives nil if there is no such clause.
func (p *parser) groupBy() []*expr.Expr {
	if !p.accept("group", "by") {
		return nil
	}
	if p.sees("(", ")") {
		// Only a grouping set may be empty.
		p.expression()
	}
	keys := list(p, (*parser).groupingKey)
	switch {
	case p.accept("with", "rollup"):
		return []*expr.Expr{expr.Apply("rollup", keys...)}
	case p.accept("with", "cube"):
		return []*expr.Expr{expr.Apply("cube", keys...)}
	case p.sees("grouping", "sets"):
		p.fail(fault.Unsupported("parser.groupingSetsAfterKeys"))
	}
	return keys
}

func (p *parser) groupingKey() *expr.Expr {
	name := ""
	switch {
	case p.accept("grouping", "sets"):
		name = frame.GroupingSets
	case p.sees("rollup", "(") || p.sees("cube", "("):
		name = strings.ToLower(p.next().text)
	case p.accept("(", ")"):
		return expr.Apply(frame.GroupingSets, expr.Apply("struct"))
	default:
		return p.expression()
	}
	defer p.restore(p.depth)
	p.deepen()
	p.expect("(")
	defer p.expect(")")
	return expr.Apply(name, list(p, (*parser).groupingKey)...)
}

// hints reads the comments that the lexer skipped before the next token.
func (p *parser) hints() (hints []frame.Hint) {
	gap := p.source[p.last().to:max(p.last().to, p.peek().from)]
	for ; gap != "" && p.err == nil; gap = gap[skipBlank(gap):] {
		if !strings.HasPrefix(gap, "/*+") {
			continue
		}
		more, err := parse(gap[len("/*+"):skipBlank(gap)-len("*/")], p.field, (*parser).hintList)
		if hints = append(hints, more...); err != nil {
			p.fail(err)
		}
	}
	return hints
}

func (p *parser) hintList() (hints []frame.Hint) {
	for p.peek().kind != end {
		hint := frame.Hint{Name: p.name()}
		if p.accept("(") {
			hint.Parameters = list(p, (*parser).unary)
			p.expect(")")
		}
		hints = append(hints, hint)
		p.accept(",")
	}
	return hints
}

// clauseWords end an item rather than name it.
var clauseWords = strings.Fields(`select from where group having order limit offset union intersect except minus window
	cluster distribute sort lateral`)

func (p *parser) seesAlias(stops ...string) bool {
	return p.seesName() && !p.peek().isAny(stops...) && !p.peek().isAny(clauseWords...)
}

// selectItem keeps the names of * EXCEPT (a, b) in the star's arguments.
func (p *parser) selectItem() *expr.Expr {
	first := p.peek()
	e := p.expression()
	switch {
	case e.Kind == expr.Star && p.sees("except", "(") && !p.seesQuery(2):
		p.next()
		e.Args = expr.Map(p.columnNames(), func(name string) *expr.Expr { return expr.Named(name) })
	case p.sees("as", "("):
		p.next()
		names := p.columnNames()
		e = e.As(names[0], 0)
		e.Names = names
	case p.accept("as") || p.seesAlias():
		return p.mark(first, e.As(p.name(), 0))
	}
	return e
}
