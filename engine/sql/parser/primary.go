package parser

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

func (p *parser) primary() *expr.Expr {
	if p.inScript {
		if e := p.scriptPrimary(); e != nil {
			return e
		}
	}
	first, second := p.peek(), p.ahead(1)
	switch {
	case first.kind == number || first.is("-"):
		return p.numberLiteral(p.acceptAny("-"))
	case first.kind == text:
		return expr.Text(p.textLiteral())
	case p.accept("*"):
		return &expr.Expr{Kind: expr.Star}
	case p.accept("("):
		return p.parenthesised()
	case second.is(".") && p.seesName():
		return p.reference()
	case p.accept("null"):
		return expr.NewLiteral(table.NullType, nil)
	case p.acceptAny("true", "false") != "":
		return expr.Bool(first.is("true"))
	case second.kind == text && first.kind == word && literalTypes[strings.ToLower(first.text)].Kind != table.Null:
		return p.typedLiteral()
	case first.is("interval") && (second.kind == text || p.seesNumber(1) || second.is("-") && p.ahead(2).kind == text):
		p.next()
		return p.interval()
	case first.is("case") && slices.ContainsFunc(p.tokens[p.at:], func(t token) bool { return t.is("when") }):
		p.next()
		return p.caseExpression()
	case p.sees("struct", "("):
		return p.structure()
	case first.kind == word && second.is("("):
		return p.callClauses(p.mark(first, p.functionCall()))
	case p.seesName():
		return p.reference()
	}
	p.expected(message.New("parser.wanted.columnOrValue"))
	return expr.Bool(false)
}

func (p *parser) seesNumber(distance int) bool {
	return p.ahead(distance).kind == number || p.ahead(distance).is("-") && p.ahead(distance+1).kind == number
}

func (p *parser) parenthesised() *expr.Expr {
	p.refuseSubquery()
	items := list(p, func(p *parser) *expr.Expr {
		item := p.expression()
		if p.accept("as") {
			return item.As(p.name(), 0)
		}
		return item
	})
	if len(items) == 1 && items[0].Kind == expr.Alias {
		p.expect(",")
	}
	p.expect(")")
	if len(items) > 1 {
		return &expr.Expr{Kind: expr.Call, Name: "struct", Args: items, IsRow: true}
	}
	return items[0]
}

func (p *parser) reference() *expr.Expr {
	path := []string{p.name()}
	for p.accept(".") {
		if p.accept("*") {
			return &expr.Expr{Kind: expr.Star, Path: path}
		}
		path = append(path, p.name())
	}
	return expr.Named(path...)
}

// caseExpression gives conditions and values in turn, then any ELSE.
func (p *parser) caseExpression() *expr.Expr {
	var subject *expr.Expr
	if !p.sees("when") {
		subject = p.expression()
	}
	var args []*expr.Expr
	p.expect("when")
	for more := true; more; more = p.accept("when") {
		first := p.peek()
		condition := p.expression()
		if subject != nil {
			condition = p.call(first, "=", subject, condition)
			condition.Source = "(" + subject.Source + ") = (" + condition.Source + ")"
		}
		p.expect("then")
		args = append(args, condition, p.expression())
	}
	if p.accept("else") {
		args = append(args, p.expression())
	}
	p.expect("end")
	return expr.Apply("case", args...)
}

func (p *parser) functionCall() *expr.Expr {
	name := strings.ToLower(p.name())
	if function.IsInternal(name) {
		p.fail(fault.New("UNRESOLVED_ROUTINE", "function.unknown", "function", name))
	}
	p.expect("(")
	defer p.expect(")")
	switch name {
	case "cast", "try_cast":
		subject := p.expression()
		p.expect("as")
		cast := subject.CastTo(p.dataType())
		if name == "try_cast" {
			cast.Mode = expr.Try
		}
		return cast
	case "timestampadd", "timestampdiff", "timediff", "dateadd", "date_add", "datediff", "date_diff":
		if p.seesUnit(0) && p.ahead(1).is(",") {
			return p.callWithUnit(name)
		}
	case "trim":
		return p.trim()
	case "extract":
		part := p.name()
		p.expect("from")
		return expr.Apply("extract", expr.Text(part), p.value())
	case "position":
		args := []*expr.Expr{p.value()}
		for p.acceptAny("in", ",") != "" {
			args = append(args, p.value())
		}
		return expr.Apply(name, args...)
	}
	p.refuseSubquery()
	call := &expr.Expr{Kind: expr.Call, Name: name, Distinct: p.accept("distinct")}
	if p.sees("all") && !p.ahead(1).is(")") && !p.ahead(1).is(",") {
		p.next()
	}
	if !p.sees(")") {
		call.Args = list(p, (*parser).expression)
	}
	for strings.HasPrefix(name, "substr") && p.acceptAny("from", "for") != "" {
		call.Args = append(call.Args, p.value())
	}
	return call
}

// callWithUnit reads the arguments of timestampadd or timestampdiff. With two, the first is a column after all.
func (p *parser) callWithUnit(name string) *expr.Expr {
	args := list(p, (*parser).expression)
	if len(args) != 3 {
		return expr.Apply(name, args...)
	}
	args[0] = expr.Text(args[0].Path[0])
	if strings.HasSuffix(name, "add") {
		return expr.Apply("timestampadd", args...)
	}
	return expr.Apply("timestampdiff", args...)
}

var trimNames = map[string]string{"": "trim", "both": "trim", "leading": "ltrim", "trailing": "rtrim"}

// trim gives the characters to remove first, as Spark's two-argument form has them.
func (p *parser) trim() *expr.Expr {
	name := trimNames[p.acceptAny("both", "leading", "trailing")]
	p.accept("from")
	args := []*expr.Expr{p.expression()}
	if p.acceptAny("from", ",") != "" {
		args = append(args, p.expression())
	}
	return expr.Apply(name, args...)
}

// structure reads struct(a, b AS c).
func (p *parser) structure() *expr.Expr {
	p.accept("struct", "(")
	defer p.expect(")")
	if p.sees(")") {
		return expr.Apply("struct")
	}
	return expr.Apply("struct", list(p, (*parser).namedExpression)...)
}

func (p *parser) sortKey() *expr.Expr {
	key := p.expression().Ascending()
	key.Descending = p.acceptAny("asc", "desc") == "desc"
	key.NullsLast = p.accept("nulls", "last") || !p.accept("nulls", "first") && key.Descending
	return key
}
