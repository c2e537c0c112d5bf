package lineage

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/plan"
)

// Limits that keep a study within the leader's memory, and within seconds.
const (
	// MaxRows is the most rows of a table that is studied, and of a join whose rows are traced.
	MaxRows = 5_000_000
	// MaxCells bounds the same by rows times columns.
	MaxCells = 100_000_000
	// MaxTested is the most pairs of rows that a condition other than equal keys is tested on.
	MaxTested = 25_000_000
)

// IsTooLarge tells whether a table is past those limits.
func IsTooLarge(rows, columns int) bool { return rows > MaxRows || rows*columns > MaxCells }

// tooLarge is about the named table, or else the join.
func tooLarge(name string) error {
	return fault.New(fault.LimitExceeded, "lineage.tooLarge",
		"rows", MaxRows, "cells", MaxCells, "isJoin", name == "", "table", name)
}

// Bring gives the leader all rows of a part of a plan, unless they are too many. Name is its table's, or empty.
func Bring(w *cluster.Worker, s diagnose.Subject, node plan.Node, name string) (table.Batch, error) {
	refusal, columns := tooLarge(name), len(node.Output())
	scan, isScan := node.(*plan.Scan)
	switch {
	case isScan && IsTooLarge(scan.Table.Source.Rows(), columns), isLongRange(node):
		return table.Batch{}, refusal
	case isScan && s.Execute == nil && (scan.Table.Source.Starts == nil || w.Size() == 1):
		return scan.Table.Source.Held, nil
	case isScan && s.Execute == nil:
		// Spark's partitions would put the files of a folder in another order than the table shows.
		asHeld := *scan.Table
		asHeld.Bounds = asHeld.Source.Starts
		node = plan.Edit(scan, func(scan *plan.Scan) { scan.Table = &asHeld })
	}
	result, err := s.Rows(w, node)
	if err != nil {
		return table.Batch{}, err
	} else if IsTooLarge(result.RowCount(), columns) {
		return table.Batch{}, refusal
	}
	return result.Collect(w, 0, result.RowCount())
}

// isLongRange spares building a generated table only to refuse it.
func isLongRange(node plan.Node) bool {
	for plan.Is[*plan.Project](node) {
		node = node.Children()[0]
	}
	return plan.Is[*plan.Range](node) && plan.MaxRows(node) > MaxRows
}
