package plan

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/tree"
)

// Join pairs the rows of its sides that meet a condition. A nil one matches every pair.
type Join struct {
	Binary
	Type      JoinType
	Condition *expr.Expr
	Hints     [2]string
	// Exists has the one column that an Existence join adds.
	Exists []*expr.Expr
}

// NewJoin joins two nodes.
func NewJoin(left, right Node, t JoinType, condition *expr.Expr) *Join {
	return &Join{Binary: Binary{Sides: [2]Node{left, right}}, Type: t, Condition: condition}
}

// WithSide copies the join, unless it has that side.
func (j *Join) WithSide(side Side, input Node) *Join {
	if j.Sides[side] == input {
		return j
	}
	return Edit(j, func(j *Join) { j.Sides[side] = input })
}

// WithCondition copies the join.
func (j *Join) WithCondition(condition *expr.Expr) *Join {
	return Edit(j, func(j *Join) { j.Condition = condition })
}

func (j *Join) clone() Node         { return new(*j) }
func (j *Join) slots(s *expr.Slots) { s.One(&j.Condition); s.Own(&j.Exists) }

func (j *Join) Output() []*expr.Expr {
	return j.remembered(func() []*expr.Expr {
		return slices.Concat(JoinOutput(j.Type, j.Left().Output(), j.Right().Output()), j.Exists)
	})
}

func (j *Join) Describe() string {
	arguments := []string{j.Type.Label(j.Exists), optional(j.Condition)}
	for _, side := range Sides {
		if hint := j.Hints[side]; hint != "" {
			arguments = append(arguments, side.String()+"Hint=(strategy="+hint+")")
		}
	}
	return tree.Words("Join", arguments...)
}

// JoinOutput lists the columns that a join takes from its sides. Padded ones become nullable.
func JoinOutput(t JoinType, left, right []*expr.Expr) (output []*expr.Expr) {
	if t.IsExistence() {
		return left
	}
	for side, columns := range [][]*expr.Expr{left, right} {
		for _, column := range columns {
			output = append(output, column.WithNullable(column.MayBeNull || t.Pads(Side(side))))
		}
	}
	return output
}

// LateralJoin joins each row with the rows of a subquery that may use it. The optimizer makes a Join of it.
type LateralJoin struct {
	Unary
	Subquery  *expr.Expr
	Type      JoinType
	Condition *expr.Expr
}

func (l *LateralJoin) clone() Node         { return new(*l) }
func (l *LateralJoin) slots(s *expr.Slots) { s.One(&l.Subquery); s.One(&l.Condition) }

func (l *LateralJoin) Output() []*expr.Expr {
	return l.remembered(func() []*expr.Expr { return JoinOutput(l.Type, l.Child.Output(), Of(l.Subquery).Output()) })
}

func (l *LateralJoin) Describe() string {
	return tree.Words("LateralJoin", l.Subquery.String(), string(l.Type), optional(l.Condition))
}

// DomainJoin holds the place, within a decorrelated subquery, of a join with the distinct values that the subquery
// reads of the enclosing query. Those are its Columns, and the left side of the join.
type DomainJoin struct {
	Unary
	Columns []*expr.Expr
	// Places says which of the subquery's OuterValues each column holds.
	Places    []int
	Type      JoinType
	Condition *expr.Expr
}

func (d *DomainJoin) clone() Node         { return new(*d) }
func (d *DomainJoin) slots(s *expr.Slots) { s.One(&d.Condition); s.Own(&d.Columns) }

func (d *DomainJoin) Output() []*expr.Expr {
	return d.remembered(func() []*expr.Expr { return JoinOutput(d.Type, d.Columns, d.Child.Output()) })
}

func (d *DomainJoin) Describe() string {
	return tree.Words("DomainJoin", expr.Bracketed(d.Columns), string(d.Type), optional(d.Condition))
}
