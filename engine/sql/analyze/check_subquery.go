package analyze

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Where Spark takes a subquery, and where within one it takes a column of the enclosing query.

const unsupportedSubquery = "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY."

func checkSubquery(host plan.Node, subquery *expr.Expr) error {
	rows := plan.Of(subquery)
	switch subquery.Query.Form {
	case expr.ScalarSubquery:
		if err := checkScalarSubquery(host, subquery); err != nil {
			return err
		}
	case expr.LateralSubquery:
		if !subquery.Deterministic() && plan.MaxRows(host.Children()[0]) > 1 {
			return fault.New(unsupportedSubquery+"NON_DETERMINISTIC_LATERAL_SUBQUERIES",
				"analyze.randomLateralSubquery")
		}
	case expr.Exists, expr.InSubquery:
		switch host.(type) {
		case *plan.Filter, *plan.Join, *plan.Project, *plan.Aggregate, *plan.Window:
		default:
			return fault.New(unsupportedSubquery+"UNSUPPORTED_IN_EXISTS_SUBQUERY", "analyze.misplacedInOrExists")
		}
	}
	return checkCorrelation(rows, true)
}

func checkScalarSubquery(host plan.Node, subquery *expr.Expr) error {
	if columns := len(plan.Of(subquery).Output()); columns != 1 {
		return fault.New("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
			"analyze.scalarSubqueryTooWide", "columns", columns)
	}
	if !subquery.IsCorrelated() {
		return nil
	}
	switch host := host.(type) {
	case *plan.Filter, *plan.Project:
	case *plan.Aggregate:
		if expr.AnyIn(host.Keys, subquery.Same) && !expr.AnyIn(host.Results, subquery.Same) {
			return fault.New(unsupportedSubquery+"MUST_AGGREGATE_CORRELATED_SCALAR_SUBQUERY",
				"analyze.correlatedKeyNotSelected")
		}
	default:
		return fault.New(unsupportedSubquery+"UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY",
			"analyze.misplacedCorrelatedScalar")
	}
	return nil
}

// checkCorrelation goes down a subquery's plan. Below some operators, no outer column may be used at all.
func checkCorrelation(node plan.Node, mayUseOuter bool) error {
	isOuter := expr.OfKind(expr.Outer)
	if own := plan.Expressions(node); expr.AnyIn(own, isOuter) {
		if err := checkOuterHost(node, own, mayUseOuter); err != nil {
			return err
		}
	}
	children := node.Children()
	if with, isWith := node.(*plan.WithCTE); isWith {
		// Each definition is checked where it is used.
		children = []plan.Node{with.Query()}
	}
	for i, child := range children {
		if err := checkCorrelation(child, mayUseOuter && passesCorrelation(node, plan.Side(i))); err != nil {
			return err
		}
	}
	return nil
}

func checkOuterHost(node plan.Node, own []*expr.Expr, mayUseOuter bool) error {
	mixes := func(e *expr.Expr) bool { return function.IsAggregate(e) && e.Has(expr.Outer) && e.Has(expr.Column) }
	switch {
	case !mayUseOuter:
		return fault.New(unsupportedSubquery+"ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED",
			"analyze.outerColumnNotAllowed")
	case expr.AnyIn(own, mixes):
		return errMixedReferences
	}
	switch node := node.(type) {
	case *plan.Filter, *plan.Project, *plan.Join:
		return nil
	case *plan.Generate:
		if len(node.Required()) == 0 {
			return nil
		}
	default:
	}
	return fault.New(unsupportedSubquery+"CORRELATED_REFERENCE", "analyze.misplacedOuterColumn")
}

var errMixedReferences = fault.New(unsupportedSubquery+"AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
	"analyze.aggregateMixesOuterColumns")

// passesCorrelation tells whether an input of an operator may use the enclosing query.
func passesCorrelation(node plan.Node, side plan.Side) bool {
	switch node := node.(type) {
	case *plan.Join:
		return node.Type.IsIntact(side)
	case *plan.Generate:
		return len(node.Required()) > 0
	case *plan.Expand, *plan.Deduplicate, *plan.ZipWithIndex:
		return false
	default:
		return true
	}
}
