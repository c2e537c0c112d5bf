package optimize

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// rewritePredicateSubquery makes a join of each IN or EXISTS. As one of the ANDed terms of a filter, it is a semi or an
// anti join. Anywhere else an existence join adds a column that says whether there is a match.
//
//	WHERE a.k IN (SELECT k FROM b)             =>   Join LeftSemi, (a.k = b.k)
//	WHERE a.k NOT IN (SELECT k FROM b)         =>   Join LeftAnti, (a.k = b.k OR isnull(a.k = b.k))
//	WHERE x > 0 OR a.k IN (SELECT k FROM b)    =>   Filter (x > 0 OR exists) over Join ExistenceJoin(exists)
func (o *optimizer) rewritePredicateSubquery(node plan.Node) plan.Node {
	if !expr.AnyIn(plan.Expressions(node), isPredicateSubquery) {
		return node
	}
	switch node := node.(type) {
	case *plan.Filter:
		tests, others := expr.Split(node.Condition.Conjuncts(), func(term *expr.Expr) bool {
			return term.Any(isPredicateSubquery)
		})
		kept := plan.Filtered(node.Child, others...)
		for _, test := range tests {
			kept = o.keepMatching(kept, test)
		}
		return kept
	case *plan.Join:
		return o.withExistenceOnSides(node)
	case *plan.Aggregate:
		return o.withExistenceInAggregate(node)
	default:
		return o.withExistence(node)
	}
}

func isPredicateSubquery(e *expr.Expr) bool { return e.IsSubquery(expr.InSubquery, expr.Exists) }

// asTest takes apart IN, EXISTS or the negation of one. The subquery is nil for anything else.
func asTest(e *expr.Expr) (subquery *expr.Expr, isNegated bool) {
	if isNegated = e.Is("not"); isNegated {
		e = e.Args[0]
	}
	if !isPredicateSubquery(e) {
		return nil, false
	}
	return e, isNegated
}

// matchTerms compares IN's values with the subquery's columns. Under NOT IN an unknown comparison counts as a match.
func matchTerms(subquery *expr.Expr, isNegated bool) []*expr.Expr {
	return expr.Map(pairwise("=", subquery.Tested(), plan.Of(subquery).Output()), func(equal *expr.Expr) *expr.Expr {
		if isNegated {
			return function.Call("or", equal, function.Call("isnull", equal))
		}
		return equal
	})
}

func (o *optimizer) keepMatching(input plan.Node, test *expr.Expr) plan.Node {
	subquery, isNegated := asTest(test)
	if subquery == nil {
		return o.withExistence(plan.Filtered(input, test))
	}
	wider := input
	subquery = subquery.MapArgs(func(arg *expr.Expr) *expr.Expr { return o.asExistenceIn(&wider, arg) })
	t := plan.LeftSemi
	if isNegated {
		t = plan.LeftAnti
	}
	return plan.NewProject(o.joinSubquery(wider, subquery, t, matchTerms(subquery, isNegated)...), input.Output())
}

// asExistenceIn leaves alone a term that ties a subquery to its outer query. Its join will deal with that.
func (o *optimizer) asExistenceIn(input *plan.Node, e *expr.Expr) *expr.Expr {
	if e.Has(expr.Inner) {
		return e
	}
	return o.asExistence(input, e)
}

// asExistence gives a plan an existence join for each test in an expression, and reads the answers from those.
// They are never NULL, so as in Spark, IN and NOT IN are not each other's opposites here.
func (o *optimizer) asExistence(input *plan.Node, e *expr.Expr) *expr.Expr {
	return e.Replace(func(part *expr.Expr) *expr.Expr {
		subquery, isNegated := asTest(part)
		if subquery == nil {
			return nil
		}
		join := o.joinSubquery(*input, subquery, plan.Existence, matchTerms(subquery, isNegated)...)
		join.Exists = []*expr.Expr{expr.NewColumn(table.Field{Name: "exists", Type: table.BooleanType}, o.newID())}
		if *input = join; isNegated {
			return not(join.Exists[0])
		}
		return join.Exists[0]
	})
}

func (o *optimizer) withExistence(node plan.Node) plan.Node {
	input := node.Children()[0]
	changed := plan.MapExpressions(node, func(e *expr.Expr) *expr.Expr { return o.asExistence(&input, e) })
	if changed = plan.WithChildren(changed, input); len(changed.Output()) > len(node.Output()) {
		return plan.NewProject(changed, node.Output())
	}
	return changed
}

// withExistenceInAggregate tests an aggregate's value above the groups, and anything else below them.
func (o *optimizer) withExistenceInAggregate(aggregate *plan.Aggregate) plan.Node {
	if expr.AnyIn(aggregate.Results, func(e *expr.Expr) bool { return isPredicateSubquery(e) && hasAggregate(e) }) {
		return o.withExistence(o.splitAggregate(aggregate))
	}
	changed := o.withExistence(aggregate).(*plan.Aggregate)
	// Outside an aggregate, a test reads only keys. So it is the same for all rows of a group.
	below := plan.OutputSet(aggregate.Child)
	return changed.WithResults(expr.Map(changed.Results, func(e *expr.Expr) *expr.Expr {
		return e.Replace(func(part *expr.Expr) *expr.Expr {
			if function.IsAggregate(part) {
				return part
			} else if isColumn(part) && !below.Has(part) {
				return function.Call("first", part)
			}
			return nil
		})
	}))
}

// withExistenceOnSides answers each test of a join's condition on the side that it reads. An IN that reads neither
// stays, and is looked up in a set.
func (o *optimizer) withExistenceOnSides(join *plan.Join) plan.Node {
	sides := join.Sides
	condition := join.Condition.Replace(func(test *expr.Expr) *expr.Expr {
		if !isPredicateSubquery(test) || !test.Has(expr.Column) && !test.IsCorrelated() {
			return nil
		}
		for _, side := range plan.Sides {
			if plan.OutputSet(join.Sides[side]).Covers(test) {
				return o.asExistence(&sides[side], test)
			}
		}
		o.fail(fault.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION",
			"optimize.subqueryUsesBothSides"))
		return expr.Bool(false)
	})
	if condition == join.Condition {
		return join
	}
	return plan.NewProject(plan.WithChildren(join.WithCondition(condition), sides[:]...), join.Output())
}
