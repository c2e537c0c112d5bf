package exec

import (
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/physical"
)

// Result is a finished query, as one worker holds it. The figures are those of all workers.
type Result struct {
	// Final is the plan that ran, and Changes says how adaptive execution came to it.
	Final   physical.Node
	Changes []message.Message
	Stages  []Stage
	// Exchanges has the rows in each partition of each exchange, by node id.
	Exchanges map[int][]int
	Census    Census

	edges map[int]*Edge
	rows  *store
}

// Edge is what left a node, or nil if it did not run.
func (r *Result) Edge(node physical.Node) *Edge {
	if edge := r.edges[node.ID()]; edge != nil || !passesRowsOn(node) {
		return edge
	}
	return r.Edge(node.Children()[0])
}

// Partitions counts the rows in each partition.
func (r *Result) Partitions() []int {
	counts := make([]int, len(r.rows.maps))
	for m := range counts {
		counts[m] = r.rows.count(r.rows.ofTasks(m, m+1))
	}
	return counts
}

// RowCount counts all rows.
func (r *Result) RowCount() int { return r.rows.partitionRows()[0] }

// Held lists this worker's batches of one partition.
func (r *Result) Held(partition int) (batches []table.Batch) {
	for _, block := range r.rows.maps[partition].blocks {
		batches = append(batches, block.batch)
	}
	return batches
}

// Collect brings the rows from one up to another to the leader, in partition order. Other workers get none.
func (r *Result) Collect(w *cluster.Worker, from, to int) (table.Batch, error) {
	var parcels []*parcel
	first := 0
	for m, rows := range r.Partitions() {
		if start, end := max(from-first, 0), min(to-first, rows); start < end {
			spans := cut(r.rows.spans(m, 0, 1), start, end)
			parcels = append(parcels, &parcel{from: r.rows.maps[m].worker, rows: end - start, spans: spans})
		}
		first += rows
	}
	if err := deliver(w, r.rows.types, parcels); err != nil || !w.Leads() {
		return table.Empty(r.rows.types), err
	}
	return unpack(r.rows.types, parcels), nil
}

// Share gives every worker all rows.
func (r *Result) Share(w *cluster.Worker) (table.Batch, error) {
	batches, err := r.rows.copyToAll(w)
	return table.Concat(r.rows.types, batches), err
}

// cut keeps the rows from one up to another, counted across spans.
func cut(spans []table.Span, from, to int) (kept []table.Span) {
	for _, span := range spans {
		rows := span.To - span.From
		if start, end := max(from, 0), min(to, rows); start < end {
			kept = append(kept, table.Span{Batch: span.Batch, From: span.From + start, To: span.From + end})
		}
		from, to = from-rows, to-rows
	}
	return kept
}
