package exec

import (
	"fmt"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
)

// withSubqueryResults runs the subqueries of the stage at the top of a plan, and puts their results in its expressions.
func (r *run) withSubqueryResults(node physical.Node) (_ physical.Node, err error) {
	if physical.StageOf(node) > 0 {
		return node, nil
	}
	children, err := expr.TryMap(node.Children(), r.withSubqueryResults)
	if err != nil {
		return nil, err
	}
	node = physical.MapSubqueries(physical.WithChildren(node, children...), func(e *expr.Expr) *expr.Expr {
		if err == nil && e.Query.Result == nil {
			var withResult *expr.Expr
			if withResult, err = r.subquery(e); err == nil {
				return withResult
			}
		}
		return e
	})
	return node, err
}

// subquery gives every worker the result. One that has run already is not run again.
func (r *run) subquery(e *expr.Expr) (*expr.Expr, error) {
	use := *physical.Of(e)
	if r.signatures[use.Logical] == "" {
		r.signatures[use.Logical] = physical.Signature(use.Root)
	}
	signature := fmt.Sprint(e.Query.Form, r.signatures[use.Logical])
	if first := r.subqueries[signature]; first != nil {
		use = *first.Plan.(*physical.Subquery)
		use.IsReused = true
		return e.EditQuery(func(q *expr.Query) { q.Plan, q.Result = &use, first.Result }), nil
	}
	final, held, err := newRun(r.Worker, r.adapter.Planner, Options{Order: r.Order}, r.finished).stages(use.Plan)
	if err != nil {
		return nil, err
	}
	if e.Query.Form == expr.ScalarSubquery && held.partitionRows()[0] > 1 {
		return nil, errSecondValue
	}
	batches, err := held.copyToAll(r.Worker)
	if err != nil {
		return nil, err
	}
	use.Plan = &physical.Plan{Root: use.Root, IsAdaptive: use.IsAdaptive, Final: final}
	e = e.EditQuery(func(q *expr.Query) { q.Plan, q.Result = &use, resultOf(e, table.Concat(held.types, batches)) })
	r.subqueries[signature] = e.Query
	return e, nil
}

// errSecondValue has no condition in PySpark, since Spark meets it in another thread.
var errSecondValue = fault.New("Py4JJavaError", "exec.subqueryGaveManyRows")

// resultOf is one value for a scalar subquery, which is NULL if it has no row. For IN it has a value for each row.
func resultOf(subquery *expr.Expr, rows table.Batch) *table.Column {
	switch {
	case subquery.Query.Form == expr.ScalarSubquery && rows.Rows == 0:
		return table.Constant(subquery.Type, nil, 1)
	case len(rows.Columns) == 1:
		return rows.Columns[0]
	}
	fields := expr.Map(rows.Types(), func(t table.Type) table.Field { return table.Field{Type: t} })
	return table.NewStructs(table.Type{Kind: table.Struct, Fields: fields}, rows.Rows, rows.Columns, nil)
}
