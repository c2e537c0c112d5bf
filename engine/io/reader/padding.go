package reader

import (
	"math"
	"strings"
	"unicode/utf8"
)

// padding is the most spaces to strip from each end of a column's cells.
type padding struct{ lead, trail int }

const allSpaces = math.MaxInt32

var fullPadding = padding{allSpaces, allSpaces}

func spacesAround(value string) padding {
	return padding{len(value) - len(strings.TrimLeft(value, " ")), len(value) - len(strings.TrimRight(value, " "))}
}

// strip leaves nothing of a padded cell that holds only spaces.
func (p padding) strip(value string) (from, to int) {
	has := spacesAround(value)
	if has.lead == len(value) && p != (padding{}) {
		return 0, 0
	}
	return min(p.lead, has.lead), len(value) - min(p.trail, has.trail)
}

func (p padding) shared(with padding) padding {
	return padding{min(p.lead, with.lead), min(p.trail, with.trail)}
}

// columnSpaces is what the sampled cells of one column have around them.
type columnSpaces struct {
	// common is what all have, and belowFirst what all but the first row have.
	common, belowFirst padding
	widest             int
	// allValues says that no cell below the first row is text.
	allValues bool
	// startsAlign and endsAlign say that the text starts, or the cell ends, at one place in every line.
	startsAlign, endsAlign bool
}

// findPadding tells layout from data: only spaces that a whole column has, or that line it up, are layout.
func findPadding(text string, rows []record, width int) []padding {
	columns := make([]columnSpaces, width)
	offsets := make([]int, len(rows))
	linedUp, roomy := len(rows) > 1 && width > 1, false
	for i := range columns {
		columns[i] = measureSpaces(text, rows, i, offsets)
		linedUp = linedUp && (columns[i].endsAlign || i == width-1)
		roomy = roomy || columns[i].widest > 1 || columns[i].common != padding{}
	}
	paddings := make([]padding, width)
	for i, column := range columns {
		switch {
		case linedUp && roomy && column.endsAlign, column.allValues && column.belowFirst != padding{}:
			paddings[i] = fullPadding
		case column.startsAlign && column.common.lead > 0:
			paddings[i] = padding{allSpaces, column.common.trail}
		default:
			paddings[i] = column.common
		}
	}
	return paddings
}

// measureSpaces moves offsets, which holds each row's place in its line, past the column.
func measureSpaces(text string, rows []record, column int, offsets []int) columnSpaces {
	found := columnSpaces{
		common: fullPadding, belowFirst: fullPadding, allValues: true, startsAlign: true, endsAlign: true,
	}
	start := -1
	for r, row := range rows {
		if column >= len(row.cells) {
			continue
		}
		c, offset := row.cells[column], offsets[r]
		offsets[r] += utf8.RuneCountInString(c.raw(text))
		found.endsAlign = found.endsAlign && offsets[r] == offsets[0]
		has := spacesAround(c.raw(text))
		if c.kind != bare {
			has = padding{len(text[:c.start-1]) - len(strings.TrimRight(text[:c.start-1], " ")), 0}
		} else if isEmpty(text, c) {
			continue
		}
		if start < 0 {
			start = offset + has.lead
		}
		found.startsAlign = found.startsAlign && start == offset+has.lead
		// Most readers want a quote right after the separator, so a padded file may leave the space out there.
		if c.kind == bare || r == 0 || has.lead > 0 {
			found.common, found.widest = found.common.shared(has), max(found.widest, has.lead, has.trail)
		}
		if r > 0 {
			found.belowFirst = found.belowFirst.shared(has)
			found.allValues = found.allValues && (isValue(text, c) || nullWord(strings.TrimSpace(c.raw(text))) >= 0)
		}
	}
	if found.belowFirst == fullPadding {
		found.belowFirst = padding{}
	}
	if found.common == fullPadding {
		found.common = padding{}
	}
	return found
}
