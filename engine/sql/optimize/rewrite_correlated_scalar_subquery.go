package optimize

import (
	"fmt"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// rewriteCorrelatedScalarSubquery looks each row's value up by a left join. If the subquery is not sure to have at most
// one row, the join is a single join, which fails on a second.
//
//	SELECT (SELECT max(y) FROM b WHERE b.k = a.k) FROM a
//	=>
//	SELECT m FROM a LEFT JOIN (SELECT max(y) AS m, k FROM b GROUP BY k) b ON b.k = a.k
func (o *optimizer) rewriteCorrelatedScalarSubquery(node plan.Node) plan.Node {
	if len(node.Children()) != 1 || !expr.AnyIn(plan.Expressions(node), isCorrelatedScalar) {
		return node
	}
	input, values := node.Children()[0], map[string]*expr.Expr{}
	changed := plan.MapSubqueries(node, func(e *expr.Expr) *expr.Expr {
		if !isCorrelatedScalar(e) {
			return e
		}
		key := fmt.Sprint(e.ID, e.Key())
		if values[key] == nil {
			input = o.withScalarValue(input, e)
			values[key] = input.Output()[len(input.Output())-1]
		}
		return values[key]
	})
	if changed = plan.WithChildren(changed, input); len(changed.Output()) > len(node.Output()) {
		return plan.NewProject(changed, node.Output())
	}
	return changed
}

// withScalarValue adds a subquery's value to a plan, as its last column.
func (o *optimizer) withScalarValue(outer plan.Node, subquery *expr.Expr) plan.Node {
	t, rows := plan.LeftOuter, plan.Of(subquery)
	if subquery.Query.NeedsSingleJoin {
		t = plan.LeftSingle
	}
	// The same subquery may be joined twice, once a rule has copied it.
	value := rows.Output()[0].WithNullable(true)
	if plan.OutputSet(outer).Has(value) {
		renamed := value.As(value.Name, o.newID())
		rows, value = plan.NewProject(rows, append([]*expr.Expr{renamed}, rows.Output()[1:]...)), renamed.Output()
	}
	// The count bug: a count of no rows is 0, but a left join would give NULL.
	if top, isAggregate := plan.Of(subquery).(*plan.Aggregate); isAggregate && subquery.Query.MayHaveCountBug {
		if empty := overNoRows(top.Results[0]); !empty.IsNull() {
			mark := expr.Bool(true).As(alwaysTrue, o.newID())
			rows = plan.NewProject(rows, append(rows.Output(), mark))
			value = unlessMarked(mark, empty, value).As(value.Name, o.newID())
		}
	}
	join := o.joinSubquery(outer, subquery.WithPlan(plan.Claim(rows, originOf(subquery))), t)
	return plan.NewProject(join, append(outer.Output(), value))
}

// alwaysTrue names the column that tells a row which a left join has found from one that it has padded.
const alwaysTrue = "alwaysTrue"

func unlessMarked(mark, otherwise, value *expr.Expr) *expr.Expr {
	isPadded := function.Call("isnull", mark.Output().WithNullable(true))
	return function.Call("if", isPadded, otherwise, value.Output().WithNullable(true))
}

// overNoRows is what a result of an aggregate gives for no input.
func overNoRows(result *expr.Expr) *expr.Expr {
	empty := result.Unaliased().Replace(func(part *expr.Expr) *expr.Expr {
		if function.IsAggregate(part) {
			return function.OverNoRows(part)
		} else if isColumn(part) {
			return expr.Null(part.Type)
		}
		return nil
	})
	if literal, err := function.Fold(empty); err == nil && empty.Constant() {
		return literal
	}
	return empty
}
