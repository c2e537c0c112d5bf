// Package sparkjson reads flat JSON records as spark.read.json does, and refuses what Spark would call corrupt.
package sparkjson

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/sparkcsv"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// record has the values of one object as they are written.
type record map[string]json.RawMessage

// Read reads the files in a payload. With no schema, it infers one from every row.
func Read(
	payload []byte, files []datasource.Stored, schema table.Schema, given map[string]string,
) (read sparkcsv.Table, _ error) {
	for _, name := range table.SortedKeys(given) {
		if name != "multiline" && name != "dateformat" && name != "timestampformat" {
			return read, fault.Unsupported("json.option", "name", name)
		}
	}
	parse, err := sparkcsv.CellParser(given)
	if err != nil {
		return read, err
	}
	var records []record
	for _, file := range files {
		own, starts, err := readRecords(file.Content(payload), strings.EqualFold(given["multiline"], "true"))
		if err != nil {
			return read, fault.Unsupported("json.notRows")
		}
		records, read.Parts = append(records, own...), append(read.Parts, file.Part(len(own), starts))
	}
	if read.Schema = schema; schema == nil {
		read.Schema = infer(records)
	}
	read.Rows, err = expr.TryMap(records, func(r record) ([]any, error) {
		return expr.TryMap(read.Schema, func(f table.Field) (any, error) {
			return convert(r[f.Name], f, schema == nil, parse)
		})
	})
	return read, err
}

func readRecords(content []byte, multiLine bool) (records []record, starts []uint32, err error) {
	document := bytes.TrimSpace(bytes.TrimPrefix(content, []byte(datasource.ByteOrderMark)))
	if multiLine && len(document) > 0 {
		if document[0] != '[' {
			document = []byte("[" + string(document) + "]")
		}
		err = json.Unmarshal(document, &records)
		return records, nil, err
	}
	starts = datasource.AppendLineStarts([]uint32{}, content)
	records, err = expr.TryMap(starts, func(start uint32) (r record, err error) {
		line := content[start:]
		if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
			line = line[:end]
		}
		err = json.Unmarshal(line, &r)
		return r, err
	})
	return records, starts, err
}

func typeOf(value json.RawMessage) table.Type {
	text := string(value)
	digits := strings.TrimPrefix(text, "-")
	_, overflow := strconv.ParseInt(text, 10, 64)
	switch {
	case text == "" || text == "null":
		return table.NullType
	case text == "true" || text == "false":
		return table.BooleanType
	case strings.ContainsAny(text[:1], `"[{`):
		return table.StringType
	case overflow == nil:
		return table.LongType
	case len(digits) <= table.MaxPrecision && strings.Trim(digits, "0123456789") == "":
		return table.DecimalType(len(digits), 0)
	}
	return table.DoubleType
}

// infer lists the columns by name, and makes text of one whose values have no type in common.
func infer(records []record) (schema table.Schema) {
	types := map[string]table.Type{}
	for _, r := range records {
		for name, value := range r {
			common, found := function.Coercion{Mode: expr.Legacy}.CommonType(types[name], typeOf(value))
			if types[name] = common; !found {
				types[name] = table.StringType
			}
		}
	}
	for _, name := range table.SortedKeys(types) {
		if types[name].Kind == table.Null {
			types[name] = table.StringType
		}
		schema = append(schema, table.Field{Name: name, Type: types[name], Nullable: true})
	}
	return schema
}

// convert gives nil for a value that does not fit.
func convert(value json.RawMessage, field table.Field, isInferred bool, parse sparkcsv.Parser) (any, error) {
	own, text, t := typeOf(value), string(value), field.Type
	isQuoted := strings.HasPrefix(text, `"`)
	if isQuoted {
		if err := json.Unmarshal(value, &text); err != nil {
			return nil, err
		}
	}
	switch {
	case t.IsNested() || isInferred && own.Kind == table.String && !isQuoted:
		return nil, fault.Unsupported("json.nestedColumn", "column", field.Name)
	case own.Kind == table.Null:
		return nil, nil
	case t.Kind == table.String:
		return text, nil
	case t.IsTemporal() && isQuoted, t.Kind == table.Boolean && own.Kind == table.Boolean,
		t.IsIntegral() && own.Kind == table.Long, t.IsNumeric() && !t.IsIntegral() && own.IsNumeric():
		return parse(text, t)
	case t.IsIntegral() || t.Kind == table.Boolean:
		return nil, nil
	}
	return nil, fault.Unsupported("json.valueAsType", "value", string(value), "type", t)
}
