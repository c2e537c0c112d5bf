package reader

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// vertical is a table printed with a line for each cell, by show(vertical=True) or by psql's \x:
//
//	-RECORD 0-----
//	 id   | 1
//	 name | Ann
type vertical struct {
	document
	// indent is what stands before each line.
	indent string
	byPsql bool
}

func opensRecord(line string) bool {
	rest, found := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(line, "-"), "[ "), "RECORD ")
	digits := countDigits(rest)
	return found && line[0] == '-' && digits > 0 && strings.Trim(rest[digits:], " ]-+") == ""
}

func findVertical(doc document) (found vertical, ok bool) {
	for at, count := doc.start, 0; at < len(doc.text) && count < maxLinesAboveGrid; count++ {
		whole, next := cutLine(doc.text, at)
		if line := stripMargin(whole); opensRecord(line) && !inQuotes(doc.text[doc.start:at]) {
			below, _ := cutLine(doc.text, next)
			doc.start = at
			return vertical{doc, whole[:strings.Index(whole, line)], line[1] == '['}, strings.Contains(below, " |")
		}
		at = next
	}
	return found, false
}

// field cuts a line into a name and a value. Values stand flush left, so only the spaces after one are padding.
func (v vertical) field(line string) (name, value string, ok bool) {
	line = strings.TrimPrefix(line, strings.TrimRight(v.indent, " "))
	name, value, ok = strings.Cut(line+" ", " | ")
	return strings.TrimSpace(name), strings.TrimRight(value, " "), ok
}

// record reads the fields that start at a place into the current row, and gives the place after them.
func (v vertical) record(at int, cells *sheet, cut *cutCells) (end int, err error) {
	start, place := at, 0
	for ; at < len(v.text); place++ {
		line, next := cutLine(v.text, at)
		name, value, ok := v.field(line)
		if !ok {
			break
		}
		if cells.rows == 0 {
			cells.names = append(cells.names, strings.Clone(name))
		} else if place >= len(cells.names) || cells.names[place] != name {
			return 0, v.malformed(at, "reader.otherField", "field", excerpt(name))
		}
		if value != "NULL" && value != "null" && (value != "" || !v.byPsql) {
			cells.set(place, value, bare)
		}
		if !v.byPsql {
			cut.consider(name, value)
		}
		at = next
	}
	if place < len(cells.names) {
		return 0, v.malformed(start, "reader.shortRecord", "fields", place, "first", len(cells.names))
	}
	return at, cells.endRow()
}

func (v vertical) read(result *Table) (source, error) {
	if result.Format = ShowOutput; v.byPsql {
		result.Format = PsqlOutput
	}
	result.obstruct(string(result.Format))
	cells, cut, at := &sheet{}, cutCells{}, v.start
	for at < len(v.text) {
		line, next := cutLine(v.text, at)
		if !opensRecord(stripMargin(line)) {
			break
		}
		var err error
		if at, err = v.record(next, cells, &cut); err != nil {
			return nil, err
		}
	}
	result.noteCutByShow(cut.columns(), v.text[at:], cells.rows)
	if strings.Contains(v.text[at:], " | ") {
		result.noteStop(v.document, at)
	}
	return cells, nil
}

// cutCells finds the columns whose cells a printer cut short. Such a cell ends in dots, and no other is longer.
type cutCells struct {
	longest, cutLength int
	names              []string
}

func (c *cutCells) consider(name, value string) {
	length := utf8.RuneCountInString(value)
	if c.longest = max(c.longest, length); length < c.longest || !strings.HasSuffix(value, "...") {
		return
	}
	if length > c.cutLength {
		c.cutLength, c.names = length, nil
	}
	if !slices.Contains(c.names, name) {
		c.names = append(c.names, name)
	}
}

func (c *cutCells) columns() []string {
	if c.cutLength < c.longest {
		return nil
	}
	return c.names
}
