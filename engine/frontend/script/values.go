package script

import (
	"encoding/hex"
	"encoding/json"
	"strconv"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/parser"
)

// wireType is a type as Python sends and reads it. Name is DDL, or "array", "map" or "struct" with Fields.
type wireType struct {
	Name   string      `json:"name"`
	Fields []wireField `json:"fields,omitempty"`
}

type wireField struct {
	Name     string   `json:"name"`
	Type     wireType `json:"type"`
	Nullable bool     `json:"nullable"`
}

func describeType(t table.Type) wireType {
	fields := expr.Map(t.Fields, func(f table.Field) wireField {
		return wireField{f.Name, describeType(f.Type), f.Nullable}
	})
	switch t.Kind {
	case table.Map:
		return wireType{"map", fields[0].Type.Fields}
	case table.Array:
		return wireType{"array", fields}
	case table.Struct:
		return wireType{"struct", fields}
	default:
		return wireType{Name: t.String()}
	}
}

func (w wireType) decode() (table.Type, error) {
	kind, isNested := map[string]table.Kind{"array": table.Array, "map": table.Map, "struct": table.Struct}[w.Name]
	if !isNested {
		return parser.Type(w.Name)
	}
	fields, err := expr.TryMap(w.Fields, func(f wireField) (table.Field, error) {
		t, err := f.Type.decode()
		if t.Length > 0 {
			err = parser.ErrStrayLength
		}
		return table.Field{Name: f.Name, Type: t, Nullable: f.Nullable}, err
	})
	if w.Name == "map" {
		return table.MapType(fields[0].Type, fields[1]), err
	}
	return table.Type{Kind: kind, Fields: fields}, err
}

// Values travel as JSON. Dates are days and timestamps microseconds since 1970.
// Fractions are text, which loses nothing, and bytes are hex.

func decodeValue(t table.Type, value any) (any, error) {
	switch v := value.(type) {
	case json.Number:
		return v.Int64()
	case string:
		if t.Kind == table.Binary {
			bytes, err := hex.DecodeString(v)
			return string(bytes), err
		}
		parsed, err := table.Parse(t, v)
		if err != nil {
			return nil, fault.New("NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION", "script.valueDoesNotFit",
				"value", v, "type", t.SQL())
		}
		return parsed, nil
	case []any:
		for i, part := range v {
			var err error
			if v[i], err = decodeValue(partType(t, i), part); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}

func encodeValue(t table.Type, value any) any {
	switch v := value.(type) {
	case string:
		if t.Kind == table.Binary {
			return hex.EncodeToString([]byte(v))
		}
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case table.Int128:
		return table.Format(t, v)
	case []any:
		parts := make([]any, len(v))
		for i, part := range v {
			parts[i] = encodeValue(partType(t, i), part)
		}
		return parts
	}
	return value
}

func partType(t table.Type, place int) table.Type { return t.Fields[min(place, len(t.Fields)-1)].Type }

func encodeRows(batch table.Batch) [][]any {
	rows := make([][]any, batch.Rows)
	for row := range rows {
		rows[row] = make([]any, len(batch.Columns))
		for i, column := range batch.Columns {
			rows[row][i] = encodeValue(column.Type, column.Value(row))
		}
	}
	return rows
}
