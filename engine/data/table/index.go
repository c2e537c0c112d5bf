package table

import (
	"math"
	"math/bits"
)

// An Index finds the first row with a given key, by open addressing on 64-bit codes.
// Keys that fit in 64 bits are their own codes; others are hashed, and compared when the codes agree.
type Index struct {
	keys  []*Column
	codes []uint64
	// groupsNulls is set if NULL keys are indexed, and must all get one code.
	exact, groupsNulls bool
	// slots hold a row plus one, or 0.
	slots []int32
	shift uint
	// Keys that lie close together are isDense: each has its own slot, counted from the lowest.
	isDense bool
	lowest  uint64
}

// golden spreads codes over the slots: it is 2^64 over the golden ratio.
const golden = 0x9e3779b97f4a7c15

// NewIndex also gives, for each row, the first with its key. Rows outside valid are left out, and get NoRow.
func NewIndex(keys Batch, valid Bitmap) (_ *Index, firsts []int32, hasDuplicates bool) {
	keys.Columns = CollatedAll(keys.Columns)
	x := &Index{keys: keys.Columns}
	x.groupsNulls = valid == nil && ValidInAll(keys.Columns...) != nil
	x.exact = fitsInWord(keys.Columns) && !x.groupsNulls
	x.codes = x.encode(keys)
	firsts = Uncleared[int32](keys.Rows)
	if x.makeSlots(); x.isDense {
		return x, firsts, x.fillDense(firsts, valid)
	}
	hasDuplicates = x.fill(firsts, valid)
	if hasDuplicates && !x.exact && x.collisions(keys.Columns, firsts) != nil {
		hasDuplicates = x.refill(firsts)
	}
	return x, firsts, hasDuplicates
}

// denseSlots is the most that are worth having one for each possible key. A few keys may lie further apart, such as
// those that a filter has left of a small table.
func denseSlots(rows int) uint64 { return uint64(4*rows + min(8*rows, 1<<20) + 1<<10) }

func (x *Index) makeSlots() {
	if most := denseSlots(len(x.codes)); x.exact && len(x.codes) > 0 {
		low, high := int64(x.codes[0]), int64(x.codes[0])
		for _, code := range x.codes {
			if int64(code) < low || int64(code) > high {
				if low, high = min(low, int64(code)), max(high, int64(code)); uint64(high-low) > most {
					break
				}
			}
		}
		if x.isDense, x.lowest = uint64(high-low) <= most, uint64(low); x.isDense {
			x.slots = make([]int32, high-low+2)
			return
		}
	}
	x.makeHashedSlots()
}

func (x *Index) makeHashedSlots() {
	// A table that stays in cache anyway is kept emptier, so that a search seldom takes a second step.
	const roomyKeys = 1 << 13
	size := bits.Len(uint(len(x.codes) + max(len(x.codes)/2, min(7*len(x.codes), roomyKeys))))
	x.slots, x.shift = make([]int32, 2<<size), uint(63-size)
}

func (x *Index) fillDense(firsts []int32, valid Bitmap) (hasDuplicates bool) {
	slots, lowest := x.slots, x.lowest
	for row, code := range x.codes[:len(firsts)] {
		if slot := &slots[code-lowest]; !valid.Has(row) {
			firsts[row] = NoRow
		} else if *slot == 0 {
			*slot, firsts[row] = int32(row+1), int32(row)
		} else {
			firsts[row], hasDuplicates = *slot-1, true
		}
	}
	return hasDuplicates
}

// fill takes equal codes for equal keys.
func (x *Index) fill(firsts []int32, valid Bitmap) (hasDuplicates bool) {
	slots, codes, shift, mask := x.slots, x.codes, x.shift&63, uint64(len(x.slots)-1)
	for row, code := range codes[:len(firsts)] {
		if !valid.Has(row) {
			firsts[row] = NoRow
			continue
		}
		slot := code * golden >> shift
		first := int(slots[slot]) - 1
		for first >= 0 && codes[first] != code {
			slot = (slot + 1) & mask
			first = int(slots[slot]) - 1
		}
		if first < 0 {
			slots[slot], firsts[row] = int32(row+1), int32(row)
		} else {
			firsts[row], hasDuplicates = int32(first), true
		}
	}
	return hasDuplicates
}

// refill compares the keys themselves, for when some that differ share a code.
func (x *Index) refill(firsts []int32) (hasDuplicates bool) {
	clear(x.slots)
	compare := NewRowComparer(x.keys, x.keys)
	for row := range int32(len(firsts)) {
		if firsts[row] != NoRow {
			slot := &x.slots[x.slotOf(x.codes[row], row, compare)]
			if *slot == 0 {
				*slot = row + 1
			}
			firsts[row], hasDuplicates = *slot-1, hasDuplicates || *slot-1 != row
		}
	}
	return hasDuplicates
}

// Find gives, for each row of other keys, the first indexed row that equals it, or NoRow. A NULL equals nothing.
// It looks up the codes alone first, in a loop without calls, and then checks what it found.
func (x *Index) Find(keys Batch) []int32 {
	keys.Columns = CollatedAll(keys.Columns)
	wanted, found := x.encode(keys), Uncleared[int32](keys.Rows)
	x.findCodes(wanted, found)
	for row, valid := 0, ValidInAll(keys.Columns...); row < len(found) && valid != nil; row++ {
		if !valid.Has(row) {
			found[row] = NoRow
		}
	}
	if x.exact {
		return found
	}
	if collisions := x.collisions(keys.Columns, found); collisions != nil {
		compare := NewRowComparer(keys.Columns, x.keys)
		for _, row := range collisions {
			found[row] = x.slots[x.slotOf(wanted[row], row, compare)] - 1
		}
	}
	return found
}

func (x *Index) findCodes(wanted []uint64, found []int32) {
	slots, codes, lowest, shift, last := x.slots, x.codes, x.lowest, x.shift&63, uint64(len(x.slots)-1)
	if x.isDense {
		// The last slot stays empty, for every code outside the range.
		for row, code := range wanted[:len(found)] {
			found[row] = slots[min(code-lowest, last)] - 1
		}
		return
	}
	for row, code := range wanted[:len(found)] {
		slot := code * golden >> shift
		first := int(slots[slot]) - 1
		for first >= 0 && codes[first] != code {
			slot = (slot + 1) & last
			first = int(slots[slot]) - 1
		}
		found[row] = int32(first)
	}
}

// collisions lists the rows whose keys differ from those that their codes have found.
func (x *Index) collisions(keys []*Column, found []int32) (rows []int32) {
	equal, all := EqualRows(keys, x.keys, found), int8(1)
	for row, first := range found[:len(equal)] {
		equal[row] |= int8(first >> 31)
		all &= equal[row]
	}
	for row := 0; all == 0 && row < len(equal); row++ {
		if equal[row] == 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// slotOf finds the slot that has a row's key, or else the free one where it belongs.
func (x *Index) slotOf(code uint64, row int32, compare Comparer) uint64 {
	for slot := code * golden >> x.shift; ; slot = (slot + 1) % uint64(len(x.slots)) {
		if first := x.slots[slot] - 1; first < 0 || compare(row, first) == 0 {
			return slot
		}
	}
}

func fitsInWord(keys []*Column) bool {
	width := 0
	for _, key := range keys {
		switch key.Type.Storage() {
		case Int8s, Int32s:
			width += 4
		case Int64s:
			width += 8
		default:
			return false
		}
	}
	return width <= 8
}

func (x *Index) encode(keys Batch) []uint64 {
	if len(keys.Columns) == 1 && !x.groupsNulls {
		return wordsOf(keys.Columns[0])
	}
	codes := make([]uint64, keys.Rows)
	for _, key := range keys.Columns {
		words := wordsOf(key)
		switch valid := key.Valid(); {
		case x.exact:
			for i, code := range codes {
				codes[i] = code<<32 | words[i]&math.MaxUint32
			}
		case valid == nil:
			for i, code := range codes {
				codes[i] = stir(code+1) ^ words[i]
			}
		default:
			for i, code := range codes {
				codes[i] = stir(code+1) ^ words[i]*uint64(Bit(valid.Has(i)))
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
func wordsOf(key *Column) []uint64 {
	if key.Type.Storage() == Int64s {
		return Reinterpret[uint64](Values[int64](key))
	}
	words := Uncleared[uint64](key.Len())
	switch key.Type.Storage() {
	case Int8s:
		widen(Values[int8](key), words)
	case Int32s:
		widen(Values[int32](key), words)
	case Float64s:
		for i, value := range Values[float64](key) {
			words[i] = stir(math.Float64bits(Normalize(value)))
		}
	case Int128s:
		for i, value := range Values[Int128](key) {
			words[i] = value.LowBits() ^ stir(uint64(value.HighBits()))
		}
	case Texts:
		textWords(key.Strings(), words)
	default:
		widen(Hash([]*Column{key}, key.Len()), words)
	}
	return words
}

// QuickHash is equal for equal values. It is not Spark's, and says nothing of a NULL.
func QuickHash(column *Column) []uint32 {
	hashes := Uncleared[uint32](column.Len())
	for i, word := range wordsOf(column)[:len(hashes)] {
		hashes[i] = uint32(stir(word))
	}
	return hashes
}

func widen[T int8 | int32 | uint32](values []T, words []uint64) {
	for i, value := range values {
		words[i] = uint64(value)
	}
}

// textWords reads a string 16 bytes at a time, and masks what lies past its end.
func textWords(text Strings, words []uint64) {
	starts := shortStarts(text.Bytes)
	for i, end := range text.Offsets[1:][:len(words)] {
		at := int(text.Offsets[i])
		hash := uint64(int(end) - at)
		for ; int(end)-at > shortBytes; at += shortBytes {
			part := shortAt(starts, at)
			hash = stir(stir(hash^part[0]) ^ part[1])
		}
		part, mask := shortAt(starts, at), &textMasks[int(end)-at]
		words[i] = stir(stir(hash^part[0]&mask[0]) ^ part[1]&mask[1])
	}
}
