package exec

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/adaptive"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
)

// store is the output of a stage: for each of its tasks, the rows bound for each partition.
type store struct {
	types      []table.Type
	partitions int
	maps       []mapOutput
	// byPartition has the figures of all maps again. Both list only what holds rows, since thousands of
	// tasks times thousands of partitions are mostly empty.
	byPartition [][]figure
	// tally is scratch space, with a zero for each map.
	tally []int
	// bytes is the size of all rows in memory.
	bytes int64
}

// mapOutput is what one task wrote. Every worker knows its figures, and one holds its blocks.
type mapOutput struct {
	worker  int
	blocks  []block
	figures []figure
}

// figure is what one block of a task holds for one partition. Bytes are compressed.
type figure struct {
	task, partition int32
	rows, bytes     uint32
}

// block is a batch in order of partition: partitions[i] runs from bounds[i] up to bounds[i+1].
type block struct {
	batch              table.Batch
	partitions, bounds []int32
}

// partitioner orders a batch of one task by partition.
type partitioner func(index int, batch table.Batch) (block, error)

func keepWhole(_ int, batch table.Batch) (block, error) {
	return block{batch, []int32{0}, []int32{0, int32(batch.Rows)}}, nil
}

// hold runs a node as a stage, and leaves each task's rows where they are.
func (r *run) hold(node physical.Node) (*store, error) {
	tasks, err := r.tasks(node)
	if err != nil {
		return nil, err
	}
	return r.write(node, tasks, 1, keepWhole)
}

// write runs tasks into a store, and shares its figures.
func (r *run) write(node physical.Node, tasks []task, partitions int, partition partitioner) (*store, error) {
	s := &store{types: typesOf(node), partitions: partitions, maps: make([]mapOutput, len(tasks))}
	s.byPartition, s.tally = make([][]figure, partitions), make([]int, len(tasks))
	for m, t := range tasks {
		s.maps[m].worker = t.worker
	}
	var held Edge
	err := r.runStage(node, tasks, func(m int, batch table.Batch) error {
		return inChunks(batch, max(chunkRows, batch.Rows*int(table.Bit(partitions == 1))), func(chunk table.Batch) error {
			b, err := partition(m, chunk)
			if err != nil {
				return err
			}
			held.Rows, held.Bytes = held.Rows+chunk.Rows, held.Bytes+rowBytes(chunk)
			s.add(m, b)
			return checkHeld(held)
		})
	})
	if err != nil {
		return nil, err
	}
	return s, r.shareFigures(s, held.Bytes)
}

func (s *store) add(m int, b block) {
	output := &s.maps[m]
	output.blocks = append(output.blocks, b)
	compress := newCompressionModel(b.batch)
	for i, p := range b.partitions {
		from, to := b.bounds[i], b.bounds[i+1]
		output.figures = append(output.figures, figure{int32(m), p, uint32(to - from), uint32(compress.estimate(from, to))})
	}
}

// shareFigures sends, as raw words, the bytes that this worker holds and then its figures.
func (r *run) shareFigures(s *store, held int64) error {
	const word = 8
	own := table.Reinterpret[byte]([]int64{held})
	for _, output := range s.maps {
		own = append(own, table.Reinterpret[byte](output.figures)...)
	}
	messages, err := r.Share(own)
	for _, message := range messages {
		s.bytes += table.Reinterpret[int64](message)[0]
		figures, first := table.Reinterpret[figure](message[word:]), 0
		for i, f := range figures {
			if f.task != figures[first].task {
				first = i
			}
			s.maps[f.task].figures = figures[first : i+1]
			s.byPartition[f.partition] = append(s.byPartition[f.partition], f)
		}
	}
	return err
}

// visit goes through the figures of a read: by partition if it takes from every map, and otherwise by map.
func (s *store) visit(read physical.Read, visit func(figure)) {
	if read.ToMap-read.FromMap == len(s.maps) {
		for _, figures := range s.byPartition[read.FromPartition:read.ToPartition] {
			for _, f := range figures {
				visit(f)
			}
		}
		return
	}
	for _, output := range s.maps[read.FromMap:read.ToMap] {
		for _, f := range output.figures {
			if p := int(f.partition); read.FromPartition <= p && p < read.ToPartition {
				visit(f)
			}
		}
	}
}

func (s *store) count(read physical.Read) (rows int) {
	s.visit(read, func(f figure) { rows += int(f.rows) })
	return rows
}

func (s *store) spans(m, fromPartition, toPartition int) (spans []table.Span) {
	for _, b := range s.maps[m].blocks {
		from, _ := slices.BinarySearch(b.partitions, int32(fromPartition))
		if to, _ := slices.BinarySearch(b.partitions, int32(toPartition)); from < to {
			spans = append(spans, table.Span{Batch: b.batch, From: int(b.bounds[from]), To: int(b.bounds[to])})
		}
	}
	return spans
}

// parcels addresses the rows of a read to a worker.
func (s *store) parcels(read physical.Read, worker int) (parcels []*parcel) {
	s.visit(read, func(f figure) { s.tally[f.task] += int(f.rows) })
	for m := read.FromMap; m < read.ToMap; m++ {
		if rows := s.tally[m]; rows > 0 {
			spans := s.spans(m, read.FromPartition, read.ToPartition)
			parcels, s.tally[m] = append(parcels, &parcel{s.maps[m].worker, worker, rows, spans}), 0
		}
	}
	return parcels
}

// ofTasks reads everything that some tasks wrote.
func (s *store) ofTasks(from, to int) physical.Read {
	return physical.Read{ToPartition: s.partitions, FromMap: from, ToMap: to}
}

// replayed gives back the tasks that filled a store, without computing them again.
func (s *store) replayed() []task {
	tasks := make([]task, len(s.maps))
	for m, output := range s.maps {
		tasks[m] = replay(output.worker, []int{m}, s.parcels(s.ofTasks(m, m+1), output.worker))
	}
	return tasks
}

func (s *store) partitionRows() []int {
	rows := make([]int, s.partitions)
	s.visit(s.ofTasks(0, len(s.maps)), func(f figure) { rows[f.partition] += int(f.rows) })
	return rows
}

func (s *store) statistics() *adaptive.Shuffle {
	shuffle := &adaptive.Shuffle{Bytes: s.bytes, Maps: len(s.maps), Blocks: make([][]adaptive.Block, s.partitions)}
	for p, figures := range s.byPartition {
		shuffle.Blocks[p] = expr.Map(figures, func(f figure) adaptive.Block {
			shuffle.Rows += int(f.rows)
			return adaptive.Block{Map: f.task, Bytes: f.bytes}
		})
	}
	return shuffle
}

// copyToAll gives every worker one batch for each task.
func (s *store) copyToAll(w *cluster.Worker) ([]table.Batch, error) {
	var all []*parcel
	mine := make([][]*parcel, len(s.maps))
	for worker := range w.Size() {
		for m := range s.maps {
			parcels := s.parcels(s.ofTasks(m, m+1), worker)
			if all = append(all, parcels...); worker == w.Rank() {
				mine[m] = parcels
			}
		}
	}
	if err := deliver(w, s.types, all); err != nil {
		return nil, err
	}
	return expr.Map(mine, func(parcels []*parcel) table.Batch { return unpack(s.types, parcels) }), nil
}
