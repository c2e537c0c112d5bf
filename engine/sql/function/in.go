package function

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	Define("in", Definition{
		Traits: expr.Traits{Print: printIn}, Least: 1, Most: Variadic, Gives: boolean, lazy: isIn,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			_, err := unify(call)
			return call, err
		},
	})
	// The optimiser makes an inset of a long list of literals.
	Define("inset", Definition{
		Traits: expr.Traits{Print: printInSet, Nullable: func(call *expr.Expr) bool {
			return call.Args[0].Nullable() || slices.ContainsFunc(call.Listed(), (*expr.Expr).IsNull)
		}},
		Least: 1, Most: 1, Gives: boolean, lazy: isIn,
	})
}

func printIn(_ *expr.Expr, args []string, sql bool) string {
	if sql {
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
	}
	return args[0] + " IN (" + strings.Join(args[1:], ",") + ")"
}

func printInSet(call *expr.Expr, args []string, sql bool) string {
	if sql {
		return printIn(call, append(args, expr.Map(call.Listed(), (*expr.Expr).SQL)...), true)
	}
	return args[0] + " INSET " + strings.Join(call.Value.(*expr.LiteralSet).Texts(), ", ")
}

// isIn is true if some item equals the subject, and otherwise NULL if some comparison was.
func isIn(ev *Evaluator, call *expr.Expr, batch table.Batch) (*table.Column, error) {
	items := call.Listed()
	if len(items) > 0 && expr.All(items, expr.OfKind(expr.Literal)) {
		return ev.isAmongConstants(call, call.Args[0], expr.Map(items, literalValue), batch)
	}
	subject, err := ev.Eval(call.Args[0], batch)
	if err != nil {
		return nil, err
	}
	found, known := make([]int8, batch.Rows), table.AllValid(batch.Rows)
	for _, item := range items {
		values, err := ev.evalWhere(item, batch, func(row int) bool { return found[row] == 0 && !subject.IsNull(row) })
		if err != nil {
			return nil, err
		}
		compared := table.ValidInAll(subject, values)
		for i, equal := range compareEach(subject, values, outcomes["="]) {
			if compared.Has(i) {
				found[i] |= equal
			} else {
				known.Clear(i, batch.Rows)
			}
		}
	}
	for i, truth := range found {
		known[i>>3] |= byte(truth) << (i & 7)
	}
	return table.NewColumn(boolean, found, known), nil
}
