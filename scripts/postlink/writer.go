package main

import "slices"

// writer writes a function whose jumps are branches to the labels around them.
type writer struct {
	*function
	code []byte
	// labels has, for each open label from the outermost in, where a branch to it leads.
	labels []*block
	// next is the block that is written after each, and so needs no jump.
	next map[*block]*block
	// dispatcher leads to the entries, and trap stands for any other pc.
	dispatcher, trap *block
}

func (f *function) write() []byte {
	w := &writer{
		function: f, code: slices.Clone(f.prologue), next: map[*block]*block{}, dispatcher: &block{}, trap: &block{},
	}
	nodes := append([]node{{head: w.dispatcher}}, arrange(setOf(f.blocks), f.entries())...)
	for _, entry := range f.entries() {
		w.dispatcher.steps = append(w.dispatcher.steps, step{target: entry, isConditional: true})
	}
	order := blocksOf(nodes)
	for i, b := range order[1:] {
		w.next[order[i]] = b
	}
	w.open(opLoop, w.dispatcher)
	w.writeNodes(nodes)
	return append(w.code, opEnd, opUnreachable, opEnd)
}

func (f *function) entries() []*block {
	return slices.DeleteFunc(slices.Clone(f.blocks), func(b *block) bool { return !b.isEntry })
}

func (w *writer) open(op byte, target *block) {
	w.code, w.labels = append(w.code, op, noResult), append(w.labels, target)
}

func (w *writer) close() {
	w.code, w.labels = append(w.code, opEnd), w.labels[:len(w.labels)-1]
}

func (w *writer) writeNodes(nodes []node) {
	opening := w.placeLabels(nodes)
	depth := len(w.labels)
	for i, n := range nodes {
		if len(w.labels) > depth && w.labels[len(w.labels)-1] == n.head {
			w.close()
		}
		for _, target := range slices.Backward(opening[i]) {
			w.open(opBlock, target)
		}
		switch {
		case n.head == w.dispatcher:
			w.writeDispatcher()
		case n.loop == nil:
			w.writeSteps(w.stepsOf(n.head))
		default:
			w.open(opLoop, n.head)
			w.writeNodes(n.loop)
			w.close()
		}
	}
}

// placeLabels gives, for each node, the later ones whose labels open before it. A label ends at its target.
// It opens at the first jump there, or sooner where it would cross another.
func (w *writer) placeLabels(nodes []node) [][]*block {
	type span struct{ start, end int }
	var outermost []span
	opening, firstJump := make([][]*block, len(nodes)), map[*block]int{}
	for i, n := range nodes {
		if start, isTarget := firstJump[n.head]; isTarget {
			for ; len(outermost) > 0 && outermost[len(outermost)-1].end > start; outermost = outermost[:len(outermost)-1] {
				start = min(start, outermost[len(outermost)-1].start)
			}
			outermost, opening[start] = append(outermost, span{start, i}), append(opening[start], n.head)
		}
		for _, b := range n.blocks() {
			for _, s := range w.stepsOf(b) {
				if _, isKnown := firstJump[s.target]; !isKnown {
					firstJump[s.target] = i
				}
			}
		}
	}
	return opening
}

// stepsOf leaves out a last jump to the block that comes next anyway.
func (w *writer) stepsOf(b *block) []step {
	if last := len(b.steps) - 1; b.steps[last].isPlainJump() && b.steps[last].target == w.next[b] {
		return b.steps[:last]
	}
	return b.steps
}

// writeDispatcher spares an ordinary call, whose pc is 0, the table.
func (w *writer) writeDispatcher() {
	w.code = append(w.code, opLocalGet, localPC)
	w.open(opIf, nil)
	w.open(opBlock, w.trap)
	w.code = appendNumber(append(w.code, opLocalGet, localPC, opBranchTable), len(w.byPC)-1)
	for _, target := range w.byPC {
		if !target.isEntry {
			target = w.trap
		}
		w.writeLabel(target)
	}
	w.close()
	w.code = append(w.code, opUnreachable)
	w.close()
	if first := w.blocks[0]; w.next[w.dispatcher] != first {
		w.writeJump(step{target: first})
	}
}

func (w *writer) writeSteps(steps []step) {
	for _, s := range steps {
		switch {
		case s.target != nil:
			w.writeJump(s)
		case s.is(opBlock), s.is(opLoop), s.is(opIf):
			w.code, w.labels = append(w.code, s.instruction...), append(w.labels, nil)
		case s.is(opEnd):
			w.close()
		default:
			w.code = append(w.code, s.instruction...)
		}
	}
}

func (w *writer) writeJump(jump step) {
	switch isDirect := slices.Contains(w.labels, jump.target); {
	case jump.target == w.unwind:
		// A branch would be shorter, but its label would differ from call to call, and so compress worse.
		w.code = append(w.code, opIf, noResult, opConst32, 1, opReturn, opEnd)
	case isDirect && jump.isConditional:
		w.code = append(w.code, opBranchIf)
		w.writeLabel(jump.target)
	case isDirect:
		w.code = append(w.code, opBranch)
		w.writeLabel(jump.target)
	case jump.isConditional:
		w.open(opIf, nil)
		w.writeJump(step{target: jump.target})
		w.close()
	default:
		w.code = append(appendConstant(w.code, jump.target.pc), setPC...)
		w.writeJump(step{target: w.dispatcher})
	}
}

func (w *writer) writeLabel(target *block) {
	w.code = appendNumber(w.code, len(w.labels)-1-slices.Index(w.labels, target))
}
