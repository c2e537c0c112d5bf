package main

import (
	"bytes"
	"errors"
	"slices"
)

// A function is a graph of blocks.
//
// WebAssembly has no goto and cannot pause, so Go puts a dispatcher at the top of each function: a table that
// leads from a number, the pc, to any block. A goroutine resumes through it, but every other jump also sets
// the pc and goes back there. That costs an indirect jump, and hides all loops from the browser's compiler.
type function struct {
	// prologue declares the locals and reads the stack pointer.
	prologue []byte
	blocks   []*block
	// byPC is the dispatcher's table.
	byPC []*block
	// unwind stands for the exit that a function takes when its goroutine pauses.
	unwind *block
	// isPanic is what findPanics gives, or nil.
	isPanic []bool
}

type block struct {
	steps []step
	pc    int
	// isEntry is set if the dispatcher must still lead here.
	isEntry, startsWithCall  bool
	successors, predecessors []*block
}

// A step is one instruction, or else a jump.
type step struct {
	instruction   []byte
	target        *block
	isConditional bool
}

// The locals of every compiled function start with these.
const (
	localPC = iota
	localStackPointer
)

var (
	setPC = []byte{opLocalSet, localPC}
	// startOfCall makes room for the return address.
	startOfCall = []byte{opLocalGet, localStackPointer, opConst32, 8, opSubtract32}
)

var errUnknownBranch = errors.New("this Go version writes a branch that postlink does not know")

// readFunction gives nil for one that has no dispatcher.
func readFunction(body []byte, isPanic []bool) (*function, error) {
	code := afterPrologue(body)
	if code == nil {
		return nil, nil
	}
	f := &function{prologue: body[:len(body)-len(code)], unwind: &block{}, isPanic: isPanic}
	// The labels are an optional block for unwinding, an optional loop to get back here, and one for each block.
	var labels []byte
	for len(code) > 1 && (code[0] == opBlock || code[0] == opLoop) {
		labels = append(labels, code.take(2)[0])
	}
	if !code.skip(opLocalGet, localPC, opBranchTable) {
		return nil, nil
	}
	for pc := range code.number() + 1 {
		for place := code.number(); place >= len(f.blocks); {
			f.blocks = append(f.blocks, &block{pc: pc})
		}
		f.byPC = append(f.byPC, f.blocks[len(f.blocks)-1])
	}
	code.skip(opEnd)
	f.blocks[0].isEntry = true
	for place := range f.blocks {
		if err := f.readBlock(&code, place, labels[:len(labels)-1-place]); err != nil {
			return nil, err
		}
	}
	f.dropDeadEnds()
	return f, nil
}

// readBlock reads up to the end of the innermost label.
func (f *function) readBlock(code *cursor, place int, labels []byte) error {
	b := f.blocks[place]
	for code.skip(opNothing) {
	}
	// After a panic, the runtime resumes at the call of deferreturn, which has no arguments to store first.
	b.startsWithCall = bytes.HasPrefix(*code, startOfCall)
	b.isEntry = b.isEntry || b.startsWithCall
	for nesting := 0; nesting > 0 || !code.skip(opEnd); {
		instruction, err := code.instruction()
		if err != nil {
			return err
		}
		switch op := instruction[0]; {
		case op == opNothing:
			continue
		case op == opBranchTable:
			return errUnknownBranch
		case op == opBlock, op == opLoop, op == opIf:
			nesting++
		case op == opEnd:
			nesting--
		case opFirstLoad <= op && op <= opLastStore:
			instruction = b.foldFrameAddress(instruction)
		case (op == opBranch || op == opBranchIf) && operandOf(instruction) >= nesting:
			if err := f.addJump(b, op, len(labels)-1-(operandOf(instruction)-nesting), labels); err != nil {
				return err
			}
			continue
		}
		b.add(instruction)
	}
	f.fallThrough(place)
	return nil
}

func (f *function) addJump(b *block, op byte, label int, labels []byte) error {
	last := len(b.steps) - 1
	switch {
	case op == opBranchIf && label == 0 && labels[label] == opBlock && b.endsInPanic(f.isPanic):
		// It can only have come back because its goroutine pauses, and has left the result that says so.
		b.steps = append(b.steps[:len(b.steps)-stepsAfterCall], step{instruction: []byte{opReturn}})
	case op == opBranchIf && label == 0 && labels[label] == opBlock:
		b.steps = append(b.steps, step{target: f.unwind, isConditional: true})
	case op == opBranch && label >= 0 && labels[label] == opLoop &&
		bytes.Equal(b.steps[last].instruction, setPC) && b.steps[last-1].is(opConst32):
		pc := operandOf(b.steps[last-1].instruction)
		b.steps = b.steps[:last-1]
		b.jumpTo(f.byPC[min(pc, len(f.byPC)-1)])
	default:
		return errUnknownBranch
	}
	return nil
}

// add makes one conditional jump of an "if" that holds nothing but a jump.
func (b *block) add(instruction []byte) {
	last := len(b.steps) - 1
	if instruction[0] == opEnd && b.steps[last].isPlainJump() && b.steps[last-1].is(opIf) {
		b.steps = append(b.steps[:last-1], step{target: b.steps[last].target, isConditional: true})
	} else {
		b.steps = append(b.steps, step{instruction: instruction})
	}
}

// fallThrough spells out where a block goes on, so that blocks can be put in any order.
func (f *function) fallThrough(place int) {
	b := f.blocks[place]
	var last step
	if len(b.steps) > 0 {
		last = b.steps[len(b.steps)-1]
	}
	switch {
	case last.isPlainJump(), last.is(opReturn), last.is(opUnreachable):
	case place == len(f.blocks)-1:
		b.add([]byte{opUnreachable})
	default:
		next := f.blocks[place+1]
		b.jumpTo(next)
		// A goroutine that paused in a call resumes after it.
		next.isEntry = last.target == f.unwind
	}
}

func (b *block) jumpTo(target *block) {
	b.steps = append(b.steps, step{target: target})
	if !slices.Contains(b.successors, target) {
		b.successors, target.predecessors = append(b.successors, target), append(target.predecessors, b)
	}
}

func (s step) is(op byte) bool {
	return s.target == nil && s.instruction != nil && s.instruction[0] == op
}

func (s step) isPlainJump() bool { return s.target != nil && !s.isConditional }
