// Package sparkjson reads and writes JSON records as Spark does, and refuses what Spark would call corrupt.
package sparkjson

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/sparkcsv"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/jackson"
)

// idle has the options that are meant for CSV, and which Spark passes over here.
var idle = map[string]bool{"header": true, "inferschema": true}

// Read reads the files in a payload. With no schema, it infers one from every row.
func Read(
	payload []byte, files []datasource.Stored, schema table.Schema, given map[string]string,
) (read sparkcsv.Table, _ error) {
	for _, name := range table.SortedKeys(given) {
		isUsual := name == "mode" && strings.EqualFold(given[name], "permissive")
		if !slices.Contains([]string{"multiline", "dateformat", "timestampformat", sparkcsv.ZoneOption}, name) &&
			!idle[name] && !isUsual {
			return read, fault.Unsupported("json.option", "name", name)
		}
	}
	parse, err := sparkcsv.CellParser(given)
	if err != nil {
		return read, err
	}
	var records []jackson.Value
	for _, file := range files {
		own, starts, ok := readRecords(file.Content(payload), strings.EqualFold(given["multiline"], "true"))
		if !ok {
			return read, fault.Unsupported("json.notRows")
		}
		records, read.Parts = append(records, own...), append(read.Parts, file.Part(len(own), starts))
	}
	if read.Schema = schema; schema == nil {
		var inference jackson.Inference
		for _, record := range records {
			inference.Add(record)
		}
		t, _ := inference.Type()
		read.Schema = t.Fields
	}
	t := table.Type{Kind: table.Struct, Fields: read.Schema}
	converter := jackson.Converter{Temporal: parse, KeepsSource: true}
	read.Rows = expr.Map(records, func(record jackson.Value) []any { return converter.Convert(record, t).([]any) })
	return read, converter.Err
}

// readRecords gives no starts for a file that must be read whole.
func readRecords(content []byte, multiLine bool) (records []jackson.Value, starts []uint32, ok bool) {
	text := string(content)
	documents := []string{text}
	if !multiLine {
		starts = datasource.AppendLineStarts([]uint32{}, content)
		documents = expr.Map(starts, func(start uint32) string {
			if end := strings.IndexAny(text[start:], "\r\n"); end >= 0 {
				return text[start:][:end]
			}
			return text[start:]
		})
	}
	for _, document := range documents {
		if document = strings.TrimPrefix(document, datasource.ByteOrderMark); jackson.IsBlank(document) {
			continue
		}
		parsed, rest, ok := jackson.Parse(document)
		if !ok || !jackson.IsBlank(rest) {
			return nil, nil, false
		} else if parsed.Kind == jackson.Array {
			records, starts = append(records, parsed.Items...), nil
		} else {
			records = append(records, parsed)
		}
	}
	for _, record := range records {
		if record.Kind != jackson.Object {
			return nil, nil, false
		}
	}
	return records, starts, true
}

// Write gives a line for each row.
func Write(schema table.Schema, rows table.Batch) (content []byte) {
	records := table.NewStructs(table.Type{Kind: table.Struct, Fields: schema}, rows.Rows, rows.Columns, nil)
	for row := range rows.Rows {
		content = append(append(content, jackson.Write(records.Type, records.Value(row))...), '\n')
	}
	return content
}
