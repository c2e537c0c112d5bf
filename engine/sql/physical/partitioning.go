package physical

import (
	"fmt"
	"slices"

	"joinlab/engine/sql/expr"
)

// Scheme is a kind of partitioning: Spark's SinglePartition, HashPartitioning, RoundRobinPartitioning or
// RangePartitioning.
type Scheme uint8

// The schemes.
const (
	Single Scheme = iota
	Hash
	RoundRobin
	Ranges
)

// Partitioning says which partition holds a row. The Keys of Ranges are sort keys.
type Partitioning struct {
	Scheme Scheme
	Count  int
	Keys   []*expr.Expr
}

var single = Partitioning{Scheme: Single, Count: 1}

func (p Partitioning) String() string {
	switch p.Scheme {
	case Hash:
		return fmt.Sprintf("hashpartitioning(%s, %d)", expr.List(p.Keys, ", "), p.Count)
	case Ranges:
		return fmt.Sprintf("rangepartitioning(%s, %d)", expr.List(p.Keys, ", "), p.Count)
	case RoundRobin:
		return fmt.Sprintf("RoundRobinPartitioning(%d)", p.Count)
	default:
		return "SinglePartition"
	}
}

// satisfiesClustering tells whether rows that agree on the given keys are sure to share a partition, which is what
// Spark's ClusteredDistribution asks. With no keys, that is all rows.
func (p Partitioning) satisfiesClustering(keys []*expr.Expr) bool {
	if len(keys) == 0 {
		return p.Count == 1
	}
	return p.Scheme != RoundRobin && expr.All(p.Keys, func(key *expr.Expr) bool { return withoutDirection(key).In(keys) })
}

// satisfiesOrder tells whether sorting each partition would be enough to sort all rows.
func (p Partitioning) satisfiesOrder(order []*expr.Expr) bool {
	shared := min(len(p.Keys), len(order))
	return p.Scheme == Single || p.Scheme == Ranges && sameList(p.Keys[:shared], order[:shared])
}

func (p Partitioning) equal(other Partitioning) bool {
	return p.Scheme == other.Scheme && p.Count == other.Count && sameList(p.Keys, other.Keys)
}

// withoutDirection strips a sort key's direction.
func withoutDirection(key *expr.Expr) *expr.Expr {
	if key.Kind == expr.Order {
		return key.Args[0]
	}
	return key
}

// mostAliases bounds the ways in which one partitioning or order is restated.
const mostAliases = 8

// throughAliases restates keys in the columns of a select list, in each way that it offers, up to the first key that
// it drops.
func throughAliases(keys, list []*expr.Expr) [][]*expr.Expr {
	kept, ways := expr.IDs(list), [][]*expr.Expr{nil}
	for _, key := range keys {
		var choices []*expr.Expr
		for _, item := range list {
			if item.Kind == expr.Alias && key.Any(item.Args[0].Same) {
				choices = append(choices, key.ReplaceSame(item.Args, []*expr.Expr{item.Output()}))
			}
		}
		renamed := key.ReplaceSame(expr.Map(list, (*expr.Expr).Unaliased), expr.Outputs(list))
		choices = expr.Keep(append(choices, key, renamed), kept.Covers)
		if choices == nil {
			break
		}
		var longer [][]*expr.Expr
		for _, way := range ways {
			for _, choice := range expr.Unique(choices) {
				longer = append(longer, append(slices.Clip(way), choice))
			}
		}
		ways = longer[:min(len(longer), mostAliases)]
	}
	return ways
}

func partitioningsThrough(child Node, list []*expr.Expr) (known []Partitioning) {
	for _, p := range child.partitionings() {
		for _, keys := range throughAliases(p.Keys, list) {
			if len(keys) == len(p.Keys) {
				known = append(known, Partitioning{p.Scheme, p.Count, keys})
			}
		}
	}
	return known[:min(len(known), mostAliases*mostAliases)]
}

func orderingsThrough(child Node, list []*expr.Expr) (known [][]*expr.Expr) {
	for _, order := range child.orderings() {
		known = append(known, throughAliases(order, list)...)
	}
	return known[:min(len(known), mostAliases*mostAliases)]
}

func ascending(keys []*expr.Expr) []*expr.Expr { return expr.Map(keys, (*expr.Expr).Ascending) }

func sameList(a, b []*expr.Expr) bool { return slices.EqualFunc(a, b, (*expr.Expr).Same) }
