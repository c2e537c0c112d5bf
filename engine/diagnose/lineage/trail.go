package lineage

import (
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// buckets lists the places in a slice of small numbers, by number. NoRow is in none.
type buckets struct{ starts, places []int32 }

func bucketsOf(numbers []int32, count int) *buckets {
	b := &buckets{make([]int32, count+2), make([]int32, len(numbers))}
	for _, number := range numbers {
		if number != table.NoRow {
			b.starts[number+2]++
		}
	}
	for i := 1; i < len(b.starts); i++ {
		b.starts[i] += b.starts[i-1]
	}
	for place, number := range numbers {
		if number != table.NoRow {
			b.places[b.starts[number+1]] = int32(place)
			b.starts[number+1]++
		}
	}
	return b
}

func (b *buckets) at(number int32) []int32 { return b.places[b.starts[number]:b.starts[number+1]] }

// A direction indexes the end of a hop that a walk starts from.
type direction int

const (
	forward direction = iota
	backward
)

// A hop relates the rows that enter an operator to those that leave it: ends[0][i] to ends[1][i], unless one is NoRow.
type hop struct {
	ends  [2][]int32
	sizes [2]int
	// step names the operator, for the rows that do not get through.
	step    message.Message
	indexes [2]*buckets
}

// taking is the hop of an operator whose output is the given rows of its input.
func taking(rows []int32, inputRows int, step message.Message) *hop {
	return &hop{ends: [2][]int32{rows, table.Sequence(0, len(rows))}, sizes: [2]int{inputRows, len(rows)}, step: step}
}

// merging is the hop of an operator that puts each row into one of its output.
func merging(into []int32, outputRows int) *hop {
	return &hop{ends: [2][]int32{table.Sequence(0, len(into)), into}, sizes: [2]int{len(into), outputRows}}
}

func (h *hop) edges(row int32, d direction) []int32 {
	if h.indexes[d] == nil {
		h.indexes[d] = bucketsOf(h.ends[d], h.sizes[d])
	}
	return h.indexes[d].at(row)
}

// widestWalk is how many rows a walk follows through one hop, which is far more than any answer lists.
const widestWalk = 4096

func (h *hop) cross(rows []int32, d direction) (reached []int32) {
	for _, row := range rows {
		edges := h.edges(row, d)
		for _, edge := range edges[:min(len(edges), widestWalk-len(reached))] {
			if end := h.ends[1-d][edge]; end != table.NoRow {
				reached = append(reached, end)
			}
		}
	}
	reached = table.Ascending(reached)
	return slices.Compact(reached)
}

// A trail is the hops of operators in a row.
type trail []*hop

func (t trail) nth(i int, d direction) *hop {
	if d == backward {
		return t[len(t)-1-i]
	}
	return t[i]
}

// walk gives the rows at the far end that some rows lead to. If there are none, it names the step where they end.
func (t trail) walk(rows []int32, d direction) (_ []int32, lastStep message.Message) {
	for i := 0; i < len(t) && len(rows) > 0; i++ {
		rows, lastStep = t.nth(i, d).cross(rows, d), t.nth(i, d).step
	}
	return rows, lastStep
}

// spread marks every row at the far end that a marked row leads to.
func (t trail) spread(marks []bool, d direction) []bool {
	for i := range t {
		h := t.nth(i, d)
		reached := make([]bool, h.sizes[1-d])
		for edge, start := range h.ends[d] {
			if end := h.ends[1-d][edge]; start != table.NoRow && end != table.NoRow && marks[start] {
				reached[end] = true
			}
		}
		marks = reached
	}
	return marks
}

// mostListed is how many related rows an answer lists for one row.
const mostListed = 100

func listed(rows []int32) []int32 { return append([]int32{}, rows[:min(len(rows), mostListed)]...) }

// Marked lists the rows that pass a test.
func Marked(count int, test func(row int) bool) (rows []int32) {
	for row := range count {
		if test(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}
