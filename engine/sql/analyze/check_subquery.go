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
				"A LATERAL subquery must give the same rows each time.")
		}
	case expr.Exists, expr.InSubquery:
		switch host.(type) {
		case *plan.Filter, *plan.Join, *plan.Project, *plan.Aggregate, *plan.Window:
		default:
			return fault.New(unsupportedSubquery+"UNSUPPORTED_IN_EXISTS_SUBQUERY",
				"IN and EXISTS take a subquery only in a filter, a join condition or a select list.")
		}
	}
	return checkCorrelation(rows, true)
}

func checkScalarSubquery(host plan.Node, subquery *expr.Expr) error {
	if columns := len(plan.Of(subquery).Output()); columns != 1 {
		return fault.New("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
			"A subquery that stands for a value must have one column, not %d.", columns)
	}
	if !subquery.IsCorrelated() {
		return nil
	}
	switch host := host.(type) {
	case *plan.Filter, *plan.Project:
	case *plan.Aggregate:
		if expr.AnyIn(host.Keys, subquery.Same) && !expr.AnyIn(host.Results, subquery.Same) {
			return fault.New(unsupportedSubquery+"MUST_AGGREGATE_CORRELATED_SCALAR_SUBQUERY",
				"A subquery that uses its outer query can be a grouping key only if it is in the select list too.")
		}
	default:
		return fault.New(unsupportedSubquery+"UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY",
			"A subquery that stands for a value can use its outer query only in a filter or a select list.")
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
			"A column of an outer query cannot be used here, as on the optional side of an outer join.")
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
	return fault.New(unsupportedSubquery+"CORRELATED_REFERENCE",
		"A subquery can use a column of its outer query only in a filter, a join condition or a plain select list.")
}

var errMixedReferences = fault.New(unsupportedSubquery+"AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
	"An aggregate cannot mix the columns of a subquery with those of its outer query.")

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
