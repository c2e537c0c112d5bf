package lineage

import (
	"slices"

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
