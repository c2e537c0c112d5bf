package plan

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// Union puts the rows of its inputs one after another, and matches columns by their places.
type Union struct {
	Nary
	withoutExpressions
}

// NewUnion takes inputs whose columns have the same types.
func NewUnion(inputs ...Node) *Union { return &Union{Nary: Nary{Inputs: inputs}} }

func (u *Union) clone() Node    { return new(*u) }
func (*Union) Describe() string { return "Union false, false" }

func (u *Union) Output() []*expr.Expr {
	return u.remembered(func() []*expr.Expr { return UnionOutput(expr.Map(u.Inputs, Node.Output)) })
}

// UnionOutput has the first input's columns, nullable if they are in any input.
func UnionOutput(inputs [][]*expr.Expr) []*expr.Expr {
	output := slices.Clone(inputs[0])
	for _, input := range inputs[1:] {
		for i, column := range input {
			output[i] = output[i].WithNullable(output[i].MayBeNull || column.MayBeNull)
		}
	}
	return output
}

// SetOperation is Intersect or Except. All keeps duplicates. The optimizer replaces it by joins or aggregates.
type SetOperation struct {
	Binary
	withoutExpressions
	Operator frame.SetOperator
	All      bool
}

func (s *SetOperation) clone() Node { return new(*s) }

func (s *SetOperation) Describe() string {
	if s.All {
		return string(s.Operator) + " All true"
	}
	return string(s.Operator) + " false"
}

func (s *SetOperation) Output() []*expr.Expr {
	return s.remembered(func() []*expr.Expr {
		output := slices.Clone(s.Left().Output())
		for i, column := range s.Right().Output() {
			output[i] = output[i].WithNullable(output[i].MayBeNull && (s.Operator == frame.Except || column.MayBeNull))
		}
		return output
	})
}
