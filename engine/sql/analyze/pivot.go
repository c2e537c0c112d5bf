package analyze

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// pivot is Spark's ResolvePivot.
func (a *Analyzer) pivot(input plan.Node, call frame.Pivot) (plan.Node, error) {
	if err := a.checkSelfJoin(call.Expressions(), input); err != nil {
		return nil, err
	}
	list, err := a.selectList(input, slices.Concat(call.Keys, []*expr.Expr{call.Column}))
	if err != nil {
		return nil, err
	}
	p := pivot{
		Analyzer: a, input: expose(input, expr.Columns(list...)), keys: list[:len(list)-1], column: list[len(list)-1],
	}
	if p.column.Type.IsCollated() {
		return nil, fault.Unsupported("function.collatedArgument", "function", "pivot")
	}
	if p.aggregates, err = a.resolveAll(call.Aggregates, scopeOf(input)); err != nil {
		return nil, err
	}
	for _, aggregate := range p.aggregates {
		if err := checkGrouping(nil, []*expr.Expr{aggregate}, nil); hasCondition(err, "MISSING_GROUP_BY") {
			return nil, fault.New("_LEGACY_ERROR_TEMP_1006", "analyze.pivotWithoutAggregate",
				"expression", aggregate.SQL())
		}
	}
	if p.values, err = expr.TryMap(call.Values, a.constant); err != nil {
		return nil, err
	}
	if expr.All(p.aggregates, func(e *expr.Expr) bool { return e.Type.IsNumeric() || e.Type.Kind == table.Boolean }) {
		return p.inTwoSteps()
	}
	return p.inOneStep()
}

type pivot struct {
	*Analyzer
	input                    plan.Node
	keys, values, aggregates []*expr.Expr
	column                   *expr.Expr
}

func (p pivot) name(value, aggregate *expr.Expr) string {
	switch name := table.Format(value.Type, value.Value); {
	case len(p.aggregates) == 1:
		return name
	case aggregate.Kind == expr.Alias:
		return name + "_" + aggregate.Name
	default:
		return name + "_" + aggregate.SQL()
	}
}

// inTwoSteps aggregates by the keys and the pivot column, and then gathers each group's results into an array.
// Spark does so when the results have a fixed size.
func (p pivot) inTwoSteps() (plan.Node, error) {
	values, err := expr.TryMap(p.values, func(value *expr.Expr) (*expr.Expr, error) {
		return function.Fold(p.coerce(value, p.column.Type))
	})
	if err != nil {
		return nil, err
	}
	firstKeys := append(slices.Clip(p.keys), p.column)
	results := expr.Map(p.aggregates, func(e *expr.Expr) *expr.Expr { return e.Unaliased().As(e.FullSQL(), p.NewID()) })
	first, err := p.groupedList(p.input, expr.Map(firstKeys, (*expr.Expr).Unaliased), slices.Concat(firstKeys, results))
	if err != nil {
		return nil, err
	}
	keys := expr.Outputs(p.keys)
	arrays := expr.Map(results, func(result *expr.Expr) *expr.Expr {
		args := append([]*expr.Expr{p.column.Output(), result.Output()}, values...)
		return function.Call(function.PivotFirst, args...).As("__pivot_"+result.FullSQL(), p.NewID())
	})
	list := slices.Clone(keys)
	for place, value := range p.values {
		for i, array := range arrays {
			element := function.Call("getitem", array.Output(), expr.Integer(int64(place)))
			list = append(list, element.As(p.name(value, p.aggregates[i]), p.NewID()))
		}
	}
	return plan.NewProject(plan.NewAggregate(first, keys, slices.Concat(keys, arrays)), list), nil
}

// inOneStep computes each aggregate once for each value, over the rows that have it.
func (p pivot) inOneStep() (plan.Node, error) {
	results := slices.Clone(p.keys)
	for _, value := range p.values {
		matches := function.Call("<=>", p.column.Unaliased(), p.coerce(value, p.column.Type))
		ifMatching := func(arg *expr.Expr) *expr.Expr { return function.Call("if", matches, arg, expr.Null(arg.Type)) }
		for _, aggregate := range p.aggregates {
			results = append(results, aggregate.Unaliased().Replace(func(call *expr.Expr) *expr.Expr {
				switch {
				case !function.IsAggregate(call):
					return nil
				case call.Is("first", "last", "first_value", "last_value", "any_value"):
					return call.WithArgs(ifMatching(call.Args[0]), expr.Bool(true))
				}
				return call.WithArgs(expr.Map(call.Args, ifMatching)...)
			}).As(p.name(value, aggregate), p.NewID()))
		}
	}
	return p.groupedList(p.input, expr.Map(p.keys, (*expr.Expr).Unaliased), results)
}
