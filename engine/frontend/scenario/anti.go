package scenario

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// outerIsNull writes an anti join as a left join that keeps the padded rows.
const outerIsNull = "outer_is_null"

func (b *builder) antiVia(form string) *frame.Frame {
	keys, left, right := b.Scenario.Join.On, b.tables[plan.Left], b.tables[plan.Right]
	if form == outerIsNull {
		isPadded := expr.Apply("isnull", expr.Named(right.Name, keys[0]))
		unmatched := b.mainJoin(b.inputs, "left", keys, nil, true).Where(isPadded)
		return unmatched.Select(&expr.Expr{Kind: expr.Star, Path: []string{left.Name}})
	}
	call := frame.Exclude{Form: form, Keys: keys, List: b.keysFirst(keys)}
	lookedUp := hinted(b.inputs[plan.Right], right).As(right.Name)
	join := hinted(b.inputs[plan.Left], left).As(left.Name).Then(call, lookedUp).In("join.on")
	join.Main = true
	return join
}

// keysFirst selects the left table's columns in the order that an anti join by names gives them.
func (b *builder) keysFirst(keys []string) []*expr.Expr {
	columns := b.columnsOf(b.inputs[plan.Left])
	place := func(column *expr.Expr) int {
		return slices.IndexFunc(append(slices.Clip(keys), column.Name), func(key string) bool {
			return b.Settings.SameName(key, column.Name)
		})
	}
	ordered := table.Sorted(columns, func(x, y *expr.Expr) int { return place(x) - place(y) })
	if slices.Equal(ordered, columns) {
		return []*expr.Expr{{Kind: expr.Star}}
	}
	return named(ordered)
}

func named(columns []*expr.Expr) []*expr.Expr {
	return expr.Map(columns, func(column *expr.Expr) *expr.Expr { return expr.Named(column.Name) })
}
