package scenario

import (
	"errors"
	"fmt"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// Limits on a table that is written out in a scenario.
const (
	MaxColumns = 1000
	MaxCells   = 1_000_000
)

// Loaded finds a table that was loaded from a file.
type Loaded func(ref string) (*table.Source, error)

// Frame is the table before its steps. Side is "left" or "right".
func (t *Table) Frame(side string, loaded Loaded, settings conf.Settings) (_ *frame.Frame, err error) {
	input := &frame.Table{Name: t.Name, Side: side}
	if t.Partitions != nil {
		if err := conf.CheckPartitions(*t.Partitions, "A table's partitions"); err != nil {
			return nil, fault.In(err, side+".partitions")
		}
		input.Partitions = *t.Partitions
	}
	switch isWritten := t.Schema != "" || t.Rows != nil; {
	case table.Bit(isWritten)+table.Bit(t.Ref != "")+table.Bit(t.Generate != nil) != 1:
		return nil, invalid(side, "The %s table needs a schema and rows, or a ref, or a generator, and only one of those.", side)
	case t.Generate != nil:
		return t.Generate.frame(input, settings)
	case isWritten:
		input.Source, err = t.source(side)
	default:
		input.Source, err = loaded(t.Ref)
	}
	return frame.New(frame.Read{Table: input}).Keep(t.Name, "").In(side), fault.In(err, side)
}

func (t *Table) source(side string) (*table.Source, error) {
	schema, err := parser.Schema(t.Schema, side+".schema")
	switch {
	case err != nil:
		return nil, err
	case len(schema) > MaxColumns || len(schema)*len(t.Rows) > MaxCells:
		return nil, fault.New(fault.LimitExceeded, "A table in a scenario may have at most %d columns and %d cells. Load a larger one from a file.", MaxColumns, MaxCells)
	}
	for r, row := range t.Rows {
		if len(row) != len(schema) {
			return nil, invalid(fmt.Sprintf("%s.rows.%d", side, r), "Row %d of %s has %s, but the table has %s.", r+1, t.Name, table.Count(len(row), "cell"), table.Count(len(schema), "column"))
		}
	}
	rows := table.Batch{Rows: len(t.Rows)}
	for c, field := range schema {
		if field.Type.IsNested() {
			return nil, fault.In(fault.Unsupported("Typing in a column of the type %s", field.Type), side+".schema")
		}
		column := table.NewBuilder(field.Type, len(t.Rows))
		for r, row := range t.Rows {
			value, problem := parseCell(row[c], field)
			if problem != nil {
				problem.Message = fmt.Sprintf("In row %d of %s, %s", r+1, t.Name, problem.Message)
				return nil, fault.In(problem, fmt.Sprintf("%s.rows.%d.%d", side, r, c))
			}
			column.Append(value)
		}
		rows.Columns = append(rows.Columns, column.Finish())
	}
	return &table.Source{Schema: schema, Held: rows}, nil
}

var examples = map[table.Kind]string{table.Boolean: "true or false", table.Date: "2024-01-31", table.Timestamp: "2024-01-31 13:45:00"}

func parseCell(cell *Scalar, field table.Field) (any, *fault.Error) {
	if cell == nil && !field.Nullable {
		return nil, fault.New("FIELD_NOT_NULLABLE_WITH_NAME", "%s is NULL, but the column is declared not null.", field.Name)
	} else if cell == nil {
		return nil, nil
	}
	value, err := table.Parse(field.Type, string(*cell))
	switch {
	case errors.Is(err, table.ErrNamedZone):
		return nil, fault.Unsupported("the named time zone in '%s'", *cell)
	case err != nil:
		hint := strings.TrimSuffix(" Write it as "+examples[field.Type.Kind]+".", " Write it as .")
		return nil, fault.New("CAST_INVALID_INPUT", "'%s' does not fit %s, whose type is %s.%s", *cell, field.Name, field.Type, hint)
	case field.Type.IsTemporal():
		if year := table.TimeOf(field.Type, value.(int64)).Year(); year < 1 || year > 9999 {
			return nil, fault.New("ValueError", "'%s' is outside the years 1 to 9999, which are all that Python has.", *cell)
		}
	}
	return value, nil
}
