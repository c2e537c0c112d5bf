// Package diagnose names the join that its subpackages explain: any join of any analysed plan, by the id of its frame.
package diagnose

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Subject is one join of an analysed plan.
type Subject struct {
	Analyzer *analyze.Analyzer
	Plan     plan.Node
	// JoinID is that of the frame that the join came from: a call of join, a JOIN clause or a subquery.
	JoinID int
	// Names are those of the two tables. Here and in every answer, the sides are the reader's.
	Names [2]string
	// Swapped is set if the reader's right table is the left of the join, as in a right semi join.
	Swapped bool
	// Execute runs a part of the plan as its owner would. If it is nil, the part is planned and run as it stands.
	Execute func(plan.Node) (*exec.Result, error)
}

// JoinSide converts between a side of the reader and a side of the join, either way.
func (s Subject) JoinSide(side plan.Side) plan.Side {
	if s.Swapped {
		return side.Other()
	}
	return side
}

// SideNamed reads the side that a request asks about.
func SideNamed(name string) (plan.Side, error) {
	for _, side := range plan.Sides {
		if side.String() == name {
			return side, nil
		}
	}
	return plan.Left, fault.New(fault.InvalidScenario, "diagnose.badSide")
}

// Rows runs a part of the plan on all workers.
func (s Subject) Rows(w *cluster.Worker, node plan.Node) (*exec.Result, error) {
	if s.Execute != nil {
		return s.Execute(node)
	}
	return query.Execute(w, s.Analyzer, node)
}

// Locate finds the join, and lists the operators above it from the bottom. Subqueries and set operations have become
// joins by then, but no row has been moved or removed. The join is nil if the plan has none of that id.
func (s Subject) Locate() (_ *plan.Join, above []plan.Node, _ error) {
	root, err := optimize.AsJoins(s.Plan, s.Analyzer.Settings, s.Analyzer.NewID)
	if err != nil {
		return nil, nil, err
	}
	join, above := Locate(root, s.JoinID)
	return join, above, nil
}

// Locate is Subject.Locate in a plan as it is. Above a join within a subquery, it lists only that subquery's operators.
func Locate(root plan.Node, joinID int) (join *plan.Join, above []plan.Node) {
	if path := pathTo(root, joinID); path != nil {
		return path[0].(*plan.Join), path[1:]
	}
	plan.Find(root, func(node plan.Node) bool {
		for _, subquery := range plan.Subqueries(node) {
			if join == nil {
				join, above = Locate(plan.Of(subquery), joinID)
			}
		}
		return join != nil
	})
	return join, above
}

func pathTo(node plan.Node, joinID int) []plan.Node {
	if plan.Is[*plan.Join](node) && plan.ComesFrom(node, joinID) {
		return []plan.Node{node}
	}
	for _, child := range node.Children() {
		if path := pathTo(child, joinID); path != nil {
			return append(path, node)
		}
	}
	return nil
}

// Operator finds a join in a physical plan. It is nil if the optimizer removed it.
func Operator(root physical.Node, joinID int) *physical.Join {
	for _, join := range physical.Collect[*physical.Join](root) {
		if plan.ComesFrom(join.Logical(), joinID) {
			return join
		}
	}
	return nil
}

// Shuffles tells whether a plan shuffles its rows, after which Spark promises no order.
func Shuffles(root plan.Node) bool {
	return plan.Find(root, func(node plan.Node) bool {
		switch node := node.(type) {
		case *plan.Repartition:
			return node.Shuffle
		case *plan.Aggregate, *plan.Distinct, *plan.Deduplicate, *plan.Window, *plan.Join, *plan.SetOperation:
			return true
		default:
			return false
		}
	}) != nil
}
