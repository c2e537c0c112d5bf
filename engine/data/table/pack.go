package table

import (
	"math"
	"math/bits"
)

// Pack turns each row of keys into one number below span, by taking each key for a digit. Across all the batches, the
// numbers are in the order of the keys, with NULLs first. It gives nil unless the keys are integers whose ranges fit.
func Pack(batches ...Batch) (packed [][]int64, span uint64) {
	digits := make([]digit, len(batches[0].Columns))
	span = 1
	for k := range digits {
		d := &digits[k]
		d.low, d.high = math.MaxInt64, math.MinInt64
		for _, keys := range batches {
			if !d.include(keys.Columns[k]) {
				return nil, 0
			}
		}
		var excess uint64
		if excess, span = bits.Mul64(span, d.base()); excess > 0 || span == 0 || span > math.MaxInt64 {
			return nil, 0
		}
	}
	for _, keys := range batches {
		numbers := make([]int64, keys.Rows)
		for k, key := range keys.Columns {
			switch key.Type.Storage() {
			case Int8s:
				appendDigit(numbers, Values[int8](key), key.Valid(), digits[k])
			case Int32s:
				appendDigit(numbers, Values[int32](key), key.Valid(), digits[k])
			default:
				appendDigit(numbers, Values[int64](key), key.Valid(), digits[k])
			}
		}
		packed = append(packed, numbers)
	}
	return packed, span
}

// A digit counts from 0 for NULL, if there is one, and then from low to high.
type digit struct {
	low, high int64
	hasNull   bool
}

// base is 0 if it does not fit.
func (d digit) base() uint64 {
	if uint64(d.high-d.low) > math.MaxInt64 {
		return 0
	}
	return uint64(d.high-d.low) + 1 + uint64(Bit(d.hasNull))
}

func (d *digit) include(key *Column) (isInteger bool) {
	switch d.hasNull = d.hasNull || key.Valid() != nil; key.Type.Storage() {
	case Int8s:
		d.low, d.high = extend(Values[int8](key), d.low, d.high)
	case Int32s:
		d.low, d.high = extend(Values[int32](key), d.low, d.high)
	case Int64s:
		d.low, d.high = extend(Values[int64](key), d.low, d.high)
	default:
		return false
	}
	return true
}

func extend[T int8 | int32 | int64](values []T, low, high int64) (_, _ int64) {
	for _, value := range values {
		if int64(value) < low || int64(value) > high {
			low, high = min(low, int64(value)), max(high, int64(value))
		}
	}
	return low, high
}

func appendDigit[T int8 | int32 | int64](numbers []int64, values []T, valid Bitmap, d digit) {
	base, zero := int64(d.base()), d.low-int64(Bit(d.hasNull))
	numbers = numbers[:len(values)]
	if valid == nil {
		for i, value := range values {
			numbers[i] = numbers[i]*base + int64(value) - zero
		}
		return
	}
	for i, value := range values {
		numbers[i] = numbers[i]*base + (int64(value)-zero)*int64(Bit(valid.Has(i)))
	}
}
