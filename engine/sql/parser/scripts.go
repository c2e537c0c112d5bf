package parser

import (
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// What only a script may write in an expression: subqueries, parameters and the current time.

// scriptPrimary gives nil for anything else.
func (p *parser) scriptPrimary() *expr.Expr {
	first, second := p.peek(), p.ahead(1)
	switch {
	case p.sees("exists", "(") && (p.seesQuery(2) || p.ahead(2).is("(")):
		p.next()
		return expr.NewSubquery(expr.Exists, p.enclosedQuery())
	case p.seesEnclosedQuery():
		return expr.NewSubquery(expr.ScalarSubquery, p.enclosedQuery())
	case p.accept("?"):
		return p.parameter("")
	case p.accept(":"):
		return p.parameter(p.name())
	case (first.is("current_date") || first.is("current_timestamp")) && !second.is("("):
		return expr.Apply(strings.ToLower(p.next().text))
	case first.isAny("any", "all", "some") && second.is("(") && p.last().isAny("like", "ilike", "rlike"):
		p.fail(fault.Unsupported("parser.likeQuantifier", "quantifier", strings.ToUpper(first.text)))
	case second.kind == text && first.is("time"):
		p.fail(fault.Unsupported("parser.literalPrefix", "prefix", strings.ToUpper(first.text)))
	}
	return nil
}

func (p *parser) parameter(name string) *expr.Expr {
	if p.parameters == nil {
		p.fail(fault.New("UNBOUND_SQL_PARAMETER", "parser.unboundParameter"))
		return expr.Bool(false)
	}
	value, err := p.parameters(name)
	if err != nil {
		p.fail(err)
		return expr.Bool(false)
	}
	return new(*value)
}

// inSubquery gives nil unless a query comes next.
func (p *parser) inSubquery(subject *expr.Expr) *expr.Expr {
	switch {
	case !p.seesEnclosedQuery():
		return nil
	case p.sees("(", "values", "("):
		// Spark takes this for a list that begins with a call of a function named values.
		p.fail(fault.Unsupported("parser.valuesInList"))
		return nil
	case subject.Is("struct"):
		return expr.NewSubquery(expr.InSubquery, p.enclosedQuery(), subject.Args...)
	}
	return expr.NewSubquery(expr.InSubquery, p.enclosedQuery(), subject)
}

// ScriptType parses one type, or if it may a list of columns, which gives a struct.
func ScriptType(source string, takesColumns bool) (table.Type, error) {
	t, err := parseWider(source, nil, (*parser).dataType)
	if err == nil || !takesColumns {
		return t, err
	}
	columns, problem := parseWider(source, nil, func(p *parser) table.Schema { return list(p, (*parser).column) })
	isOneWord := !strings.Contains(strings.TrimSpace(source), " ")
	if problem != nil && fault.From(err).Condition == fault.NotSupported && isOneWord {
		return t, err
	}
	return table.Type{Kind: table.Struct, Fields: columns}, problem
}

func (p *parser) needsScript(what message.Message) {
	if !p.inScript {
		p.fail(fault.Unsupported("parser.outsideScript", "feature", what))
	}
}
