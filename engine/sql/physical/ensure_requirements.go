package physical

import (
	"cmp"
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// requirement is what an operator needs of its one input.
type requirement struct {
	distribution distribution
	// keys belong to the distribution, and order is that within each partition.
	keys, order []*expr.Expr
}

// distribution is one of Spark's. Rows that are clustered by no keys are all in one partition.
type distribution uint8

const (
	unspecified distribution = iota
	clustered
	ordered
)

func requirementOf(node Node) requirement {
	if demanding, hasDemands := node.(interface{ requires() requirement }); hasDemands {
		return demanding.requires()
	}
	return requirement{}
}

// EnsureRequirements adds the shuffles, broadcasts and sorts that operators need and do not yet have.
// It leaves alone the stages that have run.
//
//	SortMergeJoin [a.k], [b.k]        SortMergeJoin [a.k], [b.k]
//	:- a                         =>   :- Sort [a.k]
//	+- b                              :  +- Exchange hashpartitioning(a.k)
//	                                  :     +- a
//	                                  +- Sort [b.k]
//	                                     +- Exchange hashpartitioning(b.k)
//	                                        +- b
func (p *Planner) EnsureRequirements(node Node) Node {
	if StageOf(node) > 0 || len(node.Children()) == 0 {
		return node
	}
	node = MapChildren(node, p.EnsureRequirements)
	if join, isJoin := node.(*Join); isJoin {
		return p.prepareSides(join)
	}
	needs := requirementOf(node)
	return MapChildren(node, func(child Node) Node {
		return p.sortedBy(p.distributed(child, needs, node), needs.order, node)
	})
}

func (p *Planner) prepareSides(join *Join) Node {
	if join.IsShuffled() && !join.Skewed {
		join = p.coPartition(join)
	}
	sides := join.Sides
	for _, side := range plan.Sides {
		switch {
		case join.Strategy == SortMergeJoin:
			sides[side] = p.sortedBy(sides[side], ascending(join.Keys[side]), join)
		case join.IsBroadcast() && side == join.Build && !Is[*BroadcastExchange](sides[side]):
			exchange := &BroadcastExchange{Stage{Unary: Over(sides[side])}, join.Keys[side], join.NullAware}
			sides[side] = p.Add(exchange, join.Logical())
		}
	}
	return WithChildren(join, sides[:]...)
}

func (p *Planner) distributed(child Node, needs requirement, parent Node) Node {
	target, isMet := Partitioning{Hash, p.Settings.ShufflePartitions, needs.keys}, Partitioning.satisfiesClustering
	switch {
	case needs.distribution == unspecified:
		return child
	case needs.distribution == ordered:
		target.Scheme, isMet = Ranges, Partitioning.satisfiesOrder
	case len(needs.keys) == 0:
		target = single
	}
	if slices.ContainsFunc(child.partitionings(), func(known Partitioning) bool { return isMet(known, needs.keys) }) {
		return child
	}
	return p.shuffled(child, target, parent)
}

func (p *Planner) shuffled(child Node, target Partitioning, parent Node) Node {
	return p.Add(&ShuffleExchange{Stage{Unary: Over(child)}, target, Required}, parent.Logical())
}

func (p *Planner) sortedBy(child Node, keys []*expr.Expr, parent Node) Node {
	if len(keys) == 0 || isSortedBy(child, keys) {
		return child
	}
	return p.Add(&Sort{Unary: Over(child), Keys: keys}, parent.Logical())
}

func isSortedBy(node Node, keys []*expr.Expr) bool { return anyStartsWith(node.orderings(), keys) }

func anyStartsWith(orderings [][]*expr.Expr, keys []*expr.Expr) bool {
	return slices.ContainsFunc(orderings, func(known []*expr.Expr) bool {
		return sameList(known[:min(len(known), len(keys))], keys)
	})
}

// hashPartitionCount counts the partitions of a node that is hashed by exactly these keys, or gives 0.
func hashPartitionCount(node Node, keys []*expr.Expr) int {
	for _, p := range node.partitionings() {
		if p.Scheme == Hash && sameList(p.Keys, keys) {
			return p.Count
		}
	}
	return 0
}

// maxSinglePartitionBytes is how big a side may be for a join to stay in one partition. It is the default of
// spark.sql.maxSinglePartitionBytes.
const maxSinglePartitionBytes = 128 << 20

func isSmallAndSingle(node Node) bool {
	return slices.ContainsFunc(node.partitionings(), func(p Partitioning) bool { return p.Scheme == Single }) &&
		plan.Size(node.Logical()) <= maxSinglePartitionBytes
}

// coPartition brings equal keys of both sides to the same partition, and reuses a side's hashing where it can.
func (p *Planner) coPartition(join *Join) *Join {
	if isSmallAndSingle(join.Sides[plan.Left]) && isSmallAndSingle(join.Sides[plan.Right]) {
		return join
	}
	join = reorderJoinKeys(join)
	sides, isShuffle := join.Sides, Is[*ShuffleExchange]
	var counts [2]int
	for side, child := range sides {
		counts[side] = hashPartitionCount(child, join.Keys[side])
	}
	if counts[plan.Left] > 0 && counts[plan.Left] == counts[plan.Right] &&
		(!isShuffle(sides[plan.Left]) || !isShuffle(sides[plan.Right])) {
		return join
	}
	// A side that is already hashed without an exchange of its own sets the number of partitions, which spares it a
	// shuffle. Otherwise the largest number wins.
	settled, most := 0, p.Settings.ShufflePartitions
	for side, child := range sides {
		if most = max(most, counts[side]); !isShuffle(child) {
			settled = max(settled, counts[side])
		}
	}
	most = cmp.Or(settled, most)
	for side, child := range sides {
		target := Partitioning{Hash, most, join.Keys[side]}
		switch shuffle, isShuffle := child.(*ShuffleExchange); {
		case counts[side] == most:
		case isShuffle && shuffle.Number == 0 && shuffle.Target.satisfiesClustering(target.Keys):
			sides[side] = Edit(shuffle, func(shuffle *ShuffleExchange) { shuffle.Target = target })
		default:
			sides[side] = p.shuffled(child, target, join)
		}
	}
	return WithChildren(join, sides[:]...).(*Join)
}

// reorderJoinKeys reorders a join's keys to match a side that is already hashed by them.
func reorderJoinKeys(join *Join) *Join {
	for side, child := range join.Sides {
		for _, p := range child.partitionings() {
			places := expr.Map(p.Keys, func(key *expr.Expr) int { return slices.IndexFunc(join.Keys[side], key.Same) })
			if p.Scheme == Hash && len(expr.Unique(p.Keys)) == len(places) && len(places) == len(join.Keys[side]) &&
				!slices.Contains(places, -1) {
				return Edit(join, func(reordered *Join) {
					for s, keys := range join.Keys {
						reordered.Keys[s] = expr.Map(places, func(place int) *expr.Expr { return keys[place] })
					}
				})
			}
		}
	}
	return join
}
