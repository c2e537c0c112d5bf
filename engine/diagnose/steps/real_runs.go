package steps

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/exec"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// The operators here are not computed from their inputs' kept rows. They run with all that lies below them.

// run gives all rows of a node, in Spark's order.
func (g *Graph) run(n *node) (table.Batch, error) {
	defer g.session.Return(n.root.Snapshot)()
	result, err := g.session.Probe(g.Worker, n.Node, false)
	if err != nil {
		return table.Batch{}, err
	}
	return result.Collect(g.Worker, 0, result.RowCount())
}

// chooseAsSparkWould is for an operator whose choice of rows depends on where they lie, such as a limit.
func (g *Graph) chooseAsSparkWould(n *node) error {
	actual, err := g.run(n)
	if err != nil {
		return err
	}
	offered, err := g.batch(n.inputs[0], everyPlace(n), nil)
	if err != nil {
		return err
	}
	twins := lineage.Twins(offered, actual)
	if g.take(n, append([]int32{}, twins...)); n.isKept() && table.HasNoRow(twins) {
		n.columns = held(actual)
	}
	return nil
}

// fillAsSparkWould gives a node the columns that it still lacks, which depend on where rows lie.
func (g *Graph) fillAsSparkWould(n *node) {
	var sure, unsure []int
	for place, c := range n.columns {
		if c.source != nil {
			sure = append(sure, place)
		} else {
			unsure = append(unsure, place)
		}
	}
	for i, c := range lazily(len(unsure), func() (table.Batch, error) { return g.restAsSparkWould(n, sure) }) {
		n.columns[unsure[i]] = c
	}
}

// restAsSparkWould finds each row of a node in a real run by some of its columns, and gives the others from there.
func (g *Graph) restAsSparkWould(n *node, sure []int) (table.Batch, error) {
	actual, err := g.run(n)
	if err != nil {
		return actual, err
	}
	known, err := g.batch(n, sure, nil)
	if err != nil {
		return known, err
	}
	// A sum of doubles may differ in its last digit.
	exact := placesWhere(expr.Map(sure, func(place int) *expr.Expr { return n.Output()[place] }), func(c *expr.Expr) bool {
		return n.into == nil || !c.Type.IsFloating()
	})
	twins := lineage.Twins(actual.Pick(sure).Pick(exact), known.Pick(exact))
	rest := slices.DeleteFunc(everyPlace(n), func(place int) bool { return slices.Contains(sure, place) })
	return actual.Pick(rest).Take(twins), nil
}

// countWhole counts a node's rows without building them. If they are few enough, later steps can read them.
func (g *Graph) countWhole(n *node) (err error) {
	n.isCut = true
	largest, product := 0, 1.0
	for _, input := range n.inputs {
		largest, product = max(largest, input.rows), product*float64(input.rows)
	}
	isUnknown := slices.ContainsFunc(n.inputs, func(input *node) bool { return input.failure != nil })
	join, isJoin := n.Node.(*plan.Join)
	switch series, isRange := n.Node.(*plan.Range); {
	case isRange:
		n.rows = series.Series.Len()
	case opOf(n.Node) == "" && !plan.Is[*plan.Expand](n.Node):
		n.rows = largest
		return n.inputs[0].failure
	case isJoin && join.Condition == nil && join.Type.IsInner() && !isUnknown && product < 1<<53:
		n.rows = int(product)
	default:
		// The optimiser may spare what explodes or fails as it is written. If it does not, the count is given up.
		if n.rows, err = g.countRows(n, isUnknown || largest > exec.MaxRows); err != nil {
			return err
		}
	}
	if g.hasRoom(n.rows) && n.rows*len(n.Output()) <= lineage.MaxCells {
		n.columns = lazily(len(n.Output()), func() (table.Batch, error) { return g.run(n) })
	}
	return nil
}

var errExploded = fault.New(fault.LimitExceeded, "steps.exploded")

func (g *Graph) countRows(n *node, isWary bool) (int, error) {
	count, err := g.session.Resolve(expr.Apply("count", expr.Integer(1)))
	if err != nil {
		return 0, err
	}
	counted := plan.NewAggregate(n.Node, nil, []*expr.Expr{count.As("count", g.session.NewID())})
	result, err := g.session.Probe(g.Worker, plan.Claim(counted, &frame.Frame{}), isWary)
	if err != nil && fault.From(err).Condition == exec.FanOut {
		return 0, errExploded
	} else if err != nil {
		return 0, err
	}
	rows, err := result.Collect(g.Worker, 0, 1)
	if err != nil {
		return 0, err
	}
	return int(rows.Columns[0].Value(0).(int64)), nil
}
