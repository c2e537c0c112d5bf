package skew

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// census is the commonest keys of one side of a join.
type census struct {
	rows int
	// keys has the operands of the join's equalities, most rows first, and hashed what the shuffle makes of them.
	keys, hashed table.Batch
	counts       []int64
}

// takeCensus gives every worker the same answer. NULL keys count only where they are shuffled.
func takeCensus(s scenario.Runner, program *scenario.Program, join *plan.Join, side plan.Side) (c census, err error) {
	const commonestKeys = 10
	a, input := program.Analyzer, join.Sides[side]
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
	result, err := query.Execute(s.Worker, a, plan.NewLimit(sorted, commonestKeys))
	if err != nil {
		return c, err
	}
	top, err := result.Share(s.Worker)
	if err != nil {
		return c, err
	}
	for _, node := range physical.Collect[*physical.Aggregate](result.Final) {
		if !node.IsFinal && c.rows == 0 {
			c.rows = result.Edge(node.Child).Rows
		}
	}
	c.keys, c.counts = table.Batch{Columns: top.Columns[:len(keys)], Rows: top.Rows}, table.Values[int64](top.Columns[len(keys)])
	var hashed []*expr.Expr
	for i, equality := range equalities {
		hashed = append(hashed, equality.Keys(keys[i].Output())...)
	}
	c.hashed, err = function.NewEvaluator(expr.Outputs(keys), 0).EvalAll(hashed, c.keys)
	return c, err
}

func (c census) largest() int64 { return slices.Max(append([]int64{0}, c.counts...)) }

// hot lists the keys that alone have more rows than a partition would if all were even.
func (c census) hot(partitions int) []HotKey {
	hot := []HotKey{}
	for i, count := range c.counts {
		if count > 1 && int(count)*max(partitions, 2) > c.rows {
			hot = append(hot, HotKey{c.keys.Row(i), int(count)})
		}
	}
	return hot
}

// suggestBuckets hashes the commonest keys with each salt, as the shuffle would, since several buckets may land
// in one partition. It takes the fewest buckets that leave no partition over twice the mean, or else the best.
func (c census) suggestBuckets(partitions int) (best int) {
	const mostSuggested = 256
	lightest := float64(c.rows + 1)
	for buckets := 2; buckets <= mostSuggested && lightest*float64(partitions) > 2*float64(c.rows) || best == 0; buckets *= 2 {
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
