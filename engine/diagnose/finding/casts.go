package finding

import (
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/exec"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// rawKeys is a side's keys before the casts that Spark adds.
func (x *exam) rawKeys(side plan.Side) table.Batch {
	keys := table.Batch{Rows: x.Size(side)}
	for i, key := range x.Keys {
		column := x.KeyValues[side].Columns[i]
		if operand := key.Operands[side]; operand.Implicit {
			// Its cast has been computed, so it cannot fail.
			raw, _ := x.Sides[side].Eval(operand.Args[0])
			column = raw.Columns[0]
		}
		keys.Columns = append(keys.Columns, column)
	}
	return keys
}

// keyCast is a cast that is one side of a key.
type keyCast struct {
	*expr.Expr
	side        plan.Side
	key         int
	name        string
	raw, result *table.Column
}

// casts reports the worst that each cast of a key does. Widening one kind of number is harmless.
func (x *exam) casts() {
	for i, key := range x.Keys {
		for side, operand := range key.Operands {
			if operand.Kind != expr.Cast {
				continue
			}
			raw, err := x.Sides[side].Eval(operand.Args[0])
			if err != nil {
				continue
			}
			name := lineage.Text(operand.Args[0])
			c := keyCast{operand, plan.Side(side), i, name, raw.Columns[0], x.KeyValues[side].Columns[i]}
			from := c.raw.Type
			isWidening := from.Kind == table.Null || from.IsIntegral() && c.Type.IsIntegral()
			if !isWidening && !x.castFails(c) && c.Implicit && x.Failure == nil && !x.castMerges(c) {
				x.hiddenCast(c)
			}
		}
	}
}

func (x *exam) castFails(c keyCast) bool {
	rows := x.where(c.side, func(row int) bool { return c.result.IsNull(row) && !c.raw.IsNull(row) })
	fails := x.Failure != nil && x.Failure.Condition == invalidCast
	if rows == nil || !fails && (!c.Implicit || x.Failure != nil) {
		return false
	}
	x.report("cast-fails", either(fails, failure, warning), "castFails.title")
	x.say("castFails.value", "key", c.name, "type", c.Type, "rows", len(rows), "table", x.Name(c.side),
		"value", lineage.Quote(c.raw, int(rows[0])), "fails", fails)
	x.show(c.side, rows)
	if c.Implicit {
		x.offer(c.recast(c.side, "try_cast(? AS "+c.Type.String()+")"), "castFails.tryCast")
	} else {
		x.offer(remedy.TryCast{Cast: c.Expr}, "castFails.tryCast")
	}
	return true
}

// recast changes one side of the key in a way that loses information.
func (c keyCast) recast(side plan.Side, template string) remedy.Rekey {
	return remedy.Rekey{Templates: remedy.OneKey(side, c.key, template), IsLossy: true}
}

func (x *exam) castMerges(c keyCast) bool {
	groupsOf := func(column *table.Column) (groups, firsts []int32) {
		return exec.Group(table.Batch{Columns: []*table.Column{column}, Rows: column.Len()})
	}
	_, distinct := groupsOf(c.raw)
	groups, firsts := groupsOf(c.result)
	for _, row := range distinct {
		first := firsts[groups[row]]
		if first == row {
			continue
		}
		x.report("cast-merges", warning, "castMerges.title")
		x.say("castMerges.count", "key", c.name, "table", x.Name(c.side), "from", c.raw.Type, "to", c.Type,
			"after", len(firsts), "before", len(distinct))
		x.say("castMerges.example", "first", lineage.Quote(c.raw, int(first)), "second", lineage.Quote(c.raw, int(row)),
			"result", lineage.Quote(c.result, int(row)))
		x.show(c.side, []int32{first, row})
		cast := either(c.raw.Type.Kind == table.String, "cast", "try_cast")
		x.offer(c.recast(c.side.Other(), cast+"(? AS "+c.raw.Type.String()+")"), "castMerges.compareAs", "type",
			c.raw.Type)
		return true
	}
	return false
}

func (x *exam) hiddenCast(c keyCast) {
	from, other := c.raw.Type, c.side.Other()
	theirs := lineage.Uncast(x.Keys[c.key].Operands[other])
	if from.IsNumeric() && theirs.Type.Kind != table.Boolean ||
		from.Kind != table.String && theirs.Type.Kind == table.String {
		return
	}
	x.report("hidden-cast", tip, "hiddenCast.title")
	x.say("hiddenCast.types", "key", c.name, "type", from, "table", x.Name(c.side),
		"otherKey", lineage.Text(theirs), "otherType", theirs.Type, "otherTable", x.Name(other))
	x.say("hiddenCast.count", "type", c.Type, "values", x.Size(c.side))
	if from.Kind == table.Date {
		x.timesOfDay(c)
		return
	}
	if from.Kind == table.String {
		x.say("hiddenCast.risk", "ansi", x.Settings.ANSI)
	}
	x.show(c.side, table.Sequence(0, min(x.Size(c.side), sampleRows)))
	written := remedy.OneKey(c.side, c.key, "cast(? AS "+c.Type.String()+")")
	x.offer(remedy.Rekey{Templates: written}, "hiddenCast.writeOut")
}

// timesOfDay makes a warning of a date's hidden cast, if the timestamps that it meets are not all midnights.
func (x *exam) timesOfDay(c keyCast) {
	const day = 86_400_000_000
	other := c.side.Other()
	instants := x.KeyValues[other].Columns[c.key]
	rows := x.where(other, func(row int) bool {
		return !instants.IsNull(row) && table.Values[int64](instants)[row]%day != 0
	})
	if rows != nil {
		x.latest().Severity, x.latest().Title = warning, message.New("hiddenCast.midnightTitle")
		x.say("hiddenCast.timeOfDay", "rows", len(rows), "table", x.Name(other))
		x.show(other, rows)
	}
	x.offer(c.recast(other, "to_date(?)"), "hiddenCast.compareDates")
}
