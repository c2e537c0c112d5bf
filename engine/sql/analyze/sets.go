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

func (a *Analyzer) setOperation(first, second plan.Node, call frame.SetOperation) (plan.Node, error) {
	sides, err := a.widened(first, second, call.Operator == frame.Union)
	switch {
	case err != nil:
		return nil, err
	case call.Operator != frame.Union:
		return &plan.SetOperation{Binary: plan.Binary{Sides: sides}, Operator: call.Operator, All: call.All}, nil
	case !call.All:
		return &plan.Distinct{Unary: plan.Over(plan.NewUnion(sides[:]...))}, nil
	case call.Flattens:
		return a.flatUnion(sides), nil
	}
	return plan.NewUnion(sides[:]...), nil
}

// widened casts the columns of two plans to their common types, place by place.
func (a *Analyzer) widened(first, second plan.Node, isUnion bool) (sides [2]plan.Node, _ error) {
	second = a.apart(second, first)
	upper, lower := slices.Clone(first.Output()), slices.Clone(second.Output())
	if len(upper) != len(lower) {
		return sides, fault.New("NUM_COLUMNS_MISMATCH", "analyze.otherNumberOfColumns",
			"first", len(upper), "second", len(lower))
	}
	find := a.coercion().CommonType
	if isUnion {
		find = a.coercion().MatchedByPlace
	}
	for i, column := range upper {
		common, ok := find(column.Type, lower[i].Type)
		if !ok {
			return sides, fault.New("INCOMPATIBLE_COLUMN_TYPE", "analyze.incompatibleColumns",
				"place", i+1, "first", column.Type.SQL(), "second", lower[i].Type.SQL())
		}
		upper[i], lower[i] = a.castColumn(column, common), a.castColumn(lower[i], common)
		// The result's columns take their ids from the first table, so none may repeat.
		if expr.IDs(upper[:i]).Has(upper[i]) {
			upper[i] = column.As(column.Name, a.NewID())
		}
	}
	return [2]plan.Node{projectIfChanged(first, upper), projectIfChanged(second, lower)}, nil
}

// flatUnion makes one union of a chain, so that a loop of unions stays shallow.
func (a *Analyzer) flatUnion(sides [2]plan.Node) plan.Node {
	var branches []plan.Node
	for _, side := range sides {
		if plan.Is[*plan.Union](side) && (a.Catalog == nil || !a.Catalog.IsCached(side.Origin())) {
			branches = append(branches, side.Children()...)
		} else {
			branches = append(branches, side)
		}
	}
	return plan.NewUnion(branches...)
}

func (a *Analyzer) castColumn(column *expr.Expr, to table.Type) *expr.Expr {
	if column.Type.Equal(to) {
		return column
	}
	return a.coerce(column, to).As(column.Name, a.NewID())
}

func projectIfChanged(node plan.Node, list []*expr.Expr) plan.Node {
	if slices.Equal(list, node.Output()) {
		return node
	}
	return plan.NewProject(node, list)
}

func (a *Analyzer) unionByName(first, second plan.Node, fills bool) (plan.Node, error) {
	second = a.apart(second, first)
	if err := cmp.Or(a.CheckUnique(first.Output()), a.CheckUnique(second.Output())); err != nil {
		return nil, err
	}
	lower, err := a.alignColumns(second, first.Output(), fills)
	if err != nil {
		return nil, err
	}
	if second = plan.NewProject(second, lower); fills {
		upper, err := a.alignColumns(first, second.Output(), true)
		if err != nil {
			return nil, err
		}
		first = projectIfChanged(first, upper)
	}
	return a.setOperation(first, second, frame.SetOperation{Operator: frame.Union, All: true, Flattens: true})
}

// alignColumns lists a side's columns in the order of the wanted ones, and then its others.
func (a *Analyzer) alignColumns(side plan.Node, wanted []*expr.Expr, fills bool) (list []*expr.Expr, _ error) {
	for _, target := range wanted {
		switch matches := a.called(side.Output(), target.Name); {
		case matches == nil && !fills:
			return nil, fault.New("_LEGACY_ERROR_TEMP_1201", "analyze.secondLacksColumn",
				"column", expr.Quote(target.Name))
		case matches == nil:
			list = append(list, expr.Null(target.Type).As(target.Name, a.NewID()))
		case a.coercion().NamesFieldsAlike(target.Type, matches[0].Type):
			list = append(list, matches[0])
		default:
			aligned, err := a.alignFields(matches[0], target.Type, fills)
			if err != nil {
				return nil, err
			}
			list = append(list, aligned.As(matches[0].Name, a.NewID()))
		}
	}
	isOther := func(column *expr.Expr) bool { return a.called(wanted, column.Name) == nil }
	return append(list, expr.Keep(side.Output(), isOther)...), nil
}

// alignFields does the same within a struct.
func (a *Analyzer) alignFields(value *expr.Expr, wanted table.Type, fills bool) (_ *expr.Expr, err error) {
	switch {
	case a.coercion().NamesFieldsAlike(wanted, value.Type):
		return value, nil
	case wanted.Kind != table.Struct:
		return nil, fault.Unsupported("analyze.unionByNameOfNestedStructs")
	}
	var args []*expr.Expr
	others := slices.Clone(value.Type.Fields)
	field := func(name string) *expr.Expr { return expr.Apply("getitem", value, expr.Text(name)) }
	for _, target := range wanted.Fields {
		part := expr.Null(target.Type)
		at := slices.IndexFunc(others, func(own table.Field) bool { return a.Settings.SameName(own.Name, target.Name) })
		if at >= 0 {
			if part, err = a.typed(field(others[at].Name)); err == nil {
				part, err = a.alignFields(part, target.Type, fills)
			}
			others = slices.Delete(others, at, at+1)
		} else if !fills {
			err = fault.New("FIELD_NOT_FOUND", "analyze.secondLacksField", "field", expr.Quote(target.Name))
		}
		if err != nil {
			return nil, err
		}
		args = append(args, expr.Text(target.Name), part)
	}
	for _, own := range others {
		args = append(args, expr.Text(own.Name), field(own.Name))
	}
	rebuilt, err := a.typed(expr.Apply("named_struct", args...))
	if err != nil || !value.Nullable() {
		return rebuilt, err
	}
	return a.typed(expr.Apply("if", expr.Apply("isnull", value), expr.Null(rebuilt.Type), rebuilt))
}

func (a *Analyzer) coercion() function.Coercion {
	return function.Coercion{Mode: a.mode(), CaseSensitive: a.Settings.CaseSensitive}
}
