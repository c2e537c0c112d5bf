package function

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Evaluator computes expressions over the batches of one partition.
type Evaluator struct {
	places    map[int]int
	partition int
	// state holds the generator or counter of each volatile call, from batch to batch.
	state map[*expr.Expr]*uint64
	// indexes has one for each call that searches a list of constants.
	indexes map[*expr.Expr]*table.Index
}

// NewEvaluator reads batches whose columns are the given ones.
func NewEvaluator(columns []*expr.Expr, partition int) *Evaluator {
	places := make(map[int]int, len(columns))
	for i, column := range slices.Backward(columns) {
		places[column.ID] = i
	}
	return &Evaluator{places, partition, map[*expr.Expr]*uint64{}, map[*expr.Expr]*table.Index{}}
}

// Fold computes a constant expression.
func Fold(e *expr.Expr) (*expr.Expr, error) {
	if e.Kind == expr.Literal {
		return e, nil
	}
	if e.Kind == expr.Cast && e.Type.IsIntegral() && e.Args[0].Kind == expr.Literal && e.Args[0].Type.IsIntegral() &&
		!MayLose(e) {
		return expr.NewLiteral(e.Type, e.Args[0].Value), nil
	}
	column, err := NewEvaluator(nil, 0).Eval(e, table.Batch{Rows: 1})
	if err != nil {
		return nil, err
	}
	return expr.NewLiteral(e.Type, column.Value(0)), nil
}

// Eval computes one expression for every row.
func (ev *Evaluator) Eval(e *expr.Expr, batch table.Batch) (*table.Column, error) {
	switch e.Kind {
	case expr.Column:
		place, ok := ev.places[e.ID]
		if !ok {
			return nil, fault.New(fault.Internal, "function.columnNotBound", "column", e)
		}
		return batch.Columns[place], nil
	case expr.Literal:
		return table.Constant(e.Type, e.Value, batch.Rows), nil
	case expr.Alias, expr.Order, expr.RuntimeReplaceable:
		return ev.Eval(e.Args[0], batch)
	case expr.Subquery:
		return ev.evalSubquery(e, batch)
	default:
	}
	kernel := castKernel
	if e.Kind != expr.Cast {
		d := definitions[e.Name]
		if d == nil || d.Kernel == nil && d.lazy == nil {
			return nil, fault.At(fault.Unsupported("function.misplaced", "expression", e.SQL()), e.Place)
		}
		if kernel = d.Kernel; d.lazy != nil {
			return d.lazy(ev, e, batch)
		} else if found, err := ev.lookUp(e, batch); found != nil || err != nil {
			return found, err
		}
	}
	args, err := ev.arguments(e, batch)
	if err != nil {
		return nil, err
	}
	if searchesArray(e) {
		args = table.CollatedAll(args)
	}
	result, err := kernel(e, args, batch.Rows)
	if err != nil {
		return nil, fault.At(err, e.Place)
	}
	// The kernels for text serve bytes and every collation.
	if e.Type.Storage() == table.Texts && !result.Type.Equal(e.Type) {
		return result.Relabel(e.Type, result.Valid()), nil
	}
	return result.ShownAs(e.Type), nil
}

// EvalAll computes several expressions.
func (ev *Evaluator) EvalAll(list []*expr.Expr, batch table.Batch) (table.Batch, error) {
	columns, err := expr.TryMap(list, func(e *expr.Expr) (*table.Column, error) { return ev.Eval(e, batch) })
	return table.Batch{Columns: columns, Rows: batch.Rows}, err
}

// arguments stops, as Spark does, at a strict function's first NULL argument, so that later ones cannot fail.
func (ev *Evaluator) arguments(call *expr.Expr, batch table.Batch) (args []*table.Column, err error) {
	args = make([]*table.Column, len(call.Args))
	var done []*table.Column
	for i := 0; i < len(args) && err == nil; i++ {
		place := i
		if call.Is("/", "%", "div", "pmod", "mod") {
			place = 1 - i
		}
		if present := table.ValidInAll(done...); present != nil && call.Strict() {
			args[place], err = ev.evalWhere(call.Args[place], batch, present.Has)
		} else {
			args[place], err = ev.Eval(call.Args[place], batch)
		}
		done = append(done, args[place])
	}
	return args, err
}

// CanFail tells whether evaluating an expression might raise an error.
func CanFail(e *expr.Expr) bool {
	return e.Any(func(part *expr.Expr) bool {
		if part.Kind == expr.Cast {
			return part.Mode == expr.ANSI && MayLose(part)
		}
		return part.Kind == expr.Call && !part.IsComparison() &&
			!part.Is("and", "or", "not", "isnull", "isnotnull", "coalesce", "in", "inset", "collate", CollationKey)
	})
}

// evalWhere computes an expression for the wanted rows. What it gives for the others is undefined.
func (ev *Evaluator) evalWhere(e *expr.Expr, batch table.Batch, wanted func(row int) bool) (*table.Column, error) {
	if !CanFail(e) {
		return ev.Eval(e, batch)
	}
	rows, back := make([]int32, 0, batch.Rows), make([]int32, batch.Rows)
	for row := range back {
		if back[row] = table.NoRow; wanted(row) {
			back[row], rows = int32(len(rows)), append(rows, int32(row))
		}
	}
	column, err := ev.evalRows(e, batch, rows)
	if err != nil || len(rows) == batch.Rows {
		return column, err
	}
	return column.Take(back), nil
}

// evalRows computes an expression for some rows, given in ascending order.
func (ev *Evaluator) evalRows(e *expr.Expr, batch table.Batch, rows []int32) (*table.Column, error) {
	if len(rows) == batch.Rows {
		return ev.Eval(e, batch)
	}
	subset := table.Batch{Columns: make([]*table.Column, len(batch.Columns)), Rows: len(rows)}
	for _, column := range expr.Columns(e) {
		if place := ev.places[column.ID]; subset.Columns[place] == nil {
			subset.Columns[place] = batch.Columns[place].Take(rows)
		}
	}
	return ev.Eval(e, subset)
}

// Raise is an error with ANSI on, and NULL otherwise.
func Raise(call *expr.Expr, condition, id string, args ...any) (any, error) {
	if call.Mode == expr.ANSI {
		return nil, fault.New(condition, id, args...)
	}
	return nil, nil
}
