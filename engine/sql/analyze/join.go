package analyze

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

func (a *Analyzer) join(left, written plan.Node, call frame.Join) (plan.Node, error) {
	t, err := plan.ParseJoinType(call.How)
	if err != nil {
		return nil, fault.In(err, "join.how")
	}
	right := a.apart(written, left)
	switch {
	case call.Natural:
		return a.joinByNames(left, right, t, sharedNames(left, right))
	case call.Using != nil:
		return a.joinByNames(left, right, t, call.Using)
	case call.Condition == nil:
		return plan.NewJoin(left, right, t, nil), nil
	}
	condition, err := a.selfJoinCondition(call.Condition, left, written, right)
	if err != nil {
		return nil, err
	}
	return a.joinOn(left, right, t, condition)
}

// sharedNames has the keys of a natural join. Spark minds their case, whatever the settings.
func sharedNames(left, right plan.Node) (names []string) {
	for _, column := range left.Output() {
		isShared := slices.ContainsFunc(right.Output(), func(other *expr.Expr) bool { return other.Name == column.Name })
		if isShared && !slices.Contains(names, column.Name) {
			names = append(names, column.Name)
		}
	}
	return names
}

func (a *Analyzer) joinOn(left, right plan.Node, t plan.JoinType, written *expr.Expr) (plan.Node, error) {
	if written == nil {
		return plan.NewJoin(left, right, t, nil), nil
	}
	condition, err := a.joinCondition(written, left, right)
	if err != nil {
		return nil, err
	}
	join, needed := plan.NewJoin(left, right, t, condition), expr.Columns(condition)
	if wider := plan.WithChildren(join, expose(left, needed), expose(right, needed)); wider != join {
		return plan.NewProject(wider, join.Output()), nil
	}
	return join, nil
}

func (a *Analyzer) joinCondition(written *expr.Expr, left, right plan.Node) (*expr.Expr, error) {
	condition, err := a.Resolve(written.Unaliased(), left, right)
	switch {
	case err != nil:
		return nil, err
	case condition.Type.Kind != table.Boolean:
		err = fault.New("JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", "analyze.joinConditionNotBoolean",
			"expression", condition.SQL(), "type", condition.Type.SQL())
	case !condition.Deterministic():
		err = fault.New("INVALID_NON_DETERMINISTIC_EXPRESSIONS", "analyze.randomJoinCondition")
	default:
		err = checkRowWise(condition, "UNSUPPORTED_EXPR_FOR_OPERATOR", "analyze.in.joinCondition")
	}
	return condition, fault.At(err, written.Place)
}

// keyColumns finds the first column of each name on each side.
func (a *Analyzer) keyColumns(names []string, sides ...plan.Node) (keys [2][]*expr.Expr, _ error) {
	for i, side := range sides {
		for _, name := range names {
			matches := a.called(side.Output(), name)
			if len(matches) == 0 {
				return keys, fault.New("UNRESOLVED_USING_COLUMN_FOR_JOIN", "analyze.noUsingColumn",
					"side", plan.Side(i), "column", expr.Quote(name), "columns", listNames(side))
			}
			keys[i] = append(keys[i], matches[0])
		}
	}
	return keys, nil
}

// pairwiseEqual ANDs the equality of each pair of keys.
func pairwiseEqual(left, right []*expr.Expr) (all *expr.Expr) {
	for i := range left {
		if term := expr.Apply("=", left[i], right[i]); all == nil {
			all = term
		} else {
			all = expr.Apply("and", all, term)
		}
	}
	return all
}

// joinByNames joins on equal names, and outputs each key once, first.
func (a *Analyzer) joinByNames(left, right plan.Node, t plan.JoinType, names []string) (plan.Node, error) {
	keys, err := a.keyColumns(names, left, right)
	if err != nil {
		return nil, err
	}
	join, err := a.joinOn(left, right, t, pairwiseEqual(keys[plan.Left], keys[plan.Right]))
	if err != nil {
		return nil, err
	}
	joined := expr.Pair(join.Output(), join.Output())
	shown, hidden := expr.SubstituteAll(keys[plan.Left], joined), expr.SubstituteAll(keys[plan.Right], joined)
	switch {
	case t == plan.RightOuter:
		shown, hidden = hidden, shown
	case t.IsExistence():
		hidden = nil
	case t == plan.FullOuter:
		hidden = slices.Concat(shown, hidden)
		for i, key := range shown {
			if shown[i], err = a.typed(expr.Apply("coalesce", key, hidden[len(shown)+i]).As(key.Name, 0)); err != nil {
				return nil, err
			}
		}
	}
	_, others := expr.Split(join.Output(), expr.IDs(slices.Concat(keys[:]...)).Has)
	project := plan.NewProject(join, append(shown, others...))
	project.Hidden = append(hidden, hiddenColumns(join)...)
	return project, nil
}
