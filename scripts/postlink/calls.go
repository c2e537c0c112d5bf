package main

import (
	"bytes"
	"slices"
)

// localReturnBase holds what all return addresses of a function have in common. Go's own locals move up by one.
const localReturnBase = localStackPointer + 1

// A return address is the function's number, followed by 16 bits of pc.
const pcMask = 1<<16 - 1

// beforeReturnAddress makes room on the stack, and names the place to store into.
var beforeReturnAddress = slices.Concat(startOfCall,
	[]byte{opLocalTee, localStackPointer, opGlobalSet, 0, opLocalGet, localStackPointer})

// shareReturnBase has each call add its pc to a local, where Go writes the whole return address. The calls of
// different functions then read alike, which gzip rewards. The browser's compiler folds the sum again.
func (f *function) shareReturnBase() {
	base := 0
	for _, b := range f.blocks {
		for i, s := range b.steps {
			switch {
			case (s.is(opLocalGet) || s.is(opLocalSet) || s.is(opLocalTee)) && operandOf(s.instruction) >= localReturnBase:
				b.steps[i].instruction = appendNumber([]byte{s.instruction[0]}, operandOf(s.instruction)+1)
			case s.is(opConst64) && !isNegative(s.instruction) && endsWith(b.steps[:i], beforeReturnAddress):
				address := operandOf(s.instruction)
				if base == 0 {
					base = address &^ pcMask
				}
				if base > 0 && address&^pcMask == base {
					sum := appendSigned([]byte{opLocalGet, localReturnBase, opConst64}, address&pcMask)
					b.steps[i].instruction = append(sum, opAdd64)
				}
			}
		}
	}
	// The first group of locals is the stack pointer alone, since no other is an i32.
	rest := cursor(f.prologue)
	groups := appendNumber(nil, rest.number()+1)
	f.prologue = slices.Concat(groups, rest.take(2), []byte{1, type64}, rest)
	if base > 0 {
		f.prologue = append(appendSigned(append(f.prologue, opConst64), base), opLocalSet, localReturnBase)
	}
}

func endsWith(steps []step, code []byte) bool {
	for _, s := range slices.Backward(steps) {
		var found bool
		if code, found = bytes.CutSuffix(code, s.instruction); !found || s.target != nil || len(code) == 0 {
			return found && len(code) == 0
		}
	}
	return false
}
