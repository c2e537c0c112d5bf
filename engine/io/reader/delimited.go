package reader

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// chunkCells keeps a chunk's cells and their text in the processor's cache.
const chunkCells = 16_384

// delimited is CSV and its relatives. It holds no cells: each scan splits the text again.
type delimited struct {
	document
	options   Options
	delimiter byte
	found     shape
	// paddings is nil unless some column has any.
	paddings  []padding
	allQuoted bool
	met       sightings
	stretch   stretch
	lines     Lines
}

// sightings records the oddities that a scan met, for the notes and for Spark's options.
type sightings struct {
	quirks
	// emptyRows are skipped or kept. Spark skips those that are emptyLines, and keeps the others.
	emptyRows, emptyLines int
	shortRows, firstShort int
	// bareWords and quotedWords have a bit for each of nullWords.
	bareWords, quotedWords  uint8
	emptyText, spacesInData bool
}

var delimitedFormats = map[byte]Format{'\t': TabSeparated, ';': SemicolonSeparated, '|': PipeSeparated}

func readDelimited(doc document, options Options, result *Table) (source, error) {
	doc.text = doc.text[:doc.start+len(strings.TrimRight(doc.body(), "\r\n"))]
	if !options.Sheet {
		result.BackslashEscapes = options.BackslashEscapes
		if result.BackslashEscapes == nil {
			result.BackslashEscapes = guessBackslashEscapes(doc.body())
		}
		doc.backslashes = result.BackslashEscapes != nil && *result.BackslashEscapes
	}
	d := &delimited{document: doc, options: options}
	var rows []record
	if line, next := cutLine(doc.text, doc.start); options.Sheet {
		d.delimiter = ','
		rows, _ = sample(doc, ',')
	} else if named, isNamed := namedDelimiter(line); isNamed {
		d.delimiter, d.start = named, next
		rows, _ = sample(d.document, d.delimiter)
		result.obstruct("the sep= line")
	} else {
		d.delimiter, rows = guessDelimiter(doc)
	}
	if len(rows) == 0 {
		return nil, d.whyNoRows()
	}
	if result.Format = delimitedFormats[d.delimiter]; result.Format == "" {
		result.Format = CSV
	}
	if start := findStart(d.text, rows); start > 0 {
		title, _ := cutLine(d.text, rows[0].at)
		result.note("reader.skippedTitle", "lines", start, "title", excerpt(strings.Trim(title, "\",;\t")))
		result.obstruct("the lines above the header")
		rows = rows[start:]
	}
	if strings.Trim(d.text[d.start:rows[0].at], "\r\n") != "" {
		result.obstruct("the empty rows")
	}
	d.start = rows[0].at
	d.measure(rows)
	return d, nil
}

// namedDelimiter reads a first line such as sep=; which tells Excel the delimiter.
func namedDelimiter(line string) (delimiter byte, isNamed bool) {
	named, found := strings.CutPrefix(strings.Trim(line, `"`), "sep=")
	if !found || len(named) != 1 || named == " " {
		return 0, false
	}
	return named[0], true
}

func (d *delimited) whyNoRows() error {
	for s := newSplitter(d.document, d.delimiter); !s.done(); {
		if _, err := s.next(nil); err != nil {
			return err
		}
	}
	return fault.New(fault.MalformedInput, "reader.onlyEmptyCells")
}

func (d *delimited) measure(rows []record) {
	width := len(rows[0].cells)
	paddings := findPadding(d.text, rows, width)
	if slices.ContainsFunc(paddings, func(p padding) bool { return p != padding{} }) {
		d.paddings = paddings
	}
	d.allQuoted = width > 1 && !d.options.Sheet && !slices.ContainsFunc(rows, func(row record) bool {
		return slices.ContainsFunc(row.cells, func(c cell) bool { return c.kind == bare })
	})
	first := slices.Clone(rows[0].cells)
	for i := range first {
		if d.options.Sheet && first[i].kind == quoted {
			first[i].kind = textual
		}
	}
	d.found = shape{width: width, first: first, text: d.text, numbers: findNumberHabit(d.text, rows, d.delimiter)}
	d.found.numbers.typed = d.options.Sheet
}

func (d *delimited) shape() *shape { return &d.found }

func (d *delimited) scan(skipFirst bool, visit func(chunk)) error {
	s := newSplitter(d.document, d.delimiter)
	d.met = sightings{}
	if skipFirst {
		if _, err := s.next(nil); err != nil {
			return err
		}
	}
	d.lines = Lines{End: s.at}
	width := d.found.width
	part := chunk{text: d.text, columns: make([][]cell, width)}
	var cells []cell
	for rows := 0; !s.done(); {
		if !d.splitRegular(s, &part) {
			var err error
			if cells, err = d.fill(s, cells[:0]); err != nil {
				return err
			}
			for i := range part.columns {
				part.columns[i] = d.tidy(part.columns[i][:0], cells, i)
			}
		}
		rows += len(part.columns[0])
		if err := CheckSize(rows, width); err != nil {
			return err
		}
		part.done = float64(s.at-d.start) / float64(len(d.text)-d.start)
		visit(part)
	}
	d.met.quirks = s.quirks
	return nil
}

// fill reads a chunk's rows, each with as many cells as the table is wide.
func (d *delimited) fill(s *splitter, cells []cell) ([]cell, error) {
	text, width := d.text, d.found.width
	for len(cells) < chunkCells && !s.done() {
		at, from := s.at, len(cells)
		var err error
		if cells, err = s.next(cells); err != nil {
			return nil, err
		}
		if first := cells[from]; len(cells) == from+width && first.end > first.start && text[first.start] > ' ' {
			continue
		}
		row := cells[from:]
		switch used := d.usedCells(row); {
		case used > width:
			return nil, d.malformed(at, "reader.raggedRow", "cells", len(row), "first", width)
		case used == 0:
			d.met.emptyRows++
			if text[at] == '\n' || text[at] == '\r' {
				d.met.emptyLines++
			}
			if cells = cells[:from]; !d.options.KeepEmptyRows {
				continue
			}
		case len(row) < width:
			if d.met.shortRows++; d.met.shortRows == 1 {
				d.met.firstShort = at
			}
		}
		cells = resized(cells, from+width)
	}
	return cells, nil
}

// usedCells counts a row's cells up to the last that holds anything.
func (d *delimited) usedCells(row []cell) int {
	used := len(row)
	for used > 0 && isEmpty(d.text, row[used-1]) && (row[used-1].kind == bare || d.allQuoted) {
		used--
	}
	return used
}

// tidy picks one column from rows of cells, strips its padding and finds its NULLs.
func (d *delimited) tidy(column, cells []cell, place int) []cell {
	text, width, plain := d.text, d.found.width, d.paddings == nil && !d.options.Sheet
	for i := place; i < len(cells); i += width {
		c := cells[i]
		if !plain || mayBeNull(text, c) {
			c = d.tidyCell(c, place)
		}
		column = append(column, c)
	}
	return column
}

// mayBeNull is a quick test that every empty cell and every one of nullWords passes.
func mayBeNull(text string, c cell) bool {
	return c.end-c.start <= 4 && (c.start == c.end || text[c.start]|0x20 == 'n' || text[c.start] == '\\')
}

func (d *delimited) tidyCell(c cell, place int) cell {
	if c.kind == bare && d.paddings != nil {
		from, to := d.paddings[place].strip(c.raw(d.text))
		c.start, c.end = c.start+uint32(from), c.start+uint32(to)
		d.met.spacesInData = d.met.spacesInData || table.TrimControls(c.raw(d.text)) != c.raw(d.text)
	}
	switch word := nullWord(c.raw(d.text)); {
	case c.kind == null:
	case c.kind == bare && c.start == c.end:
		return cell{}
	case c.kind == bare && word >= 0:
		d.met.bareWords |= 1 << word
		return cell{}
	case c.kind == quoted && d.options.Sheet:
		c.kind = textual
	case word >= 0:
		d.met.quotedWords |= 1 << word
	case c.start == c.end:
		if d.met.emptyText = true; d.allQuoted {
			c.kind = blank
		}
	}
	return c
}

func (d *delimited) explain(result *Table, columns []*column) {
	result.noteEmptyRows(d.met.emptyRows, d.options.KeepEmptyRows)
	if d.met.shortRows > 0 {
		result.note("reader.filledShortRows", "rows", d.met.shortRows, "line", lineAt(d.text, d.met.firstShort))
	}
	if d.backslashes {
		result.note("reader.backslashEscapes")
	}
	if d.paddings != nil {
		result.note("reader.removedPadding")
	}
	for word, spelling := range nullWords {
		if d.met.bareWords&(1<<word) != 0 && spelling != "NULL" {
			result.note("reader.nullSpelling", "spelling", spelling)
		}
	}
	d.instructSpark(result, columns)
}
