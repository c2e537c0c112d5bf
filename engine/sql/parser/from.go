package parser

import (
	"cmp"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// joinWords end a table rather than name it.
var joinWords = strings.Fields("join inner cross left right full semi anti natural on using pivot unpivot tablesample")

// UnnamedSubquery is the alias that Spark gives a subquery which has none.
const UnnamedSubquery = "__auto_generated_subquery_name"

func (p *parser) from() *frame.Frame {
	from := p.joins(p.tableFactor())
	// A comma binds as tightly as JOIN does.
	for first := p.peek(); p.accept(","); first = p.peek() {
		var call frame.Call = frame.Join{How: "inner"}
		if p.accept("lateral") {
			call = frame.LateralJoin{How: "inner"}
		}
		from = p.joins(p.clause(first, call, from, p.joinedTable(call)))
	}
	for first := p.peek(); p.accept("lateral", "view"); first = p.peek() {
		view := frame.LateralView{Outer: p.accept("outer"), Generator: p.functionCall(), Name: p.name()}
		if p.accept("as") || p.seesAlias() {
			view.Columns = list(p, (*parser).name)
		}
		from = p.clause(first, view, from)
	}
	return from
}

func (p *parser) joinedTable(join frame.Call) *frame.Frame {
	_, isLateral := join.(frame.LateralJoin)
	isFunction := p.seesName() && p.ahead(1).is("(") && !p.sees("values")
	if isLateral && !isFunction && !p.seesEnclosedQuery() {
		p.fail(fault.New("INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC", "parser.misplacedLateral"))
	}
	return p.tableFactor()
}

func (p *parser) joins(left *frame.Frame) *frame.Frame {
	for {
		first := p.peek()
		join := frame.Join{Natural: p.accept("natural"), How: p.joinType()}
		if join.How == "" && !join.Natural && !p.sees("join") {
			return left
		}
		p.expect("join")
		join.How = cmp.Or(join.How, "inner")
		if p.accept("lateral") {
			left = p.lateralJoin(first, left, join)
			continue
		}
		right := p.tableFactor()
		p.criteria(&join)
		left = p.clause(first, join, left, right)
	}
}

func (p *parser) criteria(join *frame.Join) {
	switch t, _ := plan.ParseJoinType(join.How); {
	case join.Natural && t.IsExistence():
		p.fail(fault.New("IllegalArgumentException", "parser.naturalJoinType", "join", t.Words()))
	case join.Natural && t == plan.Cross:
		p.fail(fault.New("INCOMPATIBLE_JOIN_TYPES", "parser.naturalJoinType", "join", t.Words()))
	case join.Natural:
	case p.accept("on"):
		join.Condition = p.expression()
	case p.accept("using"):
		if join.Using = p.columnNames(); join.Using == nil {
			p.expect("(")
		}
	}
}

func (p *parser) lateralJoin(first token, left *frame.Frame, join frame.Join) *frame.Frame {
	right := p.joinedTable(frame.LateralJoin{})
	switch p.criteria(&join); {
	case join.Natural:
		p.fail(fault.New("INCOMPATIBLE_JOIN_TYPES", "parser.naturalLateral"))
	case join.Using != nil:
		p.fail(fault.New("UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "parser.usingLateral"))
	case !slices.Contains([]string{"inner", "cross", "left"}, join.How):
		p.fail(fault.New("INVALID_LATERAL_JOIN_TYPE", "parser.lateralJoinType"))
	}
	return p.clause(first, frame.LateralJoin{How: join.How, Condition: join.Condition}, left, right)
}

// joinType is empty if none is written.
func (p *parser) joinType() string {
	how := p.acceptAny("inner", "cross", "left", "right", "full", "semi", "anti")
	if how == "left" {
		how = cmp.Or(p.acceptAny("semi", "anti"), how)
	}
	if how == "left" || how == "right" || how == "full" {
		p.accept("outer")
	}
	return how
}

func (p *parser) tableFactor() *frame.Frame {
	defer p.restore(p.depth)
	p.deepen()
	// With nothing to its left, a table has nothing to be lateral to.
	if p.sees("lateral", "(") || p.sees("lateral") && p.ahead(2).is("(") {
		p.next()
	}
	var factor *frame.Frame
	first, name := p.peek(), ""
	switch {
	case p.seesEnclosedQuery():
		factor, name = p.enclosedQuery(), UnnamedSubquery
	case p.accept("("):
		factor = p.joins(p.tableFactor())
		p.expect(")")
	case p.accept("values"):
		factor = p.clause(first, frame.InlineTable{Rows: list(p, (*parser).valuesRow)})
	case p.seesName() && p.ahead(1).is("(") && !p.sees("identifier"):
		factor = p.clause(first, frame.TableFunction{Function: p.functionCall()})
	default:
		factor = p.clause(first, frame.Relation{Path: p.path(), Version: p.version()})
	}
	var columns []string
	if p.accept("as") || p.seesAlias(joinWords...) {
		isEnclosed := name != ""
		if name, columns = p.name(), p.columnNames(); isEnclosed && columns != nil {
			factor, columns = p.clause(first, frame.ToDF{Names: columns}, factor), nil
		}
	}
	if name == "" {
		return factor
	}
	return p.aliased(first, factor, name, columns)
}

// version reads a clause that picks one, and gives its name.
func (p *parser) version() string {
	for _, kind := range []string{"version", "timestamp", "system_version", "system_time"} {
		if p.accept(kind, "as", "of") || p.accept("for", kind, "as", "of") {
			p.expression()
			return strings.ToUpper(kind + " as of")
		}
	}
	return ""
}

func (p *parser) valuesRow() []*expr.Expr {
	row := p.expression()
	if row.Is("struct") {
		return row.Args
	}
	return []*expr.Expr{row}
}
