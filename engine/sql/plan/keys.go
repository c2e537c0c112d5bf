package plan

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Equality is one ANDed term of a join that equates an expression of each side.
type Equality struct {
	// Operands has the left side's first.
	Operands [2]*expr.Expr
	NullSafe bool
}

// Equalities splits a join's condition into the terms that can be keys, and the rest.
func (j *Join) Equalities() (equalities []Equality, residual []*expr.Expr) {
	left, right := OutputSet(j.Left()), OutputSet(j.Right())
	for _, term := range j.Condition.Conjuncts() {
		// Spark takes a constant for a key only under <=>.
		feeds := func(side expr.Set, operand *expr.Expr) bool {
			return side.Feeds(operand) || term.Is("<=>") && operand.Kind == expr.Literal
		}
		switch {
		case term.Is("=", "<=>") && feeds(left, term.Args[0]) && feeds(right, term.Args[1]):
			equalities = append(equalities, Equality{[2]*expr.Expr{term.Args[0], term.Args[1]}, term.Is("<=>")})
		case term.Is("=", "<=>") && feeds(left, term.Args[1]) && feeds(right, term.Args[0]):
			equalities = append(equalities, Equality{[2]*expr.Expr{term.Args[1], term.Args[0]}, term.Is("<=>")})
		default:
			residual = append(residual, term)
		}
	}
	return equalities, residual
}

// Keys is what a join hashes for one operand. A null-safe one becomes two that are never NULL.
func (e Equality) Keys(operand *expr.Expr) []*expr.Expr {
	if !e.NullSafe {
		return []*expr.Expr{operand}
	}
	filled := function.Call("coalesce", operand, expr.NewLiteral(operand.Type, zero(operand.Type)))
	return []*expr.Expr{filled, function.Call("isnull", operand)}
}

// Keys gives each side's keys and the residual condition.
func (j *Join) Keys() (keys [2][]*expr.Expr, residual *expr.Expr) {
	equalities, rest := j.Equalities()
	for _, equality := range equalities {
		for side, key := range equality.Operands {
			keys[side] = append(keys[side], equality.Keys(key)...)
		}
	}
	return keys, function.And(rest...)
}

func zero(t table.Type) any {
	if t.Kind == table.Null {
		return nil
	}
	if t.Kind == table.Struct {
		return expr.Map(t.Fields, func(field table.Field) any { return zero(field.Type) })
	}
	return [...]any{false, int64(0), int64(0), 0.0, table.Int128{}, "", []any{}}[t.Storage()]
}

// NullAwareKeys finds the operands of a NOT IN on one column: an anti join on a = b OR isnull(a = b).
func (j *Join) NullAwareKeys() (keys [2][]*expr.Expr, ok bool) {
	c := j.Condition
	if j.Type != LeftAnti || c == nil || !c.Is("or") || !c.Args[0].Is("=") {
		return keys, false
	}
	if unknown := c.Args[1]; !unknown.Is("isnull") || !unknown.Args[0].Same(c.Args[0]) {
		return keys, false
	}
	keys, _ = j.WithCondition(c.Args[0]).Keys()
	return keys, keys[Left] != nil
}
