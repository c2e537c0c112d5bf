package lineage

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// SourceRows has, for each row of a side that reaches the join, the first row of its table that it comes from.
func (s *Study) SourceRows(side plan.Side) []int32 {
	in := s.Sides[side]
	rows := table.Sequence(0, in.source.Rows)
	for _, h := range in.trail {
		reached := slices.Repeat([]int32{table.NoRow}, h.sizes[1])
		for edge, start := range h.ends[0] {
			end := h.ends[1][edge]
			if start != table.NoRow && end != table.NoRow && uint32(rows[start]) < uint32(reached[end]) {
				reached[end] = rows[start] // As an unsigned number, NoRow is the largest.
			}
		}
		rows = reached
	}
	return rows
}

// Source is a side's table before its steps.
func (s *Study) Source(side plan.Side) Rows { return s.Sides[side].source }

// Local is the join alone, between the rows that the leader holds, to be run there.
func (s *Study) Local() diagnose.Subject {
	join := s.Join
	for _, side := range plan.Sides {
		join = join.WithSide(s.JoinSide(side), plan.NewLocalRelation(s.Sides[side].Refs, s.Sides[side].Batch))
	}
	return diagnose.Subject{Analyzer: s.Analyzer, Plan: join, JoinID: s.JoinID, Names: s.Names, Swapped: s.Swapped}
}

// Condition is the join's as it was analysed, in which errors are still errors.
func (s *Study) Condition() *expr.Expr { return s.condition }

// Through is a study of the same join that ends with the last of the later operators that passes a test, or else with
// the join. It needs its own Collect.
func (s *Study) Through(isLast func(plan.Node) bool) *Study {
	part, count := s.withoutResult(), len(s.Later)
	for count > 0 && !isLast(s.Later[count-1]) {
		count--
	}
	part.Later, part.later, part.isWhole, part.total = s.Later[:count], s.later[:count], false, 0
	return part
}

// WithResult is a study of the same join that has the rows of another run of it, or nil. It must have no later join.
func (s *Study) WithResult(rows *table.Batch) *Study {
	part := s.withoutResult()
	part.actual, part.collected = rows, true
	return part
}

func (s *Study) withoutResult() *Study {
	part := *s
	part.actual, part.collected, part.traced, part.copied = nil, false, nil, nil
	return &part
}

// Result is nil before Collect, and if the rows are too many.
func (s *Study) Result() *table.Batch {
	if IsTooLarge(s.Ledger().Joined, len(s.Join.Output())) {
		return nil
	}
	return s.actual
}

// ComingFrom marks the rows of the result that come from a row of the join that passes a test. That gets each side's
// row, or NoRow. The rows that the textbook salt invents are marked too.
func (s *Study) ComingFrom(test func(rows [2]int32) bool) ([]bool, error) {
	t, err := s.trace()
	if t == nil {
		return nil, err
	}
	marks := make([]bool, len(t.survives))
	for i := range marks {
		marks[i] = test([2]int32{t.joins[plan.Left].ends[0][i], t.joins[plan.Right].ends[0][i]})
	}
	marks = t.later.spread(marks, forward)
	for row := range marks {
		marks[row] = marks[row] || s.isInvented(t, int32(row))
	}
	return marks, nil
}

// Lacking lists the rows of one batch that another of the same types lacks, counting repeats.
func Lacking(rows, among table.Batch) []int32 {
	twins := Twins(among, rows)
	return Marked(rows.Rows, func(row int) bool { return twins[row] == table.NoRow })
}

// Spread picks at most that many rows, evenly.
func Spread(rows []int32, most int) []int32 {
	if len(rows) <= most {
		return rows
	}
	picked := make([]int32, most)
	for i := range picked {
		picked[i] = rows[i*len(rows)/most]
	}
	return picked
}

// Alone is a batch of one column.
func Alone(column *table.Column) table.Batch {
	return table.Batch{Columns: []*table.Column{column}, Rows: column.Len()}
}
