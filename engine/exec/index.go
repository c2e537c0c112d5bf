package exec

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"joinlab/engine/data/table"
)

// An index finds the first row with a given key, by open addressing on 64-bit codes.
// Keys that fit in 64 bits are their own codes; others are hashed, and compared when the codes agree.
type index struct {
	keys  []*table.Column
	codes []uint64
	// groupsNulls is set if NULL keys are indexed, and must all get one code.
	exact, groupsNulls bool
	// slots hold a row plus one, or 0.
	slots []int32
	shift uint
}

// golden spreads codes over the slots: it is 2^64 over the golden ratio.
const golden = 0x9e3779b97f4a7c15

// newIndex also gives, for each row, the first with its key. Rows outside valid are left out, and get NoRow.
func newIndex(keys table.Batch, valid table.Bitmap) (_ *index, firsts []int32, hasDuplicates bool) {
	keys.Columns = table.CollatedAll(keys.Columns)
	size := bits.Len(uint(keys.Rows + keys.Rows/2))
	x := &index{keys: keys.Columns, slots: make([]int32, 2<<size), shift: uint(63 - size)}
	x.groupsNulls = valid == nil && table.ValidInAll(keys.Columns...) != nil
	x.exact = fitsInWord(keys.Columns) && !x.groupsNulls
	x.codes = x.encode(keys)
	same, slots, codes, shift, mask := x.matcher(keys.Columns), x.slots, x.codes, x.shift&63, uint64(len(x.slots)-1)
	firsts = make([]int32, keys.Rows)
	for row, code := range codes {
		if !valid.Has(row) {
			firsts[row] = table.NoRow
			continue
		}
		for slot := code * golden >> shift; ; slot = (slot + 1) & mask {
			first := slots[slot] - 1
			if first < 0 {
				slots[slot], firsts[row] = int32(row+1), int32(row)
				break
			}
			if codes[first] == code && (same == nil || same(int32(row), first)) {
				firsts[row], hasDuplicates = first, true
				break
			}
		}
	}
	return x, firsts, hasDuplicates
}

// find gives, for each row of other keys, the first indexed row that equals it, or NoRow. A NULL equals nothing.
// It looks up the codes alone first, in a loop without calls, and then checks what it found.
func (x *index) find(keys table.Batch) []int32 {
	keys.Columns = table.CollatedAll(keys.Columns)
	wanted, found := x.encode(keys), make([]int32, keys.Rows)
	slots, codes, shift, mask := x.slots, x.codes, x.shift&63, uint64(len(x.slots)-1)
	for row, code := range wanted[:len(found)] {
		slot := code * golden >> shift
		first := int(slots[slot]) - 1
		for first >= 0 && codes[first] != code {
			slot = (slot + 1) & mask
			first = int(slots[slot]) - 1
		}
		found[row] = int32(first)
	}
	same, valid := x.matcher(keys.Columns), table.ValidInAll(keys.Columns...)
	for row := 0; row < len(found) && (same != nil || valid != nil); row++ {
		if first := found[row]; !valid.Has(row) {
			found[row] = table.NoRow
		} else if first >= 0 && same != nil && !same(int32(row), first) {
			found[row] = x.findAfterCollision(wanted[row], func(indexed int32) bool { return same(int32(row), indexed) })
		}
	}
	return found
}

func (x *index) findAfterCollision(code uint64, same func(indexed int32) bool) int32 {
	for slot := code * golden >> x.shift; ; slot = (slot + 1) % uint64(len(x.slots)) {
		if first := x.slots[slot] - 1; first < 0 || same(first) {
			return first
		}
	}
}

// matcher compares a row of some keys with an indexed row. It is nil where equal codes are proof enough.
func (x *index) matcher(keys []*table.Column) func(row, indexed int32) bool {
	if x.exact {
		return nil
	}
	if len(keys) == 1 && keys[0].Type.Storage() == table.Texts && keys[0].Valid() == nil && x.keys[0].Valid() == nil {
		ours, theirs := x.keys[0].Strings(), keys[0].Strings()
		return func(row, indexed int32) bool { return sameText(theirs.At(int(row)), ours.At(int(indexed))) }
	}
	compare := table.NewRowComparer(keys, x.keys)
	return func(row, indexed int32) bool { return compare(row, indexed) == 0 }
}

// sameText compares short strings as two words, which may overlap. Go's WebAssembly compares byte by byte.
func sameText(a, b string) bool {
	if len(a) != len(b) || len(a) < 8 || len(a) > 16 {
		return a == b
	}
	word := func(s string, at int) uint64 { return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at)) }
	return (word(a, 0)^word(b, 0))|(word(a, len(a)-8)^word(b, len(a)-8)) == 0
}

func fitsInWord(keys []*table.Column) bool {
	width := 0
	for _, key := range keys {
		switch key.Type.Storage() {
		case table.Int8s, table.Int32s:
			width += 4
		case table.Int64s:
			width += 8
		default:
			return false
		}
	}
	return width <= 8
}

func (x *index) encode(keys table.Batch) []uint64 {
	if len(keys.Columns) == 1 && !x.groupsNulls {
		return wordsOf(keys.Columns[0])
	}
	codes := make([]uint64, keys.Rows)
	for _, key := range keys.Columns {
		words := wordsOf(key)
		for i := 0; i < len(codes) && x.exact; i++ {
			codes[i] = codes[i]<<32 | words[i]&math.MaxUint32
		}
		for i, valid := 0, key.Valid(); i < len(codes) && !x.exact; i++ {
			if codes[i] = stir(codes[i] + 1); valid.Has(i) {
				codes[i] ^= words[i]
			}
		}
	}
	return codes
}

func stir(code uint64) uint64 {
	code *= golden
	return code ^ code>>32
}

// wordsOf has a word for each value that is equal for equal values, and for integers is the value itself.
func wordsOf(key *table.Column) []uint64 {
	if key.Type.Storage() == table.Int64s {
		return table.Reinterpret[uint64](table.Values[int64](key))
	}
	words := make([]uint64, key.Len())
	switch key.Type.Storage() {
	case table.Int8s:
		widen(table.Values[int8](key), words)
	case table.Int32s:
		widen(table.Values[int32](key), words)
	case table.Float64s:
		for i, value := range table.Values[float64](key) {
			words[i] = stir(math.Float64bits(table.Normalize(value)))
		}
	case table.Int128s:
		for i, value := range table.Values[table.Int128](key) {
			words[i] = value.LowBits() ^ stir(uint64(value.HighBits()))
		}
	case table.Texts:
		hashTexts(key.Strings(), words)
	default:
		widen(table.Hash([]*table.Column{key}, key.Len()), words)
	}
	return words
}

func widen[T int8 | int32 | uint32](values []T, words []uint64) {
	for i, value := range values {
		words[i] = uint64(value)
	}
}

// hashTexts reads whole words, of which the last may overlap the one before.
func hashTexts(text table.Strings, words []uint64) {
	for i := range words {
		bytes := text.Bytes[text.Offsets[i]:text.Offsets[i+1]]
		hash := uint64(len(bytes))
		if len(bytes) < 8 {
			for _, b := range bytes {
				hash = hash<<8 | uint64(b)
			}
		} else {
			hash = stir(hash ^ binary.LittleEndian.Uint64(bytes))
			for at := 8; at+8 < len(bytes); at += 8 {
				hash = stir(hash ^ binary.LittleEndian.Uint64(bytes[at:]))
			}
			hash ^= binary.LittleEndian.Uint64(bytes[len(bytes)-8:])
		}
		words[i] = stir(hash)
	}
}

// Group numbers rows by their keys, in order of first appearance, and lists each group's first row.
// NULL equals NULL here.
func Group(keys table.Batch) (groups, firstRows []int32) {
	_, groups, _ = newIndex(keys, nil)
	for row, first := range groups {
		if int(first) == row {
			groups[row], firstRows = int32(len(firstRows)), append(firstRows, first)
		} else {
			groups[row] = groups[first]
		}
	}
	return groups, firstRows
}
