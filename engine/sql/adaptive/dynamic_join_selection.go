package adaptive

import (
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// dynamicJoinSelection turns a sort-merge join into a hash join if a side has proved small. In Spark,
// DynamicJoinSelection only adds hints, and JoinSelection then chooses again with the measured sizes. This does both.
//
//	SortMergeJoin              BroadcastHashJoin BuildRight
//	:- Sort                    :- Exchange
//	:  +- Exchange        =>   +- BroadcastExchange
//	+- Sort                       +- Exchange
//	   +- Exchange
func (a *Adapter) dynamicJoinSelection(join *physical.Join, inputs [2]physical.Node) (physical.Node, message.Message) {
	if join.Strategy != physical.SortMergeJoin || slices.Contains(join.Plan().Hints[:], plan.MergeHint) ||
		physical.AreCollated(join.Keys[plan.Left]) {
		return nil, message.Message{}
	}
	for _, option := range []struct {
		strategy physical.Strategy
		suits    func(join *physical.Join, side plan.Side) bool
	}{
		{physical.BroadcastHashJoin, a.canBroadcast},
		{physical.ShuffledHashJoin, a.prefersShuffledHashJoin},
	} {
		sides := slices.DeleteFunc([]plan.Side{plan.Right, plan.Left}, func(side plan.Side) bool {
			return a.measured(inputs[side]) == nil || !option.suits(join, side)
		})
		if len(sides) == 0 {
			continue
		}
		build := slices.MinFunc(sides, func(x, y plan.Side) int {
			return int(a.measured(inputs[x]).Bytes - a.measured(inputs[y]).Bytes)
		})
		replacement := physical.Edit(join, func(join *physical.Join) {
			join.Strategy, join.Build, join.Sides = option.strategy, build, inputs
		})
		size := physical.Bytes(float64(a.measured(inputs[build]).Bytes))
		name := physical.SideName(join, build)
		if option.strategy == physical.BroadcastHashJoin {
			return replacement, message.New("adaptive.broadcast", "table", name, "size", size)
		}
		return replacement, message.New("adaptive.hashed", "table", name, "size", size)
	}
	return nil, message.Message{}
}

// hasManyEmptyPartitions tells whether few of a side's partitions hold rows. Most tasks of a shuffled join then end at
// once, so Spark would rather not broadcast.
func (a *Adapter) hasManyEmptyPartitions(join *physical.Join, side plan.Side) bool {
	shuffle := a.Shuffles[withoutSorts(join)[side].ID()]
	if shuffle == nil {
		return false
	}
	filled := len(slices.DeleteFunc(shuffle.sizes(), func(size int64) bool { return size == 0 }))
	return float64(filled)/float64(len(shuffle.Blocks)) < a.Settings.SparseRatio
}

func (a *Adapter) canBroadcast(join *physical.Join, side plan.Side) bool {
	keepsOther := join.Type.KeepsUnmatched(side.Other())
	// These are the cases in which Spark adds its NO_BROADCAST_HASH hint.
	isDemoted := !keepsOther && a.hasManyEmptyPartitions(join, side) ||
		keepsOther && !a.hasManyEmptyPartitions(join, side) && a.hasManyEmptyPartitions(join, side.Other())
	return join.Type.CanBroadcast(side) && !isDemoted &&
		a.measured(join.Sides[side]).Bytes <= a.Settings.AdaptiveBroadcastThreshold
}

// prefersShuffledHashJoin tells whether every partition of a side is within maxShuffledHashJoinLocalMapThreshold.
func (a *Adapter) prefersShuffledHashJoin(join *physical.Join, side plan.Side) bool {
	limit := a.Settings.LocalHashLimit
	return join.Type.CanBuild(side) && limit >= a.Settings.AdvisorySize &&
		slices.Max(a.measured(join.Sides[side]).sizes()) <= limit
}
