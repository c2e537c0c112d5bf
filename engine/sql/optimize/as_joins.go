package optimize

import (
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/sql/plan"
)

// joinRules turn subqueries and set operations into joins, or prepare for that.
var joinRules = strings.Fields(`EliminateResolvedHint EliminateSubqueryAliases EliminateView
	RewriteNonCorrelatedExists PullOutGroupingExpressions InlineCTE OptimizeOneRowRelationSubquery
	PullOutNestedDataOuterRefExpressions PullupCorrelatedPredicates OptimizeSubqueries ReplaceIntersectWithSemiJoin
	ReplaceExceptWithAntiJoin RewriteCorrelatedScalarSubquery RewriteLateralSubquery RewritePredicateSubquery`)

// AsJoins applies only the rules that make joins, and none that moves or removes rows. So every join of the result has
// the rows that the query, as it was written, gives it. Diagnosis starts from this plan.
func AsJoins(root plan.Node, settings conf.Settings, newID func() int) (plan.Node, error) {
	o := &optimizer{settings: settings, newID: newID, only: joinRules}
	return o.execute(o.batches(), root)
}
