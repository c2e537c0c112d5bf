package table

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// AppendText is append. It copies a short text as two parts that may overlap, where WebAssembly's copy is a dear call.
func AppendText(out []byte, text string) []byte {
	length, start := len(text), len(out)
	if length > 2*word || start+length > cap(out) {
		return append(out, text...)
	}
	from, to := unsafe.Pointer(unsafe.StringData(text)), unsafe.Add(unsafe.Pointer(unsafe.SliceData(out)), start)
	switch {
	case length >= 8:
		*(*uint64)(to), *(*uint64)(unsafe.Add(to, length-8)) = *(*uint64)(from), *(*uint64)(unsafe.Add(from, length-8))
	case length >= 4:
		*(*uint32)(to), *(*uint32)(unsafe.Add(to, length-4)) = *(*uint32)(from), *(*uint32)(unsafe.Add(from, length-4))
	case length > 0:
		out = out[:start+length]
		out[start], out[start+length/2], out[start+length-1] = text[0], text[length/2], text[length-1]
	}
	return out[:start+length]
}

// AppendDecimal writes unscaled × 10^-scale.
func AppendDecimal(out []byte, unscaled int64, scale int) []byte {
	if start := len(out); scale == 0 && unscaled > 0 && unscaled < 1e8 && start+word <= cap(out) {
		digits := eightDigits(uint64(unscaled))
		zeros := bits.TrailingZeros64(digits) / 8
		binary.LittleEndian.PutUint64(out[start:start+word], (digits|0x3030303030303030)>>(8*zeros&63))
		return out[:start+word-zeros]
	}
	rest, digits := magnitude(unscaled), scale+1
	for digits <= NarrowDigits && rest >= powersOfTen[digits].LowBits() {
		digits++
	}
	start := len(out)
	end := start + int(Bit(unscaled < 0)) + digits + int(Bit(scale > 0))
	if end > cap(out) {
		out = slices.Grow(out, end-start)
	}
	out = out[:end]
	out[start] = '-'
	for place := range digits {
		if end--; place == scale && scale > 0 {
			out[end] = '.'
			end--
		}
		// Dividing is slow, and the product is exact for a number this small.
		tens := rest * 0xcccccccd >> 35
		if rest>>32 != 0 {
			tens = rest / 10
		}
		out[end], rest = byte('0'+rest-10*tens), tens
	}
	return out
}

// AppendPadded writes at least that many digits, after any minus sign.
func AppendPadded(out []byte, number, digits int) []byte {
	if digits == 2 && uint(number) < 100 {
		return append(out, tens(number), ones(number))
	} else if number < 0 {
		out, number = append(out, '-'), -number
	}
	for ; digits > 1 && uint64(number) < powersOfTen[digits-1].LowBits(); digits-- {
		out = append(out, '0')
	}
	return AppendDecimal(out, int64(number), 0)
}

// eightDigits has a decimal digit in each byte, the first in the lowest. It halves all parts of the number at once,
// and divides by multiplying.
func eightDigits(number uint64) uint64 {
	high := number * 109951163 >> 40
	fours := high | (number-high*10000)<<32
	high = fours * 10486 >> 20 & 0x7f0000007f
	twos := high | (fours-high*100)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-high*10)<<8
}
