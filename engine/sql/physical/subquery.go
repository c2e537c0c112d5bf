package physical

import (
	"cmp"
	"fmt"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Subquery is the plan of a subquery that runs once, before the operator that uses its result.
type Subquery struct {
	*Plan
	// ExprID is that of its expression, and ID one among those of nodes.
	ExprID, ID int
	// Logical is shared by the subqueries that have been merged.
	Logical plan.Node
	// IsReused marks a use after the first.
	IsReused bool
}

// IsPlan lets it stand in an expression.
func (*Subquery) IsPlan() {}

// Label is how an expression prints it.
func (s *Subquery) Label() string {
	name := "scalar-subquery"
	if s.IsAdaptive {
		name = "subquery"
	}
	label := fmt.Sprintf("Subquery %s#%d, [id=#%d]", name, s.ExprID, s.ID)
	if s.IsReused {
		return "ReusedSubquery " + label
	}
	return label
}

// Of gives the plan of a planned subquery.
func Of(subquery *expr.Expr) *Subquery { return subquery.Query.Plan.(*Subquery) }

// Subqueries lists those in a node's own expressions.
func Subqueries(node Node) []*expr.Expr {
	return expr.Parts(Expressions(node), expr.OfKind(expr.Subquery))
}

// MapSubqueries changes each subquery in a node's own expressions.
func MapSubqueries(node Node, change func(subquery *expr.Expr) *expr.Expr) Node {
	return mapSubqueries(node, false, change)
}

func mapSubqueries(node Node, withOwn bool, change func(subquery *expr.Expr) *expr.Expr) Node {
	return mapSlots(node, withOwn, func(e *expr.Expr) *expr.Expr {
		if !e.Has(expr.Subquery) {
			return e
		}
		return e.Up(func(part *expr.Expr) *expr.Expr {
			if part.Kind != expr.Subquery {
				return part
			}
			return change(part)
		})
	})
}

// subqueryKey tells apart subqueries that have been merged, and so share their logical plan.
type subqueryKey struct {
	logical plan.Node
	id      int
}

// planSubqueries is Spark's PlanSubqueries. A subquery that stands in several operators is planned once.
func (p *Planner) planSubqueries(node Node) Node {
	return mapSubqueries(node, true, func(e *expr.Expr) *expr.Expr {
		logical, isLogical := e.Query.Plan.(plan.Node)
		key := subqueryKey{logical, e.ID}
		switch {
		case !isLogical:
			return e
		case e.IsCorrelated():
			p.fail(fault.Unsupported("physical.correlatedSubquery"))
		case p.subqueries[key] == nil:
			// Spark makes the subqueries of an adaptive plan adaptive, whatever they hold.
			planned := p.prepared(p.root(logical), p.Settings.Adaptive)
			p.lastNodeID++
			p.subqueries[key] = &Subquery{Plan: planned, ExprID: e.ID, ID: p.lastNodeID, Logical: logical}
		}
		return e.WithPlan(cmp.Or(p.subqueries[key], &Subquery{Plan: &Plan{Root: &EmptyRelation{}}}))
	})
}
