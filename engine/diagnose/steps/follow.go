package steps

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Trail is where a row comes from, and what becomes of it.
type Trail struct {
	// Row is the one that is followed.
	Row Rows `json:"row"`
	// Sources has its rows in each table that is read before it, even if there are none.
	Sources []Rows `json:"sources"`
	// Later has each step that it reaches.
	Later []Passage `json:"later"`
	// IsCut is set if some step on its way has too many rows to follow it through.
	IsCut bool `json:"isCut"`
}

// Passage is what one step makes of the rows that come from the followed one.
type Passage struct {
	// Rows are those that leave it.
	Rows
	RowsIn int `json:"rowsIn"`
	// Why is about one that is dropped, if any is.
	Why message.Message `json:"why,omitzero"`
}

// mostListed is how many related rows a trail shows at each step.
const mostListed = 20

// backward marks the rows of an input that some marked rows come from.
func (n *node) backward(input int, marks []bool) []bool {
	sources := make([]bool, n.inputs[input].rows)
	for row, group := range n.into {
		sources[row] = marks[group]
	}
	for row := 0; row < len(marks) && n.into == nil; row++ {
		if source := n.source(input, int32(row)); marks[row] && source != table.NoRow {
			sources[source] = true
		}
	}
	return sources
}

// forward marks the rows that come from some marked rows of an input.
func (n *node) forward(input int, sources []bool) []bool {
	marks := make([]bool, n.rows)
	for row, group := range n.into {
		marks[group] = marks[group] || sources[row]
	}
	for row := 0; row < len(marks) && n.into == nil; row++ {
		source := n.source(input, int32(row))
		marks[row] = source != table.NoRow && sources[source]
	}
	return marks
}

// either marks the rows that one of two lists does. The first may be nil.
func either(a, b []bool) []bool {
	for row, isMarked := range a {
		b[row] = b[row] || isMarked
	}
	return b
}

func marked(marks []bool) []int32 {
	return lineage.Marked(len(marks), func(row int) bool { return marks[row] })
}

func (g *Graph) listMarked(n *node, marks []bool) (Rows, error) {
	rows := marked(marks)
	return g.listed(n, rows[:min(len(rows), mostListed)], len(rows))
}

// Follow takes one row of a step back to the tables, and on to the end of the job.
func (g *Graph) Follow(step *Step, row int) (trail Trail, err error) {
	if err := step.top.checkKept(); err != nil {
		return trail, err
	} else if row < 0 || row >= step.top.rows {
		return trail, fault.New(fault.MalformedInput, "steps.noRow", "row", row)
	}
	marks := make([]bool, step.top.rows)
	marks[row] = true
	trail = Trail{Sources: []Rows{}, Later: []Passage{}}
	if trail.Row, err = g.listMarked(step.top, marks); err == nil {
		err = g.followBack(&trail, step, marks)
	}
	if err == nil {
		err = g.followOn(&trail, step, marks)
	}
	return trail, err
}

func (g *Graph) followBack(trail *Trail, step *Step, own []bool) error {
	marks := map[*node][]bool{step.top: own}
	for _, n := range slices.Backward(g.nodes[:step.top.id+1]) {
		switch {
		case marks[n] == nil:
		case len(n.inputs) == 0 && n.step != step:
			rows, err := g.listMarked(n.step.top, marks[n])
			if err != nil {
				return err
			}
			trail.Sources = slices.Insert(trail.Sources, 0, rows)
		case n.isCut:
			trail.IsCut = trail.IsCut || len(n.inputs) > 0
		default:
			for i, input := range n.inputs {
				if i == 0 || i < len(n.from) {
					marks[input] = either(marks[input], n.backward(i, marks[n]))
				}
			}
		}
		delete(marks, n)
	}
	return nil
}

func (g *Graph) followOn(trail *Trail, step *Step, own []bool) error {
	marks := map[*node][]bool{}
	passages := map[*Step]*Passage{}
	for _, n := range g.nodes {
		// A later filter or sort may have made a wider copy of the step.
		if n == step.top || n.step == step && opOf(n.Node) != "" && n.rows == step.top.rows {
			marks[n] = own
			continue
		}
		var reached []bool
		passage := Passage{}
		for i, input := range n.inputs {
			if marks[input] == nil {
				continue
			} else if n.isCut || !n.isKept() {
				trail.IsCut = true
				continue
			}
			reached = either(reached, n.forward(i, marks[input]))
			if opOf(n.Node) != "" {
				passage.RowsIn += len(marked(marks[input]))
				if why, err := g.why(n, i, marks[input], reached); err != nil {
					return err
				} else if passage.Why.IsZero() {
					passage.Why = why
				}
			}
		}
		if reached == nil {
			continue
		} else if slices.Contains(reached, true) {
			marks[n] = reached
		}
		if n.step == step || opOf(n.Node) == "" && n.step.top != n {
			continue
		}
		if passages[n.step] == nil {
			passages[n.step] = &passage
		}
		var err error
		if passages[n.step].Rows, err = g.listMarked(n, reached); err != nil {
			return err
		} else if n.step.Op == Result {
			passage.RowsIn = passage.RowCount
		}
	}
	for _, later := range g.Steps {
		if passage := passages[later]; passage != nil {
			trail.Later = append(trail.Later, *passage)
		}
	}
	return nil
}

// why tells of the first marked row of an input that a node drops or, if it drops none, of the first.
func (g *Graph) why(n *node, input int, sources, reached []bool) (message.Message, error) {
	rows, goesOn := marked(sources), n.backward(input, reached)
	at := slices.IndexFunc(rows, func(row int32) bool { return !goesOn[row] })
	row := rows[max(0, at)]
	switch operator := n.Node.(type) {
	case *plan.Join:
		return g.whyAt(n, plan.Side(input), row)
	case *plan.Filter:
		if at >= 0 {
			return g.whyFiltered(n, operator, row), nil
		}
	case *plan.Deduplicate:
		if at >= 0 {
			return message.New("steps.why.otherKept", "keys", expr.Map(operator.Keys, Text)), nil
		}
	default:
	}
	if n.into != nil {
		group := lineage.Marked(len(n.into), func(other int) bool { return n.into[other] == n.into[row] })
		return message.New("steps.why.merged", "others", len(group)-1), nil
	} else if at >= 0 {
		return message.New("steps.why.leftOut", "isLookup", input > 0), nil
	}
	return message.Message{}, nil
}

// whyFiltered names the first term that is not true, with the row's values in it.
func (g *Graph) whyFiltered(n *node, filter *plan.Filter, row int32) message.Message {
	for _, term := range lineage.Forgiving(filter).(*plan.Filter).Condition.Conjuncts() {
		in, err := g.input(n, []*expr.Expr{term}, []int32{row})
		if err != nil || !term.Deterministic() {
			continue
		}
		verdicts, err := in.Eval(term)
		if err != nil || verdicts.Columns[0].Value(0) == true {
			continue
		}
		values := make([]string, len(in.Refs))
		for place, ref := range in.Refs {
			values[place] = ref.Name + " = " + lineage.Quote(in.Columns[place], 0)
		}
		return message.New("steps.why.term", "term", Text(term), "isNull", verdicts.Columns[0].IsNull(0),
			"values", values)
	}
	return message.New("steps.why.condition", "condition", Text(filter.Condition))
}
