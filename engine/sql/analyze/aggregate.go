package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// aggregate groups by keys. The results may use the keys, and aggregates of anything.
func (a *Analyzer) aggregate(input plan.Node, writtenKeys, written []*expr.Expr) (plan.Node, error) {
	if err := a.checkSelfJoin(checkedForSelfJoin(slices.Concat(writtenKeys, written)), input); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(writtenKeys, isStar) {
		return nil, fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "analyze.starAsGroupingKey")
	}
	results, err := a.selectList(input, written)
	if err != nil {
		return nil, err
	}
	g := groupingKeys{a, scopeOf(input), results, slices.ContainsFunc(written, isStar)}
	keys, err := g.resolve(writtenKeys)
	if err != nil {
		return nil, err
	}
	input = expose(input, expr.Columns(slices.Concat(keys, results)...))
	if slices.ContainsFunc(keys, isGroupingSets) {
		return a.groupingSets(input, keys, results)
	} else if expr.AnyIn(results, isGroupingCall) {
		return nil, errStrayGrouping
	}
	return a.groupedList(input, keys, results)
}

// groupingKeys resolves keys that may stand for items of the select list: by an alias, by a place, or as ALL.
type groupingKeys struct {
	*Analyzer
	scope   scope
	results []*expr.Expr
	hasStar bool
}

func (g groupingKeys) resolve(written []*expr.Expr) ([]*expr.Expr, error) {
	if len(written) == 1 && g.isAll(written[0], g.scope) {
		_, plain := expr.Split(g.results, usesAggregate)
		return expr.TryMap(plain, g.meaning)
	}
	return expr.TryMap(written, g.key)
}

func (g groupingKeys) key(written *expr.Expr) (*expr.Expr, error) {
	place, isPlace := ordinal(written)
	switch {
	case isGroupingSets(written):
		sets, err := expr.TryMap(written.Args, g.set)
		return written.WithArgs(sets...), err
	case isPlace && g.hasStar:
		return nil, fault.New("STAR_GROUP_BY_POS", "analyze.groupByPlaceWithStar")
	case isPlace && (place < 1 || place > len(g.results)):
		return nil, fault.New("GROUP_BY_POS_OUT_OF_RANGE", "analyze.groupByPlaceOutside",
			"place", place, "items", len(g.results))
	case isPlace && usesAggregate(g.results[place-1]):
		return nil, fault.New("GROUP_BY_POS_AGGREGATE", "analyze.groupByPlaceIsAggregate", "place", place)
	case isPlace:
		return g.meaning(g.results[place-1])
	}
	s := g.scope
	s.alias = func(name *expr.Expr) (*expr.Expr, error) {
		if matches := g.called(g.results, name.Path[0]); len(name.Path) == 1 && matches != nil {
			return g.meaning(matches[0])
		}
		return nil, nil
	}
	return g.Analyzer.resolve(written.Unaliased(), s)
}

// set resolves one element of a rollup, a cube or grouping sets, which may be several keys in parentheses.
func (g groupingKeys) set(written *expr.Expr) (*expr.Expr, error) {
	if !written.Is("struct") {
		return g.key(written)
	}
	keys, err := expr.TryMap(written.Args, g.key)
	return written.WithArgs(keys...), err
}

func (g groupingKeys) meaning(item *expr.Expr) (*expr.Expr, error) {
	if slices.ContainsFunc(expr.Columns(item), lateralReferences(g.results).Has) {
		return nil, fault.New("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY",
			"analyze.lateralAliasInGroupingKey")
	}
	return item.Unaliased(), nil
}

// isAll is true of the keyword ALL, unless it names a column.
func (a *Analyzer) isAll(e *expr.Expr, s scope) bool {
	return e.Kind == expr.Name && len(e.Path) == 1 && strings.EqualFold(e.Path[0], "all") &&
		a.called(s.own(), "all") == nil
}

// ordinal reads a key that is the place of a column, from 1.
func ordinal(key *expr.Expr) (int, bool) {
	place, ok := key.WholeNumber()
	return place, ok && key.Type.Kind == table.Int
}

// groupedList builds the operators of a resolved select list that groups.
func (a *Analyzer) groupedList(input plan.Node, keys, results []*expr.Expr) (plan.Node, error) {
	lateral := lateralReferences(results)
	if err := checkGrouping(keys, results, lateral); err != nil {
		return nil, err
	}
	input, keys, results = a.pullOutNondeterministic(input, keys, results)
	group := func(list []*expr.Expr) plan.Node { return plan.NewAggregate(input, keys, list) }
	isGenerated := slices.ContainsFunc(results, func(e *expr.Expr) bool { return uses(e, expr.Generator) })
	switch {
	case len(lateral) > 0:
		var parts []*expr.Expr
		above := expr.Map(results, func(e *expr.Expr) *expr.Expr { return a.overGroups(e, keys, &parts) })
		return a.project(group(parts), above)
	case isGenerated:
		return a.generatedAfterGrouping(input, keys, results)
	case expr.AnyIn(results, expr.OfKind(expr.Over)):
		return a.withWindowsOver(results, keys, group), nil
	}
	return group(a.withOwnIDs(results)), nil
}

// overGroups rewrites an expression to read its aggregates and keys from a list, to which it adds them.
func (a *Analyzer) overGroups(e *expr.Expr, keys []*expr.Expr, parts *[]*expr.Expr) *expr.Expr {
	rewrite := func(arg *expr.Expr) *expr.Expr { return a.overGroups(arg, keys, parts) }
	switch {
	case e.Kind == expr.Over:
		return e.WithArgs(append([]*expr.Expr{e.Args[0].MapArgs(rewrite)}, expr.Map(e.Args[1:], rewrite)...)...)
	case function.IsAggregate(e) || e.In(keys) && !e.Constant():
		return a.hoist(parts, e, e.SQL())
	}
	return e.MapArgs(rewrite)
}

// generatedAfterGrouping computes a generator's arguments for each group, and then the generator.
func (a *Analyzer) generatedAfterGrouping(input plan.Node, keys, results []*expr.Expr) (plan.Node, error) {
	var grouped []*expr.Expr
	above := expr.Map(results, func(e *expr.Expr) *expr.Expr {
		if !function.IsGenerator(e.Unaliased()) {
			grouped = append(grouped, e)
			return e.Output()
		}
		return e.Replace(func(part *expr.Expr) *expr.Expr {
			if !function.IsGenerator(part) {
				return nil
			}
			args := slices.Clone(part.Args)
			for i, arg := range args {
				if !arg.Constant() {
					grouped = append(grouped, arg.As(fmt.Sprint("_gen_input_", i), a.NewID()))
					args[i] = grouped[len(grouped)-1].Output()
				}
			}
			return part.WithArgs(args...)
		})
	})
	groups, err := a.groupedList(input, keys, grouped)
	if err != nil {
		return nil, err
	}
	return a.project(groups, above)
}

// pullOutNondeterministic draws a random key once for each row, before the rows are grouped.
func (a *Analyzer) pullOutNondeterministic(
	input plan.Node, keys, results []*expr.Expr,
) (_ plan.Node, _, _ []*expr.Expr) {
	var drawn []*expr.Expr
	draw := func(e *expr.Expr, adds bool) *expr.Expr {
		return e.Replace(func(part *expr.Expr) *expr.Expr {
			if part.Traits == nil || !part.Traits.Volatile {
				return nil
			}
			at := slices.IndexFunc(drawn, func(known *expr.Expr) bool { return known.Args[0].Key() == part.Key() })
			if at < 0 && !adds {
				return nil
			} else if at < 0 {
				at, drawn = len(drawn), append(drawn, part.As("_nondeterministic", a.NewID()))
			}
			return drawn[at].Output()
		})
	}
	if keys = expr.Map(keys, func(key *expr.Expr) *expr.Expr { return draw(key, true) }); drawn == nil {
		return input, keys, results
	}
	results = expr.Map(results, func(e *expr.Expr) *expr.Expr { return draw(e, false) })
	return plan.NewProject(input, slices.Concat(input.Output(), drawn)), keys, results
}

// checkGrouping lets a result use only keys, aggregates and the lateral aliases of the same list.
func checkGrouping(keys, results []*expr.Expr, lateral expr.Set) (err error) {
	known := map[string]bool{}
	for _, key := range keys {
		err = cmp.Or(err, checkRowWise(key, "GROUP_BY_AGGREGATE", "analyze.in.groupingKey"))
		known[key.Key()] = true
	}
	var check func(e *expr.Expr) error
	check = func(e *expr.Expr) (err error) {
		args := e.Args
		switch {
		case e.Kind == expr.Over:
			args = slices.Concat(args[0].Args, args[1:])
		case function.IsAggregate(e):
			return fault.At(checkAggregateCall(e, lateral), e.Place)
		case len(keys) > 0 && known[e.Key()] || e.Kind == expr.Column && lateral.Has(e):
			return nil
		case e.Kind == expr.Column:
			return fault.At(errUngrouped(e, len(keys)), e.Place)
		case e.IsSubquery(expr.ScalarSubquery) && e.IsCorrelated() && len(keys) > 0:
			return fault.New("SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION",
				"analyze.correlatedSubqueryNotGrouped")
		}
		for _, arg := range args {
			err = cmp.Or(err, check(arg))
		}
		return err
	}
	for _, e := range results {
		err = cmp.Or(err, check(e))
	}
	return err
}

func checkAggregateCall(call *expr.Expr, lateral expr.Set) error {
	switch {
	case slices.ContainsFunc(expr.Columns(call), lateral.Has):
		return fault.New("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
			"analyze.lateralAliasInAggregate")
	case slices.ContainsFunc(call.Args, usesAggregate):
		return fault.New("NESTED_AGGREGATE_FUNCTION", "analyze.nestedAggregate")
	case expr.AnyIn(call.Args, expr.OfKind(expr.Over)):
		return fault.New("_LEGACY_ERROR_TEMP_1033", "analyze.windowInAggregate")
	case !expr.All(call.Args, (*expr.Expr).Deterministic):
		return fault.New("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", "analyze.randomInAggregate")
	}
	return nil
}

func errUngrouped(column *expr.Expr, keys int) error {
	if keys == 0 {
		return fault.New("MISSING_GROUP_BY", "analyze.missingGroupBy", "column", column.Name)
	}
	return fault.New("MISSING_AGGREGATION", "analyze.missingAggregation", "column", column.Name)
}
