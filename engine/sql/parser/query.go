package parser

import (
	"strconv"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// seesQuery tells whether a query begins that many tokens ahead.
func (p *parser) seesQuery(distance int) bool {
	first := p.ahead(distance)
	return first.isAny("select", "with", "values", "from") || first.is("table") && p.ahead(distance+1).kind == word
}

// seesEnclosedQuery tells ((SELECT …) UNION …) from ((SELECT …) a JOIN …), by what follows the inner parentheses.
func (p *parser) seesEnclosedQuery() bool {
	opened := 0
	for p.ahead(opened).is("(") {
		opened++
	}
	if opened == 0 || !p.seesQuery(opened) {
		return false
	}
	// Each of the inner parentheses must close before another, or before more of a query.
	for distance, open, lowest := opened, opened, opened; lowest > 1; distance++ {
		switch next := p.ahead(distance); {
		case next.kind == end:
			return false
		case next.is("("):
			open++
		case next.is(")"):
			if open--; open < lowest && !p.ahead(distance+1).isAny(queryContinuations...) {
				return false
			}
			lowest = min(lowest, open)
		}
	}
	return true
}

var queryContinuations = strings.Fields(") union intersect except minus order limit offset")

// clause makes a frame that was written from a token up to the last one read.
func (p *parser) clause(first token, call frame.Call, inputs ...*frame.Frame) *frame.Frame {
	f := frame.New(call, inputs...)
	f.Place = p.placeFrom(first)
	return f
}

func (p *parser) query() *frame.Frame {
	defer p.restore(p.depth)
	p.deepen()
	if first := p.peek(); p.accept("with") {
		var with frame.With
		isRecursive := p.accept("recursive")
		named := list(p, func(p *parser) *frame.Frame {
			query, maxLevel := p.namedQuery()
			if isRecursive {
				with.MaxLevels = append(with.MaxLevels, maxLevel)
			}
			return query
		})
		return p.clause(first, with, append(named, p.query())...)
	}
	intersection := func(p *parser) *frame.Frame { return p.setOperations((*parser).queryTerm, "intersect") }
	return p.limits(p.arrangement(p.setOperations(intersection, "union", "except", "minus")))
}

// arrangement reads ORDER BY, or the clauses that partition and sort within partitions.
func (p *parser) arrangement(query *frame.Frame) *frame.Frame {
	first := p.peek()
	if p.accept("order", "by") {
		return p.clause(first, frame.Sort{Keys: list(p, (*parser).sortKey)}, query)
	}
	var order []*expr.Expr
	if isCluster := p.accept("cluster", "by"); isCluster || p.accept("distribute", "by") {
		keys := list(p, (*parser).expression)
		if query = p.clause(first, frame.Repartition{Keys: keys}, query); isCluster {
			order = expr.Map(keys, (*expr.Expr).Ascending)
		}
	}
	if order == nil && p.accept("sort", "by") {
		order = list(p, (*parser).sortKey)
	}
	if order == nil {
		return query
	}
	return p.clause(first, frame.Sort{Keys: order, WithinPartitions: true}, query)
}

// limits puts OFFSET below LIMIT, though it is written after.
func (p *parser) limits(query *frame.Frame) *frame.Frame {
	var limit *frame.Frame
	if first := p.peek(); !p.accept("limit", "all") && p.accept("limit") {
		limit = p.clause(first, frame.Limit{Count: p.expression()})
	}
	if first := p.peek(); p.accept("offset") {
		query = p.clause(first, frame.Offset{Count: p.expression()}, query)
	}
	if limit == nil {
		return query
	}
	limit.Inputs = []*frame.Frame{query}
	return limit
}

func (p *parser) namedQuery() (_ *frame.Frame, maxLevel int) {
	first, name := p.peek(), p.name()
	var columns []string
	if !p.seesEnclosedQuery() {
		columns = p.columnNames()
	}
	if p.accept("max", "recursion", "level") {
		maxLevel, _ = strconv.Atoi(p.next().text)
	}
	p.accept("as")
	return p.aliased(first, p.enclosedQuery(), name, columns), maxLevel
}

func (p *parser) aliased(first token, input *frame.Frame, name string, columns []string) *frame.Frame {
	if values, isValues := input.Call.(frame.InlineTable); isValues && columns != nil && values.Names == nil {
		values.Names = columns
		input.Call = values
	} else if columns != nil {
		input = p.clause(first, frame.ToDF{Names: columns}, input)
	}
	return p.clause(first, frame.Alias{Name: name}, input)
}

func (p *parser) enclosedQuery() *frame.Frame {
	p.expect("(")
	defer p.expect(")")
	return p.query()
}

var setOperators = map[string]frame.SetOperator{
	"union": frame.Union, "intersect": frame.Intersect, "except": frame.Except, "minus": frame.Except,
}

func (p *parser) setOperations(operand func(*parser) *frame.Frame, keywords ...string) *frame.Frame {
	left := operand(p)
	for first := p.peek(); first.isAny(keywords...); first = p.peek() {
		call := frame.SetOperation{Operator: setOperators[p.acceptAny(keywords...)]}
		call.All = p.acceptAny("all", "distinct") == "all"
		left = p.clause(first, call, left, operand(p))
	}
	return left
}

func (p *parser) queryTerm() *frame.Frame {
	first := p.peek()
	switch {
	case p.sees("("):
		return p.enclosedQuery()
	case p.sees("values"):
		return p.tableFactor()
	case p.accept("table"):
		return p.clause(first, frame.Relation{Path: p.path()})
	case !p.accept("from"):
		return p.selectQuery(nil)
	}
	from := p.from()
	if !p.sees("select") {
		return from
	}
	return p.selectQuery(from)
}
