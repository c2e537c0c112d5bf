package adaptive

import (
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/sql/physical"
)

// coalesceShufflePartitions is Spark's CoalesceShufflePartitions. It gives neighbouring small partitions to one task.
//
//	partitions of 10, 20, 30 and 60 MB, with a target of 64 MB   =>   tasks of 10 + 20 + 30 and of 60 MB
func (a *Adapter) coalesceShufflePartitions(root physical.Node) physical.Node {
	groups := coalesceGroups(NextStage(root))
	for _, group := range groups {
		root = a.coalesceGroup(root, group, len(groups))
	}
	return root
}

// coalesceGroups groups the shuffles that must be coalesced alike, such as the two sides of a join.
func coalesceGroups(node physical.Node) (groups [][]physical.Node) {
	switch {
	case exchangeOf(node) != nil:
		return [][]physical.Node{{node}}
	case physical.StageOf(node) > 0:
		return nil
	}
	for _, child := range node.Children() {
		groups = append(groups, coalesceGroups(child)...)
	}
	join, isJoin := node.(*physical.Join)
	if union, isUnion := node.(*physical.Union); isJoin && join.IsShuffled() || isUnion && union.IsAligned() {
		if physical.ReadsHashedTable(node) {
			return nil // The shuffles must keep as many partitions as the table has.
		}
		return [][]physical.Node{slices.Concat(groups...)}
	}
	return groups
}

// coalesceGroup coalesces one of several groups, which share the cores between them.
func (a *Adapter) coalesceGroup(root physical.Node, group []physical.Node, groups int) physical.Node {
	isFixed := func(node physical.Node) bool {
		exchange := exchangeOf(node)
		return exchange.Origin == physical.ByNumber || exchange.Target.Scheme == physical.Single ||
			exchange.Target.Count != exchangeOf(group[0]).Target.Count
	}
	if len(group) == 0 || slices.ContainsFunc(group, isFixed) {
		return root
	}
	sizes, total := make([]int64, exchangeOf(group[0]).Target.Count), int64(0)
	for _, node := range group {
		for p, size := range a.Shuffles[exchangeOf(node).ID()].sizes() {
			sizes[p], total = sizes[p]+size, total+size
		}
	}
	wanted := int64(1)
	if a.Settings.ParallelismFirst {
		wanted = int64(max(1, a.Settings.Parallelism/groups))
	}
	target := max(a.Settings.MinPartitionSize, min(a.Settings.AdvisorySize, (total+wanted-1)/wanted))
	for _, node := range group {
		reads := mergeReads(a.readsOf(node), sizes, target, a.Settings.MinPartitionSize)
		if len(reads) == len(a.readsOf(node)) {
			return root
		}
		earlier, _ := node.(*physical.ShuffleRead)
		read := &physical.ShuffleRead{Reads: reads, IsCoalesced: true, IsSkewed: earlier != nil && earlier.IsSkewed}
		root = physical.Replace(root, node.ID(), a.reading(node, read))
	}
	return root
}

// mergeReads coalesces each run of whole partitions that lies between split ones.
func mergeReads(reads []physical.Read, sizes []int64, target, least int64) (merged []physical.Read) {
	for len(reads) > 0 {
		first, length := reads[0], slices.IndexFunc(reads, func(read physical.Read) bool { return read.Split })
		if length == 0 {
			merged, reads = append(merged, first), reads[1:]
			continue
		}
		if length < 0 {
			length = len(reads)
		}
		bounds := coalescedBounds(sizes[first.FromPartition:][:length], target, least)
		for i := 1; i < len(bounds); i++ {
			merged = append(merged, physical.Read{
				FromPartition: first.FromPartition + bounds[i-1],
				ToPartition:   first.FromPartition + bounds[i],
				ToMap:         first.ToMap,
			})
		}
		reads = reads[length:]
	}
	return merged
}

// coalescedBounds starts a new task wherever the next partition would take the current one past the target size.
// A task that would be smaller than least joins its smaller neighbour instead.
func coalescedBounds(sizes []int64, target, least int64) []int {
	bounds := []int{0}
	var open, previous int64
	for p, size := range sizes {
		switch last := len(bounds) - 1; {
		case p == bounds[last] || open+size <= target:
		case open >= least:
			bounds, previous, open = append(bounds, p), open, 0
		case previous > 0 && previous < size:
			bounds[last], previous, open = p, previous+open, 0
		}
		open += size
	}
	if open < least && previous > 0 {
		bounds = bounds[:len(bounds)-1]
	}
	return append(bounds, len(sizes))
}

// NoteCoalescing adds to the changes the coalescing that a finished plan shows.
func (a *Adapter) NoteCoalescing(root physical.Node) {
	for _, node := range physical.Collect[*physical.ShuffleRead](root) {
		whole := slices.DeleteFunc(slices.Clone(node.Reads), func(read physical.Read) bool { return read.Split })
		partitions := 0
		for _, read := range whole {
			partitions += read.ToPartition - read.FromPartition
		}
		if !node.IsLocal && partitions > len(whole) {
			a.note("adaptive.coalesced", "partitions", partitions, "tasks", len(whole))
		}
	}
	a.Changes = slices.CompactFunc(a.Changes, message.Message.Equal)
}
