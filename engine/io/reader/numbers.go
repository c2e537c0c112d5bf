package reader

import (
	"math"
	"strconv"

	"joinlab/engine/data/table"
)

// number is text in the form -12.50e3. A leading zero or a plus sign marks a code, which a number would change.
type number struct {
	negative, hasExponent bool
	// whole and fraction count digits, and mantissa holds them all if they are at most 19.
	whole, fraction int
	mantissa        uint64
}

func scanNumber(text string) (n number, ok bool) {
	at := 0
	if text != "" && text[0] == '-' {
		n.negative, at = true, 1
	}
	first, mantissa := at, uint64(0)
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		mantissa = mantissa*10 + uint64(text[at]-'0')
	}
	if n.whole = at - first; n.whole > 1 && text[first] == '0' {
		return n, false
	}
	if at+1 < len(text) && text[at] == '.' {
		for at++; at < len(text) && text[at]-'0' <= 9; at++ {
			mantissa = mantissa*10 + uint64(text[at]-'0')
		}
		if n.fraction = at - first - n.whole - 1; n.fraction == 0 {
			return n, false
		}
	}
	if n.mantissa = mantissa; at < len(text) && text[at]|0x20 == 'e' {
		_, err := strconv.ParseInt(text[at+1:], 10, 16)
		n.hasExponent = err == nil
		return n, n.hasExponent && n.whole+n.fraction > 0
	}
	return n, at == len(text) && n.whole+n.fraction > 0
}

type integerConverter struct{ values []int64 }

func newIntegerConverter() converter { return &integerConverter{} }

func (t *integerConverter) add(text string, cells []cell) int {
	values := extend(&t.values, len(cells))
	for i := 0; i < len(cells); i++ {
		if i += plainIntegers(text, cells[i:], values[i:]); i == len(cells) {
			break
		}
		n, ok := scanNumber(cells[i].raw(text))
		sign := uint64(table.Bit(n.negative))
		if !ok || cells[i].kind > quoted || n.fraction > 0 || n.hasExponent ||
			n.whole > 19 || n.mantissa > math.MaxInt64+sign {
			return i
		}
		values[i] = int64(n.mantissa ^ -sign + sign)
	}
	return -1
}

// plainIntegers reads cells for as long as they are missing or have up to 16 digits, and counts them.
func plainIntegers(text string, cells []cell, values []int64) int {
	for i := range values[:len(cells)] {
		c := &cells[i]
		start := int(c.start)
		if c.missing() {
			continue
		} else if c.kind > quoted || start+17 > len(text) {
			return i
		}
		negative := int(table.Bit(text[start] == '-'))
		start += negative
		word, size := wordAt(text, start), int(c.end)-start
		digits, value := leadingDigits(word), digitsValue(word, min(size, 8))
		if size > 8 && digits == 8 {
			next := wordAt(text, start+8)
			digits, value = 8+leadingDigits(next), value*wholePowersOfTen[(size-8)&15]+digitsValue(next, size-8)
		}
		if size <= 0 || digits < size || byte(word) == '0' && size > 1 {
			return i
		}
		values[i] = int64(value) ^ int64(-negative) + int64(negative)
	}
	return len(cells)
}

func (t *integerConverter) reserve(factor float64) { t.values = grown(t.values, factor) }

func (t *integerConverter) finish(c *column) *table.Column {
	return table.NewColumn(table.LongType, t.values, c.filled)
}

// decimalConverter takes the numbers that are too long for the others.
type decimalConverter struct {
	values       []table.Int128
	spellings    []spelling
	whole, scale int
}

func newDecimalConverter() converter { return &decimalConverter{} }

func (t *decimalConverter) add(text string, cells []cell) int {
	ten := table.Int128Of(10)
	for i, c := range cells {
		n, ok := scanNumber(c.raw(text))
		t.whole, t.scale = max(t.whole, n.whole), max(t.scale, n.fraction)
		if !c.missing() && (!ok || n.hasExponent || c.kind > quoted || t.whole+t.scale > table.MaxPrecision) {
			return i
		}
		var value table.Int128
		for _, b := range []byte(c.raw(text)) {
			if b >= '0' {
				value = value.Mul(ten).Add(table.Int128Of(int64(b - '0')))
			}
		}
		if n.negative {
			value = value.Negate()
		}
		var spelled spelling
		if !c.missing() {
			spelled = spellingOf(n.fraction, text[c.end-1])
		}
		t.values, t.spellings = append(t.values, value), append(t.spellings, spelled)
	}
	return -1
}

func (t *decimalConverter) reserve(factor float64) { t.values = grown(t.values, factor) }

func (t *decimalConverter) finish(c *column) *table.Column {
	for i, spelled := range t.spellings {
		t.values[i] = t.values[i].IncreaseScaleBy(int32(t.scale - max(0, spelled.fraction())))
	}
	decimal := table.DecimalType(max(1, t.whole+t.scale), t.scale)
	numbers := spelledNumbers[table.Int128]{t.values, t.spellings, func(value table.Int128) string {
		return table.Format(decimal, value)
	}}
	if c.isGuessed() && !numbers.doubtTwins(c, spellingsUsed(t.spellings)) {
		return nil
	}
	return table.NewColumn(decimal, t.values, c.filled)
}
