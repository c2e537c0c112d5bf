package finding

import (
	"slices"

	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/plan"
)

// nullRows lists a side's rows with a NULL key that matches nothing. A NULL that was computed is not the table's.
func (x *exam) nullRows(side plan.Side) []int32 {
	if x.Comparable[side] == nil {
		return nil
	}
	return x.where(side, x.HasNullKey(side))
}

func (x *exam) nullKeys() {
	if x.IsNotIn() || x.has("null-hot-key") {
		return
	}
	rows, side := [2][]int32{x.nullRows(plan.Left), x.nullRows(plan.Right)}, x.Base()
	if rows[side] == nil {
		side = side.Other()
	}
	others := rows[side.Other()]
	if rows[side] == nil || !x.Returns(side) {
		return
	}
	severity, outcome := Warning, "dropped"
	switch {
	case x.Type == plan.LeftAnti:
		outcome = "anti"
	case x.Type == plan.Existence:
		return // The subquery's answer is one term of a condition, which may well allow for a NULL.
	case x.KeepsUnmatched(side):
		severity, outcome = either(others == nil, Tip, Warning), "padded"
	}
	x.report("null-keys", severity, "nullKeys.title")
	x.say("nullKeys.rows", "rows", len(rows[side]), "table", x.Name(side), "outcome", outcome)
	x.show(side, rows[side])
	if others != nil {
		x.say("nullKeys.otherToo", "rows", len(others), "table", x.Name(side.Other()))
		x.offer(remedy.MatchNulls{}, "nullKeys.match")
	} else if names := x.KeyColumns(side); names != nil && outcome == "dropped" {
		x.offer(remedy.DropNulls{Side: side, Keys: names}, "nullKeys.drop", "rows", len(rows[side]))
	}
}

func (x *exam) notInNull() {
	base := x.Base()
	lost := lineage.Marked(len(x.Undecided), func(row int) bool { return x.Undecided[row] })
	if lost == nil {
		return
	}
	side := base.Other()
	nulls := x.where(side, func(row int) bool { return !x.Comparable[side].Has(row) })
	if nulls == nil {
		side, nulls = base, lost
	}
	x.report("not-in-null", Warning, "notInNull.title", "isEmpty", len(lost) == x.Unmatched(base) && side != base)
	x.say("notInNull.nulls", "rows", len(nulls), "table", x.Name(side))
	x.say("notInNull.lost", "rows", len(lost), "table", x.Name(base))
	x.show(side, nulls)
	x.offer(remedy.NotExists{}, "notInNull.useNotExists")
}

func (x *exam) textbookSalt() {
	if !x.MayInvent {
		return
	}
	invented, err := x.Invented()
	count := invented.Rows
	changesRows := func(node plan.Node) bool { return !plan.Is[*plan.Project](node) }
	if invented.Refs == nil && !slices.ContainsFunc(x.Later, changesRows) {
		count = x.Run.RowCount - x.Ledger().Joined
	}
	if err != nil || count <= 0 {
		return
	}
	x.report("textbook-salt", Warning, "textbookSalt.title")
	x.say("textbookSalt.rows", "invented", count, "rows", x.Run.RowCount, "table", x.Name(x.Salted.Other()))
	x.showRows("", invented)
	x.offer(remedy.SafeSalt{}, "textbookSalt.useSafe")
}
