package reader

import (
	"math/bits"
	"slices"
	"strings"

	"joinlab/engine/data/table"
)

// Most of a large file is regular: every row is full and ends alike, and quotes only wrap whole cells.
// Such a stretch is split in two quick phases. The first lists its separators, 64 bytes at a time.
// The second walks that list once for each column. Whatever is irregular is left to the splitter.

// stretchBytes keeps a stretch and its cells in the processor's cache.
const stretchBytes = 48 << 10

// stretch is the result of the first phase.
type stretch struct {
	// marks starts with the place before the stretch. The places of the delimiters and line ends follow.
	marks []uint32
	// quotes counts those up to the last line feed.
	quotes int
}

// find is false if a quoted cell holds a line break or a tab.
func (s *stretch) find(text string, from int, delimiter byte) bool {
	marks := slices.Grow(s.marks[:0], stretchBytes+4)[:stretchBytes+4]
	marks[0] = uint32(from - 1)
	count, quoteCount := 1, 0
	var inside uint64
	at, end := from, min(from+stretchBytes, len(text))
	for ; at+64 <= end; at += 64 {
		var separators, quotes, hasQuotes uint64
		for i := 0; i < 64; i += 16 {
			first, second := wordAt(text, at+i), wordAt(text, at+i+8)
			separators |= (packFlags(equalBytes(first, delimiter)|controlBytes(first)) |
				packFlags(equalBytes(second, delimiter)|controlBytes(second))<<8) << (i & 63)
			hasQuotes |= mayEqual(first, '"') | mayEqual(second, '"')
		}
		for i := 0; i < 64 && hasQuotes != 0; i += 8 {
			quotes |= packFlags(equalBytes(wordAt(text, at+i), '"')) << (i & 63)
		}
		if inside = uint64(int64(inside) >> 63); quotes|inside != 0 {
			// A running parity of the quotes marks the bytes between them.
			quoteCount += bits.OnesCount64(quotes)
			for shift := 1; shift < 64; shift *= 2 {
				quotes ^= quotes << (shift & 63)
			}
			inside ^= quotes
			for hidden := separators & inside; hidden != 0; hidden &= hidden - 1 {
				if text[at+bits.TrailingZeros64(hidden)] != delimiter {
					return false
				}
			}
			separators &^= inside
		}
		// Four are written a turn, and any too many are written over.
		next := count + bits.OnesCount64(separators)
		for ; count < next; count += 4 {
			second := separators & (separators - 1)
			third := second & (second - 1)
			fourth, m := third&(third-1), (*[4]uint32)(marks[count:])
			m[0], m[1] = uint32(at+bits.TrailingZeros64(separators)), uint32(at+bits.TrailingZeros64(second))
			m[2], m[3] = uint32(at+bits.TrailingZeros64(third)), uint32(at+bits.TrailingZeros64(fourth))
			separators = fourth & (fourth - 1)
		}
		count = next
	}
	for count > 1 && text[marks[count-1]] != '\n' {
		count--
	}
	s.marks, s.quotes = marks[:count], quoteCount-strings.Count(text[marks[count-1]+1:at], `"`)
	return count > 1
}

// splitRegular reads a stretch into the chunk and moves the splitter past it, if the stretch is regular.
func (d *delimited) splitRegular(s *splitter, part *chunk) bool {
	text, width := d.text, d.found.width
	if d.paddings != nil || d.options.Sheet || !d.stretch.find(text, s.at, d.delimiter) {
		return false
	}
	marks, stride, lineEnd := d.stretch.marks, width, byte('\n')
	if d.backslashes && hasEscape(text[s.at:marks[len(marks)-1]]) {
		return false
	}
	if len(marks) > width && text[marks[width]] == '\r' {
		stride, lineEnd = width+1, '\r'
	}
	if (len(marks)-1)%stride != 0 || !d.hasFullRows(marks, stride) {
		return false
	}
	before, quotes := d.met, 0
	for place := range part.columns {
		separator := d.delimiter
		if place == width-1 {
			separator = lineEnd
		}
		column := slices.Grow(part.columns[place][:0], len(marks)/stride)[:(len(marks)-1)/stride]
		part.columns[place] = column
		quotedCells, ok := d.cutColumn(column, marks[place:], stride, separator)
		if quotes += 2 * quotedCells; !ok || place == width-1 && quotes != d.stretch.quotes {
			d.met = before
			return false
		}
	}
	if d.lines.End == s.at {
		d.lines.extend(marks, stride, len(text))
	}
	s.at = int(marks[len(marks)-1]) + 1
	return true
}

// Lines are those of the first rows, as far as the text is regular. They spare a second search for line ends.
type Lines struct {
	// Starts has each row's offset, and End the offset after the last of them.
	Starts []uint32
	End    int
}

func (l *Lines) extend(marks []uint32, stride, textBytes int) {
	rows, end := (len(marks)-1)/stride, int(marks[len(marks)-1])+1
	if l.Starts == nil {
		l.Starts = make([]uint32, 0, rows+rows*(textBytes/(end-l.End)))
	}
	starts := extend(&l.Starts, rows)
	for row := range starts {
		starts[row] = marks[row*stride] + 1
	}
	l.End = end
}

// hasFullRows checks that each row ends in a line feed of its own, and that none is empty.
func (d *delimited) hasFullRows(marks []uint32, stride int) bool {
	text, width := d.text, d.found.width
	for row := 0; row+stride < len(marks); row += stride {
		start, end := marks[row]+1, marks[row+stride]
		if text[end] != '\n' || marks[row+width]+uint32(stride-width) != end {
			return false
		}
		if first := text[start]; (first <= '"' || first == d.delimiter) && !hasContent(text[start:end], d.delimiter) {
			return false
		}
	}
	return true
}

func hasContent(line string, delimiter byte) bool {
	for at := range len(line) {
		if line[at] > '"' && line[at] != delimiter {
			return true
		}
	}
	return false
}

// cutColumn fills a column with the cells that start after every stride-th mark.
func (d *delimited) cutColumn(column []cell, marks []uint32, stride int, separator byte) (quotedCells int, ok bool) {
	quotedCells, hasNulls, ok := cutBetweenMarks(d.text, column, marks, stride, separator)
	for row := 0; row < len(column) && hasNulls && ok; row++ {
		if mayBeNull(d.text, column[row]) {
			column[row] = d.tidyCell(column[row], 0)
		}
	}
	return quotedCells, ok
}

// cutBetweenMarks also tells whether some cell may be NULL.
func cutBetweenMarks(
	text string, column []cell, marks []uint32, stride int, separator byte,
) (quotedCells int, hasNulls, ok bool) {
	var doubts int8
	for row, at := 0, 0; row < len(column); row, at = row+1, at+stride {
		start, end, kind := int(marks[at]+1), int(marks[at+1]), bare
		if text[end] != separator {
			return 0, false, false
		}
		if text[start] == '"' {
			if end-start < 2 || text[end-1] != '"' {
				return 0, false, false
			}
			start, end, kind, quotedCells = start+1, end-1, quoted, quotedCells+1
		}
		first, c := text[start], &column[row]
		// This is mayBeNull, without its branches.
		doubts |= table.Bit(start == end) | table.Bit(end-start <= 4)&(table.Bit(first|0x20 == 'n')|table.Bit(first == '\\'))
		c.start, c.end, c.kind = uint32(start), uint32(end), kind
	}
	return quotedCells, doubts != 0, true
}
