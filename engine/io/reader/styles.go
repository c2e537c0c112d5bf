package reader

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// numberStyle is a way to write numbers: the marks before the fraction and between thousands.
type numberStyle struct{ point, group byte }

var (
	decimalPoint = numberStyle{'.', ','}
	decimalComma = numberStyle{',', '.'}
)

func (s numberStyle) other() numberStyle { return numberStyle{s.group, s.point} }

func (s numberStyle) way() Way {
	if s == decimalComma {
		return AsDecimalComma
	}
	return AsDecimalPoint
}

// Both styles may also group by these.
var otherGroupMarks = [...]string{"\u00a0", "\u202f", "\u2009", "'", "’"}

// numberHabit is what a whole table says about its numbers.
type numberHabit struct {
	// decimalCommas says that some column surely has them, so that 1.234 likely means 1234.
	decimalCommas bool
	// settled says that 1,234 is not ambiguous, since the delimiter tells the locale.
	settled bool
	// semicolons says that they are the delimiter, as in locales where 1.200 means 1200.
	semicolons bool
	// typed says that the format tells numbers from text.
	typed bool
}

func findNumberHabit(text string, rows []record, delimiter byte) numberHabit {
	habit := numberHabit{settled: delimiter == ',' || delimiter == ';', semicolons: delimiter == ';'}
	for column := range rows[0].cells {
		sure := false
		for _, row := range rows[1:] {
			if column >= len(row.cells) || isEmpty(text, row.cells[column]) {
				continue
			}
			value := strings.TrimSpace(row.cells[column].raw(text))
			if !decimalComma.fits(value) && nullWord(value) < 0 {
				sure = false
				break
			}
			sure = sure || strings.Contains(value, ",") && (delimiter == ';' || !decimalPoint.fits(value))
		}
		habit.decimalCommas = habit.decimalCommas || sure
	}
	return habit
}

func (h numberHabit) styles() []numberStyle {
	if h.decimalCommas {
		return []numberStyle{decimalComma, decimalPoint}
	}
	return []numberStyle{decimalPoint, decimalComma}
}

var plainNumbers = []func() converter{newIntegerConverter, newDoubleConverter, newDecimalConverter}

func numberCandidates(habit numberHabit) []func() converter {
	plain := plainNumbers
	var styled []func() converter
	for _, style := range habit.styles() {
		for _, inner := range plain {
			styled = append(styled, style.reading(inner))
		}
	}
	if habit.decimalCommas {
		return slices.Concat(plain[:1], styled[:len(plain)], plain[1:], styled[len(plain):])
	}
	return slices.Concat(plain, styled)
}

// isNumber tells whether text is a number in any style.
func isNumber(text string) bool { return decimalPoint.fits(text) || decimalComma.fits(text) }

func (s numberStyle) fits(text string) bool {
	var buffer [32]byte
	plain, ok := s.appendPlain(buffer[:0], text)
	if ok {
		_, ok = scanNumber(view(plain))
	}
	return ok
}

// appendPlain rewrites a number with a decimal point and no grouping. It checks only that the groups are whole.
func (s numberStyle) appendPlain(plain []byte, text string) ([]byte, bool) {
	for _, minus := range [...]string{"-", "−"} {
		if rest, found := strings.CutPrefix(text, minus); found {
			plain, text = append(plain, '-'), rest
			break
		}
	}
	for groups := 0; ; groups++ {
		digits := countDigits(text)
		mark := s.groupMark(text[digits:])
		if groups > 0 && digits != 3 || groups == 0 && mark > 0 && (digits == 0 || digits > 3 || text[0] == '0') {
			return plain, false
		}
		if plain, text = append(plain, text[:digits]...), text[digits+mark:]; mark == 0 {
			break
		}
	}
	if text != "" && text[0] == s.point {
		plain, text = append(plain, '.'), text[1:]
	}
	return append(plain, text...), true
}

// groupMark is the length of the one that the text starts with, or 0.
func (s numberStyle) groupMark(text string) int {
	if text == "" || text[0] == s.point {
		return 0
	}
	if text[0] == s.group {
		return 1
	}
	for _, mark := range otherGroupMarks {
		if strings.HasPrefix(text, mark) {
			return len(mark)
		}
	}
	return 0
}

func countDigits(text string) int {
	count := 0
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return count
}

// styledConverter rewrites numbers for a converter of plain ones.
type styledConverter struct {
	converter
	style numberStyle
	plain []byte
	cells []cell
	// decisive says that some number cannot be read in the other style.
	changed, hasComma, decisive bool
	// marked is the first cell with a point or a comma.
	marked string
}

func (s numberStyle) reading(inner func() converter) func() converter {
	return func() converter { return &styledConverter{converter: inner(), style: s} }
}

func (t *styledConverter) add(text string, cells []cell) int {
	other := t.style.other()
	t.plain, t.cells = t.plain[:0], t.cells[:0]
	for i, c := range cells {
		start, value, ok := len(t.plain), c.raw(text), false
		if t.plain, ok = t.style.appendPlain(t.plain, value); !ok {
			return i
		}
		t.changed = t.changed || view(t.plain[start:]) != value
		t.hasComma = t.hasComma || strings.Contains(value, ",")
		if t.marked == "" && strings.ContainsAny(value, ".,") {
			t.marked = value
		}
		t.decisive = t.decisive || !c.missing() && !other.fits(value)
		t.cells = append(t.cells, cell{uint32(start), uint32(len(t.plain)), c.kind})
	}
	return t.converter.add(view(t.plain), t.cells)
}

func (t *styledConverter) finish(c *column) *table.Column {
	switch {
	case c.dictated:
	case t.style == decimalComma && !t.hasComma && !c.habit.decimalCommas:
		if c.habit.semicolons && t.marked != "" {
			c.doubt = doubt{example: t.marked, others: []Way{AsDecimalComma}}
		}
		return nil // perhaps an IP address or a version
	case t.hasComma && !t.decisive && !c.habit.settled && !c.habit.decimalCommas:
		c.ambiguity = message.New("reader.ambiguousCommas", "column", c.name)
		c.doubt = doubt{example: t.marked, others: []Way{AsDecimalPoint, AsDecimalComma}}
		return nil
	}
	c.style = t.style
	values := t.converter.finish(c)
	if values != nil && t.changed {
		if !t.decisive && t.marked != "" {
			c.doubt = doubt{example: t.marked, others: []Way{t.style.other().way()}}
		}
		if c.unusual, c.guess = true, message.New("reader.guess.formatted"); t.style == decimalComma {
			c.guess = message.New("reader.guess.decimalCommas")
		} else if t.hasComma {
			c.guess = message.New("reader.guess.thousands")
		}
	}
	return values
}
