package table

import (
	"math/bits"
	"slices"
)

// firstsByParts is what NewIndex gives, for keys that are too many for the processor's cache. It sorts their codes
// into parts, each of which then needs only a small table. It gives nil for fewer keys, and if two share a code.
func firstsByParts(keys Batch) []int32 {
	const leastRows = 1 << 18
	if keys.Rows < leastRows {
		return nil
	}
	x := &Index{keys: CollatedAll(keys.Columns), groupsNulls: ValidInAll(keys.Columns...) != nil}
	x.exact = fitsInWord(keys.Columns) && !x.groupsNulls
	all, firsts := x.encode(Batch{Columns: x.keys, Rows: keys.Rows}), Uncleared[int32](keys.Rows)
	var tails []uint64
	if len(x.keys) == 1 && x.keys[0].Type.Storage() == Texts && !x.groupsNulls {
		tails = tailsOf(x.keys[0].Strings())
	}
	entries, ends := dealCodes(all, tails)
	start, found, codes := 0, []int32(nil), []uint64(nil)
	for _, end := range ends {
		part := entries[start:end]
		found, codes, start = slices.Grow(found[:0], len(part)), slices.Grow(codes[:0], len(part)), end
		x.codes = spread(part, codes[:len(part)])
		x.makeHashedSlots()
		if x.fill(found[:len(part)], nil); !noteFirsts(part, found[:len(part)], firsts) {
			return nil
		}
	}
	if !x.exact && tails == nil && x.collisions(x.keys, firsts) != nil {
		return nil
	}
	return firsts
}

const partBits = 8

// An entry is a row on its way through a part.
type entry struct {
	code, tail uint64
	row        int32
}

// dealCodes sorts rows by the part of their code, and tells where each part ends. Tails may be nil.
func dealCodes(codes, tails []uint64) (entries []entry, ends [1 << partBits]int) {
	for _, code := range codes {
		ends[code*golden>>(64-partBits)]++
	}
	start := 0
	for part, count := range ends {
		ends[part], start = start, start+count
	}
	entries = Uncleared[entry](len(codes))
	for row, code := range codes {
		end := &ends[code*golden>>(64-partBits)]
		e := &entries[*end]
		if e.code, e.tail, e.row, *end = code, 0, int32(row), *end+1; tails != nil {
			e.tail = tails[row]
		}
	}
	return entries, ends
}

// spread changes the codes of a part, one to one, so that they differ where a table looks.
func spread(part []entry, codes []uint64) []uint64 {
	for i := range codes {
		codes[i] = bits.RotateLeft64(part[i].code*golden, partBits)
	}
	return codes
}

// noteFirsts tells whether all rows have the tail of their first.
func noteFirsts(part []entry, found, firsts []int32) bool {
	var difference uint64
	for i, first := range found[:len(part)] {
		firsts[part[i].row] = part[first].row
		difference |= part[i].tail ^ part[first].tail
	}
	return difference == 0
}

// tailsOf has each text's length and second word, or is nil if one is long. The code of a short text can be worked
// back to its first word, so texts with equal codes and tails are equal, which spares reading them at random.
func tailsOf(text Strings) []uint64 {
	tails, starts, at := Uncleared[uint64](len(text.Offsets)-1), shortStarts(text.Bytes), int(text.Offsets[0])
	for row, end := range text.Offsets[1:][:len(tails)] {
		length := int(end) - at
		if length >= shortBytes {
			return nil
		}
		tails[row], at = shortAt(starts, at)[1]&textMasks[length][1]|uint64(length)<<56, int(end)
	}
	return tails
}
