package adaptive

import "joinlab/engine/sql/physical"

// Shuffle is what a finished exchange wrote, as in Spark's MapOutputStatistics.
type Shuffle struct {
	Rows int
	// Bytes is the size of its rows in memory.
	Bytes int64
	Maps  int
	// Blocks has, for each partition, what was written for it.
	Blocks [][]Block
}

// Block is compressed bytes from one map task, which may write several for a partition.
type Block struct {
	Map   int32
	Bytes uint32
}

// sizes sums the blocks of each partition.
func (s *Shuffle) sizes() []int64 {
	sizes := make([]int64, len(s.Blocks))
	for p, blocks := range s.Blocks {
		for _, block := range blocks {
			sizes[p] += int64(block.Bytes)
		}
	}
	return sizes
}

// mapSizes sums the blocks of one partition by map task.
func (s *Shuffle) mapSizes(partition int) []int64 {
	sizes := make([]int64, s.Maps)
	for _, block := range s.Blocks[partition] {
		sizes[block.Map] += int64(block.Bytes)
	}
	return sizes
}

// measured finds the shuffle that a side's size is taken from, or nil.
func (a *Adapter) measured(node physical.Node) *Shuffle {
	for physical.StageOf(node) == 0 && len(physical.Shown(node)) == 1 {
		node = node.Children()[0]
	}
	return a.Shuffles[node.ID()]
}

// exchangeOf finds the finished shuffle that a node is, or reads. Otherwise it is nil.
func exchangeOf(node physical.Node) *physical.ShuffleExchange {
	if read, isRead := node.(*physical.ShuffleRead); isRead {
		return read.Exchange()
	} else if shuffle, isShuffle := node.(*physical.ShuffleExchange); isShuffle && shuffle.Number > 0 {
		return shuffle
	}
	return nil
}

// readsOf is how a finished shuffle is read so far.
func (a *Adapter) readsOf(node physical.Node) []physical.Read {
	if read, isRead := node.(*physical.ShuffleRead); isRead {
		return read.Reads
	}
	return WholePartitions(exchangeOf(node).Target.Count, a.Shuffles[node.ID()].Maps)
}

// WholePartitions has one task for each partition.
func WholePartitions(partitions, maps int) []physical.Read {
	reads := make([]physical.Read, partitions)
	for p := range reads {
		reads[p] = physical.Read{FromPartition: p, ToPartition: p + 1, ToMap: maps}
	}
	return reads
}

// reading makes the AQEShuffleRead that takes the place of a finished exchange, or of an earlier read of it.
func (a *Adapter) reading(node physical.Node, read *physical.ShuffleRead) physical.Node {
	read.Child = exchangeOf(node)
	return a.Add(read, node.Logical())
}
