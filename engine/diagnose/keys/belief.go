package keys

import (
	"slices"
	"strings"
	"unicode"
)

// doubt is why columns may only look like a key.
type doubt string

const (
	rowCounters  doubt = "rowCounters"
	smallNumbers doubt = "smallNumbers"
	fewValues    doubt = "fewValues"
)

// either is the belief that follows from two separate grounds.
func either(a, b float64) float64 { return 1 - (1-a)*(1-b) }

// amount is the belief that follows from that many shared values which could not be guessed.
func amount(values float64) float64 { return values / (values + 2) }

// weigh judges a pair of columns. Covered is the share of the looked-up column's rows that the other has.
func (c *candidate) weigh(byNames, covered float64) {
	// Any number in its range is found in a dense column, and 1 to 7 are found in most. A key at least reaches most rows.
	// That two columns hold the same days says more, since fewer columns hold days.
	referring, lookedUp, byRange := c.referring[0], c.lookedUp[0], 0.2
	if !lookedUp.low.isNumber() {
		byRange = 0.6
	}
	density := max(lookedUp.density(), referring.density())
	byValues := amount(c.found*referring.distinct) * either(1-density, byRange*covered)
	switch {
	case referring.countsRows() && byNames < sameStem:
		c.belief, c.doubt = either(byValues, byNames)/4, rowCounters
		return
	case referring.isMeasure() || lookedUp.isMeasure():
		byValues, byNames = byValues/4, byNames/4
	}
	c.belief = either(byValues, byNames)
	switch {
	case lookedUp.unique < 0.5 && lookedUp.distinct <= 20:
		c.doubt = fewValues
	case density > 0.5 && byNames < pointsAtID && lookedUp.low.isNumber():
		c.doubt = smallNumbers
	}
}

// What the names of two columns say for them.
const (
	sharedWord = 0.35
	pointsAtID = 0.45
	sameName   = 0.6
	sameStem   = 0.85
)

// name is the words of a column's name: cust_id, CustID and c_custkey all have the stem "cust", and a word for a key.
type name struct {
	whole string
	stem  []string
	isKey bool
}

var (
	keyWords = strings.Fields("id key code no nr num number ref uuid guid sku pk fk sk رقم كود رمز معرف")
	// These can end a word, as in custkey.
	keyEndings = strings.Fields("key code number id")
	measures   = strings.Fields(`amount amt total sum count cnt qty quantity price cost value size age score points rate
		weight balance revenue sales salary percent rank المبلغ الكمية السعر العدد`)
)

func nameOf(text string) (n name) {
	var spaced []rune
	last := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced = append(spaced, ' ')
		}
		spaced, last = append(spaced, unicode.ToLower(r)), r
	}
	words := strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	n.whole = strings.Join(words, "")
	for i, word := range words {
		for _, ending := range keyEndings {
			if stem, ends := strings.CutSuffix(word, ending); ends && len(stem) > 3 && !n.isKey {
				word, n.isKey = stem, true
			}
		}
		// A letter or two in front abbreviate the column's own table.
		if isKeyWord := slices.Contains(keyWords, word); isKeyWord || i == 0 && len(word) <= 2 && len(words) > 1 {
			n.isKey = n.isKey || isKeyWord
		} else {
			n.stem = append(n.stem, word)
		}
	}
	return n
}

func (p *profile) isMeasure() bool {
	isNamedSo := func(word string) bool { return slices.Contains(measures, word) }
	return p.column.Type.IsNumeric() && !p.name.isKey && slices.ContainsFunc(p.name.stem, isNamedSo)
}

// areAlike allows for an abbreviation or a plural.
func areAlike(a, b string) bool {
	a, b = strings.TrimSuffix(strings.TrimSuffix(a, "y"), "ies"), strings.TrimSuffix(strings.TrimSuffix(b, "y"), "ies")
	return a == b || min(len(a), len(b)) >= 3 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

func shareWord(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool {
		return slices.ContainsFunc(b, func(other string) bool { return areAlike(word, other) })
	})
}

func (s *survey) byNames(referring, lookedUp *profile) float64 {
	a, b, t := referring.name, lookedUp.name, s.tables[lookedUp.side]
	switch isBareID := b.isKey && b.stem == nil; {
	case a.stem != nil && (a.isKey || b.isKey) && slices.EqualFunc(a.stem, b.stem, areAlike):
		return sameStem
	case isBareID && shareWord(a.stem, slices.Concat(nameOf(t.Name).stem, nameOf(t.File).stem)):
		return sameStem
	case a.whole == b.whole:
		return sameName
	case isBareID && a.isKey && a.stem != nil:
		return pointsAtID
	case shareWord(a.stem, b.stem):
		return sharedWord
	}
	return 0
}

// IsNamedAsKey tells whether a column's name is like order_id or OrderNo.
func IsNamedAsKey(column string) bool { return nameOf(column).isKey }
