package analyze

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Assign gives rows the columns of the table that they are inserted into, as Spark's TableOutputResolver does. With
// names, the rows have just those columns, and the others are NULL.
func (a *Analyzer) Assign(rows plan.Node, schema table.Schema, names []string) (plan.Node, error) {
	columns := a.NewColumns(schema)
	targets := columns
	if names != nil {
		named, err := a.resolveAll(expr.Map(names, func(name string) *expr.Expr { return expr.Named(name) }),
			visible(plan.Empty(columns)))
		if err != nil {
			return nil, err
		}
		if err := a.CheckUnique(named); err != nil {
			return nil, err
		}
		targets = named
	}
	const arity = "INSERT_COLUMN_ARITY_MISMATCH."
	switch given := len(rows.Output()); {
	case given < len(targets):
		return nil, fault.New(arity+"NOT_ENOUGH_DATA_COLUMNS", "analyze.insertArity",
			"columns", len(targets), "given", given)
	case given > len(targets):
		return nil, fault.New(arity+"TOO_MANY_DATA_COLUMNS", "analyze.insertArity",
			"columns", len(targets), "given", given)
	}
	values := expr.Pair(targets, rows.Output())
	list, err := expr.TryMap(columns, func(column *expr.Expr) (*expr.Expr, error) {
		value := cmp.Or(values[column.ID], expr.Null(column.Type))
		if !canStore(value.Type, column.Type) {
			return nil, fault.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "analyze.unsafeAssignment",
				"column", expr.Quote(column.Name), "type", column.Type.SQL(), "given", value.Type.SQL())
		}
		// What does not fit is an error, even with ANSI off.
		value = function.Coerce(value, column.Type, expr.ANSI).InZone(a.Settings.Zone)
		return function.Stored(value, column.Type).As(column.Name, a.NewID()), nil
	})
	return plan.NewProject(rows, list), err
}

// canStore is Spark's canANSIStoreAssign.
func canStore(from, to table.Type) bool {
	switch {
	case from.Kind == table.Null:
		return true
	case from.IsNested() || to.IsNested():
		fits := func(a, b table.Field) bool { return canStore(a.Type, b.Type) }
		return from.Kind == to.Kind && slices.EqualFunc(from.Fields, to.Fields, fits)
	}
	return from.Kind == to.Kind || to.Kind == table.String ||
		from.IsNumeric() && to.IsNumeric() || from.IsTemporal() && to.IsTemporal()
}
