package optimize

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// convertToLocalRelation runs a projection, a filter or a limit at once when the plan itself holds the rows.
//
//	Filter (x > 1)                  =>   LocalRelation [x]: 2, 3
//	+- LocalRelation [x]: 1, 2, 3
func (o *optimizer) convertToLocalRelation(node plan.Node) plan.Node {
	if input, count := plan.AsLimit(node); plan.Is[*plan.LocalRelation](input) {
		rows := input.(*plan.LocalRelation).Rows
		return plan.NewLocalRelation(node.Output(), rows.Slice(0, min(rows.Rows, count)))
	}
	if !plan.Is[*plan.Project](node) && !plan.Is[*plan.Filter](node) {
		return node
	}
	local, isLocal := node.Children()[0].(*plan.LocalRelation)
	if !isLocal || expr.AnyIn(plan.Expressions(node), isUnevaluable) {
		return node
	}
	evaluator := function.NewEvaluator(local.Columns, 0)
	var rows table.Batch
	var err error
	if filter, isFilter := node.(*plan.Filter); isFilter {
		rows, err = evaluator.Filter(filter.Condition, local.Rows)
	} else {
		rows, err = evaluator.EvalAll(plan.Expressions(node), local.Rows)
	}
	if err != nil {
		o.fail(err)
		return node
	}
	return plan.NewLocalRelation(node.Output(), rows)
}
