package adaptive

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// optimizeSkewedJoin is Spark's OptimizeSkewedJoin. It shares each oversized partition of a join among several tasks.
//
//	left partition 2 with right partition 2   =>   the first half of left 2 with all of right 2
//	                                               the second half of left 2 with all of right 2
func (a *Adapter) optimizeSkewedJoin(root physical.Node) physical.Node {
	for _, join := range shuffledJoins(NextStage(root)) {
		root = a.splitSkewedPartitions(root, join)
	}
	return root
}

// splitSkewedPartitions splits a side only if the other could be broadcast. Every piece reads the other side's whole
// partition, so no task could tell that one of those rows is unmatched in all of them.
func (a *Adapter) splitSkewedPartitions(root physical.Node, join *physical.Join) physical.Node {
	exchanges := withoutSorts(join)
	isRequired := func(n physical.Node) bool {
		shuffle, isShuffle := n.(*physical.ShuffleExchange)
		return isShuffle && shuffle.Origin == physical.Required
	}
	if !isRequired(exchanges[plan.Left]) || !isRequired(exchanges[plan.Right]) {
		return root
	}
	var pieces [2][][]int
	var notes []func()
	for _, side := range plan.Sides {
		pieces[side] = a.pieces(a.Shuffles[exchanges[side].ID()], join.Type.CanBroadcast(side.Other()))
		for p, bounds := range pieces[side] {
			if len(bounds) > 2 {
				notes = append(notes, func() {
					a.note("adaptive.skewSplit",
						"partition", p, "table", physical.SideName(join, side), "tasks", len(bounds)-1)
				})
			}
		}
	}
	if notes == nil {
		return root
	}
	var split physical.Node = physical.Edit(join, func(join *physical.Join) { join.Skewed = true })
	for side, reads := range pairPieces(pieces) {
		isSplit := slices.ContainsFunc(pieces[side], func(bounds []int) bool { return len(bounds) > 2 })
		read := &physical.ShuffleRead{Reads: reads, IsSkewed: isSplit, IsCoalesced: !isSplit}
		split = physical.Replace(split, exchanges[side].ID(), a.reading(exchanges[side], read))
	}
	changed, isFree := a.replaceUnlessCostlier(root, join, split)
	if !isFree && !a.Settings.ForceSkewJoin {
		a.note("adaptive.skewLeftWhole")
		return root
	}
	if !isFree {
		changed = a.EnsureRequirements(physical.Replace(root, join.ID(), split))
	}
	for _, note := range notes {
		note()
	}
	return changed
}

// pairPieces gives a task to each pair of a left and a right piece of the same partition.
func pairPieces(pieces [2][][]int) (reads [2][]physical.Read) {
	for p, lefts := range pieces[plan.Left] {
		rights := pieces[plan.Right][p]
		read := func(bounds []int, i int) physical.Read {
			return physical.Read{
				FromPartition: p, ToPartition: p + 1, FromMap: bounds[i], ToMap: bounds[i+1],
				// A whole partition has two bounds on each side.
				Split: len(lefts)+len(rights) > 4,
			}
		}
		for l := range lefts[1:] {
			for r := range rights[1:] {
				reads[plan.Left] = append(reads[plan.Left], read(lefts, l))
				reads[plan.Right] = append(reads[plan.Right], read(rights, r))
			}
		}
	}
	return reads
}

// pieces cuts each skewed partition into ranges of map tasks, and gives their bounds. Any other is one range.
func (a *Adapter) pieces(shuffle *Shuffle, canSplit bool) [][]int {
	sizes := shuffle.sizes()
	ordered := table.Ascending(sizes)
	median := max(1, (ordered[len(ordered)/2]+ordered[(len(ordered)-1)/2])/2)
	threshold := max(a.Settings.SkewMinimum, int64(float64(median)*a.Settings.SkewFactor))
	var total, ordinary int64
	for _, size := range sizes {
		if size <= threshold {
			total, ordinary = total+size, ordinary+1
		}
	}
	target := max(a.Settings.AdvisorySize, total/max(1, ordinary))
	pieces := make([][]int, len(sizes))
	for p, size := range sizes {
		if pieces[p] = []int{0, shuffle.Maps}; canSplit && size > threshold {
			pieces[p] = splitBounds(shuffle.mapSizes(p), target)
		}
	}
	return pieces
}

// splitBounds groups blocks up to the target, and merges a group into the one before if either is small.
func splitBounds(sizes []int64, target int64) []int {
	bounds := []int{0}
	var open int64
	previous := int64(-1)
	closeGroup := func() {
		if previous >= 0 && (10*(open+previous) < 12*target || 5*min(open, previous) < target) {
			bounds, open = bounds[:len(bounds)-1], open+previous
		}
		previous, open = open, 0
	}
	for m, size := range sizes {
		if m > 0 && open+size > target {
			closeGroup()
			bounds = append(bounds, m)
		}
		open += size
	}
	closeGroup()
	return append(bounds, len(sizes))
}
