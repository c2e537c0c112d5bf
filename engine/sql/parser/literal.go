package parser

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

var suffixTypes = map[string]table.Type{
	"l": table.LongType, "s": table.ShortType, "y": table.ByteType, "d": table.DoubleType, "f": table.FloatType,
}

// numberLiteral types a number by its suffix, or else as the first of int, bigint and decimal that holds it.
func (p *parser) numberLiteral(sign string) *expr.Expr {
	written := sign + strings.ToLower(p.next().text)
	digits := strings.TrimRight(written, "bdlsyf")
	suffix := written[len(digits):]
	t, hasType := suffixTypes[suffix]
	if suffix == "" && strings.Contains(digits, "e") {
		t, hasType = table.DoubleType, true
	}
	if hasType {
		value, err := table.Parse(t, digits)
		if fraction, _ := value.(float64); err != nil || math.IsInf(fraction, 0) {
			p.fail(fault.New("INVALID_NUMERIC_LITERAL_RANGE", "parser.numberDoesNotFit", "number", digits, "type", t))
		}
		return expr.NewLiteral(t, value)
	}
	if whole, err := strconv.ParseInt(digits, 10, 64); err == nil && suffix == "" {
		return expr.Integer(whole)
	}
	unscaled, scale, ok := table.SplitDecimal(digits)
	if !ok {
		p.fail(fault.New("INVALID_NUMERIC_LITERAL_RANGE", "parser.numberTooLarge", "number", digits))
		return expr.Integer(0)
	}
	length := len(strings.TrimPrefix(unscaled.String(), "-"))
	t = p.checkedDecimal(max(length-min(scale, 0), scale), max(scale, 0))
	value, _ := table.FitDecimal(unscaled, scale, t)
	return expr.NewLiteral(t, value)
}

// textLiteral joins adjacent strings.
func (p *parser) textLiteral() string {
	var joined strings.Builder
	for p.peek().kind == text {
		joined.WriteString(p.next().text)
	}
	return joined.String()
}

// typedLiteral reads the text of DATE '2024-01-31' or TIMESTAMP '…'.
func (p *parser) typedLiteral(t table.Type) *expr.Expr {
	written := p.textLiteral()
	value, err := table.Parse(t, written)
	if errors.Is(err, table.ErrNamedZone) {
		p.fail(fault.Unsupported("parser.namedZone"))
	} else if err != nil {
		p.fail(fault.New("INVALID_TYPED_LITERAL", "parser.badTypedLiteral", "value", written, "type", t))
	}
	return expr.NewLiteral(t, value)
}

// interval reads one amount of one unit, as in INTERVAL 3 DAYS or INTERVAL '3 days'.
func (p *parser) interval() *expr.Expr {
	written := p.acceptAny("-", "+") + p.next().text
	amount, unit, hasUnit := strings.Cut(strings.TrimSpace(written), " ")
	if !hasUnit {
		unit = p.name()
	}
	count, err := strconv.ParseInt(amount, 10, 32)
	if err != nil || p.peek().kind == number || p.sees("to") {
		p.fail(fault.Unsupported("parser.interval"))
	}
	singular := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(unit)), "s")
	return expr.Apply("interval", expr.Integer(count), expr.Text(singular))
}
