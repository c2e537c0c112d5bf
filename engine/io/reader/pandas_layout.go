package reader

import (
	"slices"
	"strings"
)

// printedBlock is a header and its rows, as pandas prints them, cut into columns.
type printedBlock struct {
	index, columns     []printedColumn
	isWrapped, rowsCut bool
	beforeCut          int
}

// maxPieces allows the widest table a few words in each column.
const maxPieces = 4 * MaxColumns

// layOut fails for text that pandas did not print. isSure says that it follows a wrapped block.
func layOut(text []string, isSure bool) (block printedBlock, ok bool) {
	if len(text) < 2 || !isSure && (!isPadded(text) || isDelimited(text)) {
		return block, false
	}
	lines := block.tidy(text)
	pieces := lines.pieces()
	if len(lines.rows) == 0 || len(pieces) == 0 || len(pieces) > maxPieces {
		return block, false
	}
	indexPieces := lines.countIndexPieces(pieces)
	spans := lines.joinColumns(pieces[indexPieces:], indexPieces > 0)
	if len(spans) == 0 || indexPieces == 0 && len(spans) == 1 && !isSure || !lines.endAlike(spans) {
		return block, false
	}
	for _, s := range spans {
		block.columns = append(block.columns, lines.column(lines.header, s))
	}
	block.index = lines.index(pieces[:indexPieces])
	return block, true
}

// isPadded tells whether some line has spaces that only lining up explains.
func isPadded(text []string) bool {
	indent := sharedMargin(text)
	return slices.ContainsFunc(text, func(line string) bool {
		line = strings.TrimRight(line[indent:], " ")
		return strings.HasPrefix(line, " ") || strings.Contains(line, "  ")
	})
}

// isDelimited tells whether the header has a delimiter that the first row has too, or that seems to part its names.
func isDelimited(text []string) bool {
	return strings.Contains(text[0], "\t") || slices.ContainsFunc([]string{",", ";", "|"}, func(delimiter string) bool {
		return strings.Contains(text[0], delimiter) && (strings.Contains(text[1], delimiter) || text[0][0] != ' ')
	})
}

// sharedMargin is the length of the indentation or the comment mark that all lines start with.
func sharedMargin(text []string) int {
	shared := text[0][:len(text[0])-len(strings.TrimLeft(text[0], " \t#/*>"))]
	for _, line := range text {
		for !strings.HasPrefix(line, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	return len(shared)
}

func (b *printedBlock) tidy(text []string) (lines printedLines) {
	indent, width := sharedMargin(text), 0
	for i, line := range text {
		line = strings.TrimRight(strings.ReplaceAll(line[indent:], "\u00a0", " "), " ")
		// Versions of pandas differ in which of the first lines ends in the backslash of a wrapped block.
		if rest, found := strings.CutSuffix(line, `  \`); found && i < 3 {
			line, b.isWrapped = strings.TrimRight(rest, " "), true
		}
		switch runes := printedLine(line); {
		case i == 0:
			lines.header = runes
		case i == 1 && len(text) > 2 && lines.namesIndex(strings.TrimRight(strings.TrimSuffix(line, " ..."), " ")):
			lines.indexNames = printedLine(strings.TrimSuffix(line, " ..."))
		case strings.Trim(line, ". ") == "" && strings.Contains(line, "..") && !b.rowsCut && i > 1 && i < len(text)-1:
			b.rowsCut, b.beforeCut = true, len(lines.rows)
		default:
			lines.rows, width = append(lines.rows, runes), max(width, len(runes))
		}
	}
	// A selection often starts at the first name, and leaves out the spaces before it.
	if lost := width - len(lines.header); lost > 0 && lines.header.has(0) && mayBeTrimmed(text, indent) {
		lines.header = slices.Concat(printedLine(strings.Repeat(" ", lost)), lines.header)
	}
	return lines
}

// mayBeTrimmed tells a header that has lost its indentation from the title of a padded table, or the name of a list.
func mayBeTrimmed(text []string, indent int) bool {
	header, row := text[0][indent:], text[1][indent:]
	isLinedUp := strings.HasPrefix(row, " ") || strings.Contains(header, "  ")
	return strings.HasPrefix(row, "0 ") || isLinedUp && !strings.ContainsAny(row, ",;|\t")
}

// namesIndex tells whether a line ends before the name of the first column begins.
func (l printedLines) namesIndex(line string) bool {
	// What starts the header's line is the name of all columns, as a pivot table has one.
	first := max(0, slices.Index(l.header, ' '))
	for first < len(l.header) && !l.header.has(first) {
		first++
	}
	return line != "" && line[0] != ' ' && countDigits(line) == 0 && len(printedLine(line)) < first
}
