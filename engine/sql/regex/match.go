// Package regex matches Java's regular expressions, which are Spark's.
//
// Go's own lack lookaround and backreferences, differ in what $, the dot and empty matches mean,
// and would add 100 kB to the download.
package regex

import (
	"slices"

	"joinlab/engine/data/fault"
)

type opcode uint8

const (
	take     opcode = iota // one character of set
	fork                   // go on, or else jump by distance; the other way round if lazy
	jump                   // by distance
	save                   // the position, in slot
	progress               // jump by distance if the position is still the one in slot
	assert                 // holds
	begin                  // the start of the text
	repeat                 // the text of group slot
	ahead                  // body matches here, or does not if negated
	behind                 // body matches up to here, or does not if negated
	atomic                 // body's first match, with no way back into it
	takeMany               // as many characters of set as there are, or else fewer
)

type instruction struct {
	op             opcode
	set            *characterSet
	holds          func(text []rune, at int) bool
	distance, slot int
	lazy, negated  bool
	body           []instruction
}

// Pattern is a compiled expression. It matches one text at a time.
type Pattern struct {
	program []instruction
	// Groups counts the capturing groups, the whole match included.
	Groups int
	// The rest is memory that each text uses again.
	matcher
	matches []Match
	bounds  []int
}

// Match has the start and end of each group, counted in characters, or -1 for one that took no part.
type Match []int

// maxSteps bounds the backtracking on one text.
const maxSteps = 10_000_000

type matcher struct {
	text []rune
	// slots has two for each possible group, and then one for each loop.
	slots []int
	steps int
	// choices is a stack, of which each run uses the part above what it found there.
	choices []choice
}

// FindAll gives up to that many matches, or all of them if most is negative. They hold until the next call.
func (p *Pattern) FindAll(text []rune, most int) ([]Match, error) {
	m, matches, bounds := &p.matcher, p.matches[:0], p.bounds[:0]
	m.text, m.steps = text, 0
	for start := 0; len(matches) != most; start++ {
		if start = p.firstStart(start); start > len(text) {
			break
		}
		unset(m.slots[:2*p.Groups])
		unset(m.slots[2*maxGroups:])
		if end, found := m.run(p.program, start, -1); found {
			m.slots[0], m.slots[1] = start, end
			bounds = append(bounds, m.slots[:2*p.Groups]...)
			matches, start = append(matches, bounds[len(bounds)-2*p.Groups:]), max(start, end-1)
		}
		if m.steps > maxSteps {
			return nil, fault.New(fault.LimitExceeded, "regex.tooManySteps", "limit", maxSteps)
		}
	}
	p.matches, p.bounds = matches, bounds
	return matches, nil
}

func unset(slots []int) {
	for i := range slots {
		slots[i] = -1
	}
}

// firstStart skips the characters with which no match can begin.
func (p *Pattern) firstStart(from int) int {
	for i := range p.program {
		if in := &p.program[i]; in.op == take && from <= len(p.text) {
			return in.set.skip(p.text, from, false)
		} else if in.op == begin && from > 0 {
			return len(p.text) + 1
		} else if in.op != save {
			break
		}
	}
	return from
}

// choice is a way back: an instruction and position to try next, or a slot to restore.
// After that position come those before it, down to the least.
type choice struct {
	next, at, least int
	restores        bool
}

// run matches from a position, and must end at mustEnd unless that is negative.
func (m *matcher) run(program []instruction, at, mustEnd int) (end int, found bool) {
	base := len(m.choices)
	for next := 0; m.steps <= maxSteps; m.steps++ {
		ok := false
		if next < len(program) {
			in := &program[next]
			next, ok = next+1, true
			switch in.op {
			case take:
				at, ok = at+1, at < len(m.text) && in.set.has(m.text[at])
			case takeMany:
				least := at
				if at = in.set.skip(m.text, at, true); at > least {
					m.choices, m.steps = append(m.choices, choice{next, at - 1, least, false}), m.steps+at-least
				}
			case fork:
				other := next + in.distance
				if in.lazy {
					next, other = other, next
				}
				m.choices = append(m.choices, choice{other, at, at, false})
			case save:
				m.choices, m.slots[in.slot] = append(m.choices, choice{in.slot, m.slots[in.slot], 0, true}), at
			case jump, progress:
				if in.op == jump || m.slots[in.slot] == at {
					next += in.distance
				}
			default:
				at, ok = m.step(in, at)
			}
		} else if found = mustEnd < 0 || at == mustEnd; found {
			break
		}
		if !ok {
			if next, at, ok = m.goBack(base); !ok {
				break
			}
		}
	}
	m.choices = m.choices[:base]
	return at, found
}

// goBack takes the latest choice above the base.
func (m *matcher) goBack(base int) (next, at int, ok bool) {
	for len(m.choices) > base {
		last := &m.choices[len(m.choices)-1]
		next, at = last.next, last.at
		if last.at--; last.restores || last.at < last.least {
			m.choices = m.choices[:len(m.choices)-1]
		}
		if !last.restores {
			return next, at, true
		}
		m.slots[next] = at
	}
	return 0, 0, false
}

// step carries out an instruction that leaves no choice behind.
func (m *matcher) step(in *instruction, at int) (int, bool) {
	switch in.op {
	case begin:
		return at, at == 0
	case assert:
		return at, in.holds(m.text, at)
	case repeat:
		from, to := m.slots[2*in.slot], m.slots[2*in.slot+1]
		return at + to - from, to >= from && from >= 0 &&
			slices.Equal(m.text[from:to], m.text[at:min(len(m.text), at+to-from)])
	case atomic:
		return m.run(in.body, at, -1)
	case ahead:
		_, found := m.run(in.body, at, -1)
		return at, found != in.negated
	default: // behind
		found := false
		for start := at; start >= 0 && !found && at-start <= len(in.body); start-- {
			_, found = m.run(in.body, start, at)
		}
		return at, found != in.negated
	}
}
