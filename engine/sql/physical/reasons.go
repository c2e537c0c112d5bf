package physical

import (
	"fmt"
	"strconv"
	"strings"

	"joinlab/engine/sql/plan"
)

// Choice says in words why one join runs as it does.
type Choice struct {
	Node         int      `json:"node"`
	Strategy     Strategy `json:"strategy"`
	Why          string   `json:"why"`
	Losers       []Loser  `json:"losers"`
	IgnoredHints []string `json:"ignoredHints"`
	Warnings     []string `json:"warnings"`
}

// Loser is a strategy that was not chosen.
type Loser struct {
	Strategy Strategy `json:"strategy"`
	Why      string   `json:"why"`
}

// Sizes of a broadcast: past the first it strains a default driver, and past the second Spark refuses it.
const (
	heavyBroadcast   = 1 << 30
	largestBroadcast = 8 << 30
)

// unknownAbove tells an unknown size, however projections have scaled it, from any real one.
const unknownAbove = 1 << 55

// Bytes writes a size as Spark does.
func Bytes(size float64) string {
	unit := 0
	for ; size >= 1024 && unit < 5; unit++ {
		size /= 1024
	}
	number := strings.TrimSuffix(strconv.FormatFloat(size, 'f', 1, 64), ".0")
	return number + " " + [...]string{"B", "KiB", "MiB", "GiB", "TiB", "PiB"}[unit]
}

// SideName is the table on one side of a join, where there is only one.
func SideName(join *Join, side plan.Side) string {
	if input := TableOf(join.Sides[side]); input != nil && input.Name != "" {
		return input.Name
	}
	return "the " + side.String() + " side"
}

// reasons puts a joinSelection into words.
type reasons struct {
	*joinSelection
	names [2]string
}

func (s *joinSelection) explain(join *Join) Choice {
	r := reasons{s, [2]string{SideName(join, plan.Left), SideName(join, plan.Right)}}
	choice := Choice{
		Node: join.ID(), Strategy: s.strategy, Why: r.whyWon(), IgnoredHints: []string{}, Warnings: r.warnings(join),
	}
	for _, strategy := range []Strategy{BroadcastHashJoin, SortMergeJoin, ShuffledHashJoin, NestedLoopJoin, CartesianProduct} {
		if strategy != s.strategy {
			choice.Losers = append(choice.Losers, Loser{strategy, r.whyLost(strategy)})
		}
	}
	for _, side := range plan.Sides {
		if why := r.whyIgnored(side); why != "" {
			ignored := fmt.Sprintf("The %s hint on %s is ignored: %s.", s.join.Hints[side], r.names[side], why)
			choice.IgnoredHints = append(choice.IgnoredHints, ignored)
		}
	}
	return choice
}

var hintFor = map[Strategy]string{
	BroadcastHashJoin: plan.BroadcastHint, NestedLoopJoin: plan.BroadcastHint, SortMergeJoin: plan.MergeHint,
	ShuffledHashJoin: plan.ShuffleHashHint, CartesianProduct: plan.ReplicateHint,
}

func (r reasons) sized(side plan.Side) string {
	if r.sizes[side] > unknownAbove {
		return "Spark does not know the size of " + r.names[side]
	}
	return r.names[side] + " is estimated at " + Bytes(r.sizes[side])
}

func (r reasons) threshold() string {
	return "the broadcast threshold of " + Bytes(float64(r.settings.BroadcastThreshold))
}

func (r reasons) whyWon() string {
	built := r.names[r.build]
	switch {
	case r.ground == byNullAwareness:
		return "NOT IN must know whether " + built + " holds any NULL, so Spark always broadcasts it, whatever its size."
	case r.ground == byHint && (r.strategy == SortMergeJoin || r.strategy == CartesianProduct):
		return "The " + hintFor[r.strategy] + " hint asks for it."
	case r.ground == byHint:
		return "The " + hintFor[r.strategy] + " hint on " + built + " asks for it."
	case r.strategy == ShuffledHashJoin:
		return "Sort-merge is not preferred, and " + r.sized(r.build) +
			": at most a third of the other side, and small enough to hash a partition at a time."
	case r.strategy == BroadcastHashJoin:
		return "The join has an equality key, and " + r.sized(r.build) + ", within " + r.threshold() + "."
	case r.isEqui && r.strategy == NestedLoopJoin:
		return "A single join cannot be merged, and no side is known to be small enough to hash."
	case r.strategy == SortMergeJoin:
		return "It is the default for a join with an equality key, when no side can be broadcast."
	case r.strategy == CartesianProduct:
		return "There is no equality key and no side is known to be small, so every partition is paired with every other."
	case r.ground == bySize:
		return "There is no equality key, so every pair is tested, and " + r.sized(r.build) +
			", within " + r.threshold() + "."
	}
	return "There is no equality key, and nothing else can run " + r.join.Type.Words() +
		" without one, so Spark broadcasts " + built + " whatever its size."
}

func (r reasons) whyLost(strategy Strategy) string {
	needsKey := strategy != NestedLoopJoin && strategy != CartesianProduct
	switch {
	case strategy == CartesianProduct && !r.join.Type.IsInner():
		return "It can only run inner and cross joins."
	case r.nullAware:
		return "NOT IN on one column always runs as a null-aware broadcast."
	case needsKey && !r.isEqui:
		return "It needs an = or <=> between the two sides, ANDed with the rest of the condition."
	case strategy == BroadcastHashJoin && r.join.Type == plan.FullOuter:
		return "A full join keeps the unmatched rows of both sides, so neither can be broadcast."
	case strategy == NestedLoopJoin && r.isEqui:
		return "The join has an equality key, so there is no need to test every pair."
	case r.ground == byHint:
		return "The " + hintFor[r.strategy] + " hint comes first."
	case strategy == CartesianProduct && r.isEqui:
		return "With an equality key, only a shuffle_replicate_nl hint picks it."
	case r.ground == bySize && r.strategy != ShuffledHashJoin:
		return "A side that is small enough to broadcast comes first, since it needs no shuffle."
	case strategy == SortMergeJoin:
		return "spark.sql.join.preferSortMergeJoin is false, and a side is small enough to hash."
	case strategy == ShuffledHashJoin && r.settings.PreferSortMerge:
		return "It needs a shuffle_hash hint, or spark.sql.join.preferSortMergeJoin set to false."
	case strategy == ShuffledHashJoin:
		return "No side that it may build is known to be at most a third of the other, " +
			"and under the broadcast threshold times the shuffle partitions."
	}
	return r.whyNoBroadcast(strategy)
}

func (r reasons) whyNoBroadcast(strategy Strategy) string {
	if r.settings.BroadcastThreshold < 0 {
		return "Automatic broadcast is turned off, and no usable hint asks for one."
	}
	var causes []string
	for _, side := range plan.Sides {
		switch {
		case strategy == BroadcastHashJoin && !r.join.Type.CanBroadcast(side):
			causes = append(causes, r.cannotBuild(side))
		case r.sizes[side] > unknownAbove:
			causes = append(causes, r.sized(side))
		default:
			causes = append(causes, r.sized(side)+", over "+r.threshold())
		}
	}
	return "No side can be broadcast: " + strings.Join(causes, ", and ") + "."
}

func (r reasons) cannotBuild(side plan.Side) string {
	if !r.join.Type.CanBuild(side) {
		return r.join.Type.Words() + " looks each left row up, so only the right table can be held in memory"
	} else if r.join.Type == plan.FullOuter {
		return "a full join keeps every row of both tables, so neither can be broadcast"
	}
	return r.join.Type.Words() + " keeps every " + side.String() + " row, so only the " + side.Other().String() +
		" table can be broadcast"
}

// whyIgnored is empty for a side with no hint, or whose hint was followed.
func (r reasons) whyIgnored(side plan.Side) string {
	hint, t := r.join.Hints[side], r.join.Type
	namesBuild := hint == plan.BroadcastHint || hint == plan.ShuffleHashHint
	switch {
	case hint == "" || hint == hintFor[r.strategy] && (r.build == side || !namesBuild):
		return ""
	case r.nullAware:
		return "NOT IN always broadcasts its subquery"
	case hint == plan.ReplicateHint && !t.IsInner():
		return "only inner and cross joins can run as a cartesian product"
	case !r.isEqui && (hint == plan.MergeHint || hint == plan.ShuffleHashHint):
		return "the join has no equality key"
	case r.isEqui && hint == plan.BroadcastHint && !t.CanBroadcast(side),
		hint == plan.ShuffleHashHint && !t.CanBuild(side):
		return r.cannotBuild(side)
	}
	return "the " + r.join.Hints[side.Other()] + " hint on " + r.names[side.Other()] + " wins"
}

func (r reasons) warnings(join *Join) []string {
	switch size := r.sizes[r.build]; {
	case !join.IsBroadcast() || size > unknownAbove || size < heavyBroadcast:
		return []string{}
	case size >= largestBroadcast:
		return []string{"This broadcast will fail: " + r.sized(r.build) +
			", and Spark refuses to broadcast 8 GiB or more."}
	}
	return []string{"This broadcast may fail: " + r.sized(r.build) +
		". The driver must collect all of it, and spark.driver.maxResultSize is 1 GiB by default."}
}
