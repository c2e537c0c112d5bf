package skew

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/physical"
)

// Measure is what was counted in one run of a join.
type Measure struct {
	Strategy          physical.Strategy `json:"strategy"`
	TaskRows          []int             `json:"taskRows"`
	LargestTask       int               `json:"largestTask"`
	LargestOverMedian float64           `json:"largestOverMedian"`
	RowsShuffled      int               `json:"rowsShuffled"`
	RowsCopied        int               `json:"rowsCopied"`
	RowCount          int               `json:"rowCount"`

	checksum uint64
}

// Measured sums up a run.
func Measured(w *cluster.Worker, run *diagnose.Run) (m Measure, err error) {
	if run.IsPreview {
		return m, fault.New(fault.LimitExceeded, "skew.tooLarge", "rows", run.RowCount, "limit", exec.MaxRows)
	}
	load := run.Load()
	m = Measure{
		TaskRows: load.TaskRows, LargestTask: load.LargestTask, RowsShuffled: load.Shuffled, RowsCopied: load.Reread,
		RowCount: run.RowCount, LargestOverMedian: load.LargestOverMedian(),
	}
	if join := run.Final(); join != nil {
		m.Strategy = join.Strategy
	}
	m.checksum, err = checksum(w, run.Result)
	return m, err
}

// HasRowsOf tells whether two runs gave the same rows, in any order.
func (m Measure) HasRowsOf(other Measure) bool {
	return m.RowCount == other.RowCount && m.checksum == other.checksum
}

// checksum adds up a hash of each row, so it does not depend on their order or their partitions.
func checksum(w *cluster.Worker, result *exec.Result) (sum uint64, _ error) {
	for p := range result.Partitions() {
		for _, batch := range result.Held(p) {
			rows := make([]uint64, batch.Rows)
			for _, column := range batch.Columns {
				valid := column.Valid()
				for i, hash := range table.Hash([]*table.Column{column}, batch.Rows) {
					mixed := (rows[i] + uint64(hash)<<1 + uint64(table.Bit(valid.Has(i))) + 1) * 0x9e3779b97f4a7c15
					rows[i] = mixed ^ mixed>>29
				}
			}
			for _, hash := range rows {
				sum += hash
			}
		}
	}
	sums, err := cluster.Gather(w, int(sum))
	sum = 0
	for _, part := range sums {
		sum += uint64(part)
	}
	return sum, err
}
