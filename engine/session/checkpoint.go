package session

import (
	"math"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Checkpoint runs a plan, and gives its rows as a table with the same partitions and the same estimated size.
func (s *Session) Checkpoint(analyzed plan.Node) (*frame.Table, error) {
	e, err := s.Act(analyzed, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return &frame.Table{
		Source: &table.Source{Schema: e.Schema(), Held: e.Rows}, Bounds: table.BoundsOf(e.Result.Partitions()),
		AssumedBytes: plan.Size(e.Optimized), Arrangement: physical.ArrangementOf(e.Physical),
	}, nil
}
