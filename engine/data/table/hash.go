package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// HashSeed is where Spark's hash of a row starts.
const HashSeed = 42

// Hash is what Spark partitions by. Values that a collation takes for equal have the same.
func Hash(columns []*Column, rows int) []uint32 { return RawHash(CollatedAll(columns), rows) }

// RawHash is Spark's function hash: MurmurHash3 of each row, with each column seeded by the one before.
func RawHash(columns []*Column, rows int) []uint32 {
	hashes := Uncleared[uint32](rows)
	for filled := copy(hashes, []uint32{HashSeed}); filled < rows; {
		filled += copy(hashes[filled:], hashes[:filled])
	}
	for _, column := range columns {
		column.mixInto(hashes)
	}
	return hashes
}

func mixBlock(hash, block uint32) uint32 {
	return bits.RotateLeft32(hash^bits.RotateLeft32(block*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
}

func finish(hash, length uint32) uint32 {
	hash ^= length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return hash ^ hash>>16
}

// HashWord hashes eight little-endian bytes.
func HashWord(hash uint32, word uint64) uint32 {
	return finish(mixBlock(mixBlock(hash, uint32(word)), uint32(word>>32)), 8)
}

// mixInto leaves the hash of a NULL row as it was.
func (c *Column) mixInto(hashes []uint32) {
	valid := c.Valid()
	switch c.Type.Storage() {
	case Int32s:
		hashInts(hashes, Values[int32](c), valid)
	case Int64s:
		hashLongs(hashes, Values[int64](c), valid)
	case Float64s:
		for i, value := range Values[float64](c) {
			if valid.Has(i) {
				hashes[i] = hashFloating(hashes[i], c.Type.Kind, value)
			}
		}
	case Int128s:
		for i, value := range Values[Int128](c) {
			if valid.Has(i) {
				hashes[i] = hashDecimal(hashes[i], c.Type.Precision, value)
			}
		}
	case Texts:
		hashTexts(hashes, c.Strings(), valid)
	case Structs:
		for _, field := range c.children {
			field.Relabel(field.Type, ValidInAll(c, field)).mixInto(hashes)
		}
	default:
		for i := range hashes {
			hashes[i] = hashValue(hashes[i], c.Type, c.Value(i))
		}
	}
}

func hashInts(hashes []uint32, values []int32, valid Bitmap) {
	for i, value := range values[:len(hashes)] {
		if valid.Has(i) {
			hashes[i] = finish(mixBlock(hashes[i], uint32(value)), 4)
		}
	}
}

func hashLongs(hashes []uint32, values []int64, valid Bitmap) {
	for i, value := range values[:len(hashes)] {
		if valid.Has(i) {
			hashes[i] = finish(mixBlock(mixBlock(hashes[i], uint32(value)), uint32(value>>32)), 8)
		}
	}
}

// hashTexts departs from MurmurHash3 as Spark does: each leftover byte is a block, with its sign.
func hashTexts(hashes []uint32, text Strings, valid Bitmap) {
	bytes := unsafe.Pointer(unsafe.SliceData(text.Bytes))
	for i, hash := range hashes {
		if !valid.Has(i) {
			continue
		}
		start, end := int(text.Offsets[i]), int(text.Offsets[i+1])
		at := start
		for ; at+8 <= end; at += 8 {
			blocks := *(*uint64)(unsafe.Add(bytes, at))
			hash = mixBlock(mixBlock(hash, uint32(blocks)), uint32(blocks>>32))
		}
		if at+4 <= end {
			hash, at = mixBlock(hash, *(*uint32)(unsafe.Add(bytes, at))), at+4
		}
		for ; at < end; at++ {
			hash = mixBlock(hash, uint32(*(*int8)(unsafe.Add(bytes, at))))
		}
		hashes[i] = finish(hash, uint32(end-start))
	}
}

func hashBytes(hash uint32, bytes []byte) uint32 {
	hashes := []uint32{hash}
	hashTexts(hashes, Strings{[]int32{0, int32(len(bytes))}, bytes}, nil)
	return hashes[0]
}

func hashFloating(hash uint32, kind Kind, number float64) uint32 {
	if kind == Float {
		return finish(mixBlock(hash, math.Float32bits(float32(Normalize(number)))), 4)
	}
	return HashWord(hash, math.Float64bits(Normalize(number)))
}

func hashDecimal(hash uint32, precision int, number Int128) uint32 {
	if precision <= 18 {
		return HashWord(hash, number.LowBits())
	}
	return hashBytes(hash, TwosComplement(number))
}

func hashValue(hash uint32, t Type, value any) uint32 {
	switch v := value.(type) {
	case bool:
		return finish(mixBlock(hash, uint32(Bit(v))), 4)
	case int64:
		if t.Storage() == Int32s {
			return finish(mixBlock(hash, uint32(v)), 4)
		}
		return HashWord(hash, uint64(v))
	case float64:
		return hashFloating(hash, t.Kind, v)
	case Int128:
		return hashDecimal(hash, t.Precision, v)
	case string:
		return hashBytes(hash, []byte(v))
	case []any:
		for i, part := range v {
			hash = hashValue(hash, t.Fields[min(i, len(t.Fields)-1)].Type, part)
		}
	}
	return hash
}

// Normalize gives the one form of zero and of NaN that Java uses.
func Normalize(number float64) float64 {
	switch {
	case number == 0:
		return 0
	case number != number:
		return math.Float64frombits(0x7ff8000000000000)
	}
	return number
}

// TwosComplement is the shortest big-endian form of a signed number.
func TwosComplement(number Int128) []byte {
	high, low := uint64(number.HighBits()), number.LowBits()
	sign := uint64(number.HighBits() >> 63)
	significant := bits.Len64(low ^ sign)
	if high != sign {
		significant = 64 + bits.Len64(high^sign)
	}
	whole := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), high), low)
	return whole[15-significant/8:]
}
