package reader

import (
	"slices"
	"strings"
)

// Target is the cell of a table at which a block is pasted. Row -1 holds the names of the columns.
type Target struct {
	Row, Column int
	// Columns is the width of the table.
	Columns int
}

// expectsRows reports whether a block of this width would start the table anew, or fill whole rows of it.
func (t Target) expectsRows(width int) bool {
	return t.Row < 0 || t.Column == 0 && (t.Row == 0 || width >= t.Columns)
}

// Cells splits a block from a spreadsheet or a CSV file into rows of text, and guesses nothing but the delimiter.
func Cells(text string, target Target) ([][]*string, error) {
	if err := checkText(text); err != nil {
		return nil, err
	}
	doc := document{text: text}
	rows := [][]*string{}
	for s := newSplitter(doc, blockDelimiter(doc, target)); !s.done(); {
		cells, err := s.next(nil)
		if err != nil {
			return nil, err
		}
		row := make([]*string, len(cells))
		for i, c := range cells {
			if value := c.value(text); c.kind != bare || value != "" && nullWord(value) < 0 {
				row[i] = &value
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// blockDelimiter is a tab, as spreadsheets write, unless the block is clearly CSV. One copied column of values such
// as "Berlin, DE" or "1,5" has no tabs and looks like CSV too, so the place of the paste helps to decide.
func blockDelimiter(doc document, target Target) byte {
	if strings.Contains(doc.text, "\t") {
		return '\t'
	}
	guess, rows := guessDelimiter(doc)
	if len(rows) < 2 || !isRectangle(rows) {
		return '\t'
	}
	if hasLineBreakInCell(doc.text, rows) || target.expectsRows(len(rows[0].cells)) && !isProse(doc.text, rows) {
		return guess
	}
	return '\t'
}

// isProse reports whether a space follows every delimiter.
func isProse(text string, rows []record) bool {
	for _, row := range rows {
		for _, c := range row.cells[1:] {
			if !strings.HasPrefix(c.value(text), " ") {
				return false
			}
		}
	}
	return true
}

// hasLineBreakInCell finds a quoted cell that spans lines, which rules out that each line is one value.
func hasLineBreakInCell(text string, rows []record) bool {
	spansLines := func(c cell) bool { return strings.ContainsAny(c.value(text), "\r\n") }
	return slices.ContainsFunc(rows, func(row record) bool { return slices.ContainsFunc(row.cells, spansLines) })
}
