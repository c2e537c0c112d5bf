package reader

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/table"
)

// doubleConverter takes only numbers that keep every digit as a double.
type doubleConverter struct {
	values    []float64
	spellings []spelling
	// numbers is scratch space for one chunk.
	numbers []plainNumber
	// code is the first cell such as 12E3.
	code    string
	unusual bool
}

func newDoubleConverter() converter { return &doubleConverter{} }

// safeDigits is how many decimal digits survive in any double.
const safeDigits = 15

// powersOfTen are all exact as doubles.
var powersOfTen = [32]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

func (t *doubleConverter) add(text string, cells []cell) int {
	values, spellings := extend(&t.values, len(cells)), extend(&t.spellings, len(cells))
	t.numbers = slices.Grow(t.numbers[:0], len(cells))[:len(cells)]
	if plainDoubles(text, cells, t.numbers, values, spellings) {
		return -1
	}
	for i, c := range cells {
		if n := t.numbers[i]; c.missing() || n.isPlain && n.mantissa < exactMantissa {
			continue
		} else if n.isPlain {
			value, sure := refine(math.Abs(values[i]), n.mantissa, powersOfTen[n.fraction&31])
			if values[i] = math.Copysign(value, values[i]); sure {
				continue
			}
		}
		var ok bool
		if values[i], spellings[i], ok = t.parse(c.raw(text)); !ok || c.kind > quoted {
			return i
		}
	}
	return -1
}

// A plainNumber has the usual form: up to 8 digits, and perhaps a point and more digits.
type plainNumber struct {
	mantissa int64
	fraction uint8
	isPlain  bool
}

// Below exactMantissa the digits and the power of ten are both exact as doubles, so their quotient is rightly rounded.
const exactMantissa = 1e15

// plainDoubles reads the cells of that form, and tells whether that settles all.
func plainDoubles(text string, cells []cell, numbers []plainNumber, values []float64, spellings []spelling) bool {
	areSettled := true
	for i := range numbers[:len(cells)] {
		c, n := &cells[i], &numbers[i]
		start, end := int(c.start), int(c.end)
		if n.isPlain = false; c.kind-bare > quoted-bare || end+9 > len(text) || end <= start {
			areSettled = areSettled && c.missing()
			continue
		}
		negative := int(table.Bit(text[start] == '-'))
		word := wordAt(text, start+negative)
		whole := min(leadingDigits(word), end-start-negative)
		mantissa, at, fraction := digitsValue(word, whole), start+negative+whole, 0
		if text[at] == '.' {
			for digits := 8; digits == 8 && at+1+fraction < end; fraction += digits {
				next := wordAt(text, at+1+fraction)
				digits = min(leadingDigits(next), end-at-1-fraction)
				mantissa = mantissa*wholePowersOfTen[digits&15] + digitsValue(next, digits)*uint64(min(digits, 1))
			}
			at += fraction + min(fraction, 1)
		}
		if at != end || whole <= 0 || byte(word) == '0' && whole > 1 || whole+fraction > 18 {
			areSettled = false
			continue
		}
		n.mantissa, n.fraction, n.isPlain = int64(mantissa), uint8(fraction), true
		values[i] = float64(int64(mantissa)) / powersOfTen[fraction&31] * float64(1-2*negative)
		spellings[i], areSettled = spellingOf(fraction, text[end-1]), areSettled && mantissa < exactMantissa
	}
	return areSettled
}

// refine corrects a quotient whose dividend has more digits than a double, by its exact remainder (Dekker's product).
// It is sure unless the result lies too near a tie, or would print with other digits.
func refine(quotient float64, dividend int64, divisor float64) (value float64, sure bool) {
	halves := func(x float64) (high, low float64) {
		scaled := float64(x * (1<<27 + 1))
		high = scaled - (scaled - x)
		return high, x - high
	}
	qHigh, qLow := halves(quotient)
	dHigh, dLow := halves(divisor)
	product := float64(quotient * divisor)
	lost := qHigh*dHigh - product + qHigh*dLow + qLow*dHigh + qLow*dLow
	rounded := float64(dividend)
	remainder := rounded - product - lost + float64(dividend-int64(rounded))
	step := remainder / divisor
	value = quotient + float64(step*(1-1e-9))
	return value, value == quotient+float64(step*(1+1e-9)) && math.Abs(remainder-(value-quotient)*divisor) < 0.49
}

func (t *doubleConverter) parse(text string) (value float64, spelled spelling, ok bool) {
	n, isNumber := scanNumber(text)
	if !isNumber {
		switch strings.TrimPrefix(text, "-") {
		case "nan", "inf":
			t.unusual = true
		case "NaN", "Inf", "Infinity":
		default:
			return 0, 0, false
		}
		value, ok = table.ParseFloating(text, table.DoubleType)
		return value, 0, ok
	}
	if !n.hasExponent {
		spelled = spellingOf(min(n.fraction, longestFraction), text[len(text)-1])
	} else if t.code == "" && !strings.ContainsAny(text, ".+-") {
		t.code = strings.Clone(text)
	}
	value, err := strconv.ParseFloat(text, 64)
	// A long whole number is an id, even where a double happens to hold it.
	isID := n.whole > safeDigits && n.fraction == 0 && !n.hasExponent
	return value, spelled, err == nil && !isID && keepsDigits(value, text)
}

// keepsDigits tells whether the text is one of the ways to print the value.
func keepsDigits(value float64, text string) bool {
	var given, printed [32]byte
	digits := significant(given[:0], text)
	if len(digits) <= safeDigits {
		return math.Abs(value) > 1e-307 || len(digits) == 0 || string(digits) == "49" || string(digits) == "5"
	}
	prints := func(precision int) bool {
		spelled := strconv.AppendFloat(printed[:0], value, 'e', precision, 64)
		return string(significant(spelled[:0], view(spelled))) == string(digits)
	}
	return prints(-1) || prints(len(digits)-1)
}

// significant appends a number's digits, without the zeros at either end.
func significant(digits []byte, text string) []byte {
	for at := 0; at < len(text) && text[at]|0x20 != 'e'; at++ {
		if b := text[at]; b > '0' || b == '0' && len(digits) > 0 {
			digits = append(digits, b)
		}
	}
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	return digits
}

func (t *doubleConverter) reserve(factor float64) {
	t.values, t.spellings = grown(t.values, factor), grown(t.spellings, factor)
}

func (t *doubleConverter) finish(c *column) *table.Column {
	if c.isGuessed() && !doubtDoubles(c, t.values, t.spellings, t.code) {
		return nil
	}
	c.unusual = t.unusual
	return table.NewColumn(table.DoubleType, t.values, c.filled)
}
