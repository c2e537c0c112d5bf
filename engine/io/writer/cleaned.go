package writer

import (
	"bytes"
	"strings"

	"joinlab/engine/data/table"
)

// A cleaned file is CSV that Spark reads back exactly, so no formula in it is guarded.

// sizingRows is how many rows are written at a time to measure a file.
const sizingRows = 20_000

// CleanedFile says how Spark reads what Cleaned writes.
func CleanedFile(schema table.Schema, rows table.Batch) table.File {
	null, multiLine := "NULL", false
	for i, column := range rows.Columns {
		multiLine = multiLine || strings.ContainsAny(schema[i].Name, "\r\n")
		if column.Type.Kind != table.String {
			continue
		}
		texts, longest := column.Strings(), -1
		for row := range rows.Rows {
			text := texts.At(row)
			multiLine = multiLine || strings.IndexByte(text, '\n') >= 0 || strings.IndexByte(text, '\r') >= 0
			if strings.HasPrefix(text, "NULL") && strings.TrimRight(text, "_") == "NULL" {
				longest = max(longest, len(text))
			}
		}
		// Spark reads nullValue as NULL even in quotes, so it must differ from every value in the table.
		null += strings.Repeat("_", max(0, longest+1-len(null)))
	}
	file := table.File{Format: "csv", Options: []table.Option{
		{Name: "header", Value: true}, {Name: "escape", Value: `"`}, {Name: "nullValue", Value: null},
	}}
	if multiLine {
		file.Options = append(file.Options,
			table.Option{Name: "multiLine", Value: true}, table.Option{Name: "lineSep", Value: "\n"})
	}
	part := table.Part{Rows: rows.Rows, Splittable: !multiLine}
	header := len(Cleaned(&file, schema, rows.Slice(0, 0)))
	part.Bytes = int64(header)
	for from := 0; from < rows.Rows; from += sizingRows {
		lines := Cleaned(&file, schema, rows.Slice(from, min(from+sizingRows, rows.Rows)))[header:]
		for at := 0; part.Splittable && at < len(lines); at += bytes.IndexByte(lines[at:], '\n') + 1 {
			part.LineStarts = append(part.LineStarts, uint32(part.Bytes)+uint32(at))
		}
		part.Bytes += int64(len(lines))
	}
	file.Parts = []table.Part{part}
	return file
}

// Cleaned writes the file that CleanedFile described.
func Cleaned(file *table.File, schema table.Schema, rows table.Batch) []byte {
	csv := dialect{delimiter: ',', appendText: appendField}
	for _, option := range file.Options {
		if option.Name == "nullValue" {
			csv.null, _ = option.Value.(string)
		}
	}
	return csv.write(make([]byte, 0, file.Bytes()), schema, rows)
}
