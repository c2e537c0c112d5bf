package exec

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
)

func (r *run) sort(node *physical.Sort, inputs []task) []task {
	return arranged(node.Child, node.Keys, inputs, func(keys table.Batch) []int32 {
		return r.startSort(&sorter{}, keys, node.Keys).all()
	})
}

// startSort leaves ties in the run's own order.
func (r *run) startSort(s *sorter, keys table.Batch, order []*expr.Expr) *sorter {
	if r.Order != nil && table.ValidInAll(keys.Columns...) != nil {
		return s.reset(keys.Columns, order, r.Order.Unsorted(keys))
	}
	return s.reset(keys.Columns, order, table.Number(sized(s.rows, keys.Rows), 0))
}

// sortTasks sorts each unit of an input.
func sortTasks(input physical.Node, order []*expr.Expr, inputs []task) []task {
	return arranged(input, order, inputs, func(keys table.Batch) []int32 { return SortedRows(keys, order) })
}

func arranged(input physical.Node, order []*expr.Expr, inputs []task, arrange func(keys table.Batch) []int32) []task {
	columns := input.Output()
	return wrap(inputs, func(index int, read reader) reader {
		ev := function.NewEvaluator(columns, index)
		return func(unit int, out emit) error {
			batch, keys, err := keyed(read, unit, columns, ev, order)
			if err != nil {
				return err
			}
			return out(batch.Take(arrange(keys)))
		}
	})
}

// keyed reads a whole unit, and computes its keys.
func keyed(
	input reader, unit int, columns []*expr.Expr, ev *function.Evaluator, list []*expr.Expr,
) (batch, keys table.Batch, err error) {
	if batch, err = whole(input, unit, expr.Types(columns)); err == nil {
		keys, err = ev.EvalAll(list, batch)
	}
	return batch, keys, err
}

// orderComparer compares rows of two sets of keys, each in its own direction.
func orderComparer(a, b []*table.Column, order []*expr.Expr) table.Comparer {
	comparers := make([]table.Comparer, len(order))
	for k, key := range order {
		compare := table.NewComparer(a[k], b[k])
		comparers[k] = func(i, j int32) int {
			flips := key.Descending
			if a[k].IsNull(int(i)) || b[k].IsNull(int(j)) {
				flips = key.NullsLast
			}
			return compare(i, j) * int(1-2*table.Bit(flips))
		}
	}
	return table.InTurn(comparers)
}
