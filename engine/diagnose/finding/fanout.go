package finding

import (
	"slices"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/proof"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// fanOut fires when repeats of a key multiply rows, and look accidental or meet repeats on the other side.
// One-to-many is what many joins are for.
func (x *exam) fanOut() {
	if x.Keys == nil || x.Type.IsExistence() || x.has("cast-merges") {
		return
	}
	base, worst := x.Base(), x.worstManyToMany()
	both := [2]*repeats{x.repeatsOf(plan.Left), x.repeatsOf(plan.Right)}
	for _, side := range []plan.Side{base.Other(), base} {
		if r := both[side]; r != nil && r.judge(both[side.Other()] != nil) {
			x.reportAccident(r)
			return
		}
	}
	switch r := both[base.Other()]; {
	case worst >= 0:
		x.reportManyToMany(worst, both[x.LookedUp()])
	case r != nil && x.KeepsUnmatched(base) && x.Residual == nil:
		x.report("fan-out", Tip, "fanOut.growsTitle")
		x.sayGrowth(r)
		x.say("fanOut.oneToMany", "table", x.Name(base))
	}
}

// worstManyToMany is a left row with the key that gives the most pairs of rows that both have several partners, or -1.
func (x *exam) worstManyToMany() int {
	pairs, groups, worst := make([]int, len(x.Sizes[plan.Left])), x.Groups[plan.Left], -1
	hasSeveral := func(row int32) bool { return x.Matches[plan.Right][row] > 1 }
	for row, matches := range x.Matches[plan.Left] {
		if matches < 2 || x.Residual == nil && x.Sizes[plan.Left][groups[row]] < 2 ||
			!slices.ContainsFunc(x.Partners(plan.Left, int32(row)), hasSeveral) {
			continue
		}
		if pairs[groups[row]] += int(matches); worst < 0 || pairs[groups[row]] > pairs[groups[worst]] {
			worst = row
		}
	}
	return worst
}

func (x *exam) sayGrowth(r *repeats) {
	other := r.side.Other()
	worst := slices.Index(x.Matches[other], slices.Max(x.Matches[other]))
	group := x.Groups[other][worst]
	x.say("fanOut.growth", "keys", r.repeatedKeys, "table", x.Name(r.side), "otherTable", x.Name(other),
		"rows", len(x.where(other, func(row int) bool { return x.Matches[other][row] > 1 })),
		"extra", x.Pairs-x.Size(other)+x.Unmatched(other),
		"key", x.Describe(other, worst, r.side), "times", x.Sizes[r.side][group])
	x.show(r.side, x.where(r.side, func(row int) bool { return x.Groups[r.side][row] == group }))
}

func (x *exam) reportAccident(r *repeats) {
	name := x.Name(r.side)
	x.report("fan-out", Warning, "fanOut.repeatsTitle", "table", name)
	x.sayGrowth(r)
	switch {
	case r.areAllCopies() || r.order == nil && r.areMostlyCopies():
		x.say("fanOut.copies", "isAll", r.areAllCopies())
	case r.order != nil && r.order.kind != anyDate:
		x.say("fanOut.versions", "column", r.order.Name)
	default:
		x.say("fanOut.few", "keys", r.keys-r.repeatedKeys)
	}
	x.say("fanOut.effect", "asksForKey", false)
	if r.areAllCopies() {
		x.offerDistinct(r)
		x.fallback().offerFor(r.isCopy(), x.keepFirst(r, ""), "fanOut.distinctKeyed", "table", name)
		return
	}
	if r.order != nil {
		x.offerNewest(r, r.isOutdated())
	}
	if r.areMostlyCopies() {
		x.fallback().offerDistinct(r)
	}
	x.offerAnyOne(r)
}

func (x *exam) reportManyToMany(worst int, lookedUp *repeats) {
	group := x.Groups[plan.Left][worst]
	rows := x.where(plan.Left, func(row int) bool { return x.Groups[plan.Left][row] == group })
	pairs := 0
	for _, row := range rows {
		pairs += int(x.Matches[plan.Left][row])
	}
	x.report("fan-out", Warning, "fanOut.title")
	x.say("fanOut.worst", "key", x.Describe(plan.Left, worst, plan.Left), "rows", pairs,
		"leftRows", len(rows), "left", x.Name(plan.Left),
		"rightRows", x.Sizes[plan.Right][group], "right", x.Name(plan.Right))
	x.say("fanOut.effect", "asksForKey", true)
	x.show(lookedUp.side, x.where(lookedUp.side, func(row int) bool { return x.Groups[lookedUp.side][row] == group }))
	// Nothing shows these rows to be at fault, so each offer will say what it costs.
	if lookedUp.order != nil {
		x.offerNewest(lookedUp, nil)
	} else {
		x.offerAnyOne(lookedUp)
	}
}

func (x *exam) offerDistinct(r *repeats) {
	x.offerFor(r.isCopy(), remedy.Deduplicate{Side: r.side}, "fanOut.distinct", "table", x.Name(r.side))
}

func (x *exam) offerNewest(r *repeats, isOutdated proof.Fault) {
	name, column := x.Name(r.side), pyspark.SQLName(r.order.Name)
	switch r.order.kind {
	case flag:
		condition := column
		if value := r.order.current; value != "true" {
			condition += " = " + value
		}
		x.offerFor(isOutdated, remedy.Filter{Side: r.side, Condition: condition}, "fanOut.flagged", "table", name,
			"condition", condition)
		// A key with no current row would lose its partner to that.
		x.fallback().offerFor(isOutdated, x.keepFirst(r, column+" DESC"),
			"fanOut.prefer", "table", name, "column", r.order.Name)
	case ending:
		x.offerFor(isOutdated, x.keepFirst(r, column+" DESC NULLS FIRST"), "fanOut.latest", "table", name,
			"column", r.order.Name)
	default:
		x.offerFor(isOutdated, x.keepFirst(r, column+" DESC"), "fanOut.latest", "table", name, "column", r.order.Name)
	}
}

func (x *exam) offerAnyOne(r *repeats) {
	var change remedy.Remedy = x.keepFirst(r, "")
	if names := x.KeyColumns(r.side); names != nil && !x.keepFirst(r, "").SparesNulls {
		change = remedy.Deduplicate{Side: r.side, Keys: names}
	}
	if x.Residual == nil {
		x.fallback().offer(change, "fanOut.onePerKey", "table", x.Name(r.side))
	}
}

// keepFirst keeps any one row of each key if it is given no order.
func (x *exam) keepFirst(r *repeats, order string) remedy.KeepFirst {
	change := remedy.KeepFirst{
		Side: r.side, OrderBy: order, Number: expr.Fresh("newness", expr.Map(x.Sides[r.side].Refs, nameOf)),
	}
	analysed, _ := x.Join.WithCondition(x.Condition()).Equalities()
	for _, key := range analysed {
		operand := lineage.Uncast(key.Operands[x.JoinSide(r.side)])
		text := sparksql.Expression(operand, func(column *expr.Expr) string { return pyspark.SQLName(column.Name) })
		change.Keys = append(change.Keys, either(operand.Kind == expr.Column, text, "("+text+")"))
		change.SparesNulls = change.SparesNulls || x.KeepsUnmatched(r.side) && !key.NullSafe && operand.Nullable()
	}
	if order == "" {
		change.OrderBy = change.Keys[0]
	}
	return change
}
