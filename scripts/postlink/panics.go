package main

import "slices"

// Go writes the call of a panic as any other, so it seems to come back and run on into the block that lies next.
// That is often within a loop, which then has a second way in and cannot be one. Nearly every loop has such a call,
// for a failed bounds check. The check stays as it is: only the way back, which is never taken, goes.

// gopanicKind marks the function behind panic(). It has a return, which it never reaches.
const gopanicKind = 10

// findPanics marks, by the number that a call gives, the functions that never return.
func (m *module) findPanics(memory []byte) (isPanic []bool, err error) {
	isPanic = make([]bool, m.imports+len(m.bodies))
	for i, body := range m.bodies {
		f, err := readFunction(body, nil)
		if err != nil {
			return nil, err
		}
		isPanic[m.imports+i] = f != nil && !slices.ContainsFunc(f.blocks, (*block).returns)
	}
	for _, kind := range []byte{gopanicKind, sigpanicKind} {
		isPanic[m.imports+placeOfKind(memory, kind)] = true
	}
	return isPanic, nil
}

func (b *block) returns() bool {
	return slices.ContainsFunc(b.steps, func(s step) bool { return s.is(opReturn) })
}

// stepsAfterCall counts the instructions of readStackPointer, which follows every call.
const stepsAfterCall = 2

// endsInPanic tells whether the last call that has been read is that of one.
func (b *block) endsInPanic(isPanic []bool) bool {
	if isPanic == nil || !endsWith(b.steps, readStackPointer) {
		return false
	}
	call := b.steps[len(b.steps)-1-stepsAfterCall]
	return call.is(opCall) && isPanic[operandOf(call.instruction)]
}

// dropDeadEnds forgets the jumps from blocks that nothing leads to, such as the one after a panic.
func (f *function) dropDeadEnds() {
	reached := setOf(slices.Concat(components(setOf(f.blocks), f.entries())...))
	for _, b := range f.blocks {
		b.predecessors = slices.DeleteFunc(b.predecessors, func(before *block) bool { return !reached[before] })
	}
}
