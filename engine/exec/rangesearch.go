package exec

import (
	"sort"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// A rangeSearch spares a nested loop the pairs that an inequality rules out. It sorts the side that
// holds the points, so that the candidates for each low and high bound of the other side are one run.
// The whole condition is still tested on each candidate.
type rangeSearch struct {
	side       plan.Side
	point      *expr.Expr
	low, high  *expr.Expr
	evaluators [2]*function.Evaluator
	// points and order are kept while the same batch holds the points.
	source, points table.Batch
	order          []int32
}

// newRangeSearch looks for points on one side, with both bounds if it can. It is nil if none is bounded.
func newRangeSearch(node *physical.Join, condition *expr.Expr, side plan.Side) (best *rangeSearch) {
	var searches []*rangeSearch
	ofSide, ofOther := expr.IDs(node.Sides[side].Output()), expr.IDs(node.Sides[side.Other()].Output())
	for _, term := range searchedTerms(condition) {
		bounds := false
		for i := 0; i < 2 && term.Is("<", "<=", ">", ">=", "="); i++ {
			if point, bound := term.Args[i], term.Args[1-i]; ofSide.Feeds(point) && ofOther.Feeds(bound) {
				searches, bounds = append(searches, &rangeSearch{side: side, point: point}), true
				addBound(searches, point, bound, []string{term.Name, expr.Mirrored[term.Name]}[i])
			}
		}
		// Skipping pairs must not skip an error that Spark would raise on them.
		if !bounds && function.CanFail(term) {
			break
		}
	}
	for _, search := range searches {
		if search.bounds() > best.bounds() {
			best = search
		}
	}
	for side := 0; side < 2 && best != nil; side++ {
		best.evaluators[side] = function.NewEvaluator(node.Sides[side].Output(), 0)
	}
	return best
}

func (s *rangeSearch) bounds() int8 {
	if s == nil {
		return 0
	}
	return table.Bit(s.low != nil) + table.Bit(s.high != nil)
}

func addBound(searches []*rangeSearch, point, bound *expr.Expr, operator string) {
	for _, search := range searches {
		if search.point.Same(point) && operator[0] != '<' {
			search.low = bound
		}
		if search.point.Same(point) && operator[0] != '>' {
			search.high = bound
		}
	}
}

// candidates reports false where a point or bound cannot be computed for every row.
func (s *rangeSearch) candidates(inputs [2]table.Batch) (c candidates, found bool) {
	if !s.sortPoints(inputs[s.side]) {
		return c, false
	}
	bounded, points := inputs[s.side.Other()], s.points.Columns[0]
	firstPoint := int32(sort.Search(len(s.order), func(i int) bool { return !points.IsNull(int(s.order[i])) }))
	starts, ok := s.search(s.low, bounded, 0, firstPoint)
	if !ok {
		return c, false
	}
	counts, ok := s.search(s.high, bounded, 1, int32(len(s.order)))
	for i := 0; i < len(counts) && ok; i++ {
		if counts[i] = max(0, counts[i]-starts[i]); starts[i] < 0 {
			starts[i], counts[i] = 0, 0
		}
	}
	return candidates{s.side.Other(), table.Sequence(0, bounded.Rows), starts, counts, s.order}, ok
}

func (s *rangeSearch) sortPoints(batch table.Batch) bool {
	if s.order != nil && s.source.Columns[0] == batch.Columns[0] {
		return true
	}
	points, err := s.evaluators[s.side].EvalAll([]*expr.Expr{s.point}, batch)
	if err == nil {
		s.source, s.points, s.order = batch, points, SortedRows(points, []*expr.Expr{s.point})
	}
	return err == nil
}

// search finds, for each row's bound, the first point that compares with it as at least order. A NULL bound gives -1.
func (s *rangeSearch) search(bound *expr.Expr, batch table.Batch, order int, unbounded int32) ([]int32, bool) {
	places := make([]int32, batch.Rows)
	if bound == nil {
		for i := range places {
			places[i] = unbounded
		}
		return places, true
	}
	bounds, err := s.evaluators[s.side.Other()].Eval(bound, batch)
	if err != nil {
		return nil, false
	}
	compare := table.NewComparer(s.points.Columns[0], bounds)
	for row := range places {
		if places[row] = -1; !bounds.IsNull(row) {
			places[row] = int32(sort.Search(len(s.order), func(i int) bool { return compare(s.order[i], int32(row)) >= order }))
		}
	}
	return places, true
}
