package analyze

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// The calls that add, rename or drop columns.

func (a *Analyzer) withColumns(input plan.Node, aliases ...*expr.Expr) (plan.Node, error) {
	if err := a.CheckUnique(aliases); err != nil {
		return nil, err
	}
	list := slices.Clone(input.Output())
	for _, alias := range aliases {
		for i, column := range input.Output() {
			if a.Settings.SameName(column.Name, alias.Name) {
				list[i] = alias
			}
		}
		if !slices.Contains(list, alias) {
			list = append(list, alias)
		}
	}
	return a.Select(input, list)
}

func (a *Analyzer) rename(input plan.Node, call frame.Rename) plan.Node {
	return plan.NewProject(input, expr.Map(input.Output(), func(column *expr.Expr) *expr.Expr {
		renamed := column
		for i, from := range call.From {
			if a.Settings.SameName(renamed.Name, from) {
				renamed = column.As(call.To[i], a.NewID())
			}
		}
		return renamed
	}))
}

func (a *Analyzer) toDF(input plan.Node, names []string) (plan.Node, error) {
	list := slices.Clone(input.Output())
	if len(names) != len(list) {
		return nil, fault.New("ASSIGNMENT_ARITY_MISMATCH", "analyze.otherNumberOfNames",
			"names", len(names), "columns", len(list))
	}
	for i, name := range names {
		list[i] = list[i].As(name, a.NewID())
	}
	return plan.NewProject(input, list), nil
}

func (a *Analyzer) drop(input plan.Node, call frame.Drop) (plan.Node, error) {
	input = without(input, func(column *expr.Expr) bool {
		return slices.ContainsFunc(call.Names, func(name string) bool { return a.Settings.SameName(column.Name, name) })
	})
	unwanted := expr.Set{}
	for _, e := range call.Columns {
		if e.Kind == expr.Name {
			found, err := a.Resolve(e, input)
			if err != nil && !isUnresolved(err) {
				return nil, err
			}
			e = cmp.Or(found, e)
		}
		if e.Kind == expr.Column {
			unwanted[e.ID] = true
		}
	}
	return without(input, unwanted.Has), nil
}

func without(input plan.Node, isUnwanted func(column *expr.Expr) bool) plan.Node {
	if dropped, kept := expr.Split(input.Output(), isUnwanted); dropped != nil {
		return plan.NewProject(input, kept)
	}
	return input
}

func (a *Analyzer) dropDuplicates(input plan.Node, names []string) (plan.Node, error) {
	if names == nil {
		names = expr.Map(input.Output(), func(column *expr.Expr) string { return column.Name })
	}
	var keys []*expr.Expr
	for _, name := range InSetOrder(names) {
		matches := a.called(input.Output(), name)
		if len(matches) == 0 {
			return nil, fault.New("_LEGACY_ERROR_TEMP_1201", "analyze.noColumnAmong",
				"column", expr.Quote(name), "columns", listNames(input))
		}
		keys = append(keys, matches...)
	}
	return &plan.Deduplicate{Unary: plan.Over(input), Keys: expr.Unique(keys)}, nil
}

func listNames(node plan.Node) []string {
	return expr.Map(node.Output(), func(column *expr.Expr) string { return expr.Quote(column.Name) })
}
