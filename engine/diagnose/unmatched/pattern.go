package unmatched

import (
	"math"
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/plan"
)

// A pattern is a test on one column that no row with a partner passes, and at least half of the absent ones do.
type pattern struct {
	text message.Message
	rows []int32
	// rank breaks ties: a value says more than a date, and that more than any other number.
	rank int
}

// patternSample is how many rows of each kind a pattern must hold on, before all are read.
const patternSample = 200

// patternOf says what a side's absent rows have in common, unless that could well be chance.
func patternOf(s *lineage.Study, side plan.Side, absent []int32) message.Message {
	matched := s.WithPartner(side)
	var best pattern
	for place, ref := range s.Sides[side].Refs {
		column, isKey := s.Sides[side].Columns[place], s.KeyOf(side, ref) >= 0
		if column.Type.IsNested() || len(matched) == 0 || s.IsPositional() {
			continue
		}
		c := contrast{ref.Name, column, table.NewComparer(column, column), len(absent)}
		for _, find := range []func(absent, matched []int32) pattern{c.sharedValue, c.above, c.below} {
			if find(lineage.Spread(absent, patternSample), lineage.Spread(matched, patternSample)).rows == nil {
				continue
			}
			p := find(absent, matched)
			// The rows of a single absent key share whatever follows from that key.
			_, keys := table.Group(s.KeyValues[side].Take(lineage.Spread(p.rows, patternSample)))
			isTelling := len(keys) > 1 && !isChance(len(p.rows), len(absent), len(matched)) ||
				isKey && len(keys) == 1 && len(p.rows) >= 10
			if isTelling && (len(p.rows) > len(best.rows) || len(p.rows) == len(best.rows) && p.rank > best.rank) {
				best = p
			}
		}
	}
	return best.text
}

// isChance tells whether that many rows, drawn at random, would all be absent ones once in a thousand times.
func isChance(rows, absent, matched int) bool {
	return float64(rows)*math.Log(float64(absent+matched)/float64(absent)) < math.Log(1000)
}

// contrast holds absent rows against matched ones in one column.
type contrast struct {
	name    string
	column  *table.Column
	compare table.Comparer
	absent  int
}

// most keeps the rows that pass a test, if at least half do.
func most(rows []int32, test func(row int32) bool) []int32 {
	kept := slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return !test(row) })
	if 2*len(kept) >= len(rows) {
		return kept
	}
	return nil
}

func (c contrast) sharedValue(absent, matched []int32) pattern {
	// The majority vote of Boyer and Moore.
	leader, lead := absent[0], 0
	for _, row := range absent {
		if lead == 0 {
			leader = row
		}
		lead += 2*int(table.Bit(c.compare(row, leader) == 0)) - 1
	}
	hasIt := func(row int32) bool { return c.compare(row, leader) == 0 }
	if slices.ContainsFunc(matched, hasIt) {
		return pattern{}
	}
	rows := most(absent, hasIt)
	return pattern{message.New("unmatched.sharedValue", "column", c.name, "isNull", c.column.IsNull(int(leader)),
		"value", lineage.Quote(c.column, int(leader)), "rows", len(rows), "isAll", len(rows) == c.absent), rows, 2}
}

func (c contrast) above(absent, matched []int32) pattern { return c.beyond(absent, matched, 1) }

func (c contrast) below(absent, matched []int32) pattern { return c.beyond(absent, matched, -1) }

func (c contrast) beyond(absent, matched []int32, direction int) pattern {
	isTemporal := c.column.Type.IsTemporal()
	isPast := func(row, edge int32) bool {
		return !c.column.IsNull(int(row)) && (edge == table.NoRow || direction*c.compare(row, edge) > 0)
	}
	edge := int32(table.NoRow)
	for i := 0; i < len(matched) && (isTemporal || c.column.Type.IsNumeric()); i++ {
		if isPast(matched[i], edge) {
			edge = matched[i]
		}
	}
	if edge == table.NoRow {
		return pattern{}
	}
	rows := most(absent, func(row int32) bool { return isPast(row, edge) })
	return pattern{message.New("unmatched.beyond", "column", c.name, "isTime", isTemporal, "isAbove", direction > 0,
		"value", lineage.Quote(c.column, int(edge)), "rows", len(rows), "isAll", len(rows) == c.absent,
	), rows, int(table.Bit(isTemporal))}
}
