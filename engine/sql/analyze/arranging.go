package analyze

import (
	"cmp"
	"fmt"
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// The calls that order, cut or move rows.

func asOrder(key *expr.Expr) *expr.Expr {
	if key.Kind == expr.Order {
		return key
	}
	return key.Ascending()
}

func (a *Analyzer) sort(input plan.Node, call frame.Sort) (plan.Node, error) {
	if err := a.checkSelfJoin(checkedForSelfJoin(call.Keys), input); err != nil {
		return nil, err
	}
	keys, output := expr.Map(call.Keys, asOrder), input.Output()
	if len(keys) == 1 && a.isAll(keys[0].Args[0], scopeOf(input)) {
		keys = expr.Map(output, func(column *expr.Expr) *expr.Expr { return keys[0].WithArgs(column) })
	}
	for i, key := range keys {
		resolved, err := a.resolve(key.Args[0], visible(input))
		switch place, isPlace := ordinal(key.Args[0]); {
		case isPlace && (place < 1 || place > len(output)):
			return nil, fault.New("ORDER_BY_POS_OUT_OF_RANGE", "analyze.orderByPlaceOutside",
				"place", place, "items", len(output))
		case isPlace:
			keys[i] = key.WithArgs(output[place-1])
		case err == nil && aggregatesResult(resolved, input):
			return nil, fault.New("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION",
				"analyze.nameMeansGroupingResult", "expression", resolved.SQL())
		}
	}
	return a.overGrouping(input, keys, false, func(input plan.Node, keys []*expr.Expr) (plan.Node, error) {
		return a.sortRows(input, keys, !call.WithinPartitions)
	})
}

// aggregatesResult tells whether a key has an aggregate of one of the results of the grouping that is its input.
func aggregatesResult(key *expr.Expr, input plan.Node) bool {
	aggregate, isAggregate := input.(*plan.Aggregate)
	return isAggregate && key.Any(func(part *expr.Expr) bool {
		return function.IsAggregate(part) && !plan.OutputSet(aggregate.Child).Covers(part)
	})
}

func (a *Analyzer) sortRows(input plan.Node, written []*expr.Expr, isGlobal bool) (plan.Node, error) {
	if slices.ContainsFunc(written, hasStar) {
		return nil, fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "analyze.starInSortKey")
	}
	s := deepScopeOf(input)
	s.layers[0].lenient = true
	keys, err := a.resolveAll(written, s)
	if err != nil {
		return nil, err
	}
	// A key with a window or a random value is computed once, before the rows move.
	wider, computed := expose(input, expr.Columns(keys...)), []*expr.Expr(nil)
	for i, key := range keys {
		switch value := key.Args[0]; {
		case value.Has(expr.Over) && !usesAggregate(value):
			computed = append(computed, value.As(fmt.Sprint("_w", len(computed)), a.NewID()))
		case !value.Deterministic():
			computed = append(computed, value.As("_nondeterministic", a.NewID()))
		default:
			err = cmp.Or(err, checkRowWise(key, "UNSUPPORTED_EXPR_FOR_OPERATOR", "analyze.in.ordering"))
			continue
		}
		keys[i] = key.WithArgs(computed[len(computed)-1].Output())
	}
	if computed != nil && err == nil {
		wider, err = a.project(wider, slices.Concat(wider.Output(), computed))
	}
	sorted := &plan.Sort{Unary: plan.Over(wider), Keys: keys, Global: isGlobal}
	if wider == input {
		return sorted, err
	}
	return plan.NewProject(sorted, input.Output()), err
}

// repartition shuffles by keys, or evenly if there are none.
func (a *Analyzer) repartition(input plan.Node, count int, written []*expr.Expr) (plan.Node, error) {
	if err := a.checkSelfJoin(written, input); err != nil {
		return nil, err
	} else if slices.ContainsFunc(written, hasStar) {
		return nil, errStrayStar
	}
	keys, err := a.resolveAll(written, deepScopeOf(input))
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		err = cmp.Or(err, checkRowWise(key, "UNSUPPORTED_EXPR_FOR_OPERATOR", "analyze.in.partitioning"))
	}
	return exposing(input, keys, func(below plan.Unary) plan.Node {
		return &plan.Repartition{Unary: below, Count: count, Keys: keys, Shuffle: true}
	}), err
}

// CheckPartitions refuses a number of partitions for a DataFrame.
func CheckPartitions(count int) error {
	if count < 1 {
		return fault.New("IllegalArgumentException", "analyze.partitionsNotPositive", "count", count)
	}
	return conf.CheckPartitions(count, message.New("analyze.dataFrame"))
}

// rowCount reads the argument of a limit or an offset.
func (a *Analyzer) rowCount(written *expr.Expr) (int, error) {
	const invalid = "INVALID_LIMIT_LIKE_EXPRESSION."
	resolved, err := a.Resolve(written)
	if err == nil && !resolved.Constant() {
		return 0, fault.New(invalid+"IS_UNFOLDABLE", "analyze.limitNotConstant", "expression", resolved.SQL())
	} else if err == nil {
		resolved, err = function.Fold(resolved)
	}
	if err != nil {
		return 0, err
	}
	switch count, _ := resolved.WholeNumber(); {
	case resolved.Type.Kind != table.Int:
		return 0, fault.New(invalid+"DATA_TYPE", "analyze.limitNotInt",
			"expression", resolved.SQL(), "type", resolved.Type.SQL())
	case resolved.IsNull():
		return 0, fault.New(invalid+"IS_NULL", "analyze.limitIsNull")
	case count < 0:
		return 0, fault.New(invalid+"IS_NEGATIVE", "analyze.limitIsNegative", "value", count)
	default:
		return count, nil
	}
}

// withIndex numbers rows by one of the three methods.
func (a *Analyzer) withIndex(input plan.Node, call frame.WithIndex) (plan.Node, error) {
	switch call.Method {
	case frame.MonotonicID:
		return a.withColumns(input, expr.Apply(call.Method).As(call.Name, 0))
	case frame.ZipWithIndex:
		schema := append(expr.Schema(input.Output()), table.Field{Name: call.Name, Type: table.LongType})
		return &plan.ZipWithIndex{Unary: plan.Over(input), Columns: a.NewColumns(schema)}, nil
	}
	order := call.OrderBy
	if len(order) == 0 {
		order = []*expr.Expr{expr.Integer(1)}
	}
	args := append([]*expr.Expr{expr.Apply(call.Method)}, expr.Map(order, asOrder)...)
	return a.withColumns(input, (&expr.Expr{Kind: expr.Over, Args: args}).As(call.Name, 0))
}
