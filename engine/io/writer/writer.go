// Package writer writes tables as text for other programs.
package writer

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/table"
)

// dialect is one way to write rows as delimited text.
type dialect struct {
	delimiter byte
	null      string
	// appendText writes a name or a value that may hold anything.
	appendText func(out []byte, text string) []byte
}

func (d dialect) write(out []byte, schema table.Schema, rows table.Batch) []byte {
	for i, field := range schema {
		out = append(d.appendText(out, field.Name), d.end(i, schema))
	}
	for row := range rows.Rows {
		for i, column := range rows.Columns {
			switch kind := column.Type.Kind; {
			case column.IsNull(row):
				out = append(out, d.null...)
			case kind == table.String:
				out = d.appendText(out, column.Strings().At(row))
			case kind == table.Long:
				out = strconv.AppendInt(out, table.Values[int64](column)[row], 10)
			case column.Type.IsNested() || kind == table.Binary:
				out = d.appendText(out, table.Format(column.Type, column.Value(row)))
			default:
				out = append(out, table.Format(column.Type, column.Value(row))...)
			}
			out = append(out, d.end(i, schema))
		}
	}
	return out
}

func (d dialect) end(column int, schema table.Schema) byte {
	if column == len(schema)-1 {
		return '\n'
	}
	return d.delimiter
}

func appendQuoted(out []byte, text string) []byte {
	return append(append(append(out, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// appendField quotes whatever a reader could take for NULL, for padding or for the end of a cell.
func appendField(out []byte, text string) []byte {
	if text == "" || text == "NULL" || text == "null" || text == `\N` || text[0] == '#' ||
		strings.Trim(text, " ") != text || strings.ContainsAny(text, ",;|\t\"\r\n") {
		return appendQuoted(out, text)
	}
	return append(out, text...)
}

// CSV writes a file for data tools. NULL is an empty cell, and empty text is "".
// It also gives the number of cells that it has guarded against running as formulas.
func CSV(schema table.Schema, rows table.Batch) (file []byte, guarded int) {
	var formulas guard
	csv := dialect{',', "", func(out []byte, text string) []byte { return appendField(out, formulas.text(text)) }}
	if len(schema) == 1 {
		csv.null = "NULL" // an empty line would be skipped
	}
	const byteOrderMark = "\ufeff"
	file = csv.write([]byte(byteOrderMark), schema, rows)
	// Excel needs the mark to take the file for UTF-8.
	if body := file[len(byteOrderMark):]; !slices.ContainsFunc(body, func(b byte) bool { return b >= utf8.RuneSelf }) {
		file = body
	}
	return file, formulas.cells
}

// Cells writes tab-separated text to paste into a spreadsheet, guarded as CSV is.
func Cells(schema table.Schema, rows table.Batch) (text []byte, guarded int) {
	var formulas guard
	text = dialect{'\t', "", func(out []byte, text string) []byte {
		if text = formulas.text(text); strings.ContainsAny(text, "\t\"\r\n") {
			return appendQuoted(out, text)
		}
		return append(out, text...)
	}}.write(nil, schema, rows)
	return text, formulas.cells
}
