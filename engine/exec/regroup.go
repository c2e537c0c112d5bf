package exec

import (
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
)

// The operators here change which tasks there are, or need to know of the other tasks, without a shuffle.

func (r *run) union(node *physical.Union) ([]task, error) {
	isAligned, tasksOf := node.IsAligned(), r.tasks
	if isAligned {
		r.layOutUnder(node)
		tasksOf = func(input physical.Node) ([]task, error) { return r.alignedTasks(node, input) }
	}
	branches, err := expr.TryMap(node.Inputs, tasksOf)
	if err != nil || !isAligned {
		return slices.Concat(branches...), err
	}
	return wrap(branches[0], func(index int, first reader) reader {
		others := expr.Map(branches[1:], func(tasks []task) reader { return tasks[index].open() })
		readers := append([]reader{first}, others...)
		return func(unit int, out emit) (err error) {
			for i := 0; i < len(readers) && err == nil; i++ {
				err = readers[i](unit, out)
			}
			return err
		}
	}), nil
}

func (r *run) coalesce(node *physical.Coalesce) ([]task, error) {
	held, err := r.hold(node.Child)
	if err != nil {
		return nil, err
	}
	return r.merged(held, max(1, min(node.Count, len(held.maps))))
}

// merged has that many tasks, each of which reads the output of adjacent ones.
func (r *run) merged(held *store, count int) ([]task, error) {
	bounds := table.EvenBounds(len(held.maps), count)
	var all []*parcel
	tasks := make([]task, count)
	for i := range tasks {
		parcels := held.parcels(held.ofTasks(bounds[i], bounds[i+1]), r.spread(i, count))
		all, tasks[i] = append(all, parcels...), replay(r.spread(i, count), numbers(bounds[i], bounds[i+1]), parcels)
	}
	return tasks, deliver(r.Worker, held.types, all)
}

// zipWithIndex makes two passes: one counts each partition, and the next numbers its rows from its offset.
func (r *run) zipWithIndex(node *physical.ZipWithIndex) ([]task, error) {
	tasks, err := r.tasks(node.Child)
	if err != nil {
		return nil, err
	}
	offsets, err := r.offsets(node.Child, tasks)
	return eachBatch(tasks, func(index int) func(table.Batch, emit) error {
		next := offsets[index]
		return func(in table.Batch, out emit) error {
			next += in.Rows
			return out(in.Beside(function.CountFrom(int64(next-in.Rows), in.Rows)))
		}
	}), err
}

// offsets counts the rows before each task. The last task's own rows need no counting.
func (r *run) offsets(node physical.Node, tasks []task) ([]int, error) {
	offsets := make([]int, len(tasks))
	if len(tasks) < 2 {
		return offsets, nil
	}
	counts := make([]float64, len(tasks)-1)
	r.meter.paused = true
	err := r.runStage(node, tasks[:len(counts)], func(index int, batch table.Batch) error {
		counts[index] += float64(batch.Rows)
		return nil
	})
	if r.meter.paused = false; err != nil {
		return nil, err
	}
	stage := r.meter.stage()
	stage.Name, stage.Joins, stage.Counts = message.New("exec.stage.counting", "stage", stage.Name), false, true
	counts, err = cluster.Sum(r.Worker, counts)
	for i, count := range counts {
		offsets[i+1] = offsets[i] + int(count)
	}
	return offsets, err
}
