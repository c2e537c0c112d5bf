package parser

import (
	"math"
	"math/big"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// intervalType reads the units, as in DAY TO SECOND.
func (p *parser) intervalType() table.Type {
	start, hasStart := table.UnitNamed(strings.ToLower(p.peek().text))
	if !hasStart {
		p.fail(fault.Unsupported("parser.type", "type", "interval"))
		return table.IntervalType(table.Day, table.Second)
	}
	if p.next(); !p.accept("to") {
		return table.IntervalType(start, start)
	}
	end, hasEnd := table.UnitNamed(strings.ToLower(p.next().text))
	if !hasEnd || end <= start || start < table.Day != (end < table.Day) {
		p.fail(fault.New("_LEGACY_ERROR_TEMP_0028", "parser.intervalUnits"))
		end = start
	}
	return table.IntervalType(start, end)
}

func unitName(written string) string { return strings.TrimSuffix(strings.ToLower(written), "s") }

func (p *parser) seesUnit(distance int) bool {
	_, _, isUnit := function.TimeUnit(unitName(p.ahead(distance).text))
	return isUnit && p.ahead(distance).kind == word
}

// interval reads INTERVAL '1 02' DAY TO HOUR, or amounts with units, as in INTERVAL 1 DAY 2 HOURS or INTERVAL '3 days'.
func (p *parser) interval() *expr.Expr {
	if signed := int(table.Bit(p.sees("-"))); p.ahead(signed).kind == text && p.ahead(signed+2).is("to") {
		sign := int64(1 - 2*table.Bit(p.accept("-")))
		written, t := p.next().text, p.intervalType()
		value, err := function.Convert(written, table.StringType, t, expr.ANSI)
		if err != nil {
			p.fail(err)
		}
		amount, _ := value.(int64)
		return expr.NewLiteral(t, sign*amount)
	}
	var words []string
	for {
		signed := int(table.Bit(p.peek().isAny("-", "+")))
		if kind := p.ahead(signed).kind; kind != number && kind != text || !p.seesUnit(signed+1) {
			break
		}
		words = append(words, p.acceptAny("-", "+")+strings.TrimSpace(p.next().text), p.next().text)
	}
	if words == nil {
		words = strings.Fields(strings.TrimPrefix(strings.ToLower(p.next().text), "interval "))
	}
	return p.sumOfUnits(words)
}

// sumOfUnits takes amounts and units in turn.
func (p *parser) sumOfUnits(words []string) *expr.Expr {
	total, start, end := new(big.Int), table.Second, table.Year
	isSound := len(words) > 0 && len(words)%2 == 0
	for i := 0; isSound && i < len(words); i += 2 {
		name := unitName(words[i+1])
		unit, size, isUnit := function.TimeUnit(name)
		amount, scale, isNumber := table.SplitDecimal(words[i])
		isExact := scale == 0 || name == "second" && scale > 0 && scale <= 9
		if isSound = isUnit && isNumber && isExact && name != "quarter"; isSound {
			amount.Mul(amount, big.NewInt(size))
			total.Add(total, amount.Quo(amount, table.Pow10(scale)))
			start, end = min(start, unit), max(end, unit)
		}
	}
	switch {
	case !isSound:
		p.fail(fault.New("PARSE_SYNTAX_ERROR", "parser.interval"))
	case start < table.Day && end >= table.Day:
		p.fail(fault.New("_LEGACY_ERROR_TEMP_0029", "parser.mixedInterval"))
	case !total.IsInt64() || start < table.Day && total.CmpAbs(big.NewInt(math.MaxInt32)) > 0:
		p.fail(fault.New("INVALID_INTERVAL_FORMAT.ARITHMETIC_EXCEPTION", "parser.intervalTooLong"))
	default:
		return expr.NewLiteral(table.IntervalType(start, end), total.Int64())
	}
	return expr.Bool(false)
}
