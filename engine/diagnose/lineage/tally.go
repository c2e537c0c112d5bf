package lineage

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/plan"
)

// Tally is the counts that a ledger is made of. Its sides are the reader's.
type Tally struct {
	Type plan.JoinType
	// Swapped is set if the reader's right table is the left of the join, and IsCross if that has no condition.
	Swapped, IsNotIn, IsCross bool
	Rows, Unmatched           [2]int
	// HasSeveral is set for a side that has a row with more than one partner.
	HasSeveral       [2]bool
	Pairs, Undecided int
}

// Base is the side that the join is about: the one that it preserves or filters, or else the left.
func (t Tally) Base() plan.Side { return plan.Side(table.Bit(t.Type == plan.RightOuter || t.Swapped)) }

// KeepsUnmatched tells whether a side's rows come out with no partner.
func (t Tally) KeepsUnmatched(side plan.Side) bool {
	return t.Type.KeepsUnmatched(side ^ plan.Side(table.Bit(t.Swapped)))
}

// Returns tells whether a side's rows can come out at all.
func (t Tally) Returns(side plan.Side) bool { return !t.Type.IsExistence() || side == t.Base() }

// Ledger has the join's own rows as its total.
func (t Tally) Ledger() Ledger {
	matched := t.Rows[t.Base()] - t.Unmatched[t.Base()]
	if t.IsCross && !t.Type.IsExistence() {
		matched = t.Pairs
	}
	l := Ledger{Entries: []Entry{{Matched, matched, t.Type != plan.LeftAnti}}}
	for _, side := range plan.Sides {
		if t.Returns(side) {
			l.Entries = append(l.Entries, Entry{alone[side], t.Unmatched[side] - t.Undecided, t.KeepsUnmatched(side)})
		}
	}
	if t.IsNotIn {
		l.Entries = append(l.Entries, Entry{Unknown, t.Undecided, false})
	} else if !t.Type.IsExistence() {
		l.Entries = append(l.Entries, Entry{Extra, t.Pairs - matched, true})
	}
	for _, entry := range l.Entries {
		if entry.Kept {
			l.Joined += entry.Rows
		}
	}
	cardinalities := [2][2]string{{"1:1", "n:1"}, {"1:n", "n:m"}}
	l.Total = l.Joined
	l.Cardinality = cardinalities[table.Bit(t.HasSeveral[plan.Left])][table.Bit(t.HasSeveral[plan.Right])]
	return l
}
