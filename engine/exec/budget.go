package exec

import (
	"cmp"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Limits on one query.
const (
	// MaxRows is the most rows that a result or a shuffle may have, and maxBytes the most that one worker holds of it.
	MaxRows  = 25_000_000
	maxBytes = 1536 << 20
	// MaxPairs is the most pairs of rows that a join may go through.
	MaxPairs = 1_000_000_000
	// waryPairs is how many more pairs than rows make a wary run stop.
	waryPairs = 2_000_000
)

// FanOut is the condition with which a wary run stops.
const FanOut = "FAN_OUT"

func checkHeld(held Edge) error {
	if held.Rows > MaxRows || held.Bytes > maxBytes {
		return fault.New(fault.LimitExceeded, "exec.tooManyRows", "limit", MaxRows)
	}
	return nil
}

// Census is the size of the join in focus, found without building its rows.
type Census struct {
	// Pairs counts the candidates. Rows counts the join's rows, unless a condition must first be Tested on each pair.
	Pairs, Rows int
	Tested      bool
	// Keys has those with the most pairs.
	Keys []KeyCount
}

// KeyCount is how often a key occurs on each side.
type KeyCount struct {
	Key  []*string
	Rows [2]int
}

func (k KeyCount) pairs() int { return k.Rows[plan.Left] * k.Rows[plan.Right] }

// budget is what one worker's joins have gone through.
type budget struct {
	pairs, surplus int
	census         Census
}

// admit looks at the size of some candidates, and tells whether to build their rows.
func (r *run) admit(j *joiner, c candidates, pairs int) (bool, error) {
	if j.isCounted() {
		err := r.budget.census.count(j, c)
		return err == nil && j.condition == nil && !j.hasEnough(), err
	}
	r.budget.pairs += pairs
	r.budget.surplus += max(0, pairs-len(c.rows)-len(c.others))
	switch {
	case r.Wary && r.budget.surplus > waryPairs:
		return false, fault.New(FanOut, "exec.fanOut")
	case r.budget.pairs > MaxPairs && !j.node.Type.IsExistence():
		return false, TooManyPairs(message.New("exec.morePairs"))
	}
	return true, nil
}

// TooManyPairs refuses a join, of which the caller knows how many pairs it has.
func TooManyPairs(count message.Message) error {
	return fault.New(fault.LimitExceeded, "exec.tooManyPairs", "limit", MaxPairs, "pairs", count)
}

func (j *joiner) isCounted() bool { return j.run.Census > 0 && j.run.isFocus(j.node) }

func (j *joiner) hasEnough() bool { return j.isCounted() && j.emitted >= j.run.Census }

func (census *Census) count(j *joiner, c candidates) error {
	census.Tested = j.condition != nil
	marks := j.matched[c.probe.Other()]
	// Rows with equal keys share a run.
	probing := map[int32][]int32{}
	for i, row := range c.rows {
		run := c.run(i)
		if row != table.NoRow {
			census.Pairs, census.Rows = census.Pairs+len(run), census.Rows+len(run)
		}
		switch {
		case census.Tested && j.node.Keys[c.probe] == nil:
		case row == table.NoRow:
			for _, other := range run {
				census.Rows += int(table.Bit(!marks[other]))
			}
		case len(run) == 0:
			census.Rows += int(table.Bit(j.wantsAlone[c.probe][0]))
		case probing[c.starts[i]] != nil:
			probing[c.starts[i]][0]++
		default:
			probing[c.starts[i]] = []int32{1, c.counts[i], row}
			for k := 0; k < len(run) && marks != nil; k++ {
				marks[run[k]] = true
			}
		}
	}
	return census.addKeys(j, c.probe, probing)
}

// namedKeys is how many keys a census names.
const namedKeys = 5

// addKeys takes, for each key, its rows on the probing side, its rows on the other, and one probing row.
func (census *Census) addKeys(j *joiner, probe plan.Side, tallies map[int32][]int32) error {
	if j.node.Keys[probe] == nil {
		return nil
	}
	var largest [][]int32
	for _, tally := range tallies {
		largest = append(largest, tally)
	}
	largest = table.Sorted(largest, func(a, b []int32) int {
		return cmp.Or(int(b[0])*int(b[1])-int(a[0])*int(a[1]), int(a[2]-b[2]))
	})
	equalities, _ := j.node.Plan().Equalities()
	keys := expr.Map(equalities, func(equality plan.Equality) *expr.Expr { return equality.Operands[probe] })
	for _, tally := range largest[:min(len(largest), namedKeys)] {
		values, err := function.NewEvaluator(j.node.Sides[probe].Output(), 0).EvalAll(keys, j.inputs[probe].Take(tally[2:]))
		if err != nil {
			return err
		}
		count := KeyCount{Key: values.Row(0)}
		count.Rows[probe], count.Rows[probe.Other()] = int(tally[0]), int(tally[1])
		census.keep(count)
	}
	return nil
}

func (census *Census) keep(keys ...KeyCount) {
	census.Keys = table.Sorted(append(census.Keys, keys...), func(a, b KeyCount) int { return b.pairs() - a.pairs() })
	census.Keys = census.Keys[:min(len(census.Keys), namedKeys)]
}

func (r *run) gatherCensus() (total Census, _ error) {
	parts, err := cluster.Gather(r.Worker, r.budget.census)
	for _, part := range parts {
		total.Pairs, total.Rows, total.Tested = total.Pairs+part.Pairs, total.Rows+part.Rows, total.Tested || part.Tested
		total.keep(part.Keys...)
	}
	return total, err
}
