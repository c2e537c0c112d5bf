package diagnose

import (
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Run is how a query with the join in it really ran. It may have hints and salt that the Subject leaves out.
type Run struct {
	*query.Query
	// JoinID is the join's in this query, and must have been the Focus of the run.
	JoinID   int
	Result   *exec.Result
	RowCount int
	// IsPreview is set if the rows were too many to build, and Result holds only the first.
	IsPreview bool
	// IsPart is set if the query stops short of the Subject's plan, as that which fills a cache does.
	IsPart bool
}

// Planned is the join in the initial plan, or nil if the optimizer removed it.
func (r *Run) Planned() *physical.Join { return Operator(r.Physical.Root, r.JoinID) }

// Final is the join as adaptive execution left it, or nil.
func (r *Run) Final() *physical.Join { return Operator(r.Result.Final, r.JoinID) }

// Choice is why the planner chose the join's strategy.
func (r *Run) Choice() physical.Choice {
	join := r.Planned()
	for _, choice := range r.Planner.Choices {
		if join != nil && choice.Node == join.ID() {
			return choice
		}
	}
	return physical.Choice{}
}

// Load is the work that a run took, as counted.
type Load struct {
	// TaskRows has the input rows of each task of the join, and LargestTask the most of those.
	TaskRows    []int
	LargestTask int
	Shuffled    int
	// Reread counts the rows that the join read more than once, because of a broadcast or a split.
	Reread int
}

// Load sums up the run.
func (r *Run) Load() Load {
	load := Load{TaskRows: []int{}}
	read := 0
	for _, stage := range r.Result.Stages {
		if !stage.Joins || len(load.TaskRows) > 0 {
			continue
		}
		for _, task := range stage.Tasks {
			rows := task.InputRows[plan.Left] + task.InputRows[plan.Right]
			load.TaskRows, load.LargestTask, read = append(load.TaskRows, rows), max(load.LargestTask, rows), read+rows
		}
	}
	for _, exchange := range physical.Collect[*physical.ShuffleExchange](r.Result.Final) {
		load.Shuffled += r.RowsOf(exchange)
	}
	if join := r.Final(); join != nil {
		load.Reread = max(0, read-r.RowsOf(join.Sides[plan.Left])-r.RowsOf(join.Sides[plan.Right]))
	}
	return load
}

// LargestOverMedian is the one figure of skew, which every view gives. An empty median task counts as one row.
func (l Load) LargestOverMedian() float64 {
	ordered := table.Ascending(l.TaskRows)
	if len(ordered) == 0 {
		return 0
	}
	return float64(l.LargestTask) / max(1, float64(ordered[len(ordered)/2]+ordered[(len(ordered)-1)/2])/2)
}

// RowsOf counts the rows that left an operator.
func (r *Run) RowsOf(node physical.Node) int {
	if edge := r.Result.Edge(node); edge != nil {
		return edge.Rows
	}
	return 0
}

// InWords lists things as a sentence does: "a, b and c".
func InWords[T any](items []T) message.Message {
	last := len(items) - 1
	return message.New("diagnose.list", "before", last, "items", items[:last], "last", items[last])
}
