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

// Resolve types an expression over the columns of some inputs.
func (a *Analyzer) Resolve(e *expr.Expr, inputs ...plan.Node) (*expr.Expr, error) {
	return a.resolve(e, scopeOf(inputs...))
}

func (a *Analyzer) resolve(e *expr.Expr, s scope) (*expr.Expr, error) {
	if isStar(e) {
		return nil, fault.At(errStrayStar, e.Place)
	}
	list, err := a.resolveAll([]*expr.Expr{e}, s)
	if err != nil {
		return nil, err
	}
	return list[0], nil
}

// resolveAll expands stars. Every name is bound before any type is checked, so errors come in Spark's order.
func (a *Analyzer) resolveAll(list []*expr.Expr, s scope) ([]*expr.Expr, error) {
	bound, err := a.bindAll(list, s)
	if err != nil {
		return nil, err
	}
	return expr.TryMap(bound, a.typed)
}

func (a *Analyzer) bindAll(list []*expr.Expr, s scope) ([]*expr.Expr, error) {
	return bindEach(list, func(e *expr.Expr) ([]*expr.Expr, error) { return a.bind(e, s) })
}

// bindEach reports a missing column only if nothing worse is wrong.
func bindEach(list []*expr.Expr, bind func(*expr.Expr) ([]*expr.Expr, error)) (bound []*expr.Expr, _ error) {
	var firstMissing error
	for _, e := range list {
		switch more, err := bind(e); {
		case err == nil:
			bound = append(bound, more...)
		case !hasCondition(err, "UNRESOLVED_COLUMN.WITH_SUGGESTION"):
			return nil, err
		case firstMissing == nil:
			firstMissing = err
		}
	}
	return bound, firstMissing
}

// bind gives names their columns, and subqueries their plans. Only a star gives other than one expression.
func (a *Analyzer) bind(e *expr.Expr, s scope) (_ []*expr.Expr, err error) {
	switch {
	case e.Kind == expr.Name:
		e, err = a.resolveName(e, s)
	case e.Kind == expr.Column:
		e, err = bindColumn(e, s)
	case isStar(e):
		return a.expandStar(e, s)
	case e.Kind == expr.Over && e.Name != "":
		err = fault.Unsupported("analyze.undefinedWindow")
	case frame.Of(e) != nil:
		if e, err = a.bindArguments(e, s); err == nil {
			e, err = a.bindSubquery(e, &enclosing{scope: scope{layers: s.layers[:2]}})
		}
	default:
		e, err = a.bindArguments(e, s)
	}
	return []*expr.Expr{e}, err
}

func (a *Analyzer) bindArguments(e *expr.Expr, s scope) (*expr.Expr, error) {
	isOperator := e.Kind != expr.Call || e.IsComparison() || e.Is("+", "-", "*", "/", "and", "or", "not")
	switch {
	case e.Is("count") && len(e.Args) == 1 && isStar(e.Args[0]) && !e.Distinct:
		if e.Args[0].Path != nil {
			err := fault.New("_LEGACY_ERROR_TEMP_1021", "analyze.countOfTableStar")
			return nil, fault.At(err, e.Place)
		}
		e = e.WithArgs(expr.Integer(1))
	case isOperator && slices.ContainsFunc(e.Args, isStar):
		return nil, fault.At(errStrayStar, e.Place)
	case len(e.Args) == 0:
		return e, nil
	}
	args, err := a.bindAll(e.Args, s)
	if err != nil {
		return nil, err
	} else if e.Filter == nil {
		return e.WithArgs(args...), nil
	}
	condition, err := a.resolve(e.Filter, s)
	if err == nil {
		err = checkRowWise(condition, "INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE", "analyze.in.aggregateFilter")
	}
	return e.WithArgs(args...).WithFilter(condition), err
}

func (a *Analyzer) typed(e *expr.Expr) (*expr.Expr, error) {
	if e.Kind == expr.Literal && e.Type.HoldsInstants() {
		return a.inZone(e), nil
	}
	if e.Traits != nil || e.Kind == expr.Column || e.Kind == expr.Outer || e.Kind == expr.Literal ||
		e.Kind == expr.RuntimeReplaceable {
		return e, nil
	}
	args, err := expr.TryMap(e.Args, a.typed)
	if err != nil {
		return nil, err
	}
	switch e = e.WithArgs(args...); {
	case e.Kind == expr.Call || e.Kind == expr.Cast:
		return a.typedCall(e)
	case e.Kind == expr.Alias && e.ID == 0:
		e.ID = a.NewID()
	case e.Kind == expr.Over:
		return withRankKeys(e), fault.At(checkWindow(e), e.Place)
	case e.Kind == expr.Subquery:
		return a.typedSubquery(e)
	}
	return e, nil
}

// inZone has a literal's timestamps shown in the session's zone, and read there too if they were written as text.
func (a *Analyzer) inZone(written *expr.Expr) *expr.Expr {
	literal := *written
	if literal.Name, literal.Type = "", written.Type.In(a.Settings.Zone); written.Name != "" {
		literal.Value, _ = table.Parse(literal.Type, written.Name) // The parser has checked it.
	}
	return &literal
}

// coerce adds a cast that stands outside any call.
func (a *Analyzer) coerce(e *expr.Expr, to table.Type) *expr.Expr {
	return function.Coerce(e, to, a.mode()).InZone(a.Settings.Zone)
}

func (a *Analyzer) typedCall(written *expr.Expr) (*expr.Expr, error) {
	if udf := a.Functions[written.Name]; udf != nil && written.Kind == expr.Call {
		written = udf.Apply(a.NewID(), written.Args...)
	}
	if written.Kind == expr.Call && len(written.Args) == 0 && a.Moment != nil {
		if value := a.Moment.valueOf(written.Name, a.Settings.Zone); value != nil {
			return value, nil
		}
	}
	written.CaseSensitive, written.Zone = a.Settings.CaseSensitive, a.Settings.Zone
	if written.Is(function.FromJSON) {
		var err error
		if written, err = withJSONSchema(written); err != nil {
			return nil, err
		}
	}
	call, err := function.Resolve(function.PadOperands(written), a.mode())
	if err != nil {
		return nil, err
	}
	if function.IsAggregate(call) && call.Has(expr.Outer) {
		return a.outerAggregate(call)
	}
	return call, nil
}

// named gives an expression the name that Spark would.
func (a *Analyzer) named(e *expr.Expr) *expr.Expr {
	inner := e
	for inner.Kind == expr.Cast {
		inner = inner.Args[0]
	}
	switch {
	case e.Kind == expr.Column || e.Kind == expr.Outer || e.Kind == expr.Alias || function.IsGenerator(e):
		return e
	case inner.Kind == expr.Column || inner.Kind == expr.Outer:
		return e.As(inner.Name, a.NewID())
	}
	return e.As(e.SQL(), a.NewID())
}

// hoist gives the column under which a list computes an expression, and adds it under a name if need be.
func (a *Analyzer) hoist(list *[]*expr.Expr, e *expr.Expr, name string) *expr.Expr {
	at := slices.IndexFunc(*list, func(known *expr.Expr) bool { return known.Unaliased().Same(e) })
	switch {
	case at >= 0:
		return (*list)[at].Output()
	case e.Kind != expr.Column:
		e = e.As(name, a.NewID())
	}
	*list = append(*list, e)
	return e.Output()
}
