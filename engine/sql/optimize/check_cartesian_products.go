package optimize

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// checkCartesianProducts changes nothing. If spark.sql.crossJoin.enabled is false, it fails a join in which no term
// reads both sides, unless it was written as a cross join.
//
//	SELECT * FROM a JOIN b ON a.x > 0   =>   an error
func (o *optimizer) checkCartesianProducts(node *plan.Join) plan.Node {
	if o.settings.CrossJoin || node.Type == plan.Cross || node.Type == plan.LeftSingle || node.Type.IsExistence() {
		return node
	}
	left, right := plan.OutputSet(node.Left()), plan.OutputSet(node.Right())
	readsOneSide := func(term *expr.Expr) bool { return left.Covers(term) || right.Covers(term) }
	neverMatches := node.Condition != nil && (node.Condition.IsBool(false) || node.Condition.IsNull())
	if !neverMatches && expr.All(node.Condition.Conjuncts(), readsOneSide) {
		o.fail(fault.In(fault.New("_LEGACY_ERROR_TEMP_1211", "optimize.implicitCrossJoin"), "join"))
	}
	return node
}
