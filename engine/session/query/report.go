package query

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/exec"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// PlanNode is a physical operator, as the page draws it.
type PlanNode struct {
	ID       int         `json:"id"`
	Name     string      `json:"name"`
	Detail   string      `json:"detail"`
	Side     string      `json:"side,omitempty"`
	Lines    frame.Lines `json:"lines,omitzero"`
	Rows     *int        `json:"rows,omitempty"`
	Bytes    *int64      `json:"bytes,omitempty"`
	Children []PlanNode  `json:"children"`
}

// Plan is a query before it runs.
type Plan struct {
	Root      PlanNode          `json:"root"`
	Explain   string            `json:"explain"`
	Analyzed  string            `json:"analyzed"`
	Optimized string            `json:"optimized"`
	Choices   []physical.Choice `json:"choices"`
	// Focus is the node of the join that is being explained, or -1 if the optimizer has removed it.
	Focus *int `json:"focus,omitempty"`
}

// AdaptivePlan is what adaptive execution made of a query.
type AdaptivePlan struct {
	Root    PlanNode          `json:"root"`
	Explain string            `json:"explain"`
	Changes []message.Message `json:"changes"`
}

// Report describes a query. Result and Lines may be nil.
type Report struct {
	*Query
	Result *exec.Result
	Lines  map[*frame.Frame]frame.Lines
	// Focus, if set, is the id of the frame of one join. All that is below it is then marked with its side.
	Focus int
}

// Plan describes the initial plan.
func (r Report) Plan() Plan {
	var focus *int
	if r.Focus > 0 {
		focus = new(-1)
	}
	for _, join := range slices.Backward(physical.Collect[*physical.Join](r.Physical.Root)) {
		if plan.ComesFrom(join.Logical(), r.Focus) {
			focus = new(join.ID())
		}
	}
	return Plan{
		Focus: focus,
		Root:  r.node(r.Physical.Root), Explain: r.Physical.Explain(),
		Choices:  append([]physical.Choice{}, r.Planner.Choices...),
		Analyzed: plan.SchemaLine(r.Analyzed) + "\n" + plan.Text(r.Analyzed), Optimized: plan.Text(r.Optimized),
	}
}

// Adaptive is nil for a query that did not run adaptively.
func (r Report) Adaptive() *AdaptivePlan {
	if r.Result == nil || !r.Physical.IsAdaptive {
		return nil
	}
	return &AdaptivePlan{r.node(r.Result.Final), r.Physical.After(r.Result.Final).Explain(), r.Result.Changes}
}

// Exchanges has the rows in each partition of each exchange that the plan shows, from the top.
func (r Report) Exchanges() [][]int {
	exchanges := [][]int{}
	for _, exchange := range physical.CollectShown[*physical.ShuffleExchange](r.Physical.Root) {
		if r.Result != nil {
			exchanges = append(exchanges, r.Result.Exchanges[exchange.ID()])
		}
	}
	return exchanges
}

func (r Report) node(n physical.Node) PlanNode {
	name, detail := n.Describe()
	drawn := PlanNode{ID: n.ID(), Name: name, Detail: WithoutIDs(detail), Lines: r.Lines[n.Logical().Origin()],
		Children: []PlanNode{}}
	if input := physical.TableOf(n); input != nil {
		drawn.Side = input.Side
	}
	if r.Result != nil {
		if edge := r.Result.Edge(n); edge != nil {
			drawn.Rows, drawn.Bytes = &edge.Rows, &edge.Bytes
		}
	}
	drawn.Children = append(drawn.Children, expr.Map(physical.Shown(n), r.node)...)
	if physical.Is[*physical.Join](n) && plan.ComesFrom(n.Logical(), r.Focus) {
		for _, side := range plan.Sides {
			drawn.Children[side].mark(side)
		}
	}
	return drawn
}

func (n *PlanNode) mark(side plan.Side) {
	n.Side = side.String()
	for i := range n.Children {
		n.Children[i].mark(side)
	}
}

// WithoutIDs removes the ids of columns and plans from a line of a plan.
func WithoutIDs(text string) string {
	text, _, _ = strings.Cut(text, ", [plan_id=")
	parts := strings.Split(text, "#")
	for i, part := range parts[1:] {
		if rest := strings.TrimLeft(part, "0123456789"); rest != part {
			parts[i+1] = strings.TrimPrefix(rest, "L")
		} else {
			parts[i+1] = "#" + part
		}
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}
