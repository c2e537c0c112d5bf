package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/session/catalog"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// A table of the catalog keeps its rows in memory, and is planned as the files that Spark would have written.

func (s *Session) createTable(create parser.CreateTable) error {
	switch {
	case !slices.Contains([]string{"parquet", "orc", "json"}, create.Format):
		return fault.Unsupported("session.tableFormat", "format", create.Format)
	case create.Schema != nil && create.Query != nil:
		return fault.New("_LEGACY_ERROR_TEMP_0035", "session.columnsAndQuery")
	case create.Schema == nil && create.Query == nil:
		return fault.New("UNABLE_TO_INFER_SCHEMA", "session.noColumnsOrQuery")
	case create.Temporary:
		rows, err := s.Analyze(frame.New(frame.Read{Table: emptyTable(create.Schema, create.Format, nil)}))
		if err = cmp.Or(err, s.CheckUnique(s.NewColumns(create.Schema))); err != nil {
			return err
		}
		return s.Catalog.AddTemporary(&analyze.Relation{Path: create.Path, Plan: rows}, create.Replaces)
	}
	existing := onExisting(false, create.IfNotExists)
	return s.Catalog.Create(create.Path, existing, func(path []string) (*analyze.Relation, error) {
		return s.defineTable(create, path)
	})
}

func (s *Session) defineTable(create parser.CreateTable, path []string) (_ *analyze.Relation, err error) {
	schema := create.Schema
	var rows plan.Node
	if create.Query != nil {
		if rows, err = s.Analyze(create.Query); err != nil {
			return nil, err
		}
		schema = expr.Schema(rows.Output())
	}
	if err := s.CheckUnique(s.NewColumns(schema)); err != nil {
		return nil, err
	}
	created := &analyze.Relation{Path: path, Table: emptyTable(schema, create.Format, path)}
	for _, field := range schema {
		if changesWhenStored(field.Type, create.Format) {
			return nil, fault.Unsupported("session.columnTypeInFormat", "type", field.Type, "format", create.Format)
		}
	}
	if rows != nil {
		err = s.write(created, rows, false)
	}
	return created, err
}

// changesWhenStored is true of what a format cannot hold, or would give back otherwise.
func changesWhenStored(t table.Type, format string) bool {
	isLossy := t.Kind == table.Timestamp || t.Kind == table.Map && t.Element().Type.Fields[0].Type.Kind != table.String
	return t.Kind == table.Null || format == "json" && isLossy ||
		slices.ContainsFunc(t.Fields, func(field table.Field) bool { return changesWhenStored(field.Type, format) })
}

func emptyTable(schema table.Schema, format string, path []string) *frame.Table {
	stored := nullable(schema)
	identifier := strings.Join(path, ".")
	file := &table.File{Name: identifier, Format: format, IsEstimated: true}
	source := &table.Source{Schema: stored, Held: table.Empty(stored.Types()), File: file}
	return &frame.Table{Identifier: identifier, Source: source}
}

// nullable is how Spark reads any file.
func nullable(schema table.Schema) table.Schema {
	return expr.Map(schema, func(field table.Field) table.Field {
		if field.Nullable = true; field.Type.Kind == table.Map {
			entry := nullable(field.Type.Element().Type.Fields)
			field.Type = table.MapType(entry[0].Type, entry[1])
		} else {
			field.Type.Fields = nullable(field.Type.Fields)
		}
		return field
	})
}

func (s *Session) writable(path []string) (*analyze.Relation, error) {
	target, err := s.Lookup(path)
	if err == nil && target.Table == nil {
		return nil, fault.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "session.notATable",
			"name", strings.Join(path, "."))
	}
	return target, err
}

func (s *Session) truncate(path []string) error {
	target, err := s.writable(path)
	if err != nil {
		return err
	}
	return s.write(target, plan.Empty(s.NewColumns(target.Table.Source.Schema)), true)
}

func (s *Session) insert(insert parser.Insert) error {
	if view, err := s.Catalog.Lookup(insert.Path); err == nil && catalog.IsTemporary(view) {
		return fault.Unsupported("session.insertIntoTemporaryView")
	}
	target, err := s.writable(insert.Path)
	if err != nil {
		return err
	}
	rows, err := s.Analyze(insert.Query)
	if err == nil {
		rows, err = s.Assign(rows, target.Table.Source.Schema, insert.Columns)
	}
	if err != nil {
		return err
	}
	if insert.Overwrites && reads(rows, target.Table) {
		return fault.New("UNSUPPORTED_OVERWRITE.TABLE", "session.overwritesItsInput", "table", target.Table.Identifier)
	}
	err = s.write(target, plan.ClaimAll(rows, insert.Query), insert.Overwrites)
	if err != nil && fault.From(err).Condition == "CAST_OVERFLOW" {
		// The query's own casts have been tried by themselves, so this is one into a column.
		if _, own := s.Execute(s.Analyzed(insert.Query), s.Settings, MaxCollected); own == nil {
			return fault.Of("CAST_OVERFLOW_IN_TABLE_INSERT", fault.From(err).Text)
		}
	}
	return err
}

func reads(root plan.Node, input *frame.Table) (found bool) {
	plan.Visit(root, func(node plan.Node) {
		scan, isScan := node.(*plan.Scan)
		found = found || isScan && scan.Table == input
	})
	return found
}

// write adds a file for each partition that has rows.
func (s *Session) write(target *analyze.Relation, rows plan.Node, overwrites bool) error {
	e, err := s.Execute(rows, s.Settings, MaxCollected)
	if err != nil {
		return err
	}
	source, file := *target.Table.Source, *target.Table.Source.File
	if overwrites {
		source.Held, file.Parts = table.Empty(source.Schema.Types()), nil
	}
	if (source.Held.Rows+e.Rows.Rows)*len(source.Schema) > MaxCollected {
		return fault.New(fault.LimitExceeded, "session.tableTooLarge", "limit", MaxCollected)
	}
	for _, count := range e.Result.Partitions() {
		if count > 0 {
			const footerBytesPerColumn = 250
			bytes := footerBytesPerColumn*len(source.Schema) + int(e.Rows.StoredBytes())*count/e.Rows.Rows
			part := table.Part{Path: fmt.Sprintf("part-%05d", len(file.Parts)), Bytes: int64(bytes), Rows: count}
			file.Parts = append(slices.Clip(file.Parts), part)
		}
	}
	source.Held, source.File = table.Concat(source.Schema.Types(), []table.Batch{source.Held, e.Rows}), &file
	target.Table.Source = &source
	s.emptyCachesOf(target.Table)
	return nil
}
