package analyze

import (
	"fmt"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// A name means a column of the enclosing query only if nothing within the subquery has it. It then becomes an Outer,
// and the subquery's expression lists that column among its arguments:
//
//	Filter exists [a.k]
//	:  +- Filter (b.k = outer(a.k))
//	:     +- b
//	+- a

// enclosing is the query around a subquery.
type enclosing struct {
	scope scope
	// aggregate is set under HAVING. It gives the column in which the groups have an aggregate of their own rows.
	aggregate func(call *expr.Expr) *expr.Expr
}

func (a *Analyzer) enclosing(s scope) *enclosing {
	if a.context == nil || s.isClosed {
		return nil
	}
	return a.context.outer
}

// outerName gives nil unless a name means just one column of the enclosing query.
func (a *Analyzer) outerName(name *expr.Expr, s scope) *expr.Expr {
	if a.enclosing(s) == nil {
		return nil
	}
	for _, l := range a.enclosing(s).scope.layers {
		if found, err := a.lookUp(name, l); err != nil {
			return nil
		} else if found != nil {
			return found.Recast(expr.Column, expr.Outer)
		}
	}
	return nil
}

// outerAggregate handles max(t.x) in a subquery, where t is outside it. Under HAVING, t's groups compute it.
func (a *Analyzer) outerAggregate(call *expr.Expr) (*expr.Expr, error) {
	switch hoist := a.context.outer.aggregate; {
	case call.Has(expr.Column):
		return nil, fault.At(errMixedReferences, call.Place)
	case hoist != nil:
		return hoist(call.Recast(expr.Outer, expr.Column)).WithKind(expr.Outer), nil
	}
	return call, nil
}

// bindSubquery analyses a subquery's frame. Its columns all get new ids: it may read the outer query's tables.
func (a *Analyzer) bindSubquery(e *expr.Expr, outer *enclosing) (*expr.Expr, error) {
	rows, err := a.within(func(c *context) { c.outer = outer }, frame.Of(e))
	if err != nil {
		return nil, err
	}
	if err := plan.CheckSize(rows); err != nil {
		return nil, err
	}
	rows = plan.Renumber(rows, plan.FreshIDs(a.NewID))
	bound := e.EditQuery(func(q *expr.Query) { q.Plan, q.Origin = rows, a.useOf(e) })
	return bound.WithOuterValues(plan.OuterReferences(rows)).WithID(a.NewID()), nil
}

// useOf gives the frame that a subquery's join will come from. A call that is such a join itself needs no other.
func (a *Analyzer) useOf(subquery *expr.Expr) *frame.Frame {
	host := a.current
	if host != nil && (frame.Is[frame.Exclude](host) || subquery.Query.Form == expr.LateralSubquery) {
		return host
	}
	use := frame.Of(subquery).Then(frame.Subquery{Form: subquery.Query.Form})
	if use.Place = subquery.Place; host != nil {
		use.Line = host.Line
	}
	a.number(use)
	return use
}

// typedSubquery gives IN's values and its subquery's columns their common types.
func (a *Analyzer) typedSubquery(e *expr.Expr) (_ *expr.Expr, err error) {
	rows := plan.Of(e)
	e.Type = table.BooleanType
	switch e.Query.Form {
	case expr.ScalarSubquery:
		if len(rows.Output()) != 1 {
			return nil, fault.At(checkScalarSubquery(nil, e), e.Place)
		}
		e.Type, e.MayBeNull = rows.Output()[0].Type, true
	case expr.InSubquery:
		if e, err = a.coerceIn(e); err != nil {
			return nil, err
		}
		e.MayBeNull = slices.ContainsFunc(plan.Of(e).Output(), (*expr.Expr).Nullable)
	case expr.Exists, expr.LateralSubquery:
	}
	isVolatile := plan.Find(rows, func(node plan.Node) bool { return !plan.IsDeterministic(node) }) != nil
	e.Traits, e.Mode = &expr.Traits{Volatile: isVolatile}, a.mode()
	signature := fmt.Sprint(e.Query.Form, " ", a.signatureNumber(plan.Of(e)))
	return e.EditQuery(func(q *expr.Query) { q.Signature = signature }), nil
}

// signatureNumber is equal for plans that have the same signature, and far shorter.
func (a *Analyzer) signatureNumber(rows plan.Node) int {
	signature := plan.Signature(rows)
	if _, isKnown := a.signatures[signature]; !isKnown {
		a.signatures[signature] = len(a.signatures)
	}
	return a.signatures[signature]
}

func (a *Analyzer) coerceIn(e *expr.Expr) (*expr.Expr, error) {
	rows := plan.Of(e)
	values, columns := slices.Clone(e.Tested()), slices.Clone(rows.Output())
	if len(values) != len(columns) {
		return nil, fault.At(fault.New("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", "analyze.inOtherWidth",
			"values", len(values), "columns", len(columns)), e.Place)
	}
	// Once one column needs a cast, the names of fields count in all.
	find := a.coercion().CommonType
	if slices.EqualFunc(expr.Types(values), expr.Types(columns), table.Type.Equal) {
		find = a.coercion().MatchedByPlace
	}
	for i, column := range columns {
		common, ok := find(values[i].Type, column.Type)
		if values[i].Type.IsCollated() || column.Type.IsCollated() {
			// The collations meet as they do in a comparison.
			if equal, err := a.typed(expr.Apply("=", values[i], column)); err == nil && !ok {
				common, ok = equal.Args[0].Type, equal.Is("=") && equal.Args[0].Type.Kind == table.String
			} else if hasCondition(err, "INDETERMINATE_COLLATION_IN_EXPRESSION", fault.NotSupported) {
				return nil, err
			}
		}
		switch {
		case !ok:
			return nil, fault.At(fault.New("DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH", "analyze.inOtherType",
				"value", values[i].Type.SQL(), "column", column.Type.SQL()), e.Place)
		case function.HoldsMap(column):
			return nil, fault.New("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "analyze.inOnMaps")
		}
		values[i], columns[i] = a.coerce(values[i], common), a.castColumn(column, common)
	}
	coerced := plan.Claim(projectIfChanged(rows, columns), rows.Origin())
	return e.WithArgs(append(values, e.OuterValues()...)...).WithPlan(coerced), nil
}

func (a *Analyzer) lateralJoin(first, second *frame.Frame, call frame.LateralJoin) (plan.Node, error) {
	t, err := plan.ParseJoinType(call.How)
	if err != nil {
		return nil, err
	}
	left, err := a.Analyze(first)
	if err != nil {
		return nil, err
	}
	subquery, err := a.Resolve(expr.NewSubquery(expr.LateralSubquery, second), left)
	if err != nil {
		return nil, err
	}
	join := &plan.LateralJoin{Unary: plan.Over(left), Subquery: subquery, Type: t}
	if call.Condition != nil {
		join.Condition, err = a.joinCondition(call.Condition, left, plan.Of(subquery))
		if hasCondition(err, "INVALID_NON_DETERMINISTIC_EXPRESSIONS") {
			return nil, fault.Of(unsupportedSubquery+"LATERAL_JOIN_CONDITION_NON_DETERMINISTIC", fault.From(err).Text)
		} else if err != nil {
			return nil, err
		}
	}
	if wider := expose(left, expr.Columns(subquery, join.Condition)); wider != left {
		return plan.NewProject(plan.WithChildren(join, wider), join.Output()), nil
	}
	return join, nil
}

// exclude is an anti join written as NOT IN or NOT EXISTS, between two frames that each end in an alias.
func (a *Analyzer) exclude(f *frame.Frame, call frame.Exclude) (plan.Node, error) {
	inputs, err := expr.TryMap(f.Inputs, a.Analyze)
	if err != nil {
		return nil, err
	}
	var keys [2][]*expr.Expr
	for side, input := range f.Inputs {
		alias := input.Call.(frame.Alias).Name
		keys[side] = expr.Map(call.Keys, func(key string) *expr.Expr { return expr.Named(alias, key) })
		if _, err := a.resolveAll(keys[side], visible(inputs[side])); err != nil {
			return nil, err
		}
	}
	lookedUp := f.Inputs[plan.Right]
	test := expr.NewSubquery(expr.InSubquery, lookedUp.Select(keys[plan.Right]...), keys[plan.Left]...)
	if call.Form == frame.NotExists {
		matching := lookedUp.Where(pairwiseEqual(keys[plan.Left], keys[plan.Right]))
		test = expr.NewSubquery(expr.Exists, matching.Select(expr.Integer(1)))
	}
	// The subquery is a part of this one call.
	frame.Of(test).Walk(func(part *frame.Frame) {
		if part.ID == 0 {
			part.Span = f.Span
		}
	})
	kept, err := a.where(inputs[plan.Left], expr.Apply("not", test))
	if err != nil {
		return nil, err
	}
	return a.Select(kept, call.List)
}
