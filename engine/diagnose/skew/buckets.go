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

const commonestKeys = 50

// census is the commonest keys of one side of a join.
type census struct {
	// rows counts those that are shuffled.
	rows int
	// keys has the operands of the join's equalities, most rows first, and hashed what the shuffle makes of them.
	keys, hashed table.Batch
	counts       []int64
}

// Advice is how to salt a join. It is the same wherever it is given.
type Advice struct {
	// Side has the commonest key, and Rows counts those of its rows that are shuffled.
	Side plan.Side
	Rows int
	// HotKeys alone have more rows than a partition would if all were even.
	HotKeys []HotKey
	Buckets int
}

// Advise counts the keys of both sides. A join without keys has no hot ones.
func Advise(w *cluster.Worker, s diagnose.Subject) (Advice, error) {
	advice, partitions := Advice{HotKeys: []HotKey{}, Buckets: 2}, s.Analyzer.Settings.ShufflePartitions
	join, _, err := s.Locate()
	if join == nil {
		return advice, err
	}
	if equalities, _ := join.Equalities(); equalities == nil {
		return advice, nil
	}
	var largest census
	for _, side := range plan.Sides {
		counted, err := takeCensus(w, s, join, s.JoinSide(side))
		if err != nil {
			return advice, err
		}
		if side == plan.Left || counted.largest() > largest.largest() {
			advice.Side, advice.Rows, largest = side, counted.rows, counted
		}
	}
	for i, count := range largest.counts {
		if count > 1 && int(count)*max(partitions, 2) > largest.rows {
			advice.HotKeys = append(advice.HotKeys, HotKey{largest.keys.Row(i), int(count)})
		}
	}
	largest.hashed = largest.hashed.Slice(0, len(advice.HotKeys))
	advice.Buckets = largest.suggestBuckets(partitions)
	return advice, nil
}

// takeCensus gives every worker the same answer. NULL keys count only where they are shuffled.
func takeCensus(w *cluster.Worker, s diagnose.Subject, join *plan.Join, side plan.Side) (c census, err error) {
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
		if !node.IsFinal && c.rows == 0 {
			c.rows = result.Edge(node.Child).Rows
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

func (c census) largest() int64 { return slices.Max(append([]int64{0}, c.counts...)) }

// suggestBuckets hashes the hot keys with each salt, as the shuffle would, since several buckets may land
// in one partition. It takes the fewest buckets that leave no partition over 1.5 times the mean, or else the best.
func (c census) suggestBuckets(partitions int) (best int) {
	const mostSuggested = 256
	lightest := float64(c.rows + 1)
	isUneven := func() bool { return lightest*float64(partitions) > 1.5*float64(c.rows) }
	for buckets := 2; buckets <= mostSuggested && isUneven() || best == 0; buckets *= 2 {
		loads, others := make([]float64, partitions), float64(c.rows)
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
