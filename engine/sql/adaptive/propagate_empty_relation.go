package adaptive

import (
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// propagateEmptyRelation gives what is left of a join when one side's shuffle has no rows. It is the part of Spark's
// AQEPropagateEmptyRelation that concerns shuffled joins.
//
//	SortMergeJoin Inner, with no right rows       =>   EmptyRelation
//	SortMergeJoin LeftOuter, with no right rows   =>   Project [a.k, null AS k]
func propagateEmptyRelation(join *physical.Join, inputs [2]physical.Node, empty plan.Side) physical.Node {
	if !join.Type.KeepsUnmatched(empty.Other()) {
		return physical.InPlaceOf(join, &physical.EmptyRelation{Columns: join.Output()})
	}
	kept := inputs[empty.Other()]
	padded := optimize.Padded(join.Output(), kept.Output())
	return physical.InPlaceOf(join, &physical.Project{Unary: physical.Over(kept), List: padded})
}
