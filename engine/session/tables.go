package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/session/catalog"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// A table of the catalog keeps its rows in memory, and is planned as the files that Spark would have written.

// DefaultFormat is that of a table which names none.
func (s *Session) DefaultFormat(path []string) string {
	if s.IsDatabricks || !s.Catalog.IsSparks(path) {
		return "delta"
	}
	return "parquet"
}

func (s *Session) createTable(create parser.CreateTable) error {
	layout, err := Layout{
		cmp.Or(create.Format, s.DefaultFormat(create.Path)), create.PartitionBy, create.Buckets, create.Options,
	}.forFiles()
	switch {
	case err != nil:
		return err
	case create.Schema != nil && create.Query != nil:
		return fault.New("_LEGACY_ERROR_TEMP_0035", "session.columnsAndQuery")
	case create.Replaces && !create.Temporary && !layout.IsTransactional():
		return fault.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "session.replaceTable", "format", layout.Format)
	case create.Query == nil && create.Options["path"] != "" && s.Samples != nil:
		if found, err := s.Samples.Located(create, layout); err != nil || found != nil {
			return s.addLocated(create, found, err)
		}
	}
	schema, rows := create.Schema, plan.Node(nil)
	if create.Query != nil {
		if rows, err = s.Analyze(create.Query); err != nil {
			return err
		}
		schema = expr.Schema(rows.Output())
	}
	switch {
	case schema == nil:
		return fault.New("UNABLE_TO_INFER_SCHEMA", "session.noColumnsOrQuery")
	case create.Temporary:
		return s.addLocated(create, s.newStored("", schema, layout).Table, s.CheckUnique(s.NewColumns(schema)))
	case create.Replaces && s.Catalog.Permanent(create.Path) != nil:
		return s.replaceTable(create.Path, schema, rows, layout, nil)
	}
	return s.addTable(create.Path, schema, rows, layout, onExisting(false, create.IfNotExists))
}

// addLocated gives a name to rows that are there already.
func (s *Session) addLocated(create parser.CreateTable, rows *frame.Table, err error) error {
	if err != nil {
		return err
	} else if create.Temporary {
		scan, _ := s.Analyze(frame.New(frame.Read{Table: rows}))
		return s.Catalog.AddTemporary(&analyze.Relation{Path: create.Path, Plan: scan}, create.Replaces)
	}
	existing := onExisting(false, create.IfNotExists)
	return s.Catalog.Create(create.Path, existing, func(path []string) (*analyze.Relation, error) {
		rows.Identifier = strings.Join(path, ".")
		return &analyze.Relation{Path: path, Table: rows}, nil
	})
}

// addTable makes an empty one if the rows are nil.
func (s *Session) addTable(
	path []string, schema table.Schema, rows plan.Node, layout Layout, existing catalog.Existing,
) error {
	return s.Catalog.Create(path, existing, func(path []string) (*analyze.Relation, error) {
		stored, err := s.defineTable(path, schema, rows, layout)
		if err != nil {
			return nil, err
		}
		return &analyze.Relation{Path: path, Table: stored.Table}, nil
	})
}

func (s *Session) defineTable(path []string, schema table.Schema, rows plan.Node, layout Layout) (*Stored, error) {
	err := cmp.Or(s.CheckUnique(s.NewColumns(schema)), s.checkLayout(schema, layout, "COLUMN_NOT_DEFINED_IN_TABLE"))
	if err != nil {
		return nil, err
	}
	// Spark's own formats put the partition columns last.
	if layout.PartitionBy != nil && !layout.IsTransactional() {
		places := append(s.dataPlaces(schema, layout), s.placesIn(schema, layout.PartitionBy)...)
		if schema = pick(schema, places); rows != nil {
			columns := expr.Map(places, func(place int) *expr.Expr { return rows.Output()[place] })
			rows = plan.Claim(plan.NewProject(rows, columns), rows.Origin())
		}
	}
	stored := s.newStored(strings.Join(path, "."), schema, layout)
	if stored.Table.Identifier, stored.Line = stored.Name, s.Line; rows != nil {
		if err := s.write(stored, rows, nil); err != nil {
			return nil, err
		}
	}
	s.Stored = append(s.Stored, stored)
	return stored, nil
}

func (s *Session) replaceTable(
	path []string, schema table.Schema, rows plan.Node, layout Layout, options map[string]string,
) error {
	relation := s.Catalog.Permanent(path)
	if relation.Table == nil {
		return errNotATable(path)
	}
	old := s.storedOf(relation.Table)
	if old.IsTransactional() && rows != nil && s.hasSameColumns(old, &Stored{Layout: layout, Schema: schema}) {
		return s.write(old, rows, s.overwriting(old, options))
	} else if !layout.IsTransactional() && rows != nil && tablesOf(rows)[old.Table] {
		return errOverwritesItsInput(old)
	}
	stored, err := s.defineTable(relation.Path, schema, rows, layout)
	if err == nil {
		old.Format, relation.Table = layout.Format, stored.Table
		s.Delete(old)
	}
	return err
}

func (s *Session) drop(drop parser.Drop) error {
	found, _ := s.Catalog.Lookup(drop.Path)
	if found == nil && !drop.IfExists {
		found, _ = s.Lookup(drop.Path)
	}
	if err := s.Catalog.Drop(drop); err != nil || found == nil || found.Table == nil {
		return err
	}
	// The files of a table with a location of its own stay.
	if stored := s.storedOf(found.Table); !slices.Contains(slices.Collect(maps.Values(s.folders)), stored) {
		s.Delete(stored)
	}
	return nil
}

func errNotATable(path []string) error {
	return fault.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "session.notATable", "name", strings.Join(path, "."))
}

func errOverwritesItsInput(target *Stored) error {
	return fault.New("UNSUPPORTED_OVERWRITE.TABLE", "session.overwritesItsInput", "table", target.Name)
}

func (s *Session) writable(path []string) (*Stored, error) {
	target, err := s.Lookup(path)
	switch {
	case err != nil:
		return nil, err
	case target.Table == nil:
		return nil, errNotATable(path)
	}
	return s.storedOf(target.Table), nil
}

func (s *Session) truncate(path []string) error {
	target, err := s.writable(path)
	if err == nil {
		target.contents, target.Line = &contents{}, s.Line
		s.emptyCachesOf(target.Table)
	}
	return err
}

// Insert is INSERT, and insertInto with its options.
func (s *Session) Insert(insert parser.Insert, options map[string]string) error {
	if view, err := s.Catalog.Lookup(insert.Path); err == nil && catalog.IsTemporary(view) {
		return fault.Unsupported("session.insertIntoTemporaryView")
	}
	target, err := s.writable(insert.Path)
	if err != nil {
		return err
	}
	rows, err := s.Analyze(insert.Query)
	if err != nil {
		return err
	}
	names := insert.Columns
	if insert.ByName {
		names = expr.Map(rows.Output(), func(column *expr.Expr) string { return column.Name })
	}
	var replaces replacement
	if insert.Overwrites {
		isWhole := !s.isDynamic(options) || target.PartitionBy == nil
		if isWhole && !target.IsTransactional() && !s.IsDatabricks && tablesOf(rows)[target.Table] {
			return errOverwritesItsInput(target)
		}
		replaces = s.overwriting(target, options)
	}
	if insert.Partition != nil {
		var folders []string
		if rows, names, folders, err = s.withPartition(target, rows, names, insert.Partition); err != nil {
			return err
		}
		if insert.Overwrites && !s.isDynamic(options) {
			replaces = func(old DataFile, _ []DataFile) bool {
				return !slices.ContainsFunc(folders, func(folder string) bool { return !strings.Contains("/"+old.Path, folder) })
			}
		}
	}
	return s.insertRows(target, rows, names, replaces)
}

// withPartition adds the values of a PARTITION clause as columns, and gives the folders that they name.
func (s *Session) withPartition(
	target *Stored, rows plan.Node, names []string, values []*expr.Expr,
) (_ plan.Node, _, folders []string, _ error) {
	list, fixed := rows.Output(), expr.Map(values, func(alias *expr.Expr) string { return alias.Name })
	places := s.placesIn(target.Schema, fixed)
	if slices.Contains(places, -1) {
		return nil, nil, nil, fault.New("NON_PARTITION_COLUMN", "session.noSuchLayoutColumn",
			"column", expr.Quote(fixed[slices.Index(places, -1)]))
	}
	for i, alias := range values {
		field := target.Schema[places[i]]
		value, err := s.Resolve(alias.Args[0].CastTo(field.Type), rows)
		if err == nil {
			value, err = function.Fold(value)
		}
		if err != nil {
			return nil, nil, nil, err
		}
		_, folder := datasource.Folder(field.Name, field.Type, value.Value)
		list, folders = append(list, value.As(field.Name, s.NewID())), append(folders, "/"+folder)
	}
	if names == nil {
		others := pick(target.Schema, s.dataPlaces(target.Schema, Layout{PartitionBy: fixed}))
		names = expr.Map(others, func(field table.Field) string { return field.Name })
	}
	return plan.Claim(plan.NewProject(rows, list), rows.Origin()), slices.Concat(names, fixed), folders, nil
}

func (s *Session) insertRows(target *Stored, rows plan.Node, names []string, replaces replacement) error {
	assigned, err := s.Assign(rows, target.Schema, names)
	if err != nil {
		return err
	}
	err = s.write(target, plan.ClaimAll(assigned, rows.Origin()), replaces)
	if err != nil && fault.From(err).Condition == "CAST_OVERFLOW" {
		// If the query runs well by itself, the cast that overflowed was one into a column of the table.
		if _, own := s.Execute(rows, s.Settings, MaxStored); own == nil {
			return fault.Of("CAST_OVERFLOW_IN_TABLE_INSERT", fault.From(err).Text)
		}
	}
	return err
}
