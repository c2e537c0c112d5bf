package finding

import (
	"slices"

	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/exec"
	"joinlab/engine/sql/plan"
)

// fanOut fires when rows that have several matches match each other. One-to-many is what many joins are for.
func (x *exam) fanOut() {
	if x.Keys == nil || x.Type.IsExistence() {
		return
	}
	// pairs has the matches of each key at fault.
	pairs, total, worst := make([]int, len(x.Sizes[plan.Left])), 0, -1
	groups, hasSeveral := x.Groups[plan.Left], func(row int32) bool { return x.Matches[plan.Right][row] > 1 }
	for row, matches := range x.Matches[plan.Left] {
		if matches > 1 && slices.ContainsFunc(x.Partners(plan.Left, int32(row)), hasSeveral) {
			pairs[groups[row]], total = pairs[groups[row]]+int(matches), total+int(matches)
			if worst < 0 || pairs[groups[row]] > pairs[groups[worst]] {
				worst = row
			}
		}
	}
	if worst < 0 {
		return
	}
	group, other := groups[worst], x.Base().Other()
	x.report("fan-out", warning, "fanOut.title")
	x.say("fanOut.worst", "key", x.Describe(plan.Left, worst, plan.Left), "rows", pairs[group],
		"leftRows", x.Sizes[plan.Left][group], "left", x.Name(plan.Left),
		"rightRows", x.Sizes[plan.Right][group], "right", x.Name(plan.Right))
	if total > pairs[group] {
		x.say("fanOut.total", "rows", total)
	}
	x.say("fanOut.effect")
	x.show(other, x.where(other, func(row int) bool { return x.Groups[other][row] == group }))
	x.offerUniqueKeys(other, pairs)
}

// offerUniqueKeys prefers to remove rows that are wholly the same, which loses nothing.
func (x *exam) offerUniqueKeys(side plan.Side, pairs []int) {
	repeats := x.where(side, func(row int) bool { return pairs[x.Groups[side][row]] > 0 })
	_, distinct := exec.Group(x.Sides[side].Take(repeats))
	_, keys := exec.Group(x.KeyValues[side].Take(repeats))
	switch names := x.KeyColumns(side); {
	case len(distinct) == len(keys):
		x.offer(remedy.Deduplicate{Side: side}, "fanOut.distinct", "table", x.Name(side))
	case names != nil && x.Residual == nil && len(x.keysByRawValue(side, repeats)) == len(keys):
		x.offer(remedy.Deduplicate{Side: side, Keys: names}, "fanOut.onePerKey", "table", x.Name(side))
	}
}

// keysByRawValue lists one of some rows for each key as it is before any cast.
func (x *exam) keysByRawValue(side plan.Side, rows []int32) []int32 {
	_, firsts := exec.Group(x.rawKeys(side).Take(rows))
	return firsts
}

// nullRows lists a side's rows with a NULL key that matches nothing. A NULL that a cast made has its own finding.
func (x *exam) nullRows(side plan.Side) []int32 {
	if x.Comparable[side] == nil {
		return nil
	}
	raw := x.rawKeys(side)
	return x.where(side, func(row int) bool {
		for i, key := range x.Keys {
			if !key.NullSafe && raw.Columns[i].IsNull(row) {
				return true
			}
		}
		return false
	})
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
	severity, outcome := warning, "dropped"
	switch {
	case x.Type == plan.LeftAnti:
		outcome = "anti"
	case x.Type == plan.Existence:
		return // The subquery's answer is one term of a condition, which may well allow for a NULL.
	case x.KeepsUnmatched(side):
		severity, outcome = either(others == nil, tip, warning), "padded"
	}
	x.report("null-keys", severity, "nullKeys.title")
	x.say("nullKeys.rows", "rows", len(rows[side]), "table", x.Name(side), "outcome", outcome)
	x.show(side, rows[side])
	if others != nil {
		x.say("nullKeys.otherToo", "rows", len(others), "table", x.Name(side.Other()))
		x.offer(remedy.MatchNulls{}, "nullKeys.match")
	} else if names := x.KeyColumns(side); names != nil && !slices.ContainsFunc(x.Keys, mayLoseMore) {
		x.offer(remedy.DropNulls{Side: side, Keys: names}, "nullKeys.drop", "rows", len(rows[side]))
	}
}

// mayLoseMore tells whether dropna on a key would also remove rows that can match: NaN, or NULL under <=>.
func mayLoseMore(key plan.Equality) bool {
	return key.NullSafe || key.Operands[plan.Left].Type.IsFloating()
}

func (x *exam) notInNull() {
	base := x.Base()
	lost := x.where(base, func(row int) bool { return x.Undecided != nil && x.Undecided[row] })
	if lost == nil {
		return
	}
	side := base.Other()
	nulls := x.where(side, func(row int) bool { return !x.Comparable[side].Has(row) })
	if nulls == nil {
		side, nulls = base, lost
	}
	x.report("not-in-null", warning, "notInNull.title", "isEmpty", len(lost) == x.Unmatched(base) && side != base)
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
	x.report("textbook-salt", warning, "textbookSalt.title")
	x.say("textbookSalt.rows", "invented", count, "rows", x.Run.RowCount, "table", x.Name(x.Salted.Other()))
	x.showRows("", invented)
	x.offer(remedy.SafeSalt{}, "textbookSalt.useSafe")
}
