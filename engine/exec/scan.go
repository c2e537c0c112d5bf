package exec

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
)

// scan runs each partition on the worker that holds most of its rows, and brings it the rest.
func (r *run) scan(node *physical.Rows) ([]task, error) {
	source := node.Source
	held := source.Held.Pick(placesOf(node.Columns, node.Stored))
	for i, column := range node.Columns {
		held.Columns[i] = held.Columns[i].ShownAs(column.Type)
	}
	var all []*parcel
	tasks := make([]task, len(node.Partitions))
	for p, ranges := range node.Partitions {
		worker := r.spread(p, len(tasks))
		var parcels []*parcel
		for _, rows := range ranges {
			if source.Starts != nil {
				parcels = append(parcels, shares(source.Starts, held, rows.From, rows.To)...)
			} else if span := (table.Span{Batch: held, From: rows.From, To: rows.To}); span.From < span.To {
				parcels = append(parcels, &parcel{from: worker, rows: span.To - span.From, spans: []table.Span{span}})
			}
		}
		if len(tasks) > 1 && parcels != nil {
			worker = slices.MaxFunc(parcels, func(a, b *parcel) int { return a.rows - b.rows }).from
		}
		for _, share := range parcels {
			share.to = worker
		}
		all, tasks[p] = append(all, parcels...), replay(worker, []int{p}, parcels)
	}
	return tasks, deliver(r.Worker, expr.Types(node.Columns), all)
}

// placesOf finds some columns among others.
func placesOf(wanted, all []*expr.Expr) []int {
	return expr.Map(wanted, func(column *expr.Expr) int {
		return slices.IndexFunc(all, func(other *expr.Expr) bool { return other.ID == column.ID })
	})
}

// shares finds who holds which of some rows. A span is right only on the worker that its parcel is from.
func shares(starts []int, held table.Batch, from, to int) (parcels []*parcel) {
	for worker, first := range starts[:len(starts)-1] {
		if start, end := max(from, first), min(to, starts[worker+1]); start < end {
			spans := []table.Span{{Batch: held, From: start - first, To: end - first}}
			parcels = append(parcels, &parcel{from: worker, rows: end - start, spans: spans})
		}
	}
	return parcels
}

// spread gives adjacent tasks to one worker, and a lone task to the leader.
func (r *run) spread(index, tasks int) int { return index * r.Size() / tasks }

// series makes the numbers of spark.range.
func (r *run) series(node *physical.Range) []task {
	tasks := make([]task, len(node.Partitions))
	series := node.Series
	for p := range tasks {
		rows := node.Partitions[p][0]
		tasks[p] = task{worker: r.spread(p, len(tasks)), partitions: []int{p}, units: 1, open: func() reader {
			return func(_ int, out emit) (err error) {
				for from := rows.From; from < rows.To && err == nil; from += chunkRows {
					values := make([]int64, min(chunkRows, rows.To-from))
					for i := range values {
						values[i] = series.Start + int64(from+i)*series.Step
					}
					err = out(table.Batch{Columns: []*table.Column{table.NewColumn(table.LongType, values, nil)}, Rows: len(values)})
				}
				return err
			}
		}}
	}
	return tasks
}
