package unmatched

import (
	"math/bits"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/plan"
)

// A meeting groups keys as they are after the cleanings in use. It may leave out rows whose key meets no new one.
type meeting struct {
	rows [2][]int32
	// Grouping is of the places in rows.
	lineage.Grouping
}

func (r *Recovery) meet() meeting {
	m, values := meeting{rows: r.suspects()}, r.study.KeyValues
	for side, rows := range m.rows {
		values[side] = values[side].Take(rows)
		for _, key := range r.keys {
			values[side].Columns[key.place] = key.compared(plan.Side(side), rows, nil)
		}
	}
	m.Grouping = r.study.Group(values)
	return m
}

// suspects lists the rows whose cleaned key has the hash of another's. Among clean keys they are few.
func (r *Recovery) suspects() (rows [2][]int32) {
	s := r.study
	if !r.isPlain {
		return [2][]int32{table.Sequence(0, s.Size(plan.Left)), table.Sequence(0, s.Size(plan.Right))}
	}
	// The study numbers keys as they first occur, which is the order of distinct.
	hashes := make([]uint32, len(r.distinct[plan.Left])+len(r.distinct[plan.Right]))
	for place := range s.Keys {
		var parts [2][]uint32
		if at := slices.IndexFunc(r.keys, func(key *textKey) bool { return key.place == place }); at >= 0 {
			parts = r.keys[at].hashes()
		} else {
			for side, rows := range r.distinct {
				parts[side] = table.Hash([]*table.Column{s.KeyValues[side].Columns[place].Take(rows)}, len(rows))
			}
		}
		for side, part := range parts {
			own := hashes[side*len(parts[plan.Left]):]
			mixInto(own, part)
		}
	}
	// The hashes that only seemed to come again are ruled out by grouping those that are left.
	again := newFilter(len(hashes)).add(hashes)
	twice, isSuspect := newFilter(2*len(again)), make([]bool, len(hashes))
	twice.add(again)
	left := twice.find(hashes)
	alike, firsts := table.Group(lineage.Alone(numbers(table.Reinterpret[int32](hashes)).Take(left)))
	for i, number := range alike {
		if first := firsts[number]; int(first) != i {
			isSuspect[left[i]], isSuspect[left[first]] = true, true
		}
	}
	for side := 0; side < len(rows) && len(firsts) < len(left); side++ {
		for row, group := range s.Groups[side] {
			if isSuspect[group] {
				rows[side] = append(rows[side], int32(row))
			}
		}
	}
	return rows
}

// filter is a set of hashes that also has about one in thirty of all others.
type filter struct {
	words []uint64
	shift int
}

func newFilter(hashes int) filter {
	size := min(bits.Len(uint(hashes))+4, 32)
	return filter{make([]uint64, 1<<size/64+1), 32 - size}
}

// add lists the hashes that it had already. Like find, it has no branch, so that its reads of memory overlap.
func (f filter) add(hashes []uint32) []uint32 {
	again, count, words, shift := table.Uncleared[uint32](len(hashes)), 0, f.words, f.shift&31
	for _, hash := range hashes {
		bit := hash * golden >> shift
		word := &words[bit/64]
		again[count], count = hash, count+int(*word>>(bit%64)&1)
		*word |= 1 << (bit % 64)
	}
	return again[:count]
}

// find lists the places of those that it has.
func (f filter) find(hashes []uint32) []int32 {
	places, count, words, shift := table.Uncleared[int32](len(hashes)), 0, f.words, f.shift&31
	for place, hash := range hashes {
		bit := hash * golden >> shift
		places[count], count = int32(place), count+int(words[bit/64]>>(bit%64)&1)
	}
	return places[:count]
}

func mixInto(hashes, more []uint32) {
	for i, hash := range more {
		hashes[i] = hashes[i]*golden + hash
	}
}

const golden = 0x9e3779b9

func numbers(values []int32) *table.Column { return table.NewColumn(table.IntType, values, nil) }
