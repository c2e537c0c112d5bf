package reader

import (
	"slices"
	"strings"
	"unsafe"
)

// kind is what a cell's spelling says about its type.
type kind uint8

const (
	null        kind = iota
	blank            // "" where everything is quoted: empty among text, and NULL among other types
	bare             // may be of any type
	quoted           // the same, but never NULL
	escaped          // text in which quotes are doubled
	backslashed      // text in which a backslash escapes quotes and itself
	textual          // text or a date, but not a number or a boolean
	nested           // a list or an object, as it was written
)

// cell is a piece of some text.
type cell struct {
	start, end uint32
	kind       kind
}

func (c cell) missing() bool { return c.kind <= blank }

func (c cell) hasEscapes() bool { return c.kind-escaped <= backslashed-escaped }

func (c cell) raw(text string) string { return text[c.start:c.end] }

func (c cell) value(text string) string {
	switch c.kind {
	case escaped:
		return strings.ReplaceAll(c.raw(text), `""`, `"`)
	case backslashed:
		return backslashRemover.Replace(c.raw(text))
	default:
		return c.raw(text)
	}
}

var nullWords = [...]string{"NULL", "null", `\N`}

// nullWord is the text's place in nullWords, or -1.
func nullWord(text string) int { return slices.Index(nullWords[:], text) }

// chunk is some adjacent rows of a table, by column.
type chunk struct {
	text    string
	columns [][]cell
	// done is the share of the table that has been read with it.
	done float64
}

// source is a table whose cells have been found. It can be scanned many times.
type source interface {
	shape() *shape
	// scan visits every row in order. A chunk is valid only during its visit.
	scan(skipFirst bool, visit func(chunk)) error
	// explain adds what the last scan came across to the result's notes and to its options for Spark.
	explain(result *Table, columns []*column)
}

// shape is what a format knows about its columns.
type shape struct {
	width int
	// names is nil if the first row may hold them.
	names []string
	// first is that row, as cells of text.
	first []cell
	text  string
	// positional says that the format seldom has a header, and that Spark would name its columns _1, _2.
	positional bool
	numbers    numberHabit
}

// sheet is a source that is held in memory.
type sheet struct {
	names      []string
	positional bool
	text       []byte
	columns    [][]cell
	rows       int
}

func view(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// set fills a cell of the current row.
func (s *sheet) set(column int, value string, k kind) {
	for len(s.columns) <= column {
		s.columns = append(s.columns, nil)
	}
	start := len(s.text)
	s.text = append(s.text, value...)
	s.columns[column] = append(resized(s.columns[column], s.rows), cell{uint32(start), uint32(len(s.text)), k})
}

// resized cuts cells off, or adds NULLs.
func resized(cells []cell, rows int) []cell {
	if len(cells) >= rows {
		return cells[:rows]
	}
	return append(cells, make([]cell, rows-len(cells))...)
}

func (s *sheet) endRow() error {
	s.rows++
	return CheckSize(s.rows, len(s.columns))
}

// shapedColumns has a column for each name, and in each a cell for each row.
func (s *sheet) shapedColumns() [][]cell {
	for len(s.columns) < len(s.names) {
		s.columns = append(s.columns, nil)
	}
	for i := range s.columns {
		s.columns[i] = resized(s.columns[i], s.rows)
	}
	return s.columns
}

func (s *sheet) shape() *shape {
	found := &shape{width: len(s.shapedColumns()), names: s.names, positional: s.positional, text: view(s.text)}
	for _, cells := range s.columns {
		found.first = append(found.first, cells[:min(1, s.rows)]...)
	}
	return found
}

func (s *sheet) scan(skipFirst bool, visit func(chunk)) error {
	columns := slices.Clone(s.columns)
	for i := range columns {
		if skipFirst && s.rows > 0 {
			columns[i] = columns[i][1:]
		}
	}
	visit(chunk{view(s.text), columns, 1})
	return nil
}

func (*sheet) explain(*Table, []*column) {}
