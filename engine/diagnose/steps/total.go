package steps

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Total is the sum of a column after one step. The column may have another name there, or be computed from the first.
type Total struct {
	Step   int    `json:"step"`
	Column string `json:"column"`
	// Sum is nil if there is no value to add, or too many to keep.
	Sum *string `json:"sum"`
}

// Totals follows a number column of a step back to where it is made, and from there to the end of the job.
func (g *Graph) Totals(step *Step, place int) ([]Total, error) {
	if output := step.top.Output(); place < 0 || place >= len(output) || !output[place].Type.IsNumeric() {
		return nil, fault.New(fault.MalformedInput, "steps.noNumberColumn", "place", place)
	}
	places := map[*node]int{step.top: place}
	for _, n := range slices.Backward(g.nodes) {
		if own, has := places[n]; has {
			for i, input := range n.inputs {
				if at := n.before(i, own); at >= 0 {
					places[input] = at
				}
			}
		}
	}
	totals, sums := []Total{}, map[column]*string{}
	for _, n := range g.nodes {
		for i, input := range n.inputs {
			_, isKnown := places[n]
			if earlier, has := places[input]; has && !isKnown {
				if at := n.after(i, earlier); at >= 0 {
					places[n] = at
				}
			}
		}
	}
	for _, step := range g.Steps {
		place, has := places[step.top]
		if !has {
			continue
		}
		total := Total{Step: step.ID, Column: step.top.Output()[place].Name}
		if step.top.isKept() {
			c := step.top.columns[place]
			if sums[c] == nil {
				var err error
				if sums[c], err = g.sum(step.top, place); err != nil {
					return nil, err
				}
			}
			total.Sum = sums[c]
		}
		totals = append(totals, total)
	}
	return totals, nil
}

// How surely an output carries on the total of an input's column.
const (
	unrelated = iota
	computedFrom
	summed
	sameName
	copied
)

// kinship relates a node's column to one of an input.
func (n *node) kinship(input, earlier, own int) int {
	output := n.Output()[own]
	if !output.Type.IsNumeric() {
		return unrelated
	}
	if plan.Is[*plan.Union](n.Node) || passesRowsOn(n.Node) || plan.Is[*plan.ZipWithIndex](n.Node) {
		return copied * int(table.Bit(own == earlier))
	}
	source, definition := n.Children()[input].Output()[earlier], output
	switch operator := n.Node.(type) {
	case *plan.Project:
		definition = operator.List[own].Unaliased()
	case *plan.Aggregate:
		definition = operator.Results[own].Unaliased()
		sums := expr.Parts([]*expr.Expr{definition}, func(part *expr.Expr) bool { return part.Plays(expr.Aggregate) })
		isSum := len(sums) == 1 && sums[0].Is("sum") && expr.References(sums[0]).Has(source)
		if isSum && len(expr.Columns(sums[0])) == 1 {
			return summed
		}
		return computedFrom * int(table.Bit(isSum))
	default:
	}
	switch {
	case !source.Type.IsNumeric() || !expr.References(definition).Has(source):
		return unrelated
	case definition.Kind == expr.Column:
		return copied
	case output.Name == source.Name:
		return sameName
	}
	return computedFrom
}

// closest is the place with the most kinship, if that is at least some, or else -1.
func closest(count, least int, kinship func(place int) int) (best int) {
	best = -1
	for place := range count {
		if k := kinship(place); k >= least {
			best, least = place, k+1
		}
	}
	return best
}

func (n *node) before(input, own int) int {
	return closest(len(n.inputs[input].Output()), summed, func(earlier int) int { return n.kinship(input, earlier, own) })
}

func (n *node) after(input, earlier int) int {
	return closest(len(n.Output()), computedFrom, func(own int) int { return n.kinship(input, earlier, own) })
}

// sum adds whole numbers as decimals, which do not overflow.
func (g *Graph) sum(n *node, place int) (*string, error) {
	values, err := g.batch(n, []int{place}, nil)
	if err != nil {
		return nil, err
	}
	term := n.Output()[place]
	rows := plan.NewLocalRelation([]*expr.Expr{term}, values)
	if term.Type.IsIntegral() {
		term = term.CastTo(table.DecimalType(20, 0))
	}
	sum, err := g.session.Resolve(expr.Apply("sum", term), rows)
	if err != nil {
		return nil, err
	}
	total, err := g.alone(n, plan.NewAggregate(rows, nil, []*expr.Expr{sum.As("sum", g.session.NewID())}))
	if err != nil {
		return nil, err
	}
	return total.Row(0)[0], nil
}
