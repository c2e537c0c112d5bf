package exec

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/adaptive"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
)

// shuffle runs the stage under an exchange, and sorts its rows by partition. They move when they are read.
func (r *run) shuffle(exchange *physical.ShuffleExchange) error {
	tasks, err := r.tasks(exchange.Child)
	if err != nil {
		return err
	}
	target, columns := exchange.Target, exchange.Child.Output()
	assign := func(keys table.Batch, _ int) []int32 { return hashes(keys) }
	switch target.Scheme {
	case physical.RoundRobin:
		tasks, assign = r.roundRobin(tasks, expr.Types(columns), target.Count)
	case physical.Ranges:
		if tasks, assign, err = r.sampleRanges(exchange, tasks); err != nil {
			return err
		}
	case physical.Single, physical.Hash:
	}
	evaluators := map[int]*function.Evaluator{}
	var order []int32
	places := make([]int32, target.Count)
	written, err := r.write(exchange.Child, tasks, target.Count, func(index int, batch table.Batch) (block, error) {
		if evaluators[index] == nil {
			evaluators[index] = function.NewEvaluator(columns, index)
		}
		keys, err := evaluators[index].EvalAll(target.Keys, batch)
		if err != nil {
			return block{}, err
		} else if target.Count == 1 {
			return keepWhole(index, batch)
		}
		order = sized(order, batch.Rows)
		partitions, bounds := byPartition(assign(keys, index), order, places)
		return block{batch.Take(order), partitions, bounds}, nil
	})
	if err == nil {
		r.keepShuffle(exchange, written)
	}
	return err
}

func (r *run) keepShuffle(exchange physical.Node, written *store) {
	r.shuffles[exchange.ID()], r.adapter.Shuffles[exchange.ID()] = written, written.statistics()
}

func isLocalRead(node physical.Node) bool {
	read, isRead := node.(*physical.ShuffleRead)
	return isRead && read.IsLocal
}

func hashes(keys table.Batch) []int32 {
	return table.Reinterpret[int32](table.Hash(keys.Columns, keys.Rows))
}

// A divisor finds remainders that are never negative. It multiplies by its inverse, since dividing is slow.
type divisor struct{ count, inverse int }

func divisorOf(count int) divisor { return divisor{count, 1 << 32 / count} }

func (d divisor) remainder(number int32) int {
	// The quotient is off by one at most.
	rest := int(number) - int(number)*d.inverse>>32*d.count
	rest += d.count&(rest>>63) - d.count
	return rest + d.count&(rest>>63)
}

// HashPartitions gives the partition that Spark sends each row of keys to.
func HashPartitions(keys table.Batch, count int) []int32 {
	by := divisorOf(count)
	return expr.Map(hashes(keys), func(hash int32) int32 { return int32(by.remainder(hash)) })
}

// roundRobin deals rows in turn. Spark starts each task at a random partition, so any start will do.
func (r *run) roundRobin(tasks []task, types []table.Type, count int) ([]task, func(table.Batch, int) []int32) {
	next := table.Sequence(0, len(tasks))
	if r.Order != nil {
		tasks = wrap(tasks, func(index int, input reader) reader {
			next[index] = r.Order.FirstPartition(index, count)
			return func(unit int, out emit) error {
				rows, err := whole(input, unit, types)
				if err != nil {
					return err
				}
				return out(r.Order.Shuffled(rows))
			}
		})
	}
	return tasks, func(keys table.Batch, index int) []int32 {
		partitions := make([]int32, keys.Rows)
		for i := range partitions {
			partitions[i] = next[index] % int32(count)
			next[index] = partitions[i] + 1
		}
		return partitions
	}
}

// sampleRanges cuts the order of some keys into ranges of about equally many rows.
func (r *run) sampleRanges(
	exchange *physical.ShuffleExchange, tasks []task,
) ([]task, func(table.Batch, int) []int32, error) {
	const samplesPerRange = 100
	order, count := exchange.Target.Keys, exchange.Target.Count
	held, err := r.write(exchange.Child, tasks, 1, keepWhole)
	if err != nil {
		return nil, nil, err
	}
	step := 1 + held.partitionRows()[0]/(samplesPerRange*count)
	samples, err := r.write(exchange.Child, held.replayed(), 1, func(index int, batch table.Batch) (block, error) {
		rows := expr.Map(table.Sequence(0, (batch.Rows+step-1)/step), func(i int32) int32 { return i * int32(step) })
		return keepWhole(index, batch.Take(rows))
	})
	if err != nil {
		return nil, nil, err
	}
	shared, err := samples.copyToAll(r.Worker)
	if err != nil {
		return nil, nil, err
	}
	sampled, err := function.NewEvaluator(exchange.Child.Output(), 0).EvalAll(order, table.Concat(samples.types, shared))
	if err != nil {
		return nil, nil, err
	}
	ranked, ends := SortedRows(sampled, order), make([]int32, count-1)
	for p := 0; p < len(ends) && len(ranked) > 0; p++ {
		ends[p] = ranked[((p+1)*len(ranked)-1)/count]
	}
	bounds := sampled.Take(ends)
	return held.replayed(), func(keys table.Batch, _ int) []int32 {
		// Sorted together, a row comes after the bounds of all the ranges before its own.
		partitions, passed := make([]int32, keys.Rows), int32(0)
		for _, row := range SortedRows(table.Concat(keys.Types(), []table.Batch{keys, bounds}), order) {
			if int(row) < keys.Rows {
				partitions[row] = passed
			} else {
				passed++
			}
		}
		return partitions
	}, nil
}

// byPartition is a counting sort by the remainder of each row's number, which keeps the order within each partition.
// It lists the partitions that get rows. Places is scratch space, with an entry for each partition.
func byPartition(numbers, order, places []int32) (partitions, bounds []int32) {
	clear(places)
	by := divisorOf(len(places))
	for row, number := range numbers {
		p := by.remainder(number)
		numbers[row] = int32(p)
		places[p]++
	}
	most := min(len(places), len(numbers))
	partitions, bounds = make([]int32, 0, most), make([]int32, 1, most+1)
	for p, rows := range places {
		if rows > 0 {
			places[p] = bounds[len(partitions)]
			partitions, bounds = append(partitions, int32(p)), append(bounds, places[p]+rows)
		}
	}
	for row, p := range numbers {
		next := &places[p]
		order[*next] = int32(row)
		*next++
	}
	return partitions, bounds
}

// layout places one task that reads shuffles. Unit u has the partitions from units[u] up to units[u+1].
type layout struct {
	worker int
	units  []int
}

// readsOf gives the store behind an exchange or a read of one, and what each task takes from it.
func (r *run) readsOf(node physical.Node) (*store, []physical.Read) {
	if read, isRead := node.(*physical.ShuffleRead); isRead {
		return r.shuffles[read.Child.ID()], read.Reads
	}
	s := r.shuffles[node.ID()]
	return s, adaptive.WholePartitions(s.partitions, len(s.maps))
}

// layOut places the tasks of shuffles that are read side by side: the largest first, each on the least busy worker.
func (r *run) layOut(nodes []physical.Node) {
	first, reads := r.readsOf(nodes[0])
	layouts, rows := make([]layout, len(reads)), make([]int, len(reads))
	stores, sides := make([]*store, len(nodes)), make([][]physical.Read, len(nodes))
	for side, node := range nodes {
		stores[side], sides[side] = r.readsOf(node)
	}
	// Where several tasks read on behalf of a later stage, the order of rows hangs on estimated sizes anyway.
	keepsOrder := r.Order != nil && (len(reads) == 1 || r.isLastStage)
	partitionRows := make([]int, first.partitions)
	for i, read := range reads {
		own := partitionRows[:read.ToPartition-read.FromPartition]
		clear(own)
		rows[i] = 1
		for side, s := range stores {
			s.visit(sides[side][i], func(f figure) {
				own[int(f.partition)-sides[side][i].FromPartition] += int(f.rows)
				rows[i] += int(f.rows)
			})
		}
		if layouts[i].units = []int{read.FromPartition, read.ToPartition}; !keepsOrder {
			layouts[i].units = unitBounds(read.FromPartition, own)
		}
	}
	busy := make([]int, r.Size())
	for _, i := range table.Ranked(len(reads), func(a, b int32) int { return rows[b] - rows[a] }) {
		worker := slices.Index(busy, slices.Min(busy))
		if isLocalRead(nodes[0]) && reads[i].FromMap < len(first.maps) {
			worker = first.maps[reads[i].FromMap].worker
		}
		busy[worker] += rows[i]
		layouts[i].worker = worker
	}
	for _, node := range nodes {
		r.layouts[node.ID()] = layouts
	}
}

// unitBounds groups adjacent partitions as far as they stay in cache.
func unitBounds(first int, rows []int) []int {
	bounds, open := []int{first}, 0
	for p, count := range rows {
		if open > 0 && open+count > unitRows {
			bounds, open = append(bounds, first+p), 0
		}
		open += count
	}
	return append(bounds, first+len(rows))
}

// readShuffle moves each partition to the worker of the task that reads it.
func (r *run) readShuffle(node physical.Node) ([]task, error) {
	r.layOutUnder(node)
	s, reads := r.readsOf(node)
	var all []*parcel
	tasks := make([]task, len(reads))
	for i, read := range reads {
		place := r.layouts[node.ID()][i]
		units := make([][]*parcel, len(place.units)-1)
		for u := range units {
			read.FromPartition, read.ToPartition = place.units[u], place.units[u+1]
			units[u] = s.parcels(read, place.worker)
			all = append(all, units[u]...)
		}
		from, to := place.units[0], read.ToPartition
		// A local read undoes the shuffle, so what a task reads is partitions of the input.
		if isLocalRead(node) {
			from, to = read.FromMap, read.ToMap
		}
		tasks[i] = task{worker: place.worker, partitions: numbers(from, to), split: read.Split, units: len(units)}
		tasks[i].open = func() reader {
			return func(unit int, out emit) error {
				batch := unpack(s.types, units[unit])
				r.meter.countInput(node, 0, batch.Rows)
				return out(batch)
			}
		}
	}
	for m := range s.maps {
		s.maps[m].blocks = nil
	}
	return tasks, deliver(r.Worker, s.types, all)
}

func numbers(from, to int) []int {
	return expr.Map(table.Sequence(from, to), func(number int32) int { return int(number) })
}

// broadcast runs the stage under a broadcast, and gives every worker all of its rows.
func (r *run) broadcast(node *physical.BroadcastExchange) error {
	held, err := r.hold(node.Child)
	if err != nil {
		return err
	}
	batches, err := held.copyToAll(r.Worker)
	r.broadcasts[node.ID()] = table.Concat(held.types, batches)
	return err
}
