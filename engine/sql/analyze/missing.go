package analyze

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// The methods of df.na.

// alike lists the columns, of those named or of all, that are numbers, text or booleans as a value is.
func (a *Analyzer) alike(input plan.Node, names []*expr.Expr, value table.Type) (columns []*expr.Expr, err error) {
	if columns = input.Output(); names != nil {
		if columns, err = a.resolveAll(names, scopeOf(input)); err != nil {
			return nil, err
		}
	}
	return expr.Keep(columns, func(column *expr.Expr) bool {
		return column.Kind == expr.Column && (column.Type.Kind == value.Kind || column.Type.IsNumeric() && value.IsNumeric())
	}), nil
}

func (a *Analyzer) fillAll(input plan.Node, call frame.FillAll) (plan.Node, error) {
	columns, err := a.alike(input, call.Among, call.Value.Type)
	if err != nil {
		return nil, err
	}
	return a.fillNa(input, frame.FillNa{Columns: columns, Values: slices.Repeat([]*expr.Expr{call.Value}, len(columns))})
}

func (a *Analyzer) fillNa(input plan.Node, call frame.FillNa) (plan.Node, error) {
	list := slices.Clone(input.Output())
	for at, written := range call.Columns {
		wanted, err := a.resolve(written, visible(input))
		if err != nil {
			return nil, err
		}
		for i, column := range input.Output() {
			if present := column; column.Same(wanted) {
				if column.Type.IsFloating() {
					present = expr.Apply("nanvl", column, expr.Null(table.NullType))
				}
				list[i] = expr.Apply("coalesce", present, call.Values[at].CastTo(column.Type)).As(column.Name, 0)
			}
		}
	}
	return a.Select(input, list)
}

func (a *Analyzer) dropNa(input plan.Node, call frame.DropNa) (plan.Node, error) {
	columns := call.Columns
	if columns == nil {
		columns = expr.Map(input.Output(), func(column *expr.Expr) *expr.Expr { return expr.Named(column.Name) })
	}
	columns, err := a.resolveAll(columns, visible(input))
	if err != nil {
		return nil, err
	}
	least := expr.Integer(int64(*cmp.Or(call.Least, new(len(columns)))))
	return plan.Filtered(input, function.Call("atleastnnonnulls", append([]*expr.Expr{least}, columns...)...)), nil
}

func (a *Analyzer) replace(input plan.Node, call frame.Replace) (plan.Node, error) {
	if len(call.Old) == 0 {
		return input, nil
	} else if slices.ContainsFunc(call.Among, isStar) {
		return nil, fault.Unsupported("analyze.starInReplace")
	}
	columns, err := a.alike(input, call.Among, call.Old[0].Type)
	if err != nil {
		return nil, err
	}
	return a.Select(input, expr.Map(input.Output(), func(column *expr.Expr) *expr.Expr {
		if !column.In(columns) {
			return column
		}
		var branches []*expr.Expr
		for i, old := range call.Old {
			branches = append(branches, expr.Apply("=", column, old), call.New[i].CastTo(column.Type))
		}
		return expr.Apply("case", append(branches, column)...).As(column.Name, 0)
	}))
}
