package table

import (
	"math"
	"math/bits"

	"github.com/apache/arrow/go/v15/arrow/decimal128"
)

// Most decimals are far from 38 digits, and need no big integers. The functions here are exact or give up.

// NarrowDigits is how many digits a bigint always holds.
const NarrowDigits = 18

var powersOfTen = func() (powers [MaxPrecision + 1]Int128) {
	powers[0] = Int128Of(1)
	for i := range powers[1:] {
		powers[i+1] = powers[i].Mul(Int128Of(10))
	}
	return powers
}()

// Narrow is the number as a bigint, if it is one.
func Narrow(number Int128) (_ int64, ok bool) {
	low := int64(number.LowBits())
	return low, number.HighBits() == low>>63
}

// Rescale is number × factor × 10^shift ÷ divisor, rounded half up, unless that has more digits than a precision.
// It also gives up on a divisor of 0, and on any step past 127 bits.
func Rescale(number Int128, factor int64, shift int, divisor int64, precision int) (_ Int128, ok bool) {
	high, low, sign := uint64(number.HighBits()), number.LowBits(), number.HighBits()^factor^divisor
	if int64(high) < 0 {
		high, low = negated(high, low)
	}
	times, over := magnitude(factor), magnitude(divisor)
	if shift < 0 {
		if over != 1 || -shift > NarrowDigits {
			return number, false
		}
		over = powersOfTen[-shift].LowBits()
	}
	for {
		if high|(low|times)>>32 == 0 {
			low *= times
		} else if times != 1 {
			lost, upper := bits.Mul64(high, times)
			high, low = bits.Mul64(low, times)
			if high += upper; lost != 0 || high < upper || int64(high) < 0 {
				return number, false
			}
		}
		if shift <= 0 {
			break
		}
		times, shift = powersOfTen[min(shift, NarrowDigits)].LowBits(), shift-NarrowDigits
	}
	if over == 0 {
		return number, false
	} else if over > 1 {
		high, low = dividedHalfUp(high, low, over)
	}
	limit := powersOfTen[precision]
	ok = high < uint64(limit.HighBits()) || high == uint64(limit.HighBits()) && low < limit.LowBits()
	if sign < 0 {
		high, low = negated(high, low)
	}
	return decimal128.New(int64(high), low), ok
}

func magnitude(number int64) uint64 { return uint64(number ^ number>>63 - number>>63) }

func negated(high, low uint64) (_, _ uint64) { return ^high + uint64(Bit(low == 0)), -low }

func dividedHalfUp(high, low, divisor uint64) (_, _ uint64) {
	low, rest := bits.Div64(high%divisor, low, divisor)
	low, carry := bits.Add64(low, uint64(Bit(rest >= divisor-rest)), 0)
	return high/divisor + carry, low
}

// RoundDouble is the digits of a double as Java writes it, rounded half up to a scale, for one of ordinary size.
func RoundDouble(number float64, scale int) (unscaled int64, ok bool) {
	const mostDigits, leastShortest, mostShortest = 1e12, 1e-3, 1e7
	if scale < 0 || scale > NarrowDigits {
		return 0, false
	}
	size, unit := math.Abs(number), float64(powersOfTen[scale].LowBits())
	below := math.Floor(size * unit)
	// The double nearest to the tie is written as the tie, wherever Java writes the shortest digits.
	tie := (below + 0.5) / unit
	ok = below < mostDigits && (size != tie || size >= leastShortest && size < mostShortest)
	if unscaled = int64(below) + int64(Bit(size >= tie)); number < 0 {
		return -unscaled, ok
	}
	return unscaled, ok
}

// ParseNarrow reads a sign, digits and a point, if there are few enough digits.
func ParseNarrow(text string) (unscaled int64, scale int, ok bool) {
	negative, text := cutSign(text)
	point := -1
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			unscaled = 10*unscaled + int64(digit)
		} else if text[i] == '.' && point < 0 && i > 0 && i < len(text)-1 {
			point, scale = i, len(text)-1-i
		} else {
			return 0, 0, false
		}
	}
	if negative {
		unscaled = -unscaled
	}
	return unscaled, scale, text != "" && len(text) <= NarrowDigits
}
