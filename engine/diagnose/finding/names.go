package finding

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// duplicateColumns fires for names that the result has twice.
func (x *exam) duplicateColumns() {
	output, copied := x.Output(), x.CopiedColumns()
	count := map[string]int{}
	folded := func(name string) string { return either(x.Settings.CaseSensitive, name, strings.ToLower(name)) }
	var repeated []string
	for i, column := range output {
		if x.isForeign(copied[i]) {
			continue
		}
		if count[folded(column.Name)]++; count[folded(column.Name)] == 2 {
			repeated = append(repeated, column.Name)
		}
	}
	if repeated == nil {
		return
	}
	x.report("duplicate-columns", Tip, "duplicateColumns.title")
	x.say("duplicateColumns.names", "names", diagnose.InWords(repeated))
	if x.IsPositional() {
		x.offer(remedy.RenameClashes{}, "duplicateColumns.rename", "table", x.Name(plan.Right))
		return
	}
	base, other, renames := x.Base(), x.Base().Other(), false
	var list []remedy.Selected
	for i, column := range output {
		switch twin := x.twinOf(other, copied[i]); {
		case count[folded(column.Name)] <= 1:
			list = append(list, remedy.Selected{Column: column})
		case copied[i] == nil:
			return
		case !x.Owns(other, copied[i]):
			list = append(list, remedy.Selected{Column: column, Side: &base})
		case !x.Type.IsInner() || twin == nil || !x.Settings.SameName(twin.Name, column.Name):
			name := expr.Fresh(column.Name+"_"+x.Name(other), expr.Map(output, nameOf))
			list, renames = append(list, remedy.Selected{Column: column, Side: &other, NewName: name}), true
		}
	}
	if renames {
		x.offer(remedy.SelectColumns{List: list}, "duplicateColumns.rename", "table", x.Name(other))
	} else {
		x.offer(remedy.SelectColumns{List: list}, "duplicateColumns.keepOne")
	}
}

// isForeign tells whether a later join has brought a column in. That join answers for its name.
func (x *exam) isForeign(column *expr.Expr) bool {
	hasIt := func(node plan.Node) bool { return plan.Is[*plan.Join](node) && plan.OutputSet(node).Has(column) }
	return column != nil && !hasIt(x.Join) && slices.ContainsFunc(x.Later, hasIt)
}

// twinOf is the column of the other side that a side's key must equal, or nil.
func (x *exam) twinOf(side plan.Side, column *expr.Expr) *expr.Expr {
	if key := x.KeyOf(side, column); key >= 0 {
		if twin := lineage.Uncast(x.Keys[key].Operands[side.Other()]); twin.Kind == expr.Column {
			return twin
		}
	}
	return nil
}

// paddedKey fires when a select takes the key from the side that is padded, and no longer has the other side's.
func (x *exam) paddedKey() {
	copied := x.CopiedColumns()
	for place, column := range copied {
		for _, side := range plan.Sides {
			twin, kept := x.twinOf(side, column), side.Other()
			if twin == nil || x.Type.IsExistence() || !x.KeepsUnmatched(kept) ||
				x.reachesResult(twin) || !x.paddingSurvives(side) {
				continue
			}
			rows := x.where(kept, func(row int) bool {
				return x.Matches[kept][row] == 0 && x.Comparable[kept].Has(row)
			})
			if rows == nil {
				continue
			}
			better := sparksql.Qualified(x.Name(kept), twin.Name)
			x.report("padded-key", Warning, "paddedKey.title")
			x.say("paddedKey.rows", "column", x.Output()[place].Name, "padded", x.Name(side),
				"rows", len(rows), "table", x.Name(kept), "better", better)
			x.show(kept, rows)
			if x.Type == plan.FullOuter {
				better = "coalesce(" + sparksql.Qualified(x.Name(side), column.Name) + ", " + better + ")"
			}
			x.offerOtherKey(side, column, better)
		}
	}
}

func (x *exam) reachesResult(column *expr.Expr) bool {
	return slices.ContainsFunc(x.Output(), func(output *expr.Expr) bool {
		return expr.References(x.AtJoin(output, len(x.Later))).Has(column)
	})
}

// offerOtherKey replaces a column where it is selected, the earliest first.
func (x *exam) offerOtherKey(side plan.Side, column *expr.Expr, better string) {
	isPadded := func(rows [2]int32) bool { return rows[side] == table.NoRow }
	for _, node := range x.Later {
		if project, selects := node.(*plan.Project); selects {
			isColumn := func(item *expr.Expr) bool { return item.Unaliased().Same(column) }
			if place := slices.IndexFunc(project.List, isColumn); place >= 0 {
				change := remedy.SelectTwin{Select: project, Place: place, SQL: better}
				x.fallback().offerFor(isPadded, change, "paddedKey.select", "key", better)
			}
		}
	}
}
