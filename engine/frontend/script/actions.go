package script

import (
	"joinlab/engine/data/table"
	"joinlab/engine/session"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// act runs a plan for the script, and notes the joins in it.
func (r *request) act(analyzed plan.Node, maxCells int) (*session.Execution, error) {
	if r.isStopped {
		return nil, errStopped
	}
	e, err := r.Execute(analyzed, r.Settings, maxCells)
	r.noteRun(r.input(), err)
	return e, err
}

// actOn runs one more call on the DataFrame.
func (r *request) actOn(call frame.Call) (*session.Execution, error) {
	analyzed, err := r.Analyze(r.inputs[0].Then(call))
	if err != nil {
		return nil, err
	}
	return r.act(analyzed, session.MaxCollected)
}

type count struct{}

func (count) answer(r *request) (any, error) {
	e, err := r.actOn(frame.CountBy{})
	if err != nil {
		return nil, err
	}
	return e.Rows.Columns[0].Value(0), nil
}

type collect struct{}

func (collect) answer(r *request) (any, error) {
	e, err := r.act(r.input(), session.MaxCollected)
	if err != nil {
		return nil, err
	}
	r.inputs[0].collected = e.Ran()
	return encodeRows(e.Rows), nil
}

// withoutColumns is the DataFrame's partitions with no cells in them. A plain select() would let the optimizer change
// the plan, and with it the partitions, so the rows first pass through an RDD.
func (r *request) withoutColumns() plan.Node {
	input := r.input()
	indexed := r.NewColumns(append(expr.Schema(input.Output()), table.Field{Type: table.LongType}))
	rows := plan.NewProject(&plan.ZipWithIndex{Unary: plan.Over(input), Columns: indexed}, nil)
	return plan.Claim(rows, r.inputs[0].Frame)
}

type partitions struct{}

func (partitions) answer(r *request) (any, error) {
	e, err := r.act(r.input(), session.MaxCollected)
	if err != nil {
		return nil, err
	}
	return map[string]any{"sizes": append([]int{}, e.Result.Partitions()...), "rows": encodeRows(e.Rows)}, nil
}

type partitionCount struct{}

func (partitionCount) answer(r *request) (any, error) {
	// No cell is taken, so there may be more rows than usual.
	e, err := r.act(r.withoutColumns(), 5*session.MaxCollected)
	if err != nil {
		return nil, err
	}
	return len(e.Result.Partitions()), nil
}

type explain struct{ Mode string }

func (e explain) answer(r *request) (any, error) {
	return r.Explain(r.inputs[0].Frame, r.inputs[0].collected, e.Mode)
}

type (
	persist    struct{ StorageLevel string }
	unpersist  struct{}
	clearCache struct{}
)

func (p persist) answer(r *request) (any, error) { return nil, r.Persist(r.input(), p.StorageLevel) }

func (unpersist) answer(r *request) (any, error) {
	r.Unpersist(r.input())
	return nil, nil
}

func (clearCache) answer(r *request) (any, error) {
	r.ClearCache()
	return nil, nil
}
