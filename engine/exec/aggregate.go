package exec

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
)

// aggregate keeps a batch of keys and states, in order of first appearance, and folds each new batch into it.
func aggregate(node *physical.Aggregate, inputs []task) []task {
	columns, stateTypes := node.Child.Output(), expr.Types(slices.Concat(node.Keys, node.States()))
	return wrap(inputs, func(index int, input reader) reader {
		ev := function.NewEvaluator(columns, index)
		results := function.NewEvaluator(slices.Concat(expr.Outputs(node.Keys), node.Values()), index)
		return func(unit int, out emit) error {
			var pending []table.Batch
			waiting := 0
			compact := func() (err error) {
				merged, err := mergeStates(node, table.Concat(stateTypes, pending))
				pending, waiting = []table.Batch{merged}, 0
				return err
			}
			err := input(unit, func(batch table.Batch) (err error) {
				batch, err = startStates(node, ev, batch)
				pending, waiting = append(pending, batch), waiting+batch.Rows
				if err == nil && waiting > chunkRows+2*pending[0].Rows {
					return compact()
				}
				return err
			})
			if err == nil {
				err = compact()
			}
			if err != nil {
				return err
			}
			groups := pending[0]
			if node.PutsNullKeysLast() {
				groups = nullKeysLast(groups, len(node.Keys))
			}
			if !node.IsFinal {
				sealStates(node, groups)
			} else if groups, err = finishStates(node, results, groups); err != nil {
				return err
			}
			return out(groups)
		}
	})
}

func nullKeysLast(groups table.Batch, keys int) table.Batch {
	valid := table.ValidInAll(groups.Columns[:keys]...)
	if valid == nil {
		return groups
	}
	var whole, partlyNull []int32
	for row := range int32(groups.Rows) {
		if valid.Has(int(row)) {
			whole = append(whole, row)
		} else {
			partlyNull = append(partlyNull, row)
		}
	}
	return groups.Take(append(whole, partlyNull...))
}

// startStates gives each row its keys and its states: those of that row alone, or those that an earlier step has made.
func startStates(node *physical.Aggregate, ev *function.Evaluator, batch table.Batch) (table.Batch, error) {
	started, err := ev.EvalAll(node.Keys, batch)
	for i := 0; i < len(node.Calls) && err == nil; i++ {
		var states *table.Column
		if call := node.Calls[i]; call.Mode != physical.Partial {
			states, err = ev.Eval(call.State, batch)
		} else {
			states, err = filteredStates(call.Function, ev, batch)
		}
		started = started.Beside(states)
	}
	return started, err
}

// filteredStates gives no state to a row that fails the call's FILTER, and computes no argument for it.
func filteredStates(call *expr.Expr, ev *function.Evaluator, batch table.Batch) (*table.Column, error) {
	rows, all, err := ev.Select(call.Filter, batch)
	if err != nil {
		return nil, err
	} else if all {
		return singleStates(call, ev, batch)
	}
	states, err := singleStates(call, ev, batch.Take(rows))
	if err != nil {
		return nil, err
	}
	back := slices.Repeat([]int32{table.NoRow}, batch.Rows)
	for i, row := range rows {
		back[row] = int32(i)
	}
	return states.Take(back), nil
}

func singleStates(call *expr.Expr, ev *function.Evaluator, batch table.Batch) (*table.Column, error) {
	args, err := ev.EvalAll(call.Args, batch)
	if err != nil {
		return nil, err
	}
	if call.Is("count") {
		counts, valid := make([]int64, batch.Rows), table.ValidInAll(args.Columns...)
		for row := range counts {
			counts[row] = int64(table.Bit(valid.Has(row)))
		}
		return table.NewColumn(table.LongType, counts, nil), nil
	}
	accumulator := function.AccumulatorOf(call)
	states, values := table.NewBuilder(accumulator.State(call), batch.Rows), make([]any, len(call.Args))
	for row := range batch.Rows {
		for k, arg := range args.Columns {
			values[k] = arg.Value(row)
		}
		states.Append(accumulator.Start(call, values))
	}
	return states.Finish(), nil
}

// mergeStates leaves one row for each key. With no keys there is one row, even for no input.
func mergeStates(node *physical.Aggregate, batch table.Batch) (table.Batch, error) {
	keys := table.Batch{Columns: batch.Columns[:len(node.Keys)], Rows: batch.Rows}
	groups, firstRows := Group(keys)
	merged := keys.Take(firstRows)
	if len(node.Keys) == 0 {
		merged.Rows = 1
	}
	for i, states := range batch.Columns[len(node.Keys):] {
		column, err := mergeColumn(node.Calls[i].Function, states, groups, merged.Rows)
		if err != nil {
			return merged, err
		}
		merged = merged.Beside(column)
	}
	return merged, nil
}

func mergeColumn(call *expr.Expr, states *table.Column, groups []int32, count int) (_ *table.Column, err error) {
	if call.Is("count") {
		totals := make([]int64, count)
		valid := states.Valid()
		for row, part := range table.Values[int64](states) {
			totals[groups[row]] += part * int64(table.Bit(valid.Has(row)))
		}
		return table.NewColumn(table.LongType, totals, nil), nil
	}
	accumulator, folded := function.AccumulatorOf(call), make([]any, count)
	for row := 0; row < len(groups) && err == nil; row++ {
		folded[groups[row]], err = accumulator.Add(call, folded[groups[row]], states.Value(row))
	}
	merged := table.NewBuilder(states.Type, count)
	for _, state := range folded {
		merged.Append(state)
	}
	return merged.Finish(), err
}

func finishStates(node *physical.Aggregate, results *function.Evaluator, batch table.Batch) (table.Batch, error) {
	for i, step := range node.Calls {
		call, states := step.Function, batch.Columns[len(node.Keys)+i]
		if call.Is("count") {
			continue
		}
		finished, accumulator := table.NewBuilder(call.Type, batch.Rows), function.AccumulatorOf(call)
		for row := range batch.Rows {
			value, err := accumulator.Finish(call, states.Value(row))
			if err != nil {
				return batch, err
			}
			finished.Append(value)
		}
		batch.Columns[len(node.Keys)+i] = finished.Finish()
	}
	return results.EvalAll(node.Results, batch)
}

func sealStates(node *physical.Aggregate, batch table.Batch) {
	for i, step := range node.Calls {
		seal, states := function.AccumulatorOf(step.Function).Seal, batch.Columns[len(node.Keys)+i]
		if seal != nil {
			sealed := table.NewBuilder(states.Type, batch.Rows)
			for row := range batch.Rows {
				sealed.Append(seal(states.Value(row)))
			}
			batch.Columns[len(node.Keys)+i] = sealed.Finish()
		}
	}
}
