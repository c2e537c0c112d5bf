package plan

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
)

// MaxOperators limits a plan, counting a DataFrame each time that it is used.
const MaxOperators = 5000

// CheckSize stops counting as soon as the limit is passed, since a plan that uses its input twice at each step is vast.
func CheckSize(root Node) error {
	operators := 0
	var isPast func(root Node) bool
	isPast = func(root Node) bool {
		return Find(root, func(node Node) bool {
			operators++
			return operators > MaxOperators || slices.ContainsFunc(expr.Map(Subqueries(node), Of), isPast)
		}) != nil
	}
	if isPast(root) {
		return fault.New(fault.LimitExceeded, "plan.tooManyOperators", "limit", MaxOperators)
	}
	return nil
}
