package analyze

import (
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// df["k"] is not a name but one particular column, known by its id. When a DataFrame meets itself in a
// join, the right copy gets new ids, so df["k"] would silently mean the left copy. Spark refuses that: the
// column remembers which DataFrame it came from, and is ambiguous if that DataFrame is also there under other ids.

// ColumnOf is df[name], for a name that may have a qualifier or reach into a struct.
func (a *Analyzer) ColumnOf(node plan.Node, name *expr.Expr) (*expr.Expr, error) {
	e, err := a.Resolve(name, node)
	switch {
	case err != nil:
		return nil, err
	case e.Kind != expr.Column:
		return e.As(name.Path[len(name.Path)-1], 0), nil
	}
	if place := slices.IndexFunc(node.Output(), e.Same); place >= 0 {
		e.TakenFrom = &expr.TakenFrom{Call: node.Origin().ID, Place: place}
	}
	return e, nil
}

// bindColumn checks that a particular column is in scope, and takes its nullability from there.
func bindColumn(column *expr.Expr, s scope) (*expr.Expr, error) {
	for _, l := range s.layers {
		if at := slices.IndexFunc(l.columns, func(known *expr.Expr) bool { return known.ID == column.ID }); at >= 0 {
			bound := *column
			bound.TakenFrom, bound.MayBeNull = nil, l.columns[at].MayBeNull
			return &bound, nil
		}
	}
	if slices.ContainsFunc(s.own(), func(other *expr.Expr) bool { return strings.EqualFold(other.Name, column.Name) }) {
		return nil, fault.New("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION",
			"analyze.columnOfOtherDataFrame", "column", expr.Quote(column.Name))
	}
	return nil, fault.New("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT", "analyze.columnNotInInput",
		"column", expr.Quote(column.Name))
}

// checkSelfJoin refuses the columns that could mean either of two copies of a DataFrame.
func (a *Analyzer) checkSelfJoin(list []*expr.Expr, inputs ...plan.Node) error {
	taken := expr.Parts(list, func(e *expr.Expr) bool { return e.TakenFrom != nil })
	if taken == nil || !a.Settings.FailAmbiguousSelfJoin || len(inputs) == 1 && plan.First[*plan.Join](inputs[0]) == nil {
		return nil
	}
	offered := expr.IDs(slices.Concat(expr.Map(inputs, plan.Node.Output)...))
	var ambiguous []string
	for _, column := range taken {
		if slices.ContainsFunc(inputs, func(input plan.Node) bool { return hasOtherCopy(input, column, offered) }) {
			ambiguous = append(ambiguous, expr.Quote(column.Name))
		}
	}
	if ambiguous == nil {
		return nil
	}
	return fault.New("_LEGACY_ERROR_TEMP_1182", "analyze.ambiguousSelfJoin", "columns", slices.Compact(ambiguous))
}

func hasOtherCopy(node plan.Node, column *expr.Expr, offered expr.Set) bool {
	if from, output := column.TakenFrom, node.Output(); node.Origin().ID == from.Call {
		return from.Place < len(output) && output[from.Place].ID != column.ID && offered.Has(output[from.Place])
	}
	return slices.ContainsFunc(node.Children(), func(child plan.Node) bool { return hasOtherCopy(child, column, offered) })
}

// checkedForSelfJoin leaves out what Spark computes below the call's topmost operator, the only one that it checks.
func checkedForSelfJoin(list []*expr.Expr) []*expr.Expr {
	if expr.AnyIn(list, expr.OfKind(expr.Over)) {
		return nil
	}
	return expr.Keep(list, func(e *expr.Expr) bool { return !isWrittenGenerator(e.Unaliased()) })
}

// apart gives new ids to the columns that a plan shares with another, as when a table meets itself.
func (a *Analyzer) apart(node, other plan.Node) plan.Node {
	idsOf := func(root plan.Node) expr.Set {
		ids := expr.Set{}
		plan.Visit(root, func(part plan.Node) { maps.Copy(ids, plan.OutputSet(part)) })
		return ids
	}
	// In a chain of joins, the other side is the large one.
	own, shares := idsOf(node), false
	if ids := slices.Collect(maps.Keys(own)); ids == nil || slices.Min(ids) > plan.HighestID(other) {
		return node
	}
	plan.Visit(other, func(part plan.Node) { shares = shares || slices.ContainsFunc(part.Output(), own.Has) })
	if !shares {
		return node
	}
	taken := idsOf(other)
	fresh := plan.FreshIDs(a.NewID)
	return plan.Renumber(node, func(id int) int {
		if taken[id] {
			return fresh(id)
		}
		return id
	})
}

// selfJoinCondition points a condition's particular columns at a join's sides, given the right side as it was written
// and as it is once it has new ids.
func (a *Analyzer) selfJoinCondition(condition *expr.Expr, left, written, right plan.Node) (_ *expr.Expr, err error) {
	if !condition.Has(expr.Column) {
		return condition, nil
	}
	// A column that only the right side has follows it to its new id.
	ofLeft := plan.OutputSet(left)
	condition = condition.Up(func(part *expr.Expr) *expr.Expr {
		if at := slices.IndexFunc(written.Output(), part.Same); at >= 0 && !ofLeft.Has(part) {
			return part.WithID(right.Output()[at].ID)
		}
		return part
	})
	suspects := condition.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Is("=", "<=>", "!=") && isBeyondDoubt(part.Args[0], part.Args[1], left.Origin() == written.Origin()) {
			return expr.Bool(true)
		}
		return nil
	})
	if err := a.checkSelfJoin([]*expr.Expr{suspects}, left, right); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(written.Output(), ofLeft.Has) {
		return condition, nil
	}
	// df.k == df.k would be trivially true, so Spark looks the name up on each side.
	return condition.Up(func(part *expr.Expr) *expr.Expr {
		if err != nil || !part.Is("=", "<=>", "!=") || part.Args[0].Kind != expr.Column || !part.Args[0].Same(part.Args[1]) {
			return part
		}
		var operands []*expr.Expr
		if operands, err = expr.TryMap([]plan.Node{left, right}, func(side plan.Node) (*expr.Expr, error) {
			return a.Resolve(expr.Named(part.Args[0].Name), side)
		}); err != nil {
			return part
		}
		return part.WithArgs(operands...)
	}), err
}

// isBeyondDoubt is true of a column that is compared with itself, and when both sides are the same DataFrame of one
// that is compared with a constant.
func isBeyondDoubt(a, b *expr.Expr, sameSides bool) bool {
	for a.Kind == expr.Cast {
		a = a.Args[0]
	}
	for b.Kind == expr.Cast {
		b = b.Args[0]
	}
	if b.Kind == expr.Column {
		a, b = b, a
	}
	return a.Kind == expr.Column && (a.Same(b) || sameSides && b.Constant())
}
