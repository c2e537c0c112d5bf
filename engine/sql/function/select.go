package function

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Select lists the rows for which a condition is true, or gives all as true and no list.
// Each ANDed term sees only the rows that passed those before it.
func (ev *Evaluator) Select(condition *expr.Expr, batch table.Batch) (rows []int32, all bool, err error) {
	all = true
	for _, term := range condition.Conjuncts() {
		if term.Is("isnotnull") && term.Args[0].Kind == expr.Column &&
			batch.Columns[ev.places[term.Args[0].ID]].Valid() == nil {
			continue
		}
		var verdicts *table.Column
		if all {
			verdicts, err = ev.Eval(term, batch)
		} else {
			verdicts, err = ev.evalRows(term, batch, rows)
		}
		if err != nil {
			return nil, false, err
		}
		passed := trueRows(verdicts)
		for i := 0; i < len(passed) && !all; i++ {
			passed[i] = rows[passed[i]]
		}
		rows, all = passed, len(passed) == batch.Rows
	}
	return rows, all, nil
}

// trueRows takes eight rows a turn. Its one branch skips eight that are all false.
func trueRows(verdicts *table.Column) []int32 {
	truths, valid := table.Values[int8](verdicts), verdicts.Valid()
	rows, kept := table.Uncleared[int32](len(truths)), 0
	words := table.Reinterpret[uint64](truths)
	for w, word := range words {
		if word == 0 {
			continue
		}
		bits := word & 0x0101010101010101 * 0x0102040810204080 >> 56
		if valid != nil {
			bits &= uint64(valid[w])
		}
		room, first, count := (*[8]int32)(rows[kept:]), int32(8*w), uint64(0)
		room[0], count = first, bits&1
		room[count&7], count = first+1, count+bits>>1&1
		room[count&7], count = first+2, count+bits>>2&1
		room[count&7], count = first+3, count+bits>>3&1
		room[count&7], count = first+4, count+bits>>4&1
		room[count&7], count = first+5, count+bits>>5&1
		room[count&7], count = first+6, count+bits>>6&1
		room[count&7], count = first+7, count+bits>>7
		kept += int(count)
	}
	for row := 8 * len(words); row < len(truths); row++ {
		rows[kept] = int32(row)
		kept += int(truths[row] & table.Bit(valid.Has(row)))
	}
	return rows[:kept]
}

// Filter keeps the rows for which a condition is true.
func (ev *Evaluator) Filter(condition *expr.Expr, batch table.Batch) (table.Batch, error) {
	rows, all, err := ev.Select(condition, batch)
	if err != nil || all {
		return batch, err
	}
	return batch.Take(rows), nil
}
