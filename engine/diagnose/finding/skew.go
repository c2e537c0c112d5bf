package finding

import (
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/diagnose/skew"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// straggler gives the rows that the join's largest task read, and the mean of the others.
func (x *exam) straggler() (largest, mean int) {
	if join := x.Run.Final(); x.Run.IsPreview || join == nil || !join.IsShuffled() {
		return 0, 0
	}
	load, total := x.Run.Load(), 0
	if len(load.TaskRows) < 2 {
		return 0, 0
	}
	for _, rows := range load.TaskRows {
		total += rows
	}
	return load.LargestTask, (total - load.LargestTask) / (len(load.TaskRows) - 1)
}

// commonKeys has the first row of each key of a side that reaches the shuffle in at least that many rows, the
// commonest first.
func (x *exam) commonKeys(side plan.Side, least int) []int32 {
	seen := make([]bool, len(x.Sizes[side]))
	rows := x.where(side, func(row int) bool {
		group := x.Groups[side][row]
		isNew := !seen[group]
		seen[group] = true
		return isNew && int(x.Sizes[side][group]) >= least && (x.Comparable[side].Has(row) || x.KeepsUnmatched(side))
	})
	return table.Sorted(rows, func(a, b int32) int { return x.rowsWithKey(side, b) - x.rowsWithKey(side, a) })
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
	most := func(side plan.Side) int { return x.rowsWithKey(side, common[side][0]) }
	if len(common[side]) == 0 || len(common[plan.Right]) > 0 && most(plan.Right) > most(plan.Left) {
		side = plan.Right
	}
	if len(common[side]) == 0 {
		return
	}
	hot := common[side][0]
	isNull, count := !x.Comparable[side].Has(int(hot)), x.rowsWithKey(side, hot)
	x.report(either(isNull, "null-hot-key", "skew"), Warning, "hotKey.title", "isNull", isNull)
	x.say("hotKey.rows", "rows", count, "table", x.Name(side), "percent", 100*count/x.Size(side),
		"isNull", isNull, "key", x.Describe(side, int(hot), side), "largest", largest,
		"ratio", x.Run.Load().LargestOverMedian())
	if isNull {
		x.say("hotKey.nulls", "isComputed", !x.HasNullKey(side)(int(hot)))
	}
	x.show(side, x.where(side, func(row int) bool { return x.Groups[side][row] == x.Groups[side][hot] }))
	x.offerSalt()
}

func (x *exam) offerSalt() {
	advice, err := cluster.Alone(x.Request, func(w *cluster.Worker) (skew.Advice, error) {
		return skew.Advise(w, x.Local())
	})
	if err == nil {
		hot := expr.Map(advice.HotKeys, func(hot skew.HotKey) []*string { return hot.Key })
		x.offer(remedy.Salt{Side: advice.Side, Buckets: advice.Buckets, HotKeys: hot}, "hotKey.salt",
			"table", x.Name(advice.Side), "keys", len(hot), "buckets", advice.Buckets)
	}
}
