package optimize

import (
	"slices"
	"strconv"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

func hasPythonUDF(e *expr.Expr) bool { return e.Any(function.IsPythonUDF) }

// extractPythonUDFFromJoinCondition calls a UDF that reads both sides after the join, on every pair that the other
// terms let through. Only an inner join means the same then.
//
//	Join Inner, (a.k = b.k AND f(a.x, b.y))   =>   Filter f(a.x, b.y)
//	                                               +- Join Inner, (a.k = b.k)
func (o *optimizer) extractPythonUDFFromJoinCondition(join *plan.Join) plan.Node {
	after, rest := expr.Split(join.Condition.Conjuncts(), func(term *expr.Expr) bool {
		return term.Any(func(part *expr.Expr) bool {
			return function.IsPythonUDF(part) &&
				!plan.OutputSet(join.Left()).Covers(part) && !plan.OutputSet(join.Right()).Covers(part)
		})
	})
	if after == nil {
		return join
	} else if !join.Type.IsInner() {
		o.fail(fault.New("UNSUPPORTED_FEATURE.PYTHON_UDF_IN_ON_CLAUSE", "optimize.udfInCondition",
			"join", join.Type.Words()))
		return join
	}
	return plan.Filtered(join.WithCondition(function.And(rest...)), after...)
}

// extractPythonUDFFromAggregate calls a UDF of keys or aggregates once the groups are made.
//
//	Aggregate [k], [f(sum(x)) AS y]   =>   Project [f(agg) AS y]
//	                                       +- Aggregate [k], [sum(x) AS agg]
func (o *optimizer) extractPythonUDFFromAggregate(aggregate *plan.Aggregate) plan.Node {
	isOfGroup := func(e *expr.Expr) bool { return function.IsAggregate(e) || e.In(aggregate.Keys) }
	var comesAfter func(e *expr.Expr) bool
	comesAfter = func(e *expr.Expr) bool {
		return function.IsPythonUDF(e) || !function.IsAggregate(e) && slices.ContainsFunc(e.Args, comesAfter)
	}
	if !slices.ContainsFunc(aggregate.Results, comesAfter) {
		return aggregate
	}
	var results []*expr.Expr
	list := expr.Map(aggregate.Results, func(result *expr.Expr) *expr.Expr {
		if !comesAfter(result) {
			results = append(results, result)
			return result.Output()
		}
		return result.Replace(func(part *expr.Expr) *expr.Expr {
			if !isOfGroup(part) {
				return nil
			} else if !isColumn(part) {
				part = part.As("agg", o.newID())
			}
			results = append(results, part)
			return part.Output()
		})
	})
	return plan.NewProject(aggregate.WithResults(results), list)
}

// extractPythonUDFs gives the calls of UDFs an operator of their own, which sends its rows to Python.
//
//	Filter (f(x) > 0)   =>   Project [x]
//	                         +- Filter (pythonUDF0 > 0)
//	                            +- BatchEvalPython [f(x)], [pythonUDF0]
func (o *optimizer) extractPythonUDFs(node plan.Node) plan.Node {
	calls := expr.Unique(evaluableUDFs(plan.Expressions(node)))
	if calls == nil || plan.Is[*plan.BatchEvalPython](node) {
		return node
	}
	var extracted, results []*expr.Expr
	rewritten := plan.MapChildren(node, func(child plan.Node) plan.Node {
		var own []*expr.Expr
		if own, calls = expr.Split(calls, plan.OutputSet(child).Covers); own == nil {
			return child
		}
		first := len(results)
		for i, call := range own {
			field := table.Field{Name: "pythonUDF" + strconv.Itoa(i), Type: call.Type, Nullable: true}
			extracted, results = append(extracted, call), append(results, expr.NewColumn(field, o.newID()))
		}
		return &plan.BatchEvalPython{Unary: plan.Over(child), Calls: own, Columns: slices.Clone(results[first:])}
	})
	if extracted == nil {
		return node
	}
	rewritten = o.extractPythonUDFs(plan.ReplaceParts(rewritten, func(part *expr.Expr) *expr.Expr {
		isIt := func(call *expr.Expr) bool { return call == part || function.IsPythonUDF(part) && call.Same(part) }
		if at := slices.IndexFunc(extracted, isIt); at >= 0 {
			return results[at]
		}
		return nil
	}))
	if len(rewritten.Output()) == len(node.Output()) {
		return rewritten
	}
	return plan.NewProject(rewritten, node.Output())
}

// evaluableUDFs lists the outermost calls that one trip to Python computes: a UDF of plain values, or a chain of UDFs.
func evaluableUDFs(list []*expr.Expr) (calls []*expr.Expr) {
	for _, e := range list {
		innermost := e
		for len(innermost.Args) == 1 && function.IsPythonUDF(innermost.Args[0]) {
			innermost = innermost.Args[0]
		}
		if function.IsPythonUDF(e) && !slices.ContainsFunc(innermost.Args, hasPythonUDF) {
			calls = append(calls, e)
		} else {
			calls = append(calls, evaluableUDFs(e.Args)...)
		}
	}
	return calls
}
