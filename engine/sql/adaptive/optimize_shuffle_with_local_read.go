package adaptive

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
)

// optimizeShuffleWithLocalRead is Spark's OptimizeShuffleWithLocalRead. Once a join has become a broadcast, its keys
// need not be brought together. So each task reads what one map task wrote, and no rows cross the network.
//
//	BroadcastHashJoin         BroadcastHashJoin
//	:- Exchange          =>   :- AQEShuffleRead local
//	                          :  +- Exchange
func (a *Adapter) optimizeShuffleWithLocalRead(root physical.Node) physical.Node {
	for _, node := range Pending(NextStage(root)) {
		if join, isJoin := node.(*physical.Join); isJoin && join.Strategy == physical.BroadcastHashJoin {
			root = a.addLocalRead(root, join.Streamed())
		} else if broadcast, isBroadcast := node.(*physical.BroadcastExchange); isBroadcast {
			root = a.addLocalRead(root, broadcast.Child)
		}
	}
	return root
}

// addLocalRead changes the input of a broadcast, or the streamed input of a broadcast join, if that is a shuffle.
func (a *Adapter) addLocalRead(root, node physical.Node) physical.Node {
	exchange := exchangeOf(node)
	if exchange == nil || exchange.Origin != physical.Required || exchange.Target.Scheme == physical.Single {
		return root
	}
	maps, tasks, partitions := a.Shuffles[exchange.ID()].Maps, len(a.readsOf(node)), exchange.Target.Count
	mapBounds := frontLoadedBounds(maps, min(maps, tasks))
	partitionBounds := frontLoadedBounds(partitions, max(1, tasks/max(1, maps)))
	var reads []physical.Read
	for m := 1; m < len(mapBounds); m++ {
		for p := 1; p < len(partitionBounds); p++ {
			reads = append(reads, physical.Read{
				FromPartition: partitionBounds[p-1], ToPartition: partitionBounds[p],
				FromMap: mapBounds[m-1], ToMap: mapBounds[m],
			})
		}
	}
	root, _ = a.replaceUnlessCostlier(root, node, a.reading(node, &physical.ShuffleRead{Reads: reads, IsLocal: true}))
	return root
}

// frontLoadedBounds cuts items into parts, of which the first take the remainder.
func frontLoadedBounds(items, parts int) []int {
	parts = max(1, parts)
	return expr.Map(table.Sequence(0, parts+1), func(i int32) int {
		return int(i)*(items/parts) + min(int(i), items%parts)
	})
}
