package parser

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/sql/expr"
)

func (p *parser) namedExpression() *expr.Expr {
	first := p.peek()
	e := p.expression()
	if p.accept("as") || p.seesName() {
		return p.mark(first, e.As(p.name(), 0))
	}
	return e
}

func (p *parser) expression() *expr.Expr {
	first := p.peek()
	// A list may have thousands of literals, and each level of precedence would look at each in vain.
	if (first.kind == number || first.kind == text) && p.ahead(1).is(",") {
		return p.mark(first, p.primary())
	}
	e := p.connective(func(p *parser) *expr.Expr { return p.connective((*parser).negation, "and") }, "or")
	// A CASE has its subject once for each branch, so a short text can make a vast tree.
	if err := e.CheckSize(); err != nil {
		p.fail(fault.At(err, p.placeFrom(first)))
		return expr.Bool(false)
	}
	return e
}

func (p *parser) call(first token, name string, args ...*expr.Expr) *expr.Expr {
	return p.mark(first, expr.Apply(name, args...))
}

var operatorSynonyms = map[string]string{"==": "=", "<>": "!=", "||": "concat"}

// chain reads operands between left-associative operators of one precedence.
func (p *parser) chain(operand func(*parser) *expr.Expr, operators ...string) *expr.Expr {
	first := p.peek()
	left := operand(p)
	for terms := 2; ; terms++ {
		operator := p.acceptAny(operators...)
		if operator == "" {
			return left
		}
		if synonym, ok := operatorSynonyms[operator]; ok {
			operator = synonym
		}
		if terms > MaxTerms {
			p.fail(fault.New(fault.LimitExceeded, "parser.tooManyTerms", "limit", MaxTerms, "operator", p.last().text))
		}
		left = p.call(first, operator, left, operand(p))
	}
}

func (p *parser) negation() *expr.Expr {
	defer p.restore(p.depth)
	p.deepen()
	if first := p.peek(); p.acceptAny("not", "!") != "" {
		return p.call(first, "not", p.negation())
	}
	return p.predicate()
}

// precedence lists the binary operators below the predicates, loosest first.
var precedence = [][]string{
	{"=", "==", "<=>", "<>", "!=", "<", "<=", ">", ">="}, {"|"}, {"^"}, {"&"}, {"+", "-", "||"}, {"*", "/", "%", "div"},
}

func (p *parser) value() *expr.Expr { return p.binary(0) }

func (p *parser) binary(level int) *expr.Expr {
	if level == len(precedence) {
		return p.unary()
	}
	return p.chain(func(p *parser) *expr.Expr { return p.binary(level + 1) }, precedence[level]...)
}

func (p *parser) predicate() *expr.Expr {
	first := p.peek()
	subject := p.value()
	if p.accept("is") {
		return p.isTest(first, subject)
	}
	negated := p.accept("not")
	var test *expr.Expr
	switch keyword := p.acceptAny("between", "in", "like", "ilike", "rlike", "regexp"); keyword {
	case "":
		if negated {
			p.expected(message.New("parser.wanted.afterNot"))
		}
		return subject
	case "between":
		low := p.value()
		p.expect("and")
		test = p.call(first, "between", subject, low, p.value())
	case "in":
		test = p.membership(first, subject)
	case "regexp":
		test = p.call(first, "rlike", subject, p.value())
	default:
		args := []*expr.Expr{subject, p.value()}
		if p.accept("escape") {
			args = append(args, expr.Text(p.textLiteral()))
		}
		test = p.call(first, keyword, args...)
	}
	if negated {
		return p.call(first, "not", test)
	}
	return test
}

func (p *parser) membership(first token, subject *expr.Expr) *expr.Expr {
	if p.inScript {
		if e := p.inSubquery(subject); e != nil {
			return p.mark(first, e)
		}
	}
	p.expect("(")
	p.refuseSubquery()
	args := append([]*expr.Expr{subject}, list(p, (*parser).expression)...)
	p.expect(")")
	return p.call(first, "in", args...)
}

func (p *parser) refuseSubquery() {
	if p.accept("select") {
		p.fail(fault.Unsupported("parser.subqueryInExpression"))
	}
}

func (p *parser) isTest(first token, subject *expr.Expr) *expr.Expr {
	negated := p.accept("not")
	var test *expr.Expr
	switch what := p.acceptAny("null", "unknown", "true", "false", "distinct"); what {
	case "null", "unknown":
		if negated {
			return p.call(first, "isnotnull", subject)
		}
		return p.call(first, "isnull", subject)
	case "distinct":
		p.expect("from")
		test, negated = p.call(first, "<=>", subject, p.value()), !negated
	case "":
		p.expected(message.New("parser.wanted.afterIs"))
		return subject
	default:
		test = p.call(first, "<=>", subject, expr.Bool(what == "true"))
	}
	if negated {
		return p.call(first, "not", test)
	}
	return test
}

var unaryNames = map[string]string{"-": "negative", "+": "positive", "~": "~"}

func (p *parser) unary() *expr.Expr {
	defer p.restore(p.depth)
	first := p.peek()
	isNegativeNumber := first.is("-") && p.ahead(1).kind == number
	if !isNegativeNumber && p.acceptAny("-", "+", "~") != "" {
		p.deepen()
		return p.call(first, unaryNames[first.text], p.unary())
	}
	e := p.primary()
	for {
		if e.Source == "" {
			p.mark(first, e)
		}
		switch p.acceptAny("::", "[", ".", "collate") {
		case "collate":
			e = p.call(first, "collate", e, expr.Text(p.collationName()))
		case "::":
			e = e.CastTo(p.dataType())
		case "[":
			e = expr.Apply("getitem", e, p.value())
			p.expect("]")
		case ".":
			e = expr.Apply("getitem", e, expr.Text(p.name()))
		default:
			return e
		}
		p.deepen()
	}
}
