package lineage

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Uncast strips the cast that Spark added.
func Uncast(operand *expr.Expr) *expr.Expr {
	if operand.Implicit {
		return operand.Args[0]
	}
	return operand
}

// KeyColumns names a side's keys, or is nil unless all are plain columns.
func (s *Study) KeyColumns(side plan.Side) (names []string) {
	for _, key := range s.Keys {
		column := Uncast(key.Operands[side])
		if column.Kind != expr.Column {
			return nil
		}
		names = append(names, column.Name)
	}
	return names
}

// KeyOf tells which of a side's keys a column is, or -1.
func (s *Study) KeyOf(side plan.Side, column *expr.Expr) int {
	return slices.IndexFunc(s.Keys, func(key plan.Equality) bool {
		return column != nil && Uncast(key.Operands[side]).Same(column)
	})
}

// WrittenKeys is a side's keys as its table has them: before the last cast, whether Spark added that or the user did.
func (s *Study) WrittenKeys(side plan.Side) table.Batch {
	if s.written[side].Columns != nil {
		return s.written[side]
	}
	keys := table.Batch{Columns: slices.Clone(s.KeyValues[side].Columns), Rows: s.Size(side)}
	for i, key := range s.Keys {
		if operand := key.Operands[side]; operand.Kind == expr.Cast {
			// Its cast has been computed, so it cannot fail.
			written, _ := s.Sides[side].Eval(operand.Args[0])
			keys.Columns[i] = written.Columns[0]
		}
	}
	s.written[side] = keys
	return keys
}

// HasNullKey tells the rows that match nothing because of a NULL in their table, and not one that was computed.
func (s *Study) HasNullKey(side plan.Side) func(row int) bool {
	// A key is NULL in its table if it is NULL, and so is a column that it reads.
	var keys, read []*table.Column
	for i, key := range s.Keys {
		columns, _ := s.Sides[side].Eval(expr.Columns(key.Operands[side])...)
		for _, column := range columns.Columns {
			if !key.NullSafe && column.Valid() != nil {
				keys, read = append(keys, s.KeyValues[side].Columns[i]), append(read, column)
			}
		}
	}
	return func(row int) bool {
		for i, key := range keys {
			if key.IsNull(row) && read[i].IsNull(row) {
				return true
			}
		}
		return false
	}
}

// Firsts has a side's first row with each key, or NoRow.
func (g *Grouping) Firsts(side plan.Side) []int32 {
	firsts := slices.Repeat([]int32{table.NoRow}, len(g.Sizes[side]))
	for row, group := range slices.Backward(g.Groups[side]) {
		firsts[group] = int32(row)
	}
	return firsts
}

// LookedUp is the table whose keys name things, where the other's refer to them. That is not the base, unless its keys
// are unique and the other's repeat more than a second copy or version of some rows would explain.
func (s *Study) LookedUp() plan.Side {
	if s.lookedUp == nil {
		s.lookedUp = new(s.findLookedUp())
	}
	return *s.lookedUp
}

func (s *Study) findLookedUp() plan.Side {
	var keys, rows, most [2]int
	for _, side := range plan.Sides {
		for group, first := range s.Firsts(side) {
			size := int(s.Sizes[side][group])
			if first != table.NoRow && s.Comparable[side].Has(int(first)) && (size == 1 || !s.HasPlaceholder(side, int(first))) {
				keys[side], rows[side], most[side] = keys[side]+1, rows[side]+size, max(most[side], size)
			}
		}
	}
	base, other := s.Base(), s.Base().Other()
	if most[other] > 2 && 10*keys[base] >= 9*rows[base] && 20*keys[other] < 13*rows[other] {
		return base
	}
	return other
}

// HasPlaceholder tells whether some key of a row is text that stands for no value.
func (s *Study) HasPlaceholder(side plan.Side, row int) bool {
	for _, key := range s.WrittenKeys(side).Columns {
		if key.Type.Kind == table.String && !key.IsNull(row) && spelling.IsPlaceholder(key.Strings().At(row)) {
			return true
		}
	}
	return false
}
