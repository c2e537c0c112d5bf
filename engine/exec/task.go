package exec

import (
	"sync"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
)

// emit takes one batch of a node's output.
type emit func(table.Batch) error

// reader computes one unit of a task's output.
type reader func(unit int, out emit) error

// task computes one partition of a node's output.
type task struct {
	worker int
	// partitions and split describe what it reads.
	partitions []int
	split      bool
	// units counts the pieces that it works through, each of which holds all the rows of its keys.
	units int
	// open starts a pass over the task's rows. Only its own worker may call it.
	open func() reader
}

// wrap gives each task another reader, made from its own.
func wrap(tasks []task, change func(index int, input reader) reader) []task {
	wrapped := make([]task, len(tasks))
	for i, t := range tasks {
		wrapped[i] = t
		wrapped[i].open = func() reader { return change(i, t.open()) }
	}
	return wrapped
}

// eachBatch wraps tasks in an operator that works on one batch at a time.
func eachBatch(tasks []task, start func(index int) func(in table.Batch, out emit) error) []task {
	return wrap(tasks, func(index int, input reader) reader {
		process := start(index)
		return func(unit int, out emit) error {
			return input(unit, func(in table.Batch) error { return process(in, out) })
		}
	})
}

// whole reads a unit as one batch.
func whole(input reader, unit int, types []table.Type) (table.Batch, error) {
	var batches []table.Batch
	err := input(unit, func(batch table.Batch) error {
		batches = append(batches, batch)
		return nil
	})
	return table.Concat(types, batches), err
}

// inChunks emits a batch in pieces small enough to stay in cache.
func inChunks(batch table.Batch, size int, out emit) (err error) {
	for from := 0; from < batch.Rows && err == nil; from += size {
		err = out(batch.Slice(from, min(from+size, batch.Rows)))
	}
	return err
}

// chunkRows and unitRows keep the columns at work within the processor's cache. See the 1M × 1M benchmarks.
const (
	chunkRows = 1 << 15
	unitRows  = 1 << 14
)

// sized reuses a buffer if it is large enough. What it holds is then undefined.
func sized[T int32 | uint64](buffer []T, length int) []T {
	if cap(buffer) < length {
		// The next may well be a little longer.
		buffer = table.Uncleared[T](length + length/8)
	}
	return buffer[:length]
}

var firstNumbers = sync.OnceValue(func() []int32 { return table.Sequence(0, chunkRows) })

// inOrder lists the row numbers below a count. The list must not be changed.
func inOrder(rows int) []int32 {
	if rows > chunkRows {
		return table.Sequence(0, rows)
	}
	return firstNumbers()[:rows:rows]
}

func typesOf(node physical.Node) []table.Type { return expr.Types(node.Output()) }
