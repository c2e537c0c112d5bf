package parser

import (
	"encoding/hex"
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

var literalTypes = map[string]table.Type{
	"date": table.DateType, "timestamp": table.TimestampType, "timestamp_ltz": table.TimestampType,
	"timestamp_ntz": table.TimestampNTZType, "x": table.BinaryType,
}

// typedLiteral reads DATE '2024-01-31', TIMESTAMP '…' or X'0A'.
func (p *parser) typedLiteral() *expr.Expr {
	t := literalTypes[strings.ToLower(p.next().text)]
	written := p.textLiteral()
	value, err := table.Parse(t, written)
	if t.Kind == table.Binary {
		var bytes []byte
		bytes, err = hex.DecodeString(strings.Repeat("0", len(written)%2) + written)
		value = string(bytes)
	}
	if err != nil {
		p.fail(fault.New("INVALID_TYPED_LITERAL", "parser.badTypedLiteral", "value", written, "type", t))
	}
	literal := expr.NewLiteral(t, value)
	if t.Kind == table.Timestamp {
		literal.Name = written
	}
	return literal
}
