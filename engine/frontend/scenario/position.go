package scenario

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// byPosition numbers the rows of both tables, and joins on the numbers.
func (b *builder) byPosition() *frame.Frame {
	j := b.Scenario.Join
	b.helper = b.freshColumn("row_index")
	sides := b.inputs
	if j.CheckCounts {
		sides[plan.Left] = sides[plan.Left].Then(frame.CheckSameCount{}, sides[plan.Right])
	}
	for _, side := range plan.Sides {
		sides[side] = b.Numbered(sides[side], b.JoinSide(side), b.helper)
	}
	right := b.JoinSide(plan.Right)
	sides[right] = b.brought(sides[right])
	for _, side := range plan.Sides {
		sides[side].Keep(b.freshVariable(side, "indexed"), "")
	}
	return b.mainJoin(sides, b.how, []string{b.helper}, nil, false).Drop(b.helper)
}

// Numbered adds the index of the scenario's method to the rows of one of its sides.
func (p *Program) Numbered(input *frame.Frame, side plan.Side, name string) *frame.Frame {
	call := frame.WithIndex{Method: p.Scenario.Join.Position, Name: name}
	if call.Method == frame.RowNumber {
		call.OrderBy = expr.Map(p.Scenario.Table(side).OrderBy, columnNamed)
	}
	return input.Then(call).In(side.String() + ".orderBy")
}

func columnNamed(name string) *expr.Expr { return expr.Named(name) }

// brought keeps the right table's chosen columns, under names that do not clash if that is asked for.
func (b *builder) brought(right *frame.Frame) *frame.Frame {
	j := b.Scenario.Join
	namesOf := func(f *frame.Frame) []string {
		return expr.Map(b.columnsOf(f), func(column *expr.Expr) string { return column.Name })
	}
	if j.Columns != nil {
		right = right.Select(expr.Map(append(slices.Clip(j.Columns), b.helper), columnNamed)...)
		right.Field = "join.columns"
	}
	lefts, rights := namesOf(b.Inputs[plan.Left]), namesOf(right)
	taken := slices.Concat(lefts, rights)
	for _, name := range rights {
		clashes := func(left string) bool { return b.Settings.SameName(left, name) }
		if j.RenameClashes && slices.ContainsFunc(lefts, clashes) {
			taken = append(taken, expr.Fresh(name+"_"+b.Scenario.Right.Name, taken))
			right = right.Then(frame.Rename{From: []string{name}, To: []string{taken[len(taken)-1]}})
		}
	}
	return right
}
