package main

import (
	"encoding/binary"
	"slices"
)

const (
	// recentBytes is how far back a likeness counts. Gzip sees 32 kB, and near matches cost it less.
	recentBytes = 16 << 10
	// A phrase is this many bytes of code.
	phraseBytes = 12
	// A phrase that more functions have is in gzip's sight in any order.
	mostOwners = 100
)

// orderByLikeness gives an order in which each function shares much with those just before it.
// It always goes on with the one that has the largest share of its phrases among theirs.
func orderByLikeness(bodies [][]byte) (order []int) {
	phrases, owners := indexPhrases(bodies)
	recentOwners, shared := make([]int, len(owners)), make([]int, len(bodies))
	count := func(function, change int) {
		for _, phrase := range phrases[function] {
			before := recentOwners[phrase]
			recentOwners[phrase] += change
			if (before == 0 || before+change == 0) && len(owners[phrase]) <= mostOwners {
				for _, owner := range owners[phrase] {
					shared[owner] += change
				}
			}
		}
	}
	waiting, weights := make([]int, len(bodies)), make([]int, len(bodies))
	for function := range bodies {
		// The constant keeps a tiny function from winning by one phrase.
		waiting[function], weights[function] = function, len(phrases[function])+10
	}
	for oldest, size := 0, 0; len(waiting) > 0; {
		place, next := 0, waiting[0]
		for i, function := range waiting {
			if shared[function]*weights[next] > shared[next]*weights[function] {
				place, next = i, function
			}
		}
		order, waiting = append(order, next), slices.Delete(waiting, place, place+1)
		count(next, 1)
		for size += len(bodies[next]); size > recentBytes && order[oldest] != next; oldest++ {
			count(order[oldest], -1)
			size -= len(bodies[order[oldest]])
		}
	}
	return order
}

// indexPhrases numbers a quarter of all phrases, chosen by their hash. It lists them by function, and the reverse.
func indexPhrases(bodies [][]byte) (phrases, owners [][]int) {
	const mix = 0x9e3779b97f4a7c15
	phrases = make([][]int, len(bodies))
	numbers := map[uint64]int{}
	for function, body := range bodies {
		for ; len(body) >= phraseBytes; body = body[1:] {
			hash := (binary.LittleEndian.Uint64(body)*mix + binary.LittleEndian.Uint64(body[phraseBytes-8:])) * mix
			if hash>>62 != 0 {
				continue
			}
			phrase, isKnown := numbers[hash]
			if !isKnown {
				phrase = len(owners)
				numbers[hash], owners = phrase, append(owners, nil)
			}
			if !isKnown || owners[phrase][len(owners[phrase])-1] != function {
				phrases[function], owners[phrase] = append(phrases[function], phrase), append(owners[phrase], function)
			}
		}
	}
	return phrases, owners
}

// reorder moves the functions, and mends all that names one. Go's addresses of functions are places in the table of
// elements, which keeps its order.
func (m *module) reorder(order []int) error {
	numbers := make([]int, m.imports+len(order))
	for imported := range m.imports {
		numbers[imported] = imported
	}
	types, bodies := slices.Clone(m.types), slices.Clone(m.bodies)
	for place, function := range order {
		numbers[m.imports+function] = m.imports + place
	}
	for place, function := range order {
		body, err := renumberCalls(bodies[function], numbers)
		if err != nil {
			return err
		}
		m.types[place], m.bodies[place] = types[function], body
	}
	m.replace(exportSection, renumberExports(m.read(exportSection), numbers))
	m.replace(elementSection, renumberElements(m.read(elementSection), numbers))
	return nil
}

func renumberCalls(body []byte, numbers []int) ([]byte, error) {
	code := cursor(body)
	code.skipLocals()
	renumbered := slices.Clone(body[:len(body)-len(code)])
	for len(code) > 0 {
		instruction, err := code.instruction()
		if err != nil {
			return nil, err
		}
		if instruction[0] == opCall {
			instruction = appendNumber([]byte{opCall}, numbers[operandOf(instruction)])
		}
		renumbered = append(renumbered, instruction...)
	}
	return renumbered, nil
}

// renumberExports reads entries of a name, a kind and a number.
func renumberExports(exports *cursor, numbers []int) []byte {
	const functionKind = 0
	count := exports.number()
	renumbered := appendNumber(nil, count)
	for range count {
		name, kind, number := exports.sized(), exports.take(1)[0], exports.number()
		if kind == functionKind {
			number = numbers[number]
		}
		renumbered = appendNumber(append(appendSized(renumbered, name), kind), number)
	}
	return renumbered
}

// renumberElements reads Go's one segment: 1, 0, i32.const, its place in the table, end, a count, the functions.
func renumberElements(elements *cursor, numbers []int) []byte {
	renumbered := slices.Clone(elements.take(3))
	renumbered = append(appendSigned(renumbered, elements.number()), elements.take(1)...)
	count := elements.number()
	renumbered = appendNumber(renumbered, count)
	for range count {
		renumbered = appendNumber(renumbered, numbers[elements.number()])
	}
	return renumbered
}
