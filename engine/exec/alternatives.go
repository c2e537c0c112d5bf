package exec

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// alternatives are searches with their points on one side. Between them they find each pair that meets a condition.
// There are several for "a.mail = b.mail OR a.phone = b.phone", and none if every pair must be tested.
type alternatives []*rangeSearch

const (
	// leastSearched is the fewest pairs worth a search. Below it, rows also keep Spark's order.
	leastSearched = 1 << 16
	// mostUnited is the most candidates that several searches may list for one batch.
	mostUnited = 1 << 23
)

// newAlternatives takes those with the most bounds. Among equals it sorts the fixed side, which needs doing only once.
func newAlternatives(node *physical.Join) (best alternatives) {
	consider := func(conditions []*expr.Expr) {
		for _, side := range []plan.Side{node.Build, node.Build.Other()} {
			searchFor := func(condition *expr.Expr) *rangeSearch { return newRangeSearch(node, condition, side) }
			searches := alternatives(expr.Map(conditions, searchFor))
			if searches.bounds() > best.bounds() {
				best = searches
			}
		}
	}
	consider([]*expr.Expr{node.Condition})
	for _, term := range node.Condition.Conjuncts() {
		if term.Is("or") {
			consider(term.Terms("or"))
		}
		if function.CanFail(term) {
			break
		}
	}
	return best
}

// bounds is those of the loosest search.
func (a alternatives) bounds() int8 {
	if a == nil {
		return 0
	}
	return slices.Min(expr.Map(a, (*rangeSearch).bounds))
}

// candidates reports false where searching is not worth it, or not possible. Its others start with each point once.
func (a alternatives) candidates(inputs [2]table.Batch) (_ candidates, found bool) {
	if a == nil || inputs[plan.Left].Rows*inputs[plan.Right].Rows < leastSearched {
		return candidates{}, false
	}
	if len(a) == 1 {
		return a[0].candidates(inputs)
	}
	parts, pairs := make([]candidates, len(a)), 0
	for i, search := range a {
		parts[i], found = search.candidates(inputs)
		if pairs += parts[i].pairs(); !found || pairs > mostUnited {
			return candidates{}, false
		}
	}
	return unite(parts, pairs), true
}

// unite gives each probing row one run, which has once each row of its runs in the parts.
func unite(parts []candidates, pairs int) candidates {
	points := parts[0].others
	united := candidates{probe: parts[0].probe, others: append(make([]int32, 0, len(points)+pairs), points...)}
	listedFor := slices.Repeat([]int32{table.NoRow}, len(points))
	for i, row := range parts[0].rows {
		start := len(united.others)
		for k := range parts {
			for _, point := range parts[k].run(i) {
				if listedFor[point] != row {
					listedFor[point], united.others = row, append(united.others, point)
				}
			}
		}
		united.add(row, start, len(united.others))
	}
	return united
}
