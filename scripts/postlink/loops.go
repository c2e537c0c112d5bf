package main

import "slices"

// A node is one block, or a loop of nodes that can be entered only at its head.
type node struct {
	head *block
	// loop starts with the head. It is nil for a plain block.
	loop []node
}

type blockSet map[*block]bool

func setOf(blocks []*block) blockSet {
	set := blockSet{}
	for _, b := range blocks {
		set[b] = true
	}
	return set
}

// arrange orders the members that the roots lead to, so that each jump goes forward or to the head of a loop.
//
// A cycle with a second way in, such as the place to resume after a call, cannot be a loop.
// Its head becomes an entry, and the jumps back to it go through the dispatcher.
func arrange(members blockSet, roots []*block) (nodes []node) {
	for _, cycle := range components(members, roots) {
		head, rest := cycle[0], setOf(cycle[1:])
		inner := append([]node{{head: head}}, arrange(rest, head.successors)...)
		isOutside := func(b *block) bool { return b != head && !rest[b] }
		switch {
		case len(rest) == 0 && !slices.Contains(head.successors, head):
			nodes = append(nodes, inner...)
		case slices.ContainsFunc(cycle[1:], func(b *block) bool {
			return b.isEntry || slices.ContainsFunc(b.predecessors, isOutside)
		}):
			head.isEntry = true
			nodes = append(nodes, inner...)
		default:
			nodes = append(nodes, node{head, inner})
		}
	}
	return nodes
}

// components finds the strongly connected ones by Kosaraju's method, in topological order.
// Each starts with the block by which it was first reached.
func components(members blockSet, roots []*block) (found [][]*block) {
	var finished []*block
	reached := blockSet{}
	var visit func(b *block)
	visit = func(b *block) {
		if !members[b] || reached[b] {
			return
		}
		reached[b] = true
		for _, next := range b.successors {
			visit(next)
		}
		finished = append(finished, b)
	}
	for _, root := range roots {
		visit(root)
	}

	for _, first := range slices.Backward(finished) {
		if !reached[first] {
			continue
		}
		component := []*block{first}
		delete(reached, first)
		for i := 0; i < len(component); i++ {
			for _, before := range component[i].predecessors {
				if reached[before] {
					delete(reached, before)
					component = append(component, before)
				}
			}
		}
		found = append(found, component)
	}
	return found
}

// blocks lists a node's in order.
func (n node) blocks() []*block {
	if n.loop == nil {
		return []*block{n.head}
	}
	return blocksOf(n.loop)
}

func blocksOf(nodes []node) (blocks []*block) {
	for _, n := range nodes {
		blocks = append(blocks, n.blocks()...)
	}
	return blocks
}
