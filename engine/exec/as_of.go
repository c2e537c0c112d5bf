package exec

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// An asOf spares a join the rows that the operator above it would drop, since that keeps only the latest few of each
// row's partners, or the earliest.
//
//	WindowGroupLimit [a.id], [b.t DESC], row_number(), 1       or       HashAggregate(keys=[a.id], functions=[max(b.t)])
//	+- Join a.k = b.k AND b.t <= a.t
//
// The condition must do nothing but bound b.t. Then a keyedRange finds exactly a row's partners, in order of b.t, and
// the join builds those at one end, with any that tie. It adds the others to the figures, as if it had built them.
type asOf struct {
	// side holds the partners.
	side         plan.Side
	wantsLatest  bool
	count        int
	countsValues bool
	// passed has the join and the projections above it, each with its output in terms of the join's.
	passed []passage
}

type passage struct {
	node    physical.Node
	columns []*expr.Expr
}

// underGroupLimit notes the join under a WindowGroupLimit, if that makes it an as-of join.
func (r *run) underGroupLimit(node *physical.WindowGroupLimit) {
	a := &asOf{wantsLatest: node.Order[0].Descending, count: node.Limit, countsValues: node.Rank.Is("dense_rank")}
	r.noteAsOf(a, node.Child, node.Order[0].Args[0], node.Partition)
}

// underAggregate does so for an aggregate whose calls all want the greatest of one value, or all the least.
func (r *run) underAggregate(node *physical.Aggregate) {
	var first *expr.Expr
	rankedBy := func(call *expr.Expr) *expr.Expr { return call.Args[len(call.Args)-1] }
	isMax := func(call *expr.Expr) bool { return call.Is("max", "max_by") }
	for _, step := range node.Calls {
		call := step.Function
		if first == nil {
			first = call
		}
		if step.Mode != physical.Partial || call.Filter != nil || !call.Is("max", "max_by", "min", "min_by") ||
			isMax(call) != isMax(first) || !rankedBy(call).Same(rankedBy(first)) || !isHarmless(call.Args[0]) {
			return
		}
	}
	if first != nil {
		r.noteAsOf(&asOf{wantsLatest: isMax(first), count: 1}, node.Child, rankedBy(first), node.Keys)
	}
}

// isHarmless is true of what may be left uncomputed for some rows.
func isHarmless(e *expr.Expr) bool { return e.Deterministic() && !function.CanFail(e) }

// noteAsOf follows a rank and the keys of its groups down to a join, through nodes that keep every row.
func (r *run) noteAsOf(a *asOf, node physical.Node, rank *expr.Expr, keys []*expr.Expr) {
	list := append([]*expr.Expr{rank}, keys...)
	for ; ; node = node.Children()[0] {
		switch node := node.(type) {
		case *physical.Sort:
		case *physical.Project:
			// Of a string that it computed, the size would be unknown.
			if !expr.All(node.List, func(e *expr.Expr) bool {
				return e.Unaliased().Kind == expr.Column || isHarmless(e) && e.Type.Storage() != table.Texts
			}) {
				return
			}
			meanings := expr.Definitions(node.List)
			list, a.passed = expr.SubstituteAll(list, meanings), append(a.passed, passage{node, node.Output()})
			for i, above := range a.passed {
				a.passed[i].columns = expr.SubstituteAll(above.columns, meanings)
			}
		case *physical.Join:
			a.passed = append(a.passed, passage{node, node.Output()})
			if a.suits(node, list[0], list[1:]) {
				r.asOfs[node.ID()] = a
			}
			return
		default:
			return
		}
	}
}

// suits tells whether the join may build only the partners that can win. It sets the side that the rank reads.
func (a *asOf) suits(join *physical.Join, rank *expr.Expr, keys []*expr.Expr) bool {
	if a.side = plan.Right; expr.IDs(join.Sides[plan.Left].Output()).Feeds(rank) {
		a.side = plan.Left
	}
	ofOther := expr.IDs(join.Sides[a.side.Other()].Output())
	isOfOther := func(key *expr.Expr) bool { return ofOther.Covers(key) && key.Deterministic() }
	if join.Condition == nil || !join.Condition.Deterministic() || join.Type.KeepsUnmatched(a.side) ||
		join.Type.IsExistence() || join.Type == plan.LeftSingle || !expr.All(keys, isOfOther) {
		return false
	}
	search, terms := newKeyedRange(join, a.side), join.Condition.Conjuncts()
	if search == nil {
		return false
	}
	bounds := slices.DeleteFunc([]*inequality{search.below, search.above}, func(b *inequality) bool { return b == nil })
	return len(bounds) == len(terms) && !slices.ContainsFunc(bounds, func(b *inequality) bool {
		return !slices.Contains(terms, b.term) || !b.own.Same(bounds[0].own) || !sortsAs(b.own, rank.Unaliased())
	})
}

// sortsAs is also true of a widened value, such as a date beside a timestamp.
func sortsAs(own, rank *expr.Expr) bool {
	widens := own.Kind == expr.Cast && !function.MayLose(own) &&
		(own.Type.IsNumeric() && rank.Type.IsNumeric() || own.Type.IsTemporal() && rank.Type.Kind == table.Date)
	return own.Same(rank) || widens && own.Args[0].Same(rank)
}

// keep gives the part of a sorted run that may have one of the wanted ranks.
func (a *asOf) keep(run []int32, compare table.Comparer) (from, to int) {
	at, step := 0, 1
	if a.wantsLatest {
		at, step = len(run)-1, -1
	}
	kept := 0
	for ranks := 0; kept < len(run); kept, at = kept+1, at+step {
		ties := kept > 0 && compare(run[at], run[at-step]) == 0
		if ranks >= a.count && !ties {
			break
		}
		ranks += int(table.Bit(!ties || !a.countsValues))
	}
	if a.wantsLatest {
		return len(run) - kept, len(run)
	}
	return 0, kept
}

// transposed has the same pairs, listed by the rows of the other side. Rows that have partners share whole runs.
func (c *candidates) transposed() candidates {
	t := candidates{probe: c.probe.Other()}
	starts := table.BatchOfColumn(table.NewColumn(table.IntType, c.starts, nil))
	entries := slices.DeleteFunc(SortedRows(starts, ascending), func(entry int32) bool { return c.counts[entry] == 0 })
	for first, i := 0, 0; i < len(entries); i++ {
		t.others = append(t.others, c.rows[entries[i]])
		if i+1 == len(entries) || c.starts[entries[i+1]] != c.starts[entries[i]] {
			for _, row := range c.run(int(entries[i])) {
				t.add(row, first, i+1)
			}
			first = i + 1
		}
	}
	return t
}

// trim cuts exact and sorted runs down to the wanted partners, and counts the rest.
func (j *joiner) trim(c candidates, search *keyedRange) {
	values := search.sortedBy().values
	compare := table.NewComparer(values, values)
	// changes says, for each place among the others, how many more pairs are left out there than at the place before.
	var leftOut [2][]int64
	leftOut[c.probe], leftOut[c.probe.Other()] = make([]int64, j.inputs[c.probe].Rows), make([]int64, values.Len())
	changes := make([]int64, len(c.others)+1)
	for i, row := range c.rows {
		from, to := j.asOf.keep(c.run(i), compare)
		start, count := int(c.starts[i]), int(c.counts[i])
		changes[start]++
		changes[start+from]--
		changes[start+to]++
		changes[start+count]--
		leftOut[c.probe][row] = int64(count - (to - from))
		c.starts[i], c.counts[i] = int32(start+from), int32(to-from)
	}
	var pairs int64
	for place, other := range c.others {
		if pairs += changes[place]; pairs > 0 {
			leftOut[c.probe.Other()][other] += pairs
		}
	}
	j.countUnbuilt(leftOut)
}

// countUnbuilt takes how many such pairs each row of each side is in.
func (j *joiner) countUnbuilt(pairs [2][]int64) {
	rows, textWords := table.Sum(pairs[plan.Left]), map[int]int64{}
	for side, input := range j.inputs {
		for place, column := range j.node.Sides[side].Output() {
			if column.Type.Storage() != table.Texts {
				continue
			}
			offsets, words := input.Columns[place].Offsets(), int64(0)
			for row, times := range pairs[side] {
				words += times * int64((offsets[row+1]-offsets[row]+7)/8)
			}
			textWords[column.ID] = words
		}
	}
	for _, passed := range j.asOf.passed {
		words := rows * int64(fixedWords(expr.Types(passed.columns)))
		for _, column := range passed.columns {
			if column.Type.Storage() == table.Texts {
				words += textWords[column.Unaliased().ID]
			}
		}
		j.run.meter.countOutput(passed.node, Edge{int(rows), 8 * words})
	}
}
