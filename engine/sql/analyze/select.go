package analyze

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Select projects. Aggregates, windows and generators each get an operator of their own below the projection.
func (a *Analyzer) Select(input plan.Node, written []*expr.Expr) (plan.Node, error) {
	if err := a.checkSelfJoin(checkedForSelfJoin(written), input); err != nil {
		return nil, err
	}
	list, err := a.selectList(input, written)
	if err != nil {
		return nil, err
	}
	input = expose(input, expr.Columns(list...))
	switch {
	case slices.ContainsFunc(list, usesAggregate):
		return a.groupedList(input, nil, list)
	case expr.AnyIn(list, isGroupingCall):
		return nil, errStrayGrouping
	}
	return a.project(input, list)
}

// selectList resolves and names each item. An item may use the alias of an earlier one, as if it were a column.
func (a *Analyzer) selectList(input plan.Node, written []*expr.Expr) ([]*expr.Expr, error) {
	var aliases []*expr.Expr
	s := scopeOf(input)
	s.alias = func(name *expr.Expr) (*expr.Expr, error) { return a.lateralAlias(name, aliases) }
	list, err := bindEach(written, func(e *expr.Expr) ([]*expr.Expr, error) {
		bound, err := a.bind(e, s)
		switch {
		case err != nil:
		case e.Kind == expr.Alias:
			bound[0] = bound[0].WithID(a.NewID())
			aliases = append(aliases, bound[0])
		case e.Kind == expr.Name && len(bound[0].Args) > 0:
			// A field is named by the last part of its dotted name.
			bound[0] = bound[0].As(e.Path[len(e.Path)-1], a.NewID())
		}
		return bound, err
	})
	for i := 0; i < len(list) && err == nil; i++ {
		if list[i], err = a.typed(list[i]); err == nil {
			list[i], err = a.named(list[i]), checkItem(list[i])
		}
	}
	return list, err
}

// lateralAlias gives nil unless an earlier item of a select list has that name.
func (a *Analyzer) lateralAlias(name *expr.Expr, aliases []*expr.Expr) (*expr.Expr, error) {
	matches := a.called(aliases, name.Path[0])
	switch {
	case len(matches) > 1:
		return nil, fault.New("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "analyze.ambiguousLateralAlias",
			"name", expr.Quote(name.Path[0]), "columns", len(matches))
	case len(matches) == 0 || isWrittenGenerator(matches[0].Args[0]):
		return nil, nil
	}
	alias, err := a.typed(matches[0])
	if err != nil {
		return nil, err
	}
	return a.fieldsOf(alias.Output(), name.Path[1:])
}

func checkItem(e *expr.Expr) (err error) {
	switch {
	case uses(e, expr.Ranking):
		return errNoWindow(e)
	case slices.ContainsFunc(e.Unaliased().Args, func(arg *expr.Expr) bool { return uses(arg, expr.Generator) }):
		err = fault.New("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "analyze.nestedGenerator")
	case len(e.Names) > 1 && !function.IsGenerator(e.Unaliased()):
		err = fault.New("MULTI_ALIAS_WITHOUT_GENERATOR", "analyze.severalNamesWithoutGenerator")
	}
	return fault.At(err, e.Place)
}

// project builds the operators of a resolved select list that has no aggregates left.
func (a *Analyzer) project(input plan.Node, list []*expr.Expr) (plan.Node, error) {
	input, list, err := a.extractLateralAliases(input, list)
	if err == nil {
		input, list, err = a.extractGenerators(input, list)
	}
	if err != nil {
		return nil, err
	}
	list = a.withOwnIDs(list)
	if !expr.AnyIn(list, expr.OfKind(expr.Over)) {
		return plan.NewProject(input, list), nil
	}
	return a.withWindows(list, func(regular []*expr.Expr) plan.Node { return plan.NewProject(input, regular) }), nil
}

// withOwnIDs gives an alias to each column of the enclosing query that a select list passes on as it is.
func (a *Analyzer) withOwnIDs(list []*expr.Expr) []*expr.Expr {
	return expr.Map(list, func(e *expr.Expr) *expr.Expr {
		if e.Kind == expr.Outer {
			return e.As(e.Name, a.NewID())
		}
		return e
	})
}

// lateralReferences has the aliases of a list that its other items use.
func lateralReferences(list []*expr.Expr) expr.Set {
	used, read := expr.Set{}, expr.References(list...)
	for _, e := range list {
		if e.Kind == expr.Alias && read.Has(e) {
			used[e.ID] = true
		}
	}
	return used
}

// extractLateralAliases computes, in projections below a select list, the aliases that its other items use.
//
//	Project [x + 1 AS y, y * 2 AS z]   =>   Project [y, y * 2 AS z]
//	                                        +- Project [x, x + 1 AS y]
func (a *Analyzer) extractLateralAliases(input plan.Node, list []*expr.Expr) (plan.Node, []*expr.Expr, error) {
	used := lateralReferences(list)
	isUsed := func(e *expr.Expr) bool { return e.Kind == expr.Column && used.Has(e) }
	if expr.AnyIn(list, func(e *expr.Expr) bool { return e.Kind == expr.Over && e.Any(isUsed) }) {
		return nil, nil, fault.New("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW", "analyze.lateralAliasInWindow")
	}
	for ; len(used) > 0; used = lateralReferences(list) {
		ready := expr.Keep(list, func(e *expr.Expr) bool { return e.Kind == expr.Alias && used.Has(e) && !e.Any(isUsed) })
		var err error
		if input, err = a.project(input, slices.Concat(input.Output(), ready)); err != nil {
			return nil, nil, err
		}
		list = expr.Map(list, func(e *expr.Expr) *expr.Expr {
			if slices.Contains(ready, e) {
				return e.Output()
			}
			return e
		})
	}
	return input, list, nil
}
