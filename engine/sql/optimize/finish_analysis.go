package optimize

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// eliminateResolvedHint moves the outermost hint of each side onto its join, and drops every hint node.
//
//	Join Inner                                  Join Inner, rightHint=(strategy=broadcast)
//	:- a                                   =>   :- a
//	+- ResolvedHint (strategy=broadcast)        +- b
//	   +- b
func eliminateResolvedHint(root plan.Node) plan.Node {
	removeHint := func(hint *plan.ResolvedHint) plan.Node { return hint.Child }
	return plan.WithSubqueries(transformUp(removeHint))(plan.WithSubqueries(transformDown(attachHints))(root))
}

// attachHints also keeps a subquery's hint, for the join that the subquery may become.
func attachHints(node plan.Node) plan.Node {
	node = plan.MapSubqueries(node, func(e *expr.Expr) *expr.Expr {
		if hint := hintOf(plan.Of(e)); hint != "" {
			return e.EditQuery(func(q *expr.Query) { q.Hint = hint })
		}
		return e
	})
	if join, isJoin := node.(*plan.Join); isJoin {
		if hints := [2]string{hintOf(join.Left()), hintOf(join.Right())}; hints != [2]string{} {
			return plan.Edit(join, func(join *plan.Join) { join.Hints = hints })
		}
	}
	return node
}

func hintOf(node plan.Node) string {
	switch node := node.(type) {
	case *plan.ResolvedHint:
		return node.Strategy
	case *plan.WithCTE:
		return hintOf(node.Query())
	case *plan.SetOperation:
		return hintOf(node.Left())
	default:
		children := node.Children()
		if len(children) == 1 && slices.ContainsFunc(node.Output(), plan.OutputSet(children[0]).Has) {
			return hintOf(children[0])
		}
		return ""
	}
}

// eliminateSubqueryAliases drops the names of tables, which only the analyzer needed.
//
//	SubqueryAlias t   =>   a
//	+- a
func eliminateSubqueryAliases(alias *plan.SubqueryAlias) plan.Node { return alias.Child }

// eliminateView drops the marks of views.
//
//	View (`v`, [k])   =>   a
//	+- a
func eliminateView(view *plan.View) plan.Node { return view.Child }

// replaceExpressions swaps each function that Spark calls RuntimeReplaceable for its definition.
//
//	nvl(x, 0)    =>   coalesce(x, 0)
//	bool_or(p)   =>   max(p)
func replaceExpressions(node plan.Node) plan.Node {
	return plan.MapExpressions(node, func(e *expr.Expr) *expr.Expr { return e.Up(replacement) })
}

func replacement(e *expr.Expr) *expr.Expr {
	if replaced := function.Replaced(e); replaced != e {
		return replaced.Up(replacement)
	}
	return e
}

// rewriteNonCorrelatedExists looks for one row, once.
//
//	EXISTS (SELECT * FROM b)   =>   (SELECT 1 FROM b LIMIT 1) IS NOT NULL
func (o *optimizer) rewriteNonCorrelatedExists(node plan.Node) plan.Node {
	return plan.MapSubqueries(node, func(e *expr.Expr) *expr.Expr {
		if e.Query.Form != expr.Exists || e.IsCorrelated() {
			return e
		}
		first := plan.NewLimit(plan.NewProject(plan.Of(e), []*expr.Expr{expr.Integer(1).As("col", o.newID())}), 1)
		scalar := e.EditQuery(func(q *expr.Query) {
			q.Form, q.Plan = expr.ScalarSubquery, plan.Claim(first, originOf(e))
		})
		scalar.Type, scalar.MayBeNull = table.IntType, true
		return function.Call("isnotnull", scalar)
	})
}

// pullOutGroupingExpressions computes a key below its aggregate, so that no rule rewrites it and its uses apart.
//
//	Aggregate [k + 1], [k + 1 AS n]   =>   Aggregate [_groupingexpression], [_groupingexpression AS n]
//	                                       +- Project [k, k + 1 AS _groupingexpression]
func (o *optimizer) pullOutGroupingExpressions(aggregate *plan.Aggregate) plan.Node {
	isComputed := func(key *expr.Expr) bool { return !isColumn(key) && !key.Constant() }
	computed := expr.Unique(expr.Keep(aggregate.Keys, isComputed))
	if computed == nil {
		return aggregate
	}
	aliases := expr.Map(computed, func(key *expr.Expr) *expr.Expr { return key.As("_groupingexpression", o.newID()) })
	pulled := plan.ReplaceParts(aggregate, func(part *expr.Expr) *expr.Expr {
		if function.IsAggregate(part) {
			return part
		} else if at := slices.IndexFunc(computed, part.Same); at >= 0 {
			return aliases[at].Output()
		}
		return nil
	})
	return plan.WithChildren(pulled, plan.NewProject(aggregate.Child, slices.Concat(aggregate.Child.Output(), aliases)))
}
