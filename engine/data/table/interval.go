package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Unit is a field of an interval.
type Unit uint8

// The units. An interval counts months if it has the first two, and otherwise microseconds.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

var (
	unitNames = []string{"year", "month", "day", "hour", "minute", "second"}
	unitSizes = [...]int64{12, 1, MicrosPerDay, 3600 * MicrosPerSecond, 60 * MicrosPerSecond, MicrosPerSecond}
)

// unitMarks has what stands before each unit, unless it comes first.
const unitMarks = " -  ::"

// UnitNamed takes a lower-case name in the singular.
func UnitNamed(name string) (Unit, bool) {
	at := slices.Index(unitNames, name)
	return Unit(at), at >= 0
}

// Size is the months or microseconds in one.
func (u Unit) Size() int64 { return unitSizes[u] }

// IntervalType runs from one unit to another of the same kind.
func IntervalType(start, end Unit) Type {
	if start < Day {
		return Type{Kind: YearMonth, Start: start, End: end}
	}
	return Type{Kind: DayTime, Start: start, End: end}
}

func (t Type) units() string {
	if t.Start == t.End {
		return unitNames[t.Start]
	}
	return unitNames[t.Start] + " to " + unitNames[t.End]
}

// Truncate drops what is finer than an interval's last unit. Seconds keep their fraction.
func (t Type) Truncate(amount int64) int64 {
	if t.End == Second {
		return amount
	}
	return amount - amount%t.End.Size()
}

func formatInterval(t Type, amount int64) string {
	out, rest := []byte("INTERVAL '"), uint64(amount)
	if amount < 0 {
		out, rest = append(out, '-'), -rest
	}
	for unit := t.Start; unit <= t.End; unit++ {
		if unit > t.Start {
			out = append(out, unitMarks[unit])
		}
		out = fmt.Appendf(out, "%0*d", int(1+Bit(unit > Day)), rest/uint64(unit.Size()))
		rest %= uint64(unit.Size())
	}
	if t.End == Second && rest > 0 {
		out = append(out, strings.TrimRight(fmt.Sprintf(".%06d", rest), "0")...)
	}
	return string(out) + "' " + strings.ToUpper(t.units())
}

// ErrFieldRange is for an interval with a field too large, such as a minute of 60.
var ErrFieldRange = errors.New("a field is out of range")

// parseInterval reads the fields of the type, bare or as a whole literal.
func parseInterval(t Type, text string) (int64, error) {
	text = strings.ToLower(TrimControls(text))
	isNegated := false
	if literal, isLiteral := strings.CutPrefix(text, "interval "); isLiteral {
		isNegated, literal = cutSign(strings.TrimSpace(literal))
		parts := strings.Split(literal, "'")
		if len(parts) != 3 || parts[0] != "" || strings.Join(strings.Fields(parts[2]), " ") != t.units() {
			return 0, ErrMalformed
		}
		text = parts[1]
	}
	negative, text := cutSign(text)
	var amount int64
	fits := true
	for unit := t.Start; unit <= t.End; unit++ {
		digits, limit := 18, math.MaxInt64/unit.Size()
		if unit > t.Start {
			if text == "" || text[0] != unitMarks[unit] {
				return 0, ErrMalformed
			}
			text, digits, limit = text[1:], 2, (unit-1).Size()/unit.Size()-1
		}
		number, rest, ok := cutNumber(text, 1, digits)
		if !ok {
			return 0, ErrMalformed
		}
		amount, text, fits = amount+int64(number)*unit.Size(), rest, fits && int64(number) <= limit
	}
	if t.End == Second && len(text) > 1 {
		fraction, rest := cutFraction(text)
		amount, text = amount+fraction, rest
	}
	switch {
	case text != "":
		return 0, ErrMalformed
	case !fits || amount < 0 || t.Kind == YearMonth && amount > math.MaxInt32:
		return 0, ErrFieldRange
	case negative != isNegated:
		return -amount, nil
	}
	return amount, nil
}
