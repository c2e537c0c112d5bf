package api

import (
	"cmp"
	"encoding/json"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/frame"
)

type rowsAnswer struct {
	Schema   table.Schema `json:"schema"`
	RowCount int          `json:"rowCount"`
	Rows     [][]*string  `json:"rows"`
}

// collectRows brings a table's rows from one up to another to the leader.
func collectRows(w *cluster.Worker, source *table.Source, from, to int) (table.Batch, error) {
	if source.Starts == nil || w.Size() == 1 {
		return source.Held.Slice(from, to), nil
	}
	types, start := source.Schema.Types(), source.Starts[w.Rank()]
	local := func(row int) int { return min(max(0, row-start), source.Held.Rows) }
	out := make([][]byte, w.Size())
	out[0] = table.Encode(types, []table.Span{{Batch: source.Held, From: local(from), To: local(to)}})
	in, err := w.Exchange(out)
	if err != nil || !w.Leads() {
		return table.Empty(types), err
	}
	shares := make([]table.Batch, len(in))
	for i, block := range in {
		shares[i] = table.Decode(types, block)
	}
	return table.Concat(types, shares), nil
}

func (s *Service) tableRows(c *call, request struct {
	Table json.RawMessage
	Side  string
	query.Window
}) (any, error) {
	written, err := scenario.DecodeTable(request.Table)
	if err != nil {
		return nil, err
	}
	input, err := written.Frame(cmp.Or(request.Side, "left"), s.loaded, conf.Default())
	if err != nil {
		return nil, err
	}
	if read, isRead := input.Call.(frame.Read); isRead {
		source := read.Table.Source
		from, to := request.Bounds(source.Rows())
		rows, err := collectRows(c.Worker, source, from, to)
		return rowsAnswer{source.Schema, source.Rows(), rows.Cells()}, err
	}
	q, err := query.Of(analyze.New(conf.Default()), input)
	if err != nil {
		return nil, err
	}
	result, err := q.Run(c.Worker, exec.Options{})
	if err != nil {
		return nil, err
	}
	from, to := request.Bounds(result.RowCount())
	rows, err := result.Collect(c.Worker, from, to)
	return rowsAnswer{q.Schema(), result.RowCount(), rows.Cells()}, err
}
