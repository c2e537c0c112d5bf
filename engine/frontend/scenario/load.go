package scenario

import "joinlab/engine/sql/physical"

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
	rowsOf := func(node *physical.Node) int {
		if edge := o.Result.Edge(node); edge != nil {
			return edge.Rows
		}
		return 0
	}
	for _, node := range o.Result.Final.Collect(func(*physical.Node) bool { return true }) {
		switch {
		case node.IsExchange():
			load.Shuffled += rowsOf(node)
		case node.IsMain():
			load.Copied += max(0, read-rowsOf(node.Children[0])-rowsOf(node.Children[1]))
		case node.Op == physical.Generate && node.Logical.Origin.Field == "salt":
			load.Copied += rowsOf(node) - rowsOf(node.Child())
		}
	}
	return load
}
