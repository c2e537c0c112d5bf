package lineage

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Kind is a figure of the ledger.
type Kind string

// The kinds. Extra is each match of a row of the base side after its first, and Unknown a row that NOT IN drops
// because of a NULL. Filtered is no figure: such a row never reaches the join.
const (
	Matched   Kind = "matched"
	LeftOnly  Kind = "leftOnly"
	RightOnly Kind = "rightOnly"
	Extra     Kind = "extra"
	Unknown   Kind = "unknown"
	Filtered  Kind = "filtered"
)

var alone = [2]Kind{LeftOnly, RightOnly}

// Entry is one figure.
type Entry struct {
	Kind Kind `json:"kind"`
	Rows int  `json:"rows"`
	Kept bool `json:"kept"`
}

// Ledger accounts for a join's rows. Its kept entries add up to Joined.
type Ledger struct {
	Entries     []Entry `json:"entries"`
	Joined      int     `json:"joined"`
	Total       int     `json:"total"`
	Cardinality string  `json:"cardinality"`
}

// Glance is the row count under one join type.
type Glance struct {
	How  string `json:"how"`
	Rows int    `json:"rows"`
}

// Size counts the rows of a side that reach the join.
func (s *Study) Size(side plan.Side) int { return len(s.Matches[side]) }

// Unmatched counts a side's rows that have no partner.
func (s *Study) Unmatched(side plan.Side) int { return len(s.WithoutPartner(side)) }

// WithoutPartner lists them. The list must not be changed.
func (s *Study) WithoutPartner(side plan.Side) []int32 {
	if s.alone[side] == nil {
		s.alone[side] = slices.Clone(rowsWhose(s.Matches[side], 0))
	}
	return s.alone[side]
}

// WithPartner lists the others.
func (s *Study) WithPartner(side plan.Side) []int32 { return rowsWhose(s.Matches[side], 1) }

// rowsWhose lists the rows whose count has that sign.
func rowsWhose(counts []int32, sign int8) []int32 {
	rows, listed := table.Uncleared[int32](len(counts)), 0
	for row, count := range counts {
		rows[listed], listed = int32(row), listed+int(table.Bit(table.Bit(count > 0) == sign))
	}
	return rows[:listed]
}

func (s *Study) undecided() int {
	return len(Marked(len(s.Undecided), func(row int) bool { return s.Undecided[row] }))
}

// Ledger needs a query that ran.
func (s *Study) Ledger() Ledger {
	t := s.shape()
	t.IsNotIn, t.IsCross, t.Pairs, t.Undecided = s.IsNotIn(), s.Join.Condition == nil, s.Pairs, s.undecided()
	for _, side := range plan.Sides {
		t.Rows[side], t.Unmatched[side] = s.Size(side), s.Unmatched(side)
		t.HasSeveral[side] = s.Pairs > t.Rows[side]-t.Unmatched[side]
	}
	l := t.Ledger()
	l.Total = s.total
	return l
}

// Glance counts the rows of every join type, before any later step. A cross join has no condition here.
func (s *Study) Glance() []Glance {
	left, right := s.Unmatched(plan.Left), s.Unmatched(plan.Right)
	anti := [2]int{left, right}
	anti[s.Base()] -= s.undecided()
	return []Glance{
		{"inner", s.Pairs}, {"left", s.Pairs + left}, {"right", s.Pairs + right}, {"full", s.Pairs + left + right},
		{"cross", s.Size(plan.Left) * s.Size(plan.Right)},
		{"left_semi", s.Size(plan.Left) - left}, {"left_anti", anti[plan.Left]},
		{"right_semi", s.Size(plan.Right) - right}, {"right_anti", anti[plan.Right]},
	}
}

// kindOf places a row that reaches the join.
func (s *Study) kindOf(side plan.Side, row int32) Kind {
	switch {
	case s.Matches[side][row] > 0:
		return Matched
	case s.Undecided != nil && side == s.Base() && s.Undecided[row]:
		return Unknown
	}
	return alone[side]
}

// keeps tells whether the join outputs a side's rows of a kind.
func (s *Study) keeps(side plan.Side, kind Kind) bool {
	return s.Returns(side) && (kind == Matched && s.Type != plan.LeftAnti ||
		kind == alone[side] && s.KeepsUnmatched(side))
}

// Behind gives the rows that a figure counts: those of the result or, if the join drops them, those of their table.
func (s *Study) Behind(kind Kind) (table.Schema, table.Batch, error) {
	entries := s.Ledger().Entries
	at := slices.IndexFunc(entries, func(entry Entry) bool { return entry.Kind == kind })
	if at < 0 {
		return nil, table.Batch{}, fault.New(fault.InvalidScenario, "lineage.noFigure", "kind", kind)
	}
	if entries[at].Kept {
		t, err := s.trace()
		if t == nil {
			return nil, table.Batch{}, cmp.Or(err, tooLarge(""))
		}
		return expr.Schema(s.Output()), s.actual.Take(s.resultsOf(t, kind)), nil
	}
	side := s.Base()
	if kind == alone[side.Other()] {
		side = side.Other()
	}
	in := s.Sides[side]
	rows := in.source.Take(s.SourcesOf(side, kind))
	rows.Columns = rows.Columns[:in.width]
	return expr.Map(in.source.Refs[:in.width], (*expr.Expr).Field), rows, nil
}
