package reader

import (
	"math"
	"slices"
	"strings"
)

// oddRows are the rows of a report that hold no record: its totals, and the units below its header.
type oddRows struct{ totals, units []int }

var totalWords = []string{
	"total", "totals", "grand total", "subtotal", "sub-total", "sum", "summe", "gesamt", "gesamtergebnis",
	"total général", "total general", "totale", "totaal", "итого", "всего", "合计", "总计", "合計",
	"المجموع", "الإجمالي",
}

// maxFooterRows is how near the end a total must stand.
const maxFooterRows = 4

func findOddRows(columns []*column) (found oddRows) {
	rows := columns[0].values.Len()
	if rows < 2 || len(columns) < 2 {
		return found
	}
	if hasUnitsRow(columns) {
		found.units = []int{0}
	}
	for row := rows - 1; row >= max(1, rows-maxFooterRows) && found.totals == nil; row-- {
		label := labelOf(columns, row)
		isUnnamed := row == rows-1 && columns[0].isMissing(row)
		if slices.Contains(totalWords, label) || (speaksOfTotal(label) || isUnnamed) && sumsUp(columns, row) {
			found.totals = append(findSubtotals(columns, row), row)
		}
	}
	return found
}

// labelOf is the first cell of a row that holds anything, if that is text.
func labelOf(columns []*column, row int) string {
	for _, c := range columns {
		if !c.isMissing(row) && c.isText() {
			return strings.ToLower(strings.Trim(c.values.Strings().At(row), " :*"))
		} else if !c.isMissing(row) {
			break
		}
	}
	return ""
}

// speaksOfTotal accepts "Total sales" and "North total", but also "Total Recall", so the sums must agree too.
func speaksOfTotal(label string) bool {
	words := strings.Fields(label)
	return len(words) > 0 && (slices.Contains(totalWords, words[0]) || slices.Contains(totalWords, words[len(words)-1]))
}

// sumsUp tells whether some number of a row is the sum of two or more above it.
func sumsUp(columns []*column, row int) bool {
	return slices.ContainsFunc(columns, func(c *column) bool {
		total, isNumber := c.numberAt(row)
		sum, terms := 0.0, 0
		for above := 0; above < row && isNumber; above++ {
			if number, ok := c.numberAt(above); ok && number != 0 {
				sum, terms = sum+number, terms+1
			}
		}
		return terms > 1 && math.Abs(sum-total) < 1e-9*math.Abs(total)
	})
}

// findSubtotals looks above a total for rows such as "Subtotal" and "North total".
func findSubtotals(columns []*column, total int) (rows []int) {
	for row := range total {
		label := labelOf(columns, row)
		namesGroup := strings.HasSuffix(label, " total") || strings.HasPrefix(label, "subtotal ")
		if namesGroup || slices.Contains(totalWords, label) {
			rows = append(rows, row)
		}
	}
	return rows
}

// hasUnitsRow tells whether the first row has no values, and a unit above some column of numbers.
func hasUnitsRow(columns []*column) (found bool) {
	for _, c := range columns {
		text := strings.TrimSpace(c.textAt(0))
		if !c.isText() && !c.isMissing(0) || spellsValue(text) {
			return false
		}
		name := strings.TrimPrefix(strings.Trim(text, "()[]"), "in ")
		isBracketed := strings.ContainsAny(text[:min(1, len(text))], "([")
		if (isBracketed || isUnit(name)) && isMostlyValues(c.values) {
			found = true
		}
	}
	return found
}

// report notes the rows, and gives those to leave out, in order.
func (o oddRows) report(t *Table, options Options) (leftOut []int) {
	t.UnitsRows, t.TotalRows = len(o.units), len(o.totals)
	for _, kind := range []struct {
		rows      []int
		what      string
		isLeftOut bool
	}{{o.units, "units", options.LeaveOutUnits}, {o.totals, "total", options.LeaveOutTotals}} {
		if len(kind.rows) > 0 && kind.isLeftOut {
			leftOut = append(leftOut, kind.rows...)
			t.note("reader.leftOutOddRows", "rows", len(kind.rows), "kind", kind.what)
			t.obstruct("a file without some of its rows")
		} else if len(kind.rows) > 0 {
			t.note("reader.keptOddRows", "rows", len(kind.rows), "kind", kind.what)
		}
	}
	return leftOut
}

// thinned is a source without some rows, which are counted from 0 below any header.
type thinned struct {
	source
	leftOut []int
}

func (s thinned) scan(skipFirst bool, visit func(chunk)) error {
	first := 0
	return s.source.scan(skipFirst, func(part chunk) {
		rows := len(part.columns[0])
		from, _ := slices.BinarySearch(s.leftOut, first)
		to, _ := slices.BinarySearch(s.leftOut, first+rows)
		if from < to {
			part.columns = slices.Clone(part.columns)
			for i, cells := range part.columns {
				kept, next := make([]cell, 0, rows), 0
				for _, row := range s.leftOut[from:to] {
					kept, next = append(kept, cells[next:row-first]...), row-first+1
				}
				part.columns[i] = append(kept, cells[next:]...)
			}
		}
		first += rows
		visit(part)
	})
}
