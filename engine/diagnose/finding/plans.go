package finding

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Thresholds below which a slow plan is not worth a word.
const (
	// manyRows is the least rows of a task that straggles, and of a table worth sparing a shuffle.
	manyRows = 10_000
	// manyPairs is the least rows of a cross join that was asked for.
	manyPairs = 1_000_000
	// straggle is how many times the mean of the others the largest task must read.
	straggle = 3
	// lopsided is how many times more rows the large table has than the one to broadcast.
	lopsided = 10
	// broadcastBytes is Spark's default threshold.
	broadcastBytes = 10 << 20
)

// everyPair fires for a join without an equality key.
func (x *exam) everyPair() {
	pairs := x.Size(plan.Left) * x.Size(plan.Right)
	sizes := rowCount(x.Size(plan.Left)) + " × " + rowCount(x.Size(plan.Right))
	var join *physical.Join
	if x.Outcome != nil {
		join = scenario.MainOperator(x.Outcome.Physical.Root)
	}
	// A later filter may have become the condition.
	isProduct := x.Join.Condition == nil && (x.Outcome == nil || join != nil && join.Plan().Condition == nil)
	if isProduct && !x.Type.IsExistence() && (x.Type != plan.Cross || pairs >= manyPairs) {
		x.report("cross-product", warning, "Every row is paired with every other", "The join has no condition, so %s give %s.", sizes, rowCount(pairs))
		if names := x.sharedNames(); names != nil {
			x.offer("Join on "+strings.Join(names, ", "), func(s *scenario.Scenario) {
				if s.Join.On = names; x.Type == plan.Cross {
					s.Join.How = new("inner")
				}
			})
		}
		return
	}
	if join == nil || join.Keys[plan.Left] != nil || join.Condition == nil {
		return
	}
	x.report("nested-loop", either(pairs < manyPairs, tip, warning), "Every pair of rows is tested", "Spark runs a %s, which tests %s = %s. Ten times the rows on each side take a hundred times as long.",
		join.Strategy, sizes, lineage.Count(pairs, "pair"))
	switch {
	case x.IsNotIn():
		x.say("NOT IN on several columns cannot be hashed, but NOT EXISTS can.")
		x.offer("Use NOT EXISTS", func(s *scenario.Scenario) { s.Join.Via = frame.NotExists })
	case x.Keys != nil && slices.Contains(join.Plan().Hints[:], plan.ReplicateHint):
		x.say("The %s hint asks for that, although the join has a key.", plan.ReplicateHint)
		x.offer("Remove the hint", func(s *scenario.Scenario) { s.Left.Hint, s.Right.Hint = "", "" })
	default:
		x.say("An = between the tables, ANDed with the rest, would limit it to the rows that share a key.")
	}
}

func (x *exam) sharedNames() (names []string) {
	for _, left := range x.Sides[plan.Left].Refs {
		if slices.ContainsFunc(x.Sides[plan.Right].Refs, func(right *expr.Expr) bool { return x.Settings.SameName(left.Name, right.Name) }) {
			names = append(names, left.Name)
		}
	}
	return names
}

// ignoredIn lists why a plan ignores hints on the scenario's join.
func ignoredIn(root physical.Node, choices []physical.Choice) []string {
	for _, choice := range choices {
		if join := scenario.MainOperator(root); join != nil && choice.Node == join.ID() {
			return expr.Map(choice.IgnoredHints, message.Message.String)
		}
	}
	return nil
}

func (x *exam) ignoredHints() {
	if x.Written.Left.Hint+x.Written.Right.Hint == "" {
		return
	}
	reasons := ignoredIn(x.Outcome.Physical.Root, x.Outcome.Planner.Choices)
	if len(reasons) == 0 {
		return
	}
	x.report("ignored-hint", warning, "A hint is ignored", "%s Spark plans a %s, and raises no error.", strings.Join(reasons, " "), scenario.MainOperator(x.Outcome.Physical.Root).Strategy)
	offerIfHeeded := func(label string, change func(*scenario.Scenario)) {
		if _, q := x.plan(change); q != nil && len(ignoredIn(q.Physical.Root, q.Planner.Choices)) == 0 {
			x.offer(label, change)
		}
	}
	for _, side := range plan.Sides {
		hint, other := x.Written.Table(side).Hint, side.Other()
		if hint != "" && x.Written.Table(other).Hint == "" && (x.Size(other) <= x.Size(side) || x.Size(other) < manyRows) {
			offerIfHeeded("Move the hint to "+x.Name(other), func(s *scenario.Scenario) { s.Table(side).Hint, s.Table(other).Hint = "", hint })
		}
	}
	for _, side := range plan.Sides {
		// The hint that is heeded stays.
		if strings.Contains(reasons[0], " hint on "+x.Name(side)+" is ignored") {
			offerIfHeeded("Remove the hint on "+x.Name(side), func(s *scenario.Scenario) { s.Table(side).Hint = "" })
		}
	}
	x.offer("Remove the hints", func(s *scenario.Scenario) { s.Left.Hint, s.Right.Hint = "", "" })
}

// couldBroadcast stays quiet where the user has chosen the strategy, by a hint, a salt or the threshold.
func (x *exam) couldBroadcast() {
	join, written := scenario.MainOperator(x.Outcome.Physical.Root), x.Written
	if join == nil || !join.IsShuffled() || x.Outcome.Explosion != nil || written.Left.Hint+written.Right.Hint != "" || written.Salt != nil || x.Settings.BroadcastThreshold < 0 {
		return
	}
	for _, side := range plan.Sides {
		large, edge := x.Size(side.Other()), x.Outcome.Result.Edge(join.Sides[x.JoinSide(side)])
		if edge != nil && edge.Bytes <= broadcastBytes && large >= max(manyRows, lopsided*x.Size(side)) && join.Type.CanBroadcast(x.JoinSide(side)) {
			x.report("could-broadcast", tip, "One side is small enough to broadcast", "%s has only %s (%s), yet the plan shuffles all %s of %s. A broadcast leaves those where they are.",
				x.Name(side), rowCount(edge.Rows), physical.Bytes(float64(edge.Bytes)), rowCount(large), x.Name(side.Other()))
			x.offer("Broadcast "+x.Name(side), func(s *scenario.Scenario) { s.Table(side).Hint = plan.BroadcastHint })
		}
	}
}

// straggler gives the rows that the join's largest task read, and the mean of the others.
func (x *exam) straggler() (largest, mean int) {
	if join := scenario.MainOperator(x.Outcome.Result.Final); x.Outcome.Explosion != nil || join == nil || !join.IsShuffled() {
		return 0, 0
	}
	total, tasks := 0, 0
	for _, stage := range x.Outcome.Result.Stages {
		for i := 0; i < len(stage.Tasks) && stage.Joins; i++ {
			rows := stage.Tasks[i].InputRows[plan.Left] + stage.Tasks[i].InputRows[plan.Right]
			largest, total, tasks = max(largest, rows), total+rows, tasks+1
		}
	}
	if tasks < 2 {
		return 0, 0
	}
	return largest, (total - largest) / (tasks - 1)
}

// commonKeys has the first row of each key of a side that reaches the shuffle in at least that many rows, the commonest first.
func (x *exam) commonKeys(side plan.Side, least int) []int32 {
	seen := make([]bool, len(x.Sizes[side]))
	rows := x.where(side, func(row int) bool {
		group := x.Groups[side][row]
		isNew := !seen[group]
		seen[group] = true
		return isNew && int(x.Sizes[side][group]) >= least && (x.Comparable[side].Has(row) || x.KeepsUnmatched(side))
	})
	rows = table.Sorted(rows, func(a, b int32) int { return x.rowsWithKey(side, b) - x.rowsWithKey(side, a) })
	return rows
}

func (x *exam) rowsWithKey(side plan.Side, row int32) int {
	return int(x.Sizes[side][x.Groups[side][row]])
}

// skew fires when one task reads far more than the others, and one key is at least a third of that.
func (x *exam) skew() {
	largest, mean := x.straggler()
	if largest < max(manyRows, straggle*mean) {
		return
	}
	common := [2][]int32{x.commonKeys(plan.Left, largest/3), x.commonKeys(plan.Right, largest/3)}
	side := plan.Left
	if len(common[side]) == 0 || len(common[plan.Right]) > 0 && x.rowsWithKey(plan.Right, common[plan.Right][0]) > x.rowsWithKey(side, common[side][0]) {
		side = plan.Right
	}
	if len(common[side]) == 0 {
		return
	}
	hot := common[side][0]
	isNull, count := !x.Comparable[side].Has(int(hot)), x.rowsWithKey(side, hot)
	x.report(either(isNull, "null-hot-key", "skew"), warning, either(isNull, "NULL is the hot key", "One key is hot"),
		"%s of %s (%d%%) have %s, so one task reads %s while the others average %s.", rowCount(count), x.Name(side), 100*count/x.Size(side),
		either(isNull, "a NULL key", x.Describe(side, int(hot), side)), rowCount(largest), rowCount(mean))
	if isNull {
		x.say("They can match nothing, but the join keeps them, and all hash to one partition.")
	}
	x.show(side, x.where(side, func(row int) bool { return x.Groups[side][row] == x.Groups[side][hot] }))
	x.offerSalt(side, count)
}

// offerSalt salts only the common keys if it can, which spares copying the others.
func (x *exam) offerSalt(side plan.Side, hottest int) {
	salt := &scenario.Salt{Side: side.String(), Buckets: 4 * min(x.Settings.ShufflePartitions, 16)}
	if old := x.Written.Salt; x.Written.Join.Via != "" || old != nil && old.Side == salt.Side && old.Buckets >= salt.Buckets && old.HotKeys == nil {
		return
	}
	common := x.commonKeys(side, hottest/8)
	if len(common) <= 10 && x.keyColumns(plan.Left) != nil && x.keyColumns(plan.Right) != nil {
		for _, row := range common {
			var key []*scenario.Scalar
			for _, cell := range x.KeyValues[side].Row(int(row)) {
				key = append(key, (*scenario.Scalar)(cell))
			}
			salt.HotKeys = append(salt.HotKeys, key)
		}
	}
	x.offer("Salt "+x.Name(side), func(s *scenario.Scenario) { s.Salt = salt })
}
