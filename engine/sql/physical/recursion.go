package physical

import (
	"slices"
	"strconv"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/plan"
)

// UnionLoop runs the rounds of a recursive query, each as a query of its own.
type UnionLoop struct {
	Leaf
	Columns []*expr.Expr
	Loop    *plan.UnionLoop
}

func (u *UnionLoop) clone() Node          { return new(*u) }
func (u *UnionLoop) Output() []*expr.Expr { return slices.Clip(u.Columns) }
func (u *UnionLoop) slots(s *expr.Slots)  { s.Own(&u.Columns) }
func (*UnionLoop) supportsCodegen() bool  { return false }

func (u *UnionLoop) Describe() (name, detail string) {
	return "UnionLoop", spaced(strconv.Itoa(u.Loop.ID), expr.Bracketed(u.Columns))
}

// PlanRound optimises and plans one round of a loop, with a planner of its own.
func (p *Planner) PlanRound(analyzed plan.Node) (*Planner, *Plan, error) {
	optimized, err := optimize.Optimize(analyzed, p.Settings, p.newColumnID)
	if err != nil {
		return nil, nil, err
	}
	planner := NewPlanner(p.Settings, p.newColumnID)
	planned, err := planner.Plan(optimized)
	return planner, planned, err
}
