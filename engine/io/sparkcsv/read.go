// Package sparkcsv reads CSV as spark.read.csv does, quirks included.
// Unlike package reader, it guesses nothing that Spark does not.
package sparkcsv

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Table is the rows of some files, in the form that columns give.
type Table struct {
	Schema table.Schema
	Rows   [][]any
	Parts  []table.Part
}

// Read reads the files in a payload. With no schema, it finds one as the options say.
func Read(
	payload []byte, files []datasource.Stored, schema table.Schema, given map[string]string, caseSensitive bool,
) (read Table, _ error) {
	o, err := parseOptions(given)
	if err != nil {
		return read, err
	}
	var records []record
	var first record
	var largest int64
	for _, file := range files {
		own, err := o.records(o.decode(string(file.Content(payload))))
		if err != nil {
			return read, err
		}
		// The columns come from the file that Spark reads first.
		if len(own) > 0 && file.Bytes > largest {
			first, largest = own[0], file.Bytes
		}
		starts := o.lineStarts(file.Content(payload))
		if o.header && len(own) > 0 {
			own, starts = own[1:], starts[min(1, len(starts)):]
		}
		records, read.Parts = append(records, own...), append(read.Parts, file.Part(len(own), starts))
	}
	if largest > 0 {
		schema, read.Rows, err = o.rows(records, first, schema, caseSensitive)
	}
	read.Schema = schema
	return read, err
}

func (o options) rows(
	records []record, first record, schema table.Schema, caseSensitive bool,
) (_ table.Schema, _ [][]any, err error) {
	if schema == nil {
		schema = o.columns(first.cells, caseSensitive)
		for c := 0; c < len(schema) && o.inferSchema && err == nil; c++ {
			schema[c].Type, err = o.infer(records, c, first.line)
		}
	}
	rows := make([][]any, len(records))
	for r := 0; r < len(rows) && err == nil; r++ {
		rows[r] = make([]any, len(schema))
		for c := 0; c < len(schema) && err == nil; c++ {
			if cell := o.cell(records[r], c); cell != nil {
				rows[r][c], err = o.convert(*cell, schema[c].Type)
			}
		}
	}
	return schema, rows, err
}

func (o options) cell(r record, place int) *string {
	if place >= len(r.cells) || r.cells[place] == nil || *r.cells[place] == o.nullValue {
		return nil
	}
	return r.cells[place]
}

// columns puts a column's place after a name that is there twice, and after _c where there is none.
func (o options) columns(header []*string, caseSensitive bool) table.Schema {
	schema := make(table.Schema, len(header))
	for i, name := range header {
		isTwin := func(other *string) bool {
			return other != nil && other != name &&
				(*other == *name || !caseSensitive && strings.EqualFold(*other, *name))
		}
		schema[i] = table.Field{Name: "_c" + strconv.Itoa(i), Type: table.StringType, Nullable: true}
		if o.header && name != nil && *name != "" && *name != o.nullValue {
			if schema[i].Name = *name; slices.ContainsFunc(header, isTwin) {
				schema[i].Name += strconv.Itoa(i)
			}
		}
	}
	return schema
}

// infer tries each type in Spark's order, from the one that the rows so far need.
func (o options) infer(records []record, place int, header string) (table.Type, error) {
	candidates := []table.Type{
		table.IntType, table.LongType, {Kind: table.Decimal}, table.DoubleType,
		table.DateType, table.TimestampType, table.BooleanType,
	}
	found := table.NullType
	for _, r := range records {
		cell := o.cell(r, place)
		if cell == nil || *cell == "" || o.header && !o.multiLine && r.line == header {
			continue
		}
		own := table.StringType
		for _, t := range candidates {
			if t.Kind == table.Decimal {
				digits := strings.TrimLeft(strings.TrimLeft(*cell, "+-"), "0")
				whole := strings.TrimSuffix(digits, ".")
				t = table.DecimalType(max(1, len(whole)), 0)
				if t.Precision > table.MaxPrecision || strings.Trim(whole, "0123456789") != "" {
					continue
				}
			}
			value, err := o.recognise(*cell, t)
			if err != nil {
				return found, err
			}
			if value != nil {
				own = t
				break
			}
		}
		if found = wider(found, own); found.Kind == table.String {
			break
		}
	}
	if found.Kind == table.Null {
		return table.StringType, nil
	}
	return found, nil
}

func wider(a, b table.Type) table.Type {
	if common, ok := (function.Coercion{Mode: expr.Legacy}).CommonType(a, b); ok {
		return common
	}
	return table.StringType
}

// recognise tells whether a cell suggests a type. Spark infers fewer forms of date than it can read.
func (o options) recognise(cell string, t table.Type) (any, error) {
	if t.Kind == table.Date && o.dateFormat == "" {
		if len(cell) != len("2024-01-31") {
			return nil, nil
		}
		return byPattern(cell, "yyyy-MM-dd", t)
	}
	return o.convert(cell, t)
}

// Parser gives nil for a cell that does not fit.
type Parser func(cell string, t table.Type) (any, error)

// CellParser reads single values by some options. Spark's JSON has the same dates and numbers as its CSV.
func CellParser(given map[string]string) (Parser, error) {
	o, err := parseOptions(given)
	return o.convert, err
}

// convert gives nil for a cell that does not fit.
func (o options) convert(cell string, t table.Type) (any, error) {
	switch {
	case t.IsNested() || t.Kind == table.Null:
		return nil, fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "csv.columnType", "type", t.SQL())
	case t.Kind == table.Boolean && !strings.EqualFold(cell, "true") && !strings.EqualFold(cell, "false"),
		(t.IsIntegral() || t.Kind == table.Decimal) && cell != table.TrimControls(cell):
		return nil, nil
	case t.Kind == table.TimestampNTZ && hasZone(cell):
		return nil, nil
	case t.Kind == table.Decimal:
		cell = strings.ReplaceAll(cell, ",", "")
	case t.IsFloating():
		specials := map[string]float64{o.nanValue: math.NaN(), o.positiveInf: math.Inf(1), o.negativeInf: math.Inf(-1)}
		if special, ok := specials[cell]; ok {
			return special, nil
		}
		// Of the words for special numbers, Java parses only NaN and Infinity.
		word := strings.TrimLeft(table.TrimControls(cell), "+-")
		if word > "9" && word[0] > '9' && word != "NaN" && word != "Infinity" {
			return nil, nil
		}
	case t.Kind == table.Date && o.dateFormat != "":
		return byPattern(cell, o.dateFormat, t)
	case t.Kind == table.Timestamp && o.timestampFormat != "":
		return byPattern(cell, o.timestampFormat, t.In(o.zone))
	case t.Kind == table.Timestamp && isTimeOfDay(cell):
		return nil, fault.Unsupported("csv.timeOfDay", "value", cell)
	}
	if value, problem := table.Parse(t.In(o.zone), cell); problem == nil {
		return value, nil
	}
	return nil, nil
}

// hasZone is true of a time that means the same instant wherever it is read.
func hasZone(cell string) bool {
	here, _ := table.Parse(table.TimestampType, cell)
	there, _ := table.Parse(table.TimestampType.In(table.FindZone("+01")), cell)
	return here == there
}

func isTimeOfDay(cell string) bool {
	_, err := table.ParseTimestamp("2000-01-01 " + strings.TrimPrefix(cell, "T"))
	return err == nil && strings.Contains(cell, ":")
}

func byPattern(cell, pattern string, t table.Type) (any, error) {
	call := expr.Apply("try_to_"+t.String(), expr.Text(cell), expr.Text(pattern))
	call.Zone = t.Zone
	call, err := function.Resolve(call, expr.ANSI)
	if err == nil {
		call, err = function.Fold(call)
	}
	if err != nil {
		return nil, err
	}
	return call.Value, nil
}
