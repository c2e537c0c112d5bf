package skew

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Census is the commonest keys of one side of a join.
type Census struct {
	// Rows counts those that are shuffled.
	Rows int
	// keys has the operands of the join's equalities, most rows first, and hashed what the shuffle makes of them.
	keys, hashed table.Batch
	counts       []int64
}

// Find gives the side of a join with the commonest key. A join without keys has an empty census.
func Find(w *cluster.Worker, s diagnose.Subject) (skewed plan.Side, largest Census, _ error) {
	join, _, err := s.Locate()
	if join == nil {
		return skewed, largest, err
	}
	if equalities, _ := join.Equalities(); equalities == nil {
		return skewed, largest, nil
	}
	for _, side := range plan.Sides {
		counted, err := takeCensus(w, s, join, s.JoinSide(side))
		if err != nil {
			return skewed, largest, err
		}
		if side == plan.Left || counted.largest() > largest.largest() {
			skewed, largest = side, counted
		}
	}
	return skewed, largest, nil
}

// takeCensus gives every worker the same answer. NULL keys count only where they are shuffled.
func takeCensus(w *cluster.Worker, s diagnose.Subject, join *plan.Join, side plan.Side) (c Census, err error) {
	const commonestKeys = 10
	a, input := s.Analyzer, join.Sides[side]
	equalities, _ := join.Equalities()
	var keys []*expr.Expr
	for _, equality := range equalities {
		keys = append(keys, equality.Operands[side].As("key", a.NewID()))
		if !equality.NullSafe && !join.Type.KeepsUnmatched(side) {
			input = plan.Filtered(input, function.Call("isnotnull", equality.Operands[side]))
		}
	}
	rows := function.Call("count", expr.Integer(1)).As("rows", a.NewID())
	byRows := rows.Output().Ascending()
	byRows.Descending = true
	groups := expr.Outputs(keys)
	counted := plan.NewAggregate(plan.NewProject(input, keys), groups, append(expr.Outputs(keys), rows))
	order := append([]*expr.Expr{byRows}, expr.Map(groups, (*expr.Expr).Ascending)...)
	sorted := &plan.Sort{Unary: plan.Over(counted), Keys: order, Global: true}
	result, err := s.Rows(w, plan.NewLimit(sorted, commonestKeys))
	if err != nil {
		return c, err
	}
	top, err := result.Share(w)
	if err != nil {
		return c, err
	}
	for _, node := range physical.Collect[*physical.Aggregate](result.Final) {
		if !node.IsFinal && c.Rows == 0 {
			c.Rows = result.Edge(node.Child).Rows
		}
	}
	c.keys = table.Batch{Columns: top.Columns[:len(keys)], Rows: top.Rows}
	c.counts = table.Values[int64](top.Columns[len(keys)])
	var hashed []*expr.Expr
	for i, equality := range equalities {
		hashed = append(hashed, equality.Keys(keys[i].Output())...)
	}
	c.hashed, err = function.NewEvaluator(expr.Outputs(keys), 0).EvalAll(hashed, c.keys)
	return c, err
}

func (c Census) largest() int64 { return slices.Max(append([]int64{0}, c.counts...)) }

// Hot lists the keys that alone have more rows than a partition would if all were even.
func (c Census) Hot(partitions int) []HotKey {
	hot := []HotKey{}
	for i, count := range c.counts {
		if count > 1 && int(count)*max(partitions, 2) > c.Rows {
			hot = append(hot, HotKey{c.keys.Row(i), int(count)})
		}
	}
	return hot
}

// SuggestBuckets hashes the commonest keys with each salt, as the shuffle would, since several buckets may land
// in one partition. It takes the fewest buckets that leave no partition over twice the mean, or else the best.
func (c Census) SuggestBuckets(partitions int) (best int) {
	const mostSuggested = 256
	lightest := float64(c.Rows + 1)
	isUneven := func() bool { return lightest*float64(partitions) > 2*float64(c.Rows) }
	for buckets := 2; buckets <= mostSuggested && isUneven() || best == 0; buckets *= 2 {
		loads, others := make([]float64, partitions), float64(c.Rows)
		for salt := range int64(buckets) {
			salted := c.hashed.Beside(table.Constant(table.IntType, salt, c.hashed.Rows))
			for key, p := range exec.HashPartitions(salted, partitions) {
				share := float64(c.counts[key]) / float64(buckets)
				loads[p], others = loads[p]+share, others-share
			}
		}
		if heaviest := slices.Max(loads) + others/float64(partitions); heaviest < lightest {
			best, lightest = buckets, heaviest
		}
	}
	return best
}
