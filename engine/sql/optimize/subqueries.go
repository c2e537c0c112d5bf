package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// A subquery that uses its outer query becomes a join in three steps:
//
//  1. PullupCorrelatedPredicates takes the outer columns out of its plan, and leaves the terms on which to join it.
//  2. OptimizeSubqueries optimises that plan by itself.
//  3. RewriteCorrelatedScalarSubquery, RewriteLateralSubquery or RewritePredicateSubquery builds the join.
//
// A scalar subquery that does not use its outer query stays one, and runs once before the operator that needs it.

// originOf gives the frame that a subquery's join comes from.
func originOf(subquery *expr.Expr) *frame.Frame { return subquery.Query.Origin.(*frame.Frame) }

// pullupCorrelatedPredicates decorrelates each subquery.
//
//	Filter exists [a.k]                      Filter exists [a.k && (b.k = a.k)]
//	:  +- Filter (b.k = outer(a.k))     =>   :  +- b
//	:     +- b                               +- a
//	+- a
func (o *optimizer) pullupCorrelatedPredicates(node plan.Node) plan.Node {
	changed := plan.MapSubqueries(node, o.decorrelated)
	if changed != node && plan.Is[*plan.LateralJoin](node) && len(changed.Output()) != len(node.Output()) {
		return plan.NewProject(changed, node.Output())
	}
	return changed
}

func (o *optimizer) decorrelated(e *expr.Expr) *expr.Expr {
	if !e.IsCorrelated() || e.Query.Decorrelated {
		return e
	}
	rows := plan.Of(e)
	d := decorrelator{optimizer: o, outer: e.OuterValues(), handlesCountBug: true}
	// The join of a scalar subquery can mend the count bug more cheaply, if only the topmost aggregate has it.
	top, isAggregate := rows.(*plan.Aggregate)
	if e.Query.Form == expr.ScalarSubquery && isAggregate && plan.Find(top.Child, mayHaveCountBug) == nil {
		d.handlesCountBug = false
	}
	result := d.decorrelate(transformAllExpressions(booleanSimplification)(rows), correlation{})
	terms := expr.Map(result.terms, func(term *expr.Expr) *expr.Expr {
		return term.Up(o.decorrelatedPart).Recast(expr.Column, expr.Inner).Recast(expr.Outer, expr.Column)
	})
	return e.WithArgs(slices.Concat(e.Args, terms)...).EditQuery(func(q *expr.Query) {
		q.Plan, q.Decorrelated = plan.ClaimAll(result.plan, originOf(e)), true
		q.MayHaveCountBug, q.NeedsSingleJoin = !d.handlesCountBug && len(top.Keys) == 0, !hasAtMostOneRow(rows)
	})
}

// decorrelatedPart reaches a subquery that was pulled up within one of the terms.
func (o *optimizer) decorrelatedPart(e *expr.Expr) *expr.Expr {
	if e.Kind != expr.Subquery {
		return e
	}
	return o.decorrelated(e)
}

// mayHaveCountBug is true of an aggregate that gives other than NULL for no rows, which an outer join would not.
func mayHaveCountBug(node plan.Node) bool {
	aggregate, isAggregate := node.(*plan.Aggregate)
	return isAggregate && len(aggregate.Keys) == 0 && expr.AnyIn(aggregate.Results, func(e *expr.Expr) bool {
		return function.IsAggregate(e) && !function.OverNoRows(e).IsNull()
	})
}

// hasAtMostOneRow is true too of a grouping whose keys are all fixed by the outer row.
func hasAtMostOneRow(rows plan.Node) bool {
	top := rows
	if having, isFilter := rows.(*plan.Filter); isFilter {
		top = having.Child
	}
	aggregate, isAggregate := top.(*plan.Aggregate)
	isFixed := func(key *expr.Expr) bool { return !key.Has(expr.Column) || key.In(fixedByOuterRow(rows)) }
	return plan.MaxRows(rows) <= 1 ||
		isAggregate && expr.AnyIn(aggregate.Results, function.IsAggregate) && expr.All(aggregate.Keys, isFixed)
}

// fixedByOuterRow lists the expressions that a filter sets equal to a constant, or to a value of the outer row.
func fixedByOuterRow(node plan.Node) (fixed []*expr.Expr) {
	children := node.Children()
	switch node := node.(type) {
	case *plan.Filter:
		for _, term := range node.Condition.Conjuncts() {
			for i := 0; i < 2 && term.Is("="); i++ {
				if !term.Args[1-i].Has(expr.Column) && !hasOuter(term.Args[i]) {
					fixed = append(fixed, term.Args[i])
				}
			}
		}
	case *plan.Join:
		children = nil
		for _, side := range plan.Sides {
			if node.Type.IsIntact(side) {
				children = append(children, node.Sides[side])
			}
		}
	case *plan.SetOperation:
		children = children[:1]
	case *plan.Union, *plan.Expand:
		return nil
	default:
	}
	return append(fixed, slices.Concat(expr.Map(children, fixedByOuterRow)...)...)
}

// optimizeSubqueries runs all the rules on each subquery's plan.
//
//	k IN (SELECT k FROM b WHERE 1 = 1 ORDER BY y)   =>   k IN (SELECT k FROM b)
func (o *optimizer) optimizeSubqueries(node plan.Node) plan.Node {
	return plan.MapSubqueries(node, func(e *expr.Expr) *expr.Expr {
		rows := plan.Of(e)
		switch {
		case e.Query.Form == expr.ScalarSubquery && e.Query.MayHaveCountBug:
			// The aggregate must stay as it is, for its join to know what it gives for no rows.
			needed := expr.Columns(plan.Expressions(rows)...)
			input := plan.Claim(plan.NewProject(rows.Children()[0], needed), rows.Origin())
			return e.WithPlan(plan.WithChildren(rows, o.optimizedSubquery(input)))
		case e.Query.Form == expr.Exists:
			read := expr.IDs(expr.Parts(e.JoinTerms(), expr.OfKind(expr.Inner)))
			rows = plan.Claim(plan.NewProject(rows, expr.Keep(rows.Output(), read.Has)), rows.Origin())
		}
		return e.WithPlan(withoutTopSort(o.optimizedSubquery(rows)))
	})
}

func (o *optimizer) optimizedSubquery(rows plan.Node) plan.Node {
	inner := &optimizer{settings: o.settings, newID: o.newID, only: o.only, kept: plan.OutputSet(rows)}
	optimized, err := inner.execute(inner.batches(), rows)
	if err != nil {
		o.fail(err)
	}
	return optimized
}

func withoutTopSort(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Sort:
		return node.Child
	case *plan.Project:
		return plan.WithChildren(node, withoutTopSort(node.Child))
	default:
		return node
	}
}

// joinSubquery joins a plan with a decorrelated subquery's rows, on some terms and then the subquery's own.
func (o *optimizer) joinSubquery(
	outer plan.Node, subquery *expr.Expr, t plan.JoinType, terms ...*expr.Expr,
) *plan.Join {
	rows := plan.OutputSet(plan.Of(subquery))
	for _, term := range subquery.JoinTerms() {
		// A subquery within a term has columns of that kind too.
		terms = append(terms, term.Replace(func(part *expr.Expr) *expr.Expr {
			if part.Kind == expr.Inner && rows.Has(part) {
				return part.WithKind(expr.Column)
			}
			return nil
		}))
	}
	join := plan.NewJoin(outer, rewriteDomainJoins(outer, subquery), t, function.And(terms...))
	// Each domain is another copy of the outer plan, with all the joins that it has been given so far.
	if err := plan.CheckSize(join); err != nil {
		o.fail(err)
		join = plan.NewJoin(plan.Empty(outer.Output()), plan.Empty(join.Right().Output()), t, nil)
	}
	join.Hints[plan.Right] = subquery.Query.Hint
	plan.Claim(join, originOf(subquery))
	return join
}

// rewriteDomainJoins gives a subquery's plan the distinct values that it reads of the outer plan.
func rewriteDomainJoins(outer plan.Node, subquery *expr.Expr) plan.Node {
	return transformUp(func(join *plan.DomainJoin) plan.Node {
		var keys, results []*expr.Expr
		for i, column := range join.Columns {
			keys = append(keys, subquery.OuterValues()[join.Places[i]])
			results = append(results, keys[i].As(column.Name, column.ID))
		}
		domain := plan.NewAggregate(outer, keys, results)
		if plan.Is[*plan.OneRowRelation](join.Child) {
			return domain
		}
		return plan.NewJoin(domain, join.Child, join.Type, join.Condition)
	})(plan.Of(subquery))
}

// rewriteLateralSubquery makes an ordinary join of a lateral one.
//
//	a, LATERAL (SELECT y FROM b WHERE b.k = a.k)   =>   a JOIN (SELECT y, k FROM b) ON b.k = a.k
func (o *optimizer) rewriteLateralSubquery(lateral *plan.LateralJoin) plan.Node {
	return o.joinSubquery(lateral.Child, lateral.Subquery, lateral.Type, lateral.Condition)
}

// optimizeOneRowRelationSubquery computes a subquery without a FROM in place.
//
//	SELECT (SELECT k + 1) FROM a         =>   SELECT k + 1 FROM a
//	a, LATERAL explode(array(k, x))      =>   Generate explode(array(k, x)) over a
func optimizeOneRowRelationSubquery(node plan.Node) plan.Node {
	if lateral, isLateral := node.(*plan.LateralJoin); isLateral && lateral.Condition == nil {
		if inlined := inlineOneRow(lateral.Subquery, lateral.Child); inlined != nil {
			return inlined
		}
	}
	return plan.MapSubqueries(node, func(e *expr.Expr) *expr.Expr {
		if list := oneRowList(plan.Of(e)); list != nil && e.Query.Form == expr.ScalarSubquery && canInline(e) {
			return list[0].Unaliased().Recast(expr.Outer, expr.Column)
		}
		return e
	})
}

func canInline(subquery *expr.Expr) bool {
	return !subquery.Query.Decorrelated && !plan.Computes(plan.Of(subquery), (*expr.Expr).IsCorrelated)
}

// oneRowList is nil unless a plan only computes values from no table.
func oneRowList(node plan.Node) []*expr.Expr {
	project, isProject := node.(*plan.Project)
	switch {
	case !isProject:
		return nil
	case plan.Is[*plan.OneRowRelation](project.Child):
		return project.List
	}
	below := oneRowList(project.Child)
	if list := substituteNamed(project.List, expr.Definitions(below)); below != nil &&
		expr.All(below, (*expr.Expr).Deterministic) && expr.All(list, isWithinLimits) {
		return list
	}
	return nil
}

// inlineOneRow gives nil for a subquery that reads a table.
func inlineOneRow(subquery *expr.Expr, outer plan.Node) plan.Node {
	if !canInline(subquery) {
		return nil
	}
	rows, strip := plan.Of(subquery), func(e *expr.Expr) *expr.Expr { return e.Recast(expr.Outer, expr.Column) }
	if list := oneRowList(rows); list != nil {
		return plan.NewProject(outer, slices.Concat(outer.Output(), expr.Map(list, strip)))
	}
	list := rows.Output()
	for project, isProject := rows.(*plan.Project); isProject; project, isProject = rows.(*plan.Project) {
		list, rows = substituteNamed(list, expr.Definitions(project.List)), project.Child
	}
	generate, isGenerate := rows.(*plan.Generate)
	if !isGenerate || !plan.Is[*plan.OneRowRelation](generate.Child) {
		return nil
	}
	// As in Spark, a left join drops a row for which the generator has nothing.
	generated := plan.WithChildren(plan.MapExpressions(generate, strip), outer)
	return plan.NewProject(generated, slices.Concat(outer.Output(), expr.Map(list, strip)))
}

// pullOutNestedDataOuterRefExpressions looks a key up in an outer map before the subquery, since rows cannot be
// joined on the map itself.
//
//	(SELECT max(y) FROM b WHERE b.k > outer(m)[1])   =>   (SELECT max(y) FROM b WHERE b.k > outer(`m[1]`))
func (o *optimizer) pullOutNestedDataOuterRefExpressions(node plan.Node) plan.Node {
	if len(node.Children()) != 1 {
		return node
	}
	var pulled []*expr.Expr
	pull := func(part *expr.Expr) *expr.Expr {
		isOuterOnly := part.Has(expr.Outer) && !part.Has(expr.Column) && !part.Has(expr.Subquery)
		if part.Kind != expr.Call || !isOuterOnly ||
			function.HoldsMap(part) || !slices.ContainsFunc(part.Args, function.HoldsMap) {
			return nil
		}
		value := part.Recast(expr.Outer, expr.Column)
		at := slices.IndexFunc(pulled, func(known *expr.Expr) bool { return known.Args[0].Same(value) })
		if at < 0 {
			at, pulled = len(pulled), append(pulled, value.As(value.SQL(), o.newID()))
		}
		return pulled[at].Output().WithKind(expr.Outer)
	}
	changed := plan.MapSubqueries(node, func(e *expr.Expr) *expr.Expr {
		if !slices.ContainsFunc(e.OuterValues(), function.HoldsMap) {
			return e
		}
		rows := plan.Up(plan.Of(e), func(inner plan.Node) plan.Node { return plan.ReplaceParts(inner, pull) })
		return e.WithPlan(rows).WithOuterValues(plan.OuterColumns(rows))
	})
	if pulled == nil {
		return node
	}
	input := node.Children()[0]
	widened := plan.NewProject(input, slices.Concat(input.Output(), pulled))
	return plan.NewProject(plan.WithChildren(changed, widened), node.Output())
}
