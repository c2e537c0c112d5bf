package exec

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// hashTable holds the built side's rows, grouped by key.
type hashTable struct {
	index *table.Index
	// rows lists each key's rows together. starts and counts, by a key's first row, are nil if no key repeats.
	rows, starts, counts []int32
	hasNull              bool
}

func newHashTable(keys table.Batch) *hashTable {
	valid := table.ValidInAll(keys.Columns...)
	x, firsts, hasDuplicates := table.NewIndex(keys, valid)
	t := &hashTable{index: x, hasNull: valid != nil}
	if !hasDuplicates {
		t.rows = firsts
		return t
	}
	t.rows, t.starts, t.counts = make([]int32, keys.Rows), make([]int32, keys.Rows), make([]int32, keys.Rows)
	for _, first := range firsts {
		if first != table.NoRow {
			t.counts[first]++
		}
	}
	var end int32
	for first, count := range t.counts {
		end += count
		t.starts[first] = end
	}
	// Filled from the back, so that a key's rows come out last first, as they do from Spark's table.
	for row, first := range firsts {
		if first != table.NoRow {
			t.starts[first]--
			t.rows[t.starts[first]] = int32(row)
		}
	}
	return t
}

func (t *hashTable) probe(side plan.Side, keys table.Batch) candidates {
	starts, counts := t.index.Find(keys), table.Uncleared[int32](keys.Rows)
	for i, first := range starts[:len(counts)] {
		// A row with no partner reads the entry of the first key, and then masks it.
		isFound := ^(first >> 31)
		if starts[i], counts[i] = first&isFound, isFound&1; t.counts != nil {
			starts[i], counts[i] = t.starts[first&isFound], t.counts[first&isFound]&isFound
		}
	}
	return candidates{probe: side, rows: inOrder(keys.Rows), starts: starts, counts: counts, others: t.rows}
}

// stream joins each batch of the streamed side with the table.
func (t *hashTable) stream(j *joiner, ev *function.Evaluator, in table.Batch, out emit) error {
	side := j.node.Build.Other()
	return inChunks(in, chunkRows, func(chunk table.Batch) error {
		keys, err := ev.EvalAll(j.node.Keys[side], chunk)
		if err != nil {
			return err
		}
		j.take(side, chunk)
		if t.counts == nil && j.takesOneEach() {
			return j.joinOneEach(side, inOrder(keys.Rows), t.index.Find(keys), out)
		}
		c := t.probe(side, keys)
		// Under NOT IN, a NULL on either side might be a match, and so counts as one.
		for i := 0; j.node.NullAware && len(t.rows) > 0 && i < keys.Rows; i++ {
			c.counts[i] += int32(table.Bit(t.hasNull || keys.Columns[0].IsNull(i)))
		}
		return j.join(c, out)
	})
}

// broadcastHashJoin builds one table on each worker, which all of its tasks probe.
func (r *run) broadcastHashJoin(node *physical.Join) ([]task, error) {
	broadcast := node.Sides[node.Build]
	built := r.broadcasts[broadcast.ID()]
	keys, err := function.NewEvaluator(broadcast.Output(), 0).EvalAll(node.Keys[node.Build], built)
	if err != nil {
		return nil, err
	}
	hashed := newHashTable(keys)
	tasks, err := r.tasks(node.Streamed())
	return eachBatch(tasks, func(index int) func(table.Batch, emit) error {
		j, ev := r.newJoiner(node), function.NewEvaluator(node.Streamed().Output(), index)
		j.take(node.Build, built)
		return func(in table.Batch, out emit) error { return hashed.stream(j, ev, in, out) }
	}), err
}

// hashPartition joins one unit of a shuffled hash join.
func hashPartition(j *joiner, inputs [2]input, unit int, out emit) error {
	build, streamed := j.node.Build, inputs[j.node.Build.Other()]
	built, keys, err := inputs[build].keyed(unit, j.node.Keys[build])
	if err != nil {
		return err
	}
	j.take(build, built)
	j.inputs[build.Other()] = table.Empty(streamed.types())
	hashed := newHashTable(keys)
	probe := func(in table.Batch) error { return hashed.stream(j, streamed.evaluator, in, out) }
	if err := streamed.read(unit, probe); err != nil {
		return err
	}
	return j.sweep(build, out)
}
