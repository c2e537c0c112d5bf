package parser

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/sql/expr"
)

// Limits on one expression.
const (
	MaxDepth  = 200
	MaxLength = 100_000
	// MaxTerms bounds a chain such as a + b + c. Spark's parser overflows its stack at less than twice as many.
	MaxTerms = 500
)

// parser descends recursively. After its first error it sees only the end of the input,
// so every rule unwinds without checking.
type parser struct {
	source string
	tokens []token
	at     int
	field  string
	depth  int
	err    error
	// inScript allows what a scenario cannot hold, such as a subquery.
	inScript   bool
	parameters Parameters
}

// parse applies a rule to the whole of a scenario field's text.
func parse[T any](source, field string, rule func(*parser) T) (result T, err error) {
	if len(source) > MaxLength {
		return result, fault.In(fault.New(fault.LimitExceeded, "parser.tooLong", "limit", MaxLength), field)
	}
	tokens, err := tokenize(source, field)
	if err != nil {
		return result, err
	}
	p := &parser{source: source, tokens: tokens, field: field}
	if len(tokens) == 1 {
		p.fail(fault.New("PARSE_EMPTY_STATEMENT", "parser.empty"))
	}
	result = rule(p)
	if p.peek().kind != end {
		p.expected(message.New("parser.wanted.end"))
	}
	return result, p.err
}

// Expression parses what F.expr takes: an expression, perhaps with an alias.
func Expression(source, field string) (*expr.Expr, error) {
	return parse(source, field, (*parser).namedExpression)
}

// ColumnName parses what F.col takes: a name that may have dots, backquotes or a final star.
func ColumnName(name string) (*expr.Expr, error) {
	if name == "*" {
		return &expr.Expr{Kind: expr.Star}, nil
	}
	rest, isStar := strings.CutSuffix(name, ".*")
	var path []string
	for more := true; more; {
		var part string
		if strings.HasPrefix(rest, "`") {
			quoted, length := scanQuoted(rest, 0, quotedName, false)
			part = quoted.text
			if rest, more = strings.CutPrefix(rest[length:], "."); quoted.kind == end || !more && rest != "" {
				return nil, badName(name)
			}
		} else if part, rest, more = strings.Cut(rest, "."); strings.Contains(part, "`") || part == "" && name != "" {
			return nil, badName(name)
		}
		path = append(path, part)
	}
	if isStar {
		return &expr.Expr{Kind: expr.Star, Path: path}, nil
	}
	return expr.Named(path...), nil
}

func badName(name string) error {
	return fault.New("INVALID_ATTRIBUTE_NAME_SYNTAX", "parser.badName", "name", name)
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(distance int) token { return p.tokens[min(p.at+distance, len(p.tokens)-1)] }

func (p *parser) next() token {
	current := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return current
}

func (t token) is(spelling string) bool {
	return len(t.text) == len(spelling) && (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, spelling)
}

func (t token) isAny(spellings ...string) bool { return slices.ContainsFunc(spellings, t.is) }

// sees tells whether these keywords or symbols come next.
func (p *parser) sees(spellings ...string) bool {
	for i, spelling := range spellings {
		if next := &p.tokens[min(p.at+i, len(p.tokens)-1)]; len(next.text) != len(spelling) || !next.is(spelling) {
			return false
		}
	}
	return true
}

// accept takes these keywords or symbols if they come next.
func (p *parser) accept(spellings ...string) bool {
	found := p.sees(spellings...)
	if found {
		p.at += len(spellings)
	}
	return found
}

// acceptAny takes one of the choices, and gives "" if none comes next.
func (p *parser) acceptAny(choices ...string) string {
	next := p.tokens[p.at].text
	for _, choice := range choices {
		if len(choice) == len(next) && choice[0]|0x20 == next[0]|0x20 && p.accept(choice) {
			return choice
		}
	}
	return ""
}

func (p *parser) expect(spelling string) {
	if !p.accept(spelling) {
		p.expected(message.Verbatim(strings.ToUpper(spelling)))
	}
}

func (p *parser) expected(what message.Message) {
	found := p.peek()
	if found.kind == end {
		p.fail(syntaxError(p.field, p.last().start, found.end, "parser.endsEarly", "wanted", what))
		return
	}
	p.fail(syntaxError(p.field, found.start, found.end, "parser.unexpected", "found", found.text, "wanted", what))
}

// fail blames the last token read, unless the error has a place.
func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = fault.At(err, p.placeFrom(p.last()))
	}
	p.at = len(p.tokens) - 1
}

func (p *parser) last() token { return p.tokens[max(0, p.at-1)] }

// placeFrom runs from a token to the last one read.
func (p *parser) placeFrom(first token) fault.Place { return p.placeBetween(first, p.last()) }

func (p *parser) placeBetween(first, last token) fault.Place {
	return fault.Place{Field: p.field, Start: first.start, End: max(first.start, last.end)}
}

// mark records that an expression began at a token and has just ended.
func (p *parser) mark(first token, e *expr.Expr) *expr.Expr { return p.markBetween(first, p.last(), e) }

func (p *parser) markBetween(first, last token, e *expr.Expr) *expr.Expr {
	e.Place, e.Source = p.placeBetween(first, last), p.source[first.from:max(first.from, last.to)]
	return e
}

// deepen counts a level of nesting. The caller restores the depth.
func (p *parser) deepen() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(fault.New(fault.LimitExceeded, "parser.tooDeep", "limit", MaxDepth))
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

func (p *parser) seesName() bool { return p.peek().kind == word || p.peek().kind == quotedName }

func (p *parser) name() string {
	if !p.seesName() {
		p.expected(message.New("parser.wanted.name"))
	}
	found := p.next()
	if found.kind == word && strings.ContainsFunc(found.text, func(r rune) bool { return r > 0x7f }) {
		p.fail(fault.New("INVALID_IDENTIFIER", "parser.nameNeedsBackquotes", "name", expr.Quote(found.text)))
	}
	return found.text
}

// list reads one or more items between commas.
func list[T any](p *parser, item func(*parser) T) []T {
	items := []T{item(p)}
	for p.accept(",") {
		items = append(items, item(p))
	}
	return items
}
