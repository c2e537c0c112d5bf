package parser

import (
	"cmp"
	"slices"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
)

// Parameters gives the value of a marker: of :name, or of the next ? if the name is empty.
type Parameters func(name string) (*expr.Expr, error)

// SQL parses what spark.sql takes.
func SQL(source string, parameters Parameters) (Statement, error) {
	// A setting's value is free text, which the lexer might refuse.
	if keyword, setting, _ := strings.Cut(strings.TrimSpace(source), " "); strings.EqualFold(keyword, "set") {
		if words := strings.Fields(setting); len(words) == 3 && strings.EqualFold(words[0]+words[1], "timezone") {
			setting = conf.ZoneKey + "=" + strings.Trim(strings.Replace(words[2], "LOCAL", "UTC", 1), `'";`)
		}
		return parseSet(setting)
	}
	return parseWider(source, parameters, func(p *parser) Statement {
		statement := p.statement()
		for p.sees(";") {
			p.next()
		}
		return statement
	})
}

// ScriptExpression is Expression with subqueries and the other things that only scripts have.
func ScriptExpression(source string) (*expr.Expr, error) {
	return parseWider(source, nil, (*parser).selectItem)
}

// lacking has the words and signs that begin valid Spark SQL which is not read here.
var lacking = strings.Fields(`all any asof at comment identifier lateral over pivot recursive
	some system_time system_version tablesample to transform unpivot version window with within :`)

// parseWider tells syntax that we lack from syntax that Spark lacks too.
func parseWider[T any](source string, parameters Parameters, rule func(*parser) T) (T, error) {
	var tokens []token
	result, err := parse(source, "sql", func(p *parser) T {
		p.inScript, p.parameters, tokens = true, parameters, p.tokens
		return rule(p)
	})
	if err == nil || fault.From(err).Condition != "PARSE_SYNTAX_ERROR" {
		return result, err
	}
	at := slices.IndexFunc(tokens, func(t token) bool { return t.start == fault.From(err).Place.Start })
	for i := max(at-1, 0); i <= at; i++ {
		if tokens[i].is(">") && i > 0 && tokens[i-1].to == tokens[i].from && tokens[i-1].isAny("-", "|", "=", ">") {
			return result, fault.Unsupported("parser.operator", "start", tokens[i-1].text)
		}
		if slices.ContainsFunc(lacking, tokens[i].is) {
			return result, fault.Unsupported("parser.misplacedKeyword", "keyword", strings.ToUpper(tokens[i].text))
		}
	}
	return result, err
}

func parseSet(setting string) (Statement, error) {
	key, value, hasValue := strings.Cut(strings.TrimRight(setting, "; \n"), "=")
	if !hasValue {
		return nil, fault.Unsupported("parser.setForm")
	}
	return Set{strings.TrimSpace(key), strings.TrimSpace(value)}, nil
}

func (p *parser) path() []string {
	if p.accept("identifier", "(") {
		defer p.expect(")")
		return p.identifier()
	}
	path := []string{p.name()}
	for p.accept(".") {
		path = append(path, p.name())
	}
	return path
}

// identifier reads the text within IDENTIFIER(…): literals and parameters, joined by ||.
func (p *parser) identifier() []string {
	var spell func(e *expr.Expr) string
	spell = func(e *expr.Expr) string {
		text, isText := e.Value.(string)
		if !isText && !e.Is("concat", "||") {
			p.fail(fault.Unsupported("parser.computedIdentifier"))
		}
		return text + strings.Join(expr.Map(e.Args, spell), "")
	}
	name, err := ColumnName(spell(p.expression()))
	if err != nil || name.Kind != expr.Name {
		p.fail(cmp.Or(err, badName("*")))
		return []string{""}
	}
	return name.Path
}

// columnNames reads names in parentheses, if there are any.
func (p *parser) columnNames() []string {
	if !p.accept("(") {
		return nil
	}
	defer p.expect(")")
	return list(p, (*parser).name)
}
