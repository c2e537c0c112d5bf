package function

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// RowByRow makes a kernel of a function on values. A strict function never sees a NULL.
// Where arguments repeat, as dates and codes do, it computes each combination once.
func RowByRow(compute func(call *expr.Expr, values []any) (any, error)) Kernel {
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		values := make([]any, len(args))
		var varying []int
		for i, arg := range args {
			// A function may change an array that it is given.
			if call.Args[i].Kind == expr.Literal && !arg.Type.IsNested() && rows > 0 {
				values[i] = arg.Value(0)
			} else {
				varying = append(varying, i)
			}
		}
		groups, computed := repeats(call, table.Batch{Columns: args, Rows: rows}.Pick(varying))
		out, present, isStrict := table.NewBuilder(call.Type, len(computed)), table.ValidInAll(args...), call.Strict()
		for _, row := range computed {
			if isStrict && !present.Has(int(row)) {
				out.Append(nil)
				continue
			}
			for _, i := range varying {
				values[i] = args[i].Value(int(row))
			}
			result, err := compute(call, values)
			if err != nil {
				return nil, err
			}
			out.Append(result)
		}
		if len(computed) == rows {
			return out.Finish(), nil
		}
		return out.Finish().Take(groups), nil
	}
}

// leastGrouped is the fewest rows in which repeats are worth looking for.
// Nor are they in a batch that has none among its first sampledRows.
const leastGrouped, sampledRows = 256, 512

// repeats groups the rows whose arguments have the same bytes, and lists the first of each group.
func repeats(call *expr.Expr, args table.Batch) (groups, firstRows []int32) {
	isOdd := func(arg *table.Column) bool { return arg.Type.IsNested() || arg.Type.IsCollated() }
	if args.Rows < leastGrouped || slices.ContainsFunc(args.Columns, isOdd) || !call.Deterministic() {
		return nil, table.Sequence(0, args.Rows)
	}
	for i, arg := range args.Columns {
		if arg.Type.IsFloating() {
			args.Columns[i] = arg.Relabel(long, arg.Valid())
		}
	}
	if args.Rows > 4*sampledRows {
		if _, distinct := table.Group(args.Slice(0, sampledRows)); len(distinct) == sampledRows {
			return nil, table.Sequence(0, args.Rows)
		}
	}
	return table.Group(args)
}

// Total is RowByRow for a function that cannot fail.
func Total(compute func(values []any) any) Kernel {
	return RowByRow(func(_ *expr.Expr, values []any) (any, error) { return compute(values), nil })
}

// compiling is RowByRow for a function whose second argument is a pattern, compiled again only when it changes.
func compiling[P any](
	compile func(string) (P, error), compute func(call *expr.Expr, pattern P, values []any) (any, error),
) Kernel {
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		var written any
		var pattern P
		return RowByRow(func(_ *expr.Expr, values []any) (_ any, err error) {
			if values[1] != written {
				if pattern, err = compile(values[1].(string)); err != nil {
					return nil, err
				}
				written = values[1]
			}
			return compute(call, pattern, values)
		})(call, args, rows)
	}
}

// onIntegers computes a strict function whose one or two arguments and result are all stored as integers.
func onIntegers(call *expr.Expr, args []*table.Column, compute func(first, last int64) int64) (*table.Column, error) {
	firsts, valid := Int64s(args[0]), table.ValidInAll(args...)
	lasts, out := firsts, make([]int64, len(firsts))
	if len(args) > 1 {
		lasts = Int64s(args[1])
	}
	for row, first := range firsts {
		if valid.Has(row) {
			out[row] = compute(first, lasts[row])
		}
	}
	return integerColumn(call.Type, out, valid), nil
}

// eachInteger is onIntegers as a kernel. Like RowByRow, it computes arguments that repeat only once.
func eachInteger(compute func(first, last int64) int64) Kernel {
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		all := table.Batch{Columns: args, Rows: rows}
		groups, computed := repeats(call, all)
		if len(computed) == rows {
			return onIntegers(call, args, compute)
		}
		distinct, err := onIntegers(call, all.Take(computed).Columns, compute)
		return distinct.Take(groups), err
	}
}

// A shortcut computes one row of a strict function, unless its values need more care.
type shortcut[T any] func(row int) (value T, isPlain bool)

// withShortcut leaves the other rows to the general kernel.
func withShortcut[T table.Fixed](
	call *expr.Expr, args []*table.Column, plain shortcut[T], general Kernel,
) (*table.Column, error) {
	values, valid := make([]T, args[0].Len()), table.ValidInAll(args...)
	var others []int32
	for row := range values {
		isPlain := true
		if valid.Has(row) {
			values[row], isPlain = plain(row)
		}
		if !isPlain {
			others = append(others, int32(row))
		}
	}
	return completed(call, args, table.NewColumn(call.Type, values, valid), others, general)
}

// completed has the general kernel compute some rows of a column anew.
func completed(
	call *expr.Expr, args []*table.Column, column *table.Column, rows []int32, general Kernel,
) (*table.Column, error) {
	if len(rows) == 0 {
		return column, nil
	}
	rest, err := general(call, table.Batch{Columns: args}.Take(rows).Columns, len(rows))
	if err != nil {
		return nil, err
	}
	result := newAssembly(column.Len())
	result.add(column, result.open)
	result.add(rest, rows)
	return result.finish(call.Type), nil
}
