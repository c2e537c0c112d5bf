package reader

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
)

// grid is a table drawn in text: by show(), by a database's shell or in Markdown.
type grid struct {
	document
	style Format
	// rule is the line of dashes below the header, which starts at headerAt. The rows start at rowsAt.
	// indent is what stands before it.
	rule, indent     string
	headerAt, rowsAt int
}

// maxLinesAboveGrid leaves room for the code and the log lines that are copied along with a grid.
const maxLinesAboveGrid = 200

// margin holds what may stand before a grid: indentation, and the marks of comments and quotations.
const margin = " \t\u00a0#/*>"

func stripMargin(line string) string { return strings.Trim(strings.TrimLeft(line, margin), " \t") }

func isRule(line string) bool {
	return strings.Trim(line, "+-=|: ") == "" && strings.ContainsAny(line, "-=")
}

func isBorder(line string) bool { return isRule(line) && len(line) > 2 && line[0] == '+' }

func isRowCount(line string) bool {
	return strings.HasPrefix(line, "(") && (strings.HasSuffix(line, " rows)") || line == "(1 row)")
}

// findGrid looks for a rule below a line of names.
func findGrid(doc document) (found grid, ok bool) {
	above, aboveAt := "", 0
	for at, count := doc.start, 0; at < len(doc.text) && count < maxLinesAboveGrid; count++ {
		whole, next := cutLine(doc.text, at)
		line := stripMargin(whole)
		if line == "" {
			at = next
			continue
		}
		if isRule(line) && above != "" && !isRule(above) && !inQuotes(doc.text[doc.start:aboveAt]) {
			found = grid{doc, "", line, whole[:strings.Index(whole, line)], aboveAt, next}
			switch bars := strings.Count(above, "|"); {
			case isBorder(line) && above[0] == '|':
				found.style = ShowOutput
			case strings.Contains(line, "|") && bars > 0 && (count < maxTitleLines || strings.Contains(line, "--")) &&
				!slices.Contains(splitBars(line), "") && !strings.Contains(line, "||"):
				found.style = Markdown
			case bars > 0 && bars == strings.Count(line, "-+-"),
				strings.Trim(line, "-") == "" && endsInRowCount(doc.text):
				found.style = PsqlOutput
			}
			if found.style != "" && (found.style != Markdown || strings.Contains(line, "--") || line[0] == '|') {
				return found, true
			}
		}
		above, aboveAt, at = line, at, next
	}
	return found, false
}

// inQuotes tells whether what follows is part of a CSV cell, and not of a Python docstring.
func inQuotes(before string) bool {
	return (strings.Count(before, `"`)-3*strings.Count(before, `"""`))%2 == 1 && strings.ContainsAny(before, ",;\t")
}

func endsInRowCount(text string) bool {
	text = strings.TrimSpace(text)
	return isRowCount(stripMargin(text[strings.LastIndexAny(text, "\r\n")+1:]))
}

// splitBars cuts a Markdown row, whose outer bars are optional and in which \| is a bar.
func splitBars(line string) []string {
	line = strings.ReplaceAll(strings.TrimPrefix(line, "|"), `\|`, "\xff")
	cells := strings.Split(strings.TrimSuffix(line, "|"), "|")
	for i := range cells {
		cells[i] = strings.ReplaceAll(cells[i], "\xff", "|")
	}
	return cells
}

// split cuts a row at its bars. If some are data, it takes those that stand where the rule has a plus.
func (g grid) split(line string, width int) []string {
	rule := g.rule
	switch g.style {
	case Markdown:
		return splitBars(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), strings.TrimSpace(g.indent))))
	case ShowOutput:
		line, rule = strings.TrimSuffix(stripMargin(line)[1:], "|"), rule[1:len(rule)-1]
	default: // PsqlOutput
		line = strings.TrimPrefix(line, g.indent)
	}
	parts := strings.Split(line, "|")
	if len(parts) <= width {
		return parts
	}
	var cells []string
	for _, dashes := range strings.Split(rule, "+") {
		taken, used := 0, -1
		for ; taken < len(parts) && used < len(dashes); taken++ {
			used += table.DisplayWidth(parts[taken]) + 1
		}
		if used > len(dashes) {
			return strings.Split(line, "|")
		}
		cells, parts = append(cells, strings.Join(parts[:taken], "|")), parts[taken:]
	}
	return append(cells, parts...)
}

// rows gives the header and the rows, and the text that follows them.
func (g grid) rows() (rows [][]string, rest string, err error) {
	width := strings.Count(strings.Trim(g.rule, "+|"), "+") + strings.Count(strings.Trim(g.rule, "+|"), "|") + 1
	for at := g.headerAt; at < len(g.text); {
		line, next := cutLine(g.text, at)
		switch content := stripMargin(line); {
		case at == g.headerAt:
			next = g.rowsAt
		case g.style == ShowOutput && (content == "" || isBorder(content) && g.continues(next)),
			g.style == Markdown && content == "" && g.continues(next):
			at = next
			continue
		case g.style == ShowOutput && content[0] != '|',
			g.style == Markdown && !strings.Contains(content, "|"),
			g.style == PsqlOutput && (line == "" && (width > 1 || !endsInRowCount(g.text)) || isRowCount(content)):
			return rows, g.text[at:], nil
		}
		cells := g.split(line, width)
		if len(cells) > width || len(cells) < width && g.style != Markdown {
			return nil, "", g.malformed(at, "reader.raggedGridRow", "cells", len(cells), "width", width)
		}
		if err := CheckSize(len(rows), width); err != nil {
			return nil, "", err
		}
		rows, at = append(rows, append(cells, make([]string, width-len(cells))...)), next
	}
	return rows, "", nil
}

// continues tells whether a row follows a border or an empty line, which some grids have between all rows.
func (g grid) continues(at int) bool {
	line, next := cutLine(g.text, at)
	below, _ := cutLine(g.text, next)
	return strings.HasPrefix(stripMargin(line), "|") && (g.style == ShowOutput || !isRule(stripMargin(below)))
}

// sparkPadding gives the side on which show() padded cells, so that spaces on the other are data.
// It fails for a grid that show() did not print, or that has been edited since.
func (g grid) sparkPadding(rows [][]string) (pad padding, ok bool) {
	if g.style != ShowOutput {
		return fullPadding, false
	}
	widths := strings.Split(g.rule[1:len(g.rule)-1], "+")
	leading, trailing := 0, 0
	for r, row := range rows {
		for i, value := range row {
			has := spacesAround(value)
			if i >= len(widths) || table.DisplayWidth(value) != len(widths[i]) ||
				r == 0 && has.lead > 0 && has.trail > 0 {
				return fullPadding, false
			}
			if has.lead < len(value) && (r == 0 || leading+trailing < sampleCells) {
				// A column's name has no stray spaces, so the header's padding decides over that of the rows.
				votes := 1 + sampleCells*int(table.Bit(r == 0))
				leading, trailing = leading+votes*min(1, has.lead), trailing+votes*min(1, has.trail)
			}
		}
	}
	if trailing > leading {
		return padding{0, allSpaces}, true
	}
	return padding{allSpaces, 0}, true
}

func (g grid) read(options Options, result *Table) (source, error) {
	rows, rest, err := g.rows()
	if err != nil {
		return nil, err
	}
	result.Format = g.style
	result.obstruct(string(result.Format))
	pad, bySpark := g.sparkPadding(rows)
	cells := &sheet{}
	for _, name := range rows[0] {
		cells.names = append(cells.names, strings.Clone(strings.TrimSpace(name)))
	}
	var cut []string
	empty := 0
	for _, row := range rows[1:] {
		if !bySpark && strings.TrimSpace(strings.Join(row, "")) == "" {
			if empty++; !options.KeepEmptyRows {
				continue
			}
		}
		for i, value := range row {
			from, to := pad.strip(value)
			if g.style == PsqlOutput && from > 1 && !isNumber(value[from:to]) {
				from = 1 // psql sets text flush left after one space
			}
			if value = value[from:to]; value != "NULL" && value != "null" && (value != "" || bySpark) {
				cells.set(i, value, bare)
			}
			if (strings.HasSuffix(value, "...") || strings.HasSuffix(value, "…")) && g.style == ShowOutput &&
				to-from >= len(row[i])-2*int(table.Bit(!bySpark)) && !slices.Contains(cut, cells.names[i]) {
				cut = append(cut, cells.names[i])
			}
		}
		cells.rows++
	}
	result.noteEmptyRows(empty, options.KeepEmptyRows)
	result.noteCutByShow(cut, rest[:min(len(rest), len(g.rule)+200)], cells.rows)
	if _, another := findGrid(document{text: rest}); another {
		result.note("reader.firstGridOnly")
	} else if strings.Contains(rest, "|") {
		result.noteStop(g.document, len(g.text)-len(rest))
	}
	return cells, nil
}
