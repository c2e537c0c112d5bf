package parser

import (
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/sql/expr"
)

// callClauses reads what may follow a call.
func (p *parser) callClauses(call *expr.Expr) *expr.Expr {
	if p.accept("filter", "(", "where") {
		p.needsScript(message.Verbatim("FILTER"))
		call.Filter = p.expression()
		p.expect(")")
	}
	if p.accept("ignore", "nulls") {
		if !call.Is("first", "last", "first_value", "last_value", "any_value") || len(call.Args) != 1 {
			p.fail(fault.Unsupported("parser.ignoreNulls", "function", call.Name))
		}
		call.Args = append(call.Args, expr.Bool(true))
	}
	p.accept("respect", "nulls")
	if p.sees("within", "group") {
		p.fail(fault.Unsupported("parser.withinGroup"))
	}
	switch {
	case p.sees("over") && p.ahead(1).kind == word:
		p.needsScript(message.New("parser.windowName"))
		p.next()
		return &expr.Expr{Kind: expr.Over, Name: p.name(), Args: []*expr.Expr{call}}
	case p.sees("over", "("):
		p.next()
		over := p.window()
		return over.WithArgs(append([]*expr.Expr{call}, over.Args...)...)
	}
	return call
}

// window gives an Over that lacks its function.
func (p *parser) window() *expr.Expr {
	p.expect("(")
	over := &expr.Expr{Kind: expr.Over}
	if p.accept("partition", "by") {
		over.Args = append(over.Args, list(p, (*parser).expression)...)
	}
	if p.accept("order", "by") {
		over.Args = append(over.Args, list(p, (*parser).sortKey)...)
	}
	if unit := p.acceptAny("rows", "range"); unit != "" {
		isBetween := p.accept("between")
		frame := &expr.Frame{IsSQL: true, ByRows: unit == "rows", Lower: p.frameEnd()}
		if isBetween {
			p.expect("and")
			frame.Upper = p.frameEnd()
		}
		over.Frame = frame
	}
	p.expect(")")
	return over
}

func (p *parser) frameEnd() int64 {
	switch {
	case p.accept("current", "row"):
		return 0
	case p.accept("unbounded", "preceding"):
		return expr.UnboundedPreceding
	case p.accept("unbounded", "following"):
		return expr.UnboundedFollowing
	case p.peek().kind != number || strings.Trim(p.peek().text, "0123456789") != "":
		p.fail(fault.Unsupported("parser.frameEnd"))
	}
	distance := int64(p.wholeNumber())
	if p.accept("preceding") {
		return -distance
	}
	p.expect("following")
	return distance
}
