package scenario

import (
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Load is the work that a run took, as counted.
type Load struct {
	// TaskRows has the input rows of each task of the join, and LargestTask the most of those.
	TaskRows    []int
	LargestTask int
	Shuffled    int
	// Copied counts the rows that were sent or read more than once, by a broadcast, a salt or a split.
	Copied int
}

// Load sums up the run.
func (o *Outcome) Load() Load {
	load := Load{TaskRows: []int{}}
	read := 0
	for _, stage := range o.Result.Stages {
		if !stage.Joins || len(load.TaskRows) > 0 {
			continue
		}
		for _, task := range stage.Tasks {
			rows := task.InputRows[0] + task.InputRows[1]
			load.TaskRows, load.LargestTask, read = append(load.TaskRows, rows), max(load.LargestTask, rows), read+rows
		}
	}
	rowsOf := func(node physical.Node) int {
		if edge := o.Result.Edge(node); edge != nil {
			return edge.Rows
		}
		return 0
	}
	for _, exchange := range physical.Collect[*physical.ShuffleExchange](o.Result.Final) {
		load.Shuffled += rowsOf(exchange)
	}
	if join := MainOperator(o.Result.Final); join != nil {
		load.Copied = max(0, read-rowsOf(join.Sides[plan.Left])-rowsOf(join.Sides[plan.Right]))
	}
	for _, copies := range physical.Collect[*physical.Generate](o.Result.Final) {
		if copies.Logical().Origin().Field == "salt" {
			load.Copied += rowsOf(copies) - rowsOf(copies.Child)
		}
	}
	return load
}

// MainOperator finds the scenario's own join in a physical plan, or nil if it was optimised away.
func MainOperator(root physical.Node) *physical.Join {
	for _, join := range physical.Collect[*physical.Join](root) {
		if join.IsMain() {
			return join
		}
	}
	return nil
}
