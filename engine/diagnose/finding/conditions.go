package finding

import (
	"slices"

	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// The findings about the terms of a condition that are not keys.

func (x *exam) columnsOf(side plan.Side) expr.Set { return expr.IDs(x.Sides[side].Refs) }

// udfInCondition tells of a Python function of both sides, which Spark calls only after the join.
func (x *exam) udfInCondition() {
	ofBoth := expr.Parts(x.Residual, func(e *expr.Expr) bool {
		isUDF := e.Traits != nil && e.Traits.PythonID > 0
		return isUDF && !x.columnsOf(plan.Left).Feeds(e) && !x.columnsOf(plan.Right).Feeds(e) && len(expr.Columns(e)) > 0
	})
	if ofBoth == nil {
		return
	}
	pairs := x.Size(plan.Left) * x.Size(plan.Right)
	if x.Keys != nil {
		pairs = 0
		for row := range x.Size(plan.Left) {
			pairs += int(x.Candidates(plan.Left, row))
		}
	}
	x.report("udf-in-condition", either(pairs < manyPairs, Tip, Warning), "udfInCondition.title")
	x.say("udfInCondition.pairs", "call", lineage.Text(ofBoth[0]), "pairs", pairs, "hasKey", x.Keys != nil)
}

// asOf tells of a join on a key and on times that are bounded at one end only, which nothing later narrows down.
func (x *exam) asOf() {
	if x.Keys == nil || len(x.Residual) != 1 || x.Type.IsExistence() {
		return
	}
	term := x.Residual[0]
	if !term.Is("<", "<=", ">", ">=") || !term.Args[0].Type.IsTemporal() || x.isNarrowedLater() {
		return
	}
	later, earlier := term.Args[0], term.Args[1]
	if term.Name[0] == '<' {
		later, earlier = earlier, later
	}
	for _, side := range plan.Sides {
		if !x.columnsOf(side).Feeds(later) || !x.columnsOf(side.Other()).Feeds(earlier) {
			continue
		}
		if rows := x.where(side, func(row int) bool { return x.Matches[side][row] > 1 }); rows != nil {
			x.report("as-of", Tip, "asOf.title")
			x.say("asOf.rows", "rows", len(rows), "table", x.Name(side), "otherTable", x.Name(side.Other()),
				"time", lineage.Text(earlier))
			x.show(side, rows)
		}
	}
}

func (x *exam) isNarrowedLater() bool {
	return slices.ContainsFunc(x.Later, func(node plan.Node) bool {
		return plan.Is[*plan.Window](node) || plan.Is[*plan.Aggregate](node)
	})
}
