package main

import (
	"bytes"
	"slices"
)

// Go finds most places in a stack frame in five instructions: it widens the stack pointer, adds a constant,
// and narrows the sum. That is a sixth of all code, though a load or a store can add the constant by itself.
const addressSteps = 5

// foldFrameAddress gives a load or a store that is about to be added, with its frame address folded in if it has one.
func (b *block) foldFrameAddress(access []byte) []byte {
	end := len(b.steps)
	if access[0] >= opFirstStore {
		end = startOfValue(b.steps)
	}
	if end < addressSteps {
		return access
	}
	address := b.steps[end-addressSteps : end]
	if !bytes.Equal(address[0].instruction, []byte{opLocalGet, localStackPointer}) || !address[1].is(opWiden) ||
		!address[2].is(opConst64) || isNegative(address[2].instruction) ||
		!address[3].is(opAdd64) || !address[4].is(opNarrow) {
		return access
	}
	operands := cursor(access[1:])
	alignment, offset := operands.number(), operands.number()+operandOf(address[2].instruction)
	b.steps = slices.Delete(b.steps, end-addressSteps+1, end)
	return appendNumber([]byte{access[0], byte(alignment)}, offset)
}

// startOfValue finds the first of the steps that compute the value on top of the stack.
// It gives 0 if they are not simple.
func startOfValue(steps []step) int {
	wanted := 1
	for i, s := range slices.Backward(steps) {
		switch {
		case s.is(opLocalGet), s.is(opGlobalGet), s.is(opConst64):
			wanted--
		case s.is(opAdd64):
			wanted++
		case !s.is(opWiden) && !s.is(opNarrow) && !s.is(opLoad64):
			return 0
		}
		if wanted == 0 {
			return i
		}
	}
	return 0
}

func isNegative(constant []byte) bool { return constant[len(constant)-1]&0x40 != 0 }
