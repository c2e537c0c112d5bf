package reader

import (
	"slices"
	"strings"
)

// The layout of delimited text is judged by its first records.
const (
	sampleRecords = 500
	sampleCells   = 50_000
	maxTitleLines = 30
)

// record is a sampled line that is not empty.
type record struct {
	at    int
	cells []cell
	// filled counts the cells with something in them.
	filled int
	// afterGap says that an empty row comes before it.
	afterGap bool
}

func isEmpty(text string, c cell) bool {
	return c.start == c.end || c.kind == bare && strings.Trim(c.raw(text), " \t") == ""
}

// sample stops at a failure, which the full scan reports. clean is false if there was one, or a stray quote.
func sample(doc document, delimiter byte) (rows []record, clean bool) {
	s := newSplitter(doc, delimiter)
	for gap, seen := false, 0; !s.done() && len(rows) < sampleRecords && seen < sampleCells; {
		row := record{at: s.at, afterGap: gap}
		var err error
		if row.cells, err = s.next(nil); err != nil {
			return rows, false
		}
		for _, c := range row.cells {
			if !isEmpty(doc.text, c) {
				row.filled++
			}
		}
		if gap = row.filled == 0; !gap {
			rows = append(rows, row)
			seen += len(row.cells)
		}
	}
	return rows, !s.strayQuote
}

// usualWidth is the most frequent number of cells, and how many rows have it. Single cells may be titles.
func usualWidth(rows []record) (width, count int) {
	counts := make([]int, MaxColumns+2)
	for _, row := range rows {
		counts[len(row.cells)]++
	}
	width = 1
	for _, row := range rows {
		if n := len(row.cells); n > 1 && counts[n] > count {
			width, count = n, counts[n]
		}
	}
	return width, count
}

func isRectangle(rows []record) bool {
	_, count := usualWidth(rows)
	return count == len(rows)
}

// guessDelimiter picks the one that cuts the most rows alike. Of equals, the rarest in ordinary text wins.
func guessDelimiter(doc document) (delimiter byte, rows []record) {
	delimiter = noDelimiter
	best := 0.0
	for _, candidate := range []byte("\t;|,") {
		found, clean := sample(doc, candidate)
		if len(found) == 0 && best == 0 && strings.Contains(doc.body(), string(candidate)) {
			// Not even one record could be read. The scan says why.
			delimiter, rows = candidate, nil
		}
		width, count := usualWidth(found)
		if width == 1 || isOneColumn(doc.text, found, candidate) {
			continue
		}
		score := float64(count) / float64(len(found))
		if len(found[findStart(doc.text, found)].cells) == width {
			score += 0.25
		}
		if !clean {
			score *= 0.7
		}
		if score > best {
			delimiter, rows, best = candidate, found, score
		}
	}
	if delimiter == noDelimiter {
		rows, _ = sample(doc, noDelimiter)
	}
	return delimiter, rows
}

// isOneColumn tells a column whose values hold the delimiter, such as "Doe, Jane" or "1,5", from a titled table.
func isOneColumn(text string, rows []record, delimiter byte) bool {
	if len(rows[0].cells) > 1 {
		return false
	}
	titles := slices.IndexFunc(rows, func(row record) bool { return len(row.cells) > 1 })
	below := rows[titles:]
	if looksLikeHeader(text, below) && isRectangle(below) ||
		below[0].afterGap && len(below[0].cells) == below[0].filled {
		return false
	}
	if _, count := usualWidth(below); titles > maxTitleLines || count*2 <= len(rows) && delimiter != '\t' {
		return true
	}
	return delimiter == ',' && !slices.ContainsFunc(below, func(row record) bool {
		line, _ := cutLine(text, row.at)
		return strings.Count(line, ",") != strings.Count(line, ", ") && !isNumber(line)
	}) || delimiter != '\t' && !isRectangle(below) && slices.ContainsFunc(below, func(row record) bool {
		return len(row.cells) == 1
	})
}

// findStart gives the first row of the table, below any title or export details.
func findStart(text string, rows []record) int {
	width, _ := usualWidth(rows)
	fullest := 0
	for _, row := range rows {
		if len(row.cells) == width {
			fullest = max(fullest, row.filled)
		}
	}
	start := slices.IndexFunc(rows, func(row record) bool { return len(row.cells) >= width && 2*row.filled > fullest })
	if start <= 0 || start > maxTitleLines {
		return 0
	}
	above, first := rows[:start], rows[start]
	onlyTitles := !slices.ContainsFunc(above, func(row record) bool {
		return row.filled > 1 || hasValue(text, row.cells)
	})
	unpadded := !slices.ContainsFunc(above, func(row record) bool { return len(row.cells) > 1 })
	named := mayBeNames(text, first.cells)
	if unpadded || looksLikeHeader(text, rows[start:]) ||
		first.afterGap && (named || onlyTitles) || onlyTitles && named && fullest > 2 {
		return start
	}
	return 0
}

// isValue tells a number, boolean or date from text.
func isValue(text string, c cell) bool {
	value := strings.TrimSpace(c.raw(text))
	if _, isDate := splitDate(value); isDate || c.kind > quoted {
		return isDate
	}
	_, isBoolean := parseBoolean(value)
	return isBoolean || isNumber(value)
}

func hasValue(text string, cells []cell) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return isValue(text, c) })
}

// looksLikeHeader tells whether the first row is all text, above a column that is not.
func looksLikeHeader(text string, rows []record) bool {
	if hasValue(text, rows[0].cells) {
		return false
	}
	for i, name := range rows[0].cells {
		values, others := 0, 0
		for _, row := range rows[1:] {
			if i >= len(row.cells) || isEmpty(text, row.cells[i]) {
				continue
			} else if isValue(text, row.cells[i]) {
				values++
			} else {
				others++
			}
		}
		if values > others && !isEmpty(text, name) {
			return true
		}
	}
	return false
}
