package session

import (
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
)

func (s *Session) onWorkers(work func(*cluster.Worker) (*Execution, error)) (*Execution, error) {
	if s.Link == nil {
		return cluster.Local(1, work)
	}
	return cluster.Serve(s.Link, work)
}

// allRows gives every worker the same rows in the same order, so that their tables and caches stay alike.
func allRows(w *cluster.Worker, result *exec.Result) (table.Batch, error) {
	rows, err := result.Collect(w, 0, result.RowCount())
	if err != nil || w.Size() == 1 {
		return rows, err
	}
	var block []byte
	if w.Leads() {
		block = table.Encode(rows.Types(), []table.Span{rows.All()})
	}
	blocks, err := w.Share(block)
	if err != nil {
		return rows, err
	}
	return table.Decode(rows.Types(), blocks[0]), nil
}
