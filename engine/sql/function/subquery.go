package function

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// evalSubquery uses the result of a subquery that has run: its one value, or the set in which IN looks.
func (ev *Evaluator) evalSubquery(e *expr.Expr, batch table.Batch) (*table.Column, error) {
	result := e.Query.Result
	switch {
	case result == nil:
		return nil, fault.New(fault.Internal, "function.subqueryNotRun", "subquery", e)
	case e.Query.Form == expr.ScalarSubquery:
		return result.Take(make([]int32, batch.Rows)), nil
	}
	tested := e.Args[0]
	if len(e.Args) > 1 {
		tested = Call("struct", e.Args...)
	}
	values, err := ev.Eval(tested, batch)
	if err != nil {
		return nil, err
	}
	// Only a constant is tested this way, since any other IN becomes a join. So one row stands for all.
	var verdict any
	if batch.Rows > 0 {
		verdict = isAmong(values.Value(0), result, e.Mode)
	}
	return table.Constant(boolean, verdict, batch.Rows), nil
}

// isAmong is NULL where a NULL on either side leaves the answer open.
func isAmong(value any, set *table.Column, mode expr.Mode) (verdict any) {
	if set.Len() == 0 && (value != nil || mode == expr.ANSI) {
		return false
	} else if value == nil {
		return nil
	}
	verdict = false
	for row := range set.Len() {
		if set.IsNull(row) {
			verdict = nil
		} else if table.Compare(value, set.Value(row)) == 0 {
			return true
		}
	}
	return verdict
}
