package exec

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// maxRecursiveRows is the default of spark.sql.cteRecursionRowLimit.
const maxRecursiveRows = 1_000_000

// unionLoop gives every worker the rows of each round, and has a task for each round.
func (r *run) unionLoop(node *physical.UnionLoop) ([]task, error) {
	loop, types := node.Loop, typesOf(node)
	var rounds []table.Batch
	var sizes []int
	for next, total := loop.Anchor, 0; loop.Limit == 0 || total < loop.Limit; {
		rows, err := r.round(next, maxRecursiveRows-total)
		if err != nil {
			return nil, err
		} else if rows.Rows == 0 {
			break
		} else if len(rounds) == loop.MaxLevel {
			return nil, fault.New("Py4JJavaError", "exec.recursionTooDeep", "limit", loop.MaxLevel)
		}
		rounds, sizes, total = append(rounds, rows), append(sizes, rows.Rows), total+rows.Rows
		previous := &frame.Table{Source: &table.Source{Schema: loop.Previous.Source.Schema, Held: rows}, Partitions: 1}
		next = plan.WithSubqueries(func(root plan.Node) plan.Node {
			return plan.Up(root, func(part plan.Node) plan.Node {
				if scan, isScan := part.(*plan.Scan); isScan && scan.Table == loop.Previous {
					return plan.Edit(scan, func(scan *plan.Scan) { scan.Table = previous })
				}
				return part
			})
		})(loop.Step)
	}
	source := &table.Source{Held: table.Concat(types, rounds)}
	return r.scan(&physical.Rows{
		Source: source, Stored: node.Columns, Columns: node.Columns, Partitions: table.Ranges(table.BoundsOf(sizes)),
	})
}

func (r *run) round(analyzed plan.Node, room int) (table.Batch, error) {
	planner, planned, err := r.adapter.PlanRound(analyzed)
	if err != nil {
		return table.Batch{}, err
	}
	result, err := Run(r.Worker, planner, planned, Options{Order: r.Order})
	if err != nil {
		return table.Batch{}, err
	} else if result.RowCount() >= room {
		return table.Batch{}, fault.New("Py4JJavaError", "exec.recursionTooLong", "limit", maxRecursiveRows)
	}
	batches, err := result.rows.copyToAll(r.Worker)
	return table.Concat(result.rows.types, batches), err
}
