package reader

import (
	"slices"
	"strings"
	"unicode"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

var currencyNames = strings.Fields(`USD EUR GBP JPY CNY CHF CAD AUD NZD INR BRL MXN SEK NOK DKK PLN CZK HUF RUB TRY ZAR
	SAR AED QAR KWD JOD EGP SGD HKD KRW IDR kr kr. zł Kč Ft Fr. Rs Rs. Rp ر.س د.إ د.أ 円 元`)

var unitNames = strings.Fields(`% ‰ mg g kg t lb lbs oz mm cm m km in ft yd mi m2 m3 m² m³ km² ha ml cl l gal ns ms s
	sec min h hr hrs hours d day days weeks months yr years ° °c °f w kw mw wh kwh mwh v hz khz mhz ghz pa kpa hpa
	bar psi kb mb gb tb kib mib gib bytes mph rpm ppm mol mmol kcal kj px pc pcs pieces items units`)

// isCurrency knows the signs, also after a country's letters as in US$, and the common names.
func isCurrency(text string) bool {
	sign := []rune(strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	return len(sign) == 1 && unicode.Is(unicode.Sc, sign[0]) || slices.Contains(currencyNames, text)
}

// isUnit also knows quotients such as km/h.
func isUnit(text string) bool {
	for part := range strings.SplitSeq(text, "/") {
		if !isCurrency(part) && !slices.Contains(unitNames, strings.ToLower(part)) {
			return false
		}
	}
	return true
}

// amount is a cell such as $1,200.50, -5 kg or (12 €), taken apart.
type amount struct {
	digits, unit        string
	negative, unitLeads bool
}

// splitAmount takes whatever stands on one side of the digits for the unit.
func splitAmount(text string) (found amount, ok bool) {
	first, last := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)
	if first < 0 {
		return found, false
	}
	if first > 0 && text[first-1] == '.' && !isCurrency(strings.TrimLeft(text[:first], " (-−")) {
		first-- // the point of $.50, and not that of Rs.50
	}
	before, after := text[:first], text[last+1:]
	// Accountants put a loss in brackets, or its sign last.
	after, signIsLast := strings.CutSuffix(after, "-")
	inBrackets := strings.Contains(before, "(") && strings.Contains(after, ")")
	found.negative = inBrackets || signIsLast || strings.ContainsAny(before, "-−")
	before = strings.TrimFunc(before, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("(+-−", r)
	})
	after = strings.TrimFunc(after, func(r rune) bool { return unicode.IsSpace(r) || inBrackets && r == ')' })
	// Within an amount, a plain space marks thousands too.
	found.digits = strings.ReplaceAll(text[first:last+1], " ", "\u00a0")
	found.unit, found.unitLeads = before+after, before != ""
	return found, before == "" || after == ""
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// oneUnit accepts amounts for as long as they share a unit, since 5 kg and 5 g must not become one number.
type oneUnit struct{ unit string }

func (u *oneUnit) admits(found amount) bool {
	if u.unit == "" && found.unit != "" {
		u.unit = strings.Clone(found.unit)
		// Other letters before a number make it a code.
		return !found.unitLeads || isCurrency(found.unit)
	}
	return found.unit == "" || found.unit == u.unit
}

// doubtAmounts finds a column of text whose cells are all numbers, with one currency or unit or as in accounts.
func doubtAmounts(c *column) (found doubt) {
	if !c.isText() {
		return doubt{}
	}
	var shared oneUnit
	styles, hasMarks := c.habit.styles(), false
	for row, cells := 0, c.values.Strings(); row < c.values.Len(); row++ {
		text := cells.At(row)
		if c.isMissing(row) {
			continue
		}
		parts, ok := splitAmount(text)
		isFirstUnit := shared.unit == ""
		styles = slices.DeleteFunc(styles, func(style numberStyle) bool { return !style.fits(parts.digits) })
		if !ok || len(styles) == 0 || !shared.admits(parts) || parts.unit == "" && !parts.negative && !isNumber(text) {
			return doubt{}
		}
		if parts.unit != "" && isFirstUnit && !isUnit(parts.unit) && !strings.HasSuffix(text, " "+parts.unit) {
			return doubt{} // 12 crates is an amount, but 12B a seat
		}
		// The best example shows what becomes of points and commas.
		isMarked := strings.ContainsAny(parts.digits, ".,")
		if (found.example == "" || isMarked && !strings.ContainsAny(found.example, ".,")) && !isNumber(text) {
			found.example = text
		}
		hasMarks = hasMarks || isMarked
	}
	if found.example == "" {
		return doubt{}
	}
	if !hasMarks {
		styles = styles[:1]
	}
	for _, style := range styles {
		found.others = append(found.others, style.way())
	}
	found.remark = message.New("reader.hasAmounts", "column", c.name, "value", excerpt(found.example))
	return found
}

// amountConverter takes the unit off each cell for a converter of numbers.
type amountConverter struct {
	converter
	oneUnit
	plain   []byte
	cells   []cell
	changed bool
}

func (t *amountConverter) add(text string, cells []cell) int {
	t.plain, t.cells = t.plain[:0], t.cells[:0]
	for i, c := range cells {
		start, value := len(t.plain), c.raw(text)
		parts, ok := splitAmount(value)
		if ok && !t.admits(parts) {
			return i
		}
		if !ok {
			parts = amount{digits: value} // NULL, NaN or a misfit
		}
		if parts.negative {
			t.plain = append(t.plain, '-')
		}
		t.plain = append(t.plain, parts.digits...)
		t.changed = t.changed || view(t.plain[start:]) != value || c.kind > quoted
		t.cells = append(t.cells, cell{uint32(start), uint32(len(t.plain)), min(c.kind, quoted)})
	}
	return t.converter.add(view(t.plain), t.cells)
}

func (t *amountConverter) finish(c *column) *table.Column {
	values := t.converter.finish(c)
	if c.unusual = c.unusual || t.changed; t.unit != "" {
		c.guess = message.New("reader.guess.amounts", "unit", excerpt(t.unit))
	}
	return values
}
