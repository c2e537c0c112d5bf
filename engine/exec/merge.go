package exec

import (
	"slices"

	"joinlab/engine/data/table"
)

// mergedWords is how many words of a key are merged as codes. Rows that agree on them are compared one by one.
// See the benchmark of composite keys.
const mergedWords = 2

// merge walks two sorted sides together. It gives each probing row the run of equal keys,
// which if it is empty starts where the other side's keys stop being smaller.
//
// Every run starts as the whole of the other side. One pass for each word of each key then narrows
// all runs, on the codes that the sorter uses, so that no loop has a call in it.
func (c *candidates) merge(probing, other table.Batch) {
	c.pairAll()
	ours, theirs := table.Uncleared[uint64](len(c.rows)), table.Uncleared[uint64](len(c.others))
	for k, key := range table.CollatedAll(probing.Columns) {
		otherKey := other.Columns[k].Collated()
		if key.Valid() != nil || otherKey.Valid() != nil {
			// NULLs come first and match nothing, so each side has its own code for them.
			encodeNulls(key.Valid(), c.rows, ours, 0)
			encodeNulls(otherKey.Valid(), c.others, theirs, 1)
			c.narrow(ours, theirs)
		}
		hasMore := true
		for word := 0; word < mergedWords && hasMore && !key.Type.IsNested(); word++ {
			weHaveMore, theyHaveMore := encode(key, word, c.rows, ours), encode(otherKey, word, c.others, theirs)
			c.narrow(ours, theirs)
			hasMore = weHaveMore && theyHaveMore
		}
		if hasMore {
			c.narrowBy(table.NewComparer(key, otherKey))
		}
	}
}

// pairAll gives each probing row all of the others.
func (c *candidates) pairAll() {
	c.starts, c.counts = make([]int32, len(c.rows)), slices.Repeat([]int32{int32(len(c.others))}, len(c.rows))
}

func encodeNulls(valid table.Bitmap, rows []int32, codes []uint64, nullCode uint64) {
	const valueCode = 2
	for i, row := range rows {
		if codes[i] = nullCode; valid.Has(int(row)) {
			codes[i] = valueCode
		}
	}
}

// narrow keeps the part of each run that has its row's code. Runs never go back, so each side is read once.
func (c *candidates) narrow(ours, theirs []uint64) {
	starts, counts := c.starts[:len(ours)], c.counts[:len(ours)]
	start, end := 0, 0
	for i, code := range ours {
		limit := int(starts[i] + counts[i])
		for start = max(start, int(starts[i])); start < limit && theirs[start] < code; {
			start++
		}
		for end = max(end, start); end < limit && theirs[end] == code; {
			end++
		}
		starts[i], counts[i] = int32(start), int32(end-start)
	}
}

func hasRepeats(sorted []uint64) bool {
	for ; len(sorted) > 4; sorted = sorted[4:] {
		if s := sorted; s[0] == s[1] || s[1] == s[2] || s[2] == s[3] || s[3] == s[4] {
			return true
		}
	}
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return true
		}
	}
	return false
}

// partners gives each probing row the one other that has its code, or NoRow. No branch depends on the codes.
func (c *candidates) partners(ours, theirs []uint64) []int32 {
	found, others := table.Uncleared[int32](len(ours)), c.others[:len(theirs)]
	i, k := 0, 0
	for i+1 < len(ours) && k < len(theirs) {
		code, next, their := ours[i], ours[i+1], theirs[k]
		found[i] = others[k] | -int32(table.Bit(their != code))
		// A pair moves both sides on, unless the next row wants the same partner.
		i, k = i+int(table.Bit(their >= code)), k+int(table.Bit(their < next))
	}
	for ; i < len(ours); i++ {
		found[i] = table.NoRow
	}
	// The last row has no next one.
	if last := len(ours) - 1; last >= 0 {
		if place, isThere := slices.BinarySearch(theirs, ours[last]); isThere {
			found[last] = others[place]
		}
	}
	return found
}

// narrowBy is narrow for keys that have no codes.
func (c *candidates) narrowBy(compare table.Comparer) {
	start, end := 0, 0
	for i, row := range c.rows {
		limit := int(c.starts[i] + c.counts[i])
		for start = max(start, int(c.starts[i])); start < limit; start++ {
			if order := compare(row, c.others[start]); order <= 0 {
				end = max(end, start+int(table.Bit(order == 0)))
				break
			}
		}
		for end = max(end, start); end < limit && compare(row, c.others[end]) == 0; {
			end++
		}
		c.starts[i], c.counts[i] = int32(start), int32(end-start)
	}
}
