package table

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// formatFloating writes a float or double of that many bits as Java 17 does.
func formatFloating(number float64, size int) string {
	switch {
	case number != number:
		return "NaN"
	case math.Signbit(number):
		return "-" + formatFloating(-number, size)
	case math.IsInf(number, 1):
		return "Infinity"
	case number == 0:
		return "0.0"
	}
	digits, exponent := shortestDigits(number, size)
	// Java 17 does not always print the shortest digits, but for numbers of ordinary size it does.
	if number < 1e-3 || number >= 1e7 || len(digits) > size*15/64-1 {
		digits, exponent = javaDigits(number, size)
	}
	switch {
	case exponent < -3 || exponent >= 7:
		return withPoint(digits, 1) + "E" + strconv.Itoa(exponent)
	case exponent < 0:
		return "0." + strings.Repeat("0", -exponent-1) + digits
	}
	return withPoint(digits, exponent+1)
}

// AppendDouble is Format for a double. One of ordinary size with up to seven decimals needs no search for its digits.
func AppendDouble(out []byte, number float64) []byte {
	const scale, unit = 7, 1e7
	unscaled := math.RoundToEven(number * unit)
	if size := math.Abs(number); !(size >= 1e-3 && size < 1e7) || unscaled/unit != number {
		return append(out, formatFloating(number, 64)...)
	}
	out = AppendDecimal(out, int64(unscaled), scale)
	for out[len(out)-1] == '0' && out[len(out)-2] != '.' {
		out = out[:len(out)-1]
	}
	return out
}

func withPoint(digits string, whole int) string {
	digits += strings.Repeat("0", max(0, whole+1-len(digits)))
	return digits[:whole] + "." + digits[whole:]
}

// shortestDigits gives the digits, and the power of ten of the first.
func shortestDigits(number float64, size int) (string, int) {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(number, 'e', -1, size), "e")
	power, _ := strconv.Atoi(exponent)
	return strings.Replace(mantissa, ".", "", 1), power
}

// javaDigits is the free-format algorithm of Steele and White, with the quirks that make Java 17
// print 1e23 as 9.999999999999999E22 and 2^60 with a digit too many.
func javaDigits(number float64, size int) (string, int) {
	fraction, binary := math.Frexp(number)
	binary--
	significant := min(53, binary+1075)
	if size == 32 {
		significant = min(24, binary+150)
	}
	mantissa := uint64(math.Ldexp(fraction, 53))
	mantissa >>= bits.TrailingZeros64(mantissa)
	used := bits.Len64(mantissa)
	if binary <= 62 && used <= binary+1 {
		return wholeDigits(uint64(number), binary-significant-1)
	}

	exponent := int(math.Floor((2*fraction-1.5)*0.289529654 + 0.176091259 + float64(binary)*0.301029995663981))
	// The number is value/scale × 10^exponent, and its neighbours are 2 × margin/scale away.
	valueTwos, marginTwos := binary-used+1, binary-significant
	if used == 1 {
		marginTwos--
	}
	lowest := min(marginTwos, exponent)
	term := func(factor uint64, fives, twos int) *big.Int {
		product := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(max(0, fives))), nil)
		return product.Lsh(product.Mul(product, new(big.Int).SetUint64(factor)), uint(twos-lowest))
	}
	value := term(mantissa, -exponent, valueTwos)
	margin, scale := term(1, -exponent, marginTwos), term(1, exponent, exponent)
	valueBits := used + term(1, -exponent, valueTwos).BitLen() - int(Bit(exponent >= 0))
	width := max(valueBits, term(10, exponent, exponent).BitLen())
	return generateDigits(value, margin, scale, exponent, width)
}

// wholeDigits rounds away the digits of an integer that lie below 2^noise.
func wholeDigits(number uint64, noise int) (string, int) {
	unit := uint64(1)
	for noise > 1 && unit*10 <= 1<<noise {
		unit *= 10
	}
	digits := strconv.FormatUint((number+unit/2)/unit*unit, 10)
	return strings.TrimRight(digits, "0"), len(digits) - 1
}

// generateDigits works in machine integers, overflow and all, where Java finds that width bits allow it.
func generateDigits(value, margin, scale *big.Int, exponent, width int) (string, int) {
	ten := big.NewInt(10)
	tenScales := new(big.Int).Mul(scale, ten)
	overflows := func(n *big.Int) bool { return width < 64 && n.BitLen() >= 32<<Bit(width >= 32) }
	var digits []byte
	var low, high bool
	for first := true; !low && !high; first = false {
		digit, _ := new(big.Int).QuoRem(value, scale, value)
		value.Mul(value, ten)
		margin.Mul(margin, ten)
		sum := new(big.Int).Add(value, margin)
		low = value.Cmp(margin) < 0
		high = overflows(margin) || !overflows(sum) && sum.Cmp(tenScales) > -int(Bit(width >= 64))
		if first && digit.Sign() == 0 && !high {
			exponent--
		} else {
			digits = append(digits, '0'+byte(digit.Int64()))
		}
		if first && (exponent < -3 || exponent >= 8) {
			low, high = false, false
		}
	}
	pastHalf := value.Lsh(value, 1).Cmp(tenScales)
	if high && (!low || pastHalf > 0 || pastHalf == 0 && digits[len(digits)-1]&1 == 1) {
		last := len(digits) - 1
		for ; last >= 0 && digits[last] == '9'; last-- {
			digits[last] = '0'
		}
		if last < 0 {
			digits[0], exponent = '1', exponent+1
		} else {
			digits[last]++
		}
	}
	return string(digits), exponent
}
