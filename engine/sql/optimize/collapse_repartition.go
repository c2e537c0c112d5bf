package optimize

import "joinlab/engine/sql/plan"

// collapseRepartition keeps the upper of two repartitions in a row. A coalesce cannot replace a shuffle, so above one
// it stays, unless it asks for no fewer partitions.
//
//	Repartition 8, true        =>   Repartition 8, true
//	+- Repartition 2, true
func collapseRepartition(upper *plan.Repartition) plan.Node {
	switch lower := upper.Child.(type) {
	case *plan.Repartition:
		if upper.Shuffle || !lower.Shuffle {
			return plan.WithChildren(upper, lower.Child)
		} else if lower.Count > 0 && upper.Count >= lower.Count {
			return lower
		}
	case *plan.Sort:
		if len(upper.Keys) > 0 {
			return plan.WithChildren(upper, lower.Child)
		}
	default:
	}
	return upper
}
