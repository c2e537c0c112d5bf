package api

import (
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/sql/parser"
)

type blockField = datasource.BlockField

var describeBlock = datasource.DescribeBlock

// blockSchema makes every field nullable, as Spark does for files.
func blockSchema(fields []blockField) (schema table.Schema, err error) {
	for _, field := range fields {
		t, err := typeNamed(field.Type)
		if err != nil {
			return nil, err
		}
		if t.Fields, err = blockSchema(field.Fields); err != nil {
			return nil, err
		}
		schema = append(schema, table.Field{Name: field.Name, Type: t, Nullable: true})
	}
	return schema, nil
}

// typeNamed reads a type's name, with a decimal's precision and scale.
func typeNamed(ddl string) (table.Type, error) {
	if strings.HasPrefix(ddl, "interval") || strings.HasPrefix(ddl, "string collate") {
		return parser.Type(ddl)
	}
	name, parameters, hasParameters := strings.Cut(strings.ToLower(strings.ReplaceAll(ddl, " ", "")), "(")
	kind, known := table.KindNamed(name)
	t := table.Type{Kind: kind}
	if kind == table.Decimal {
		if t.Precision = 10; hasParameters {
			precision, scale, _ := strings.Cut(strings.TrimSuffix(parameters, ")"), ",")
			t.Precision, _ = strconv.Atoi(precision)
			t.Scale, _ = strconv.Atoi(scale)
		}
		known = t.Precision >= 1 && t.Precision <= table.MaxPrecision && t.Scale >= 0 && t.Scale <= t.Precision
	}
	if !known {
		return t, fault.New("UNSUPPORTED_DATATYPE", "load.unknownType", "type", ddl)
	}
	return t, nil
}
