package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// The calls of Spark's DataFrameWriter.

// SaveMode says what to do if the target exists.
type SaveMode string

// The modes. Any other fails.
const (
	Append    SaveMode = "append"
	Overwrite SaveMode = "overwrite"
	Ignore    SaveMode = "ignore"
)

// forFiles leaves out the options that only say how to write, or that have no effect on rows in memory.
func (l Layout) forFiles() (Layout, error) {
	for _, option := range []string{"replacewhere", "maxrecordsperfile", "ignorenullfields"} {
		if _, isGiven := l.Options[option]; isGiven && (option != "replacewhere" || l.IsTransactional()) {
			return l, fault.Unsupported("session.writeOption", "name", option)
		}
	}
	l.Options = maps.Clone(l.Options)
	for option := range strings.FieldsSeq("path compression codec partitionoverwritemode mergeschema overwriteschema") {
		delete(l.Options, option)
	}
	return l, nil
}

// Folder gives what the script has written under a key, or nil.
func (s *Session) Folder(key string) *Stored {
	if stored := s.folders[key]; stored != nil && !stored.IsDeleted {
		return stored
	}
	return nil
}

// FolderKeys lists those under which the script has written.
func (s *Session) FolderKeys() []string { return table.SortedKeys(s.folders) }

// KeepAt makes a table the content of a folder too.
func (s *Session) KeepAt(key string, path []string) {
	if found, err := s.Catalog.Lookup(path); err == nil && found.Table != nil {
		s.folders[key] = s.storedOf(found.Table)
	}
}

// KeepSample makes a sample the content of the path that it stands for, so that the script can write there.
func (s *Session) KeepSample(key, path, format string, sample *table.Source) *Stored {
	stored := s.storedOf(&frame.Table{Source: sample})
	stored.Name, stored.IsPath, stored.Format, s.folders[key] = path, true, format, stored
	return stored
}

// Save writes to a path. The key is the same for all its spellings.
func (s *Session) Save(key, path string, rows plan.Node, given Layout, mode SaveMode) error {
	schema := expr.Schema(rows.Output())
	layout, err := given.forFiles()
	if err == nil && layout.Format != "csv" {
		err = s.CheckUnique(rows.Output())
	}
	if err = cmp.Or(err, s.checkLayout(schema, layout, "_LEGACY_ERROR_TEMP_1155")); err != nil {
		return err
	}
	old, target := s.Folder(key), s.newStored(path, schema, layout)
	target.IsPath = true
	var replaces replacement
	switch {
	case old == nil:
	case mode == Ignore:
		return nil
	case mode != Append && mode != Overwrite:
		return fault.New("PATH_ALREADY_EXISTS", "session.pathExists", "path", path)
	case mode == Append && (old.HasSample() || old.IsTransactional() && old.Format == layout.Format):
		return s.appendByName(old, rows)
	case old.IsTransactional() && s.hasSameColumns(old, target):
		return s.write(old, rows, s.overwriting(old, given.Options))
	case mode == Append || s.isDynamic(given.Options) && layout.PartitionBy != nil:
		if old.HasSample() {
			return fault.Unsupported("session.overwritePartOfSample")
		}
		if old.Format != layout.Format || !s.sameNames(old.PartitionBy, layout.PartitionBy) {
			return fault.Unsupported("session.mixedFolder", "path", path)
		}
		if old.Schema, old.Layout, target = target.Schema, layout, old; mode == Overwrite {
			replaces = s.overwriting(old, given.Options)
		}
	default:
		// Spark deletes the folder first, and so fails if the rows come from it.
		s.Delete(old)
	}
	if err := s.write(target, rows, replaces); err != nil || target == old {
		return err
	}
	s.Stored, s.folders[key] = append(s.Stored, target), target
	return nil
}

func (s *Session) sameNames(a, b []string) bool { return slices.EqualFunc(a, b, s.Settings.SameName) }

func (s *Session) hasSameColumns(a, b *Stored) bool {
	return a.Format == b.Format && s.sameNames(a.PartitionBy, b.PartitionBy) &&
		slices.EqualFunc(a.Schema, b.Schema, func(x, y table.Field) bool { return x.Name == y.Name && x.Type.Equal(y.Type) })
}

// SaveAsTable makes a table, or appends to one by the names of the columns.
func (s *Session) SaveAsTable(path []string, rows plan.Node, given Layout, mode SaveMode) error {
	layout, err := given.forFiles()
	if err != nil {
		return err
	}
	old := s.Catalog.Permanent(path)
	switch {
	case old == nil || mode != Append && mode != Overwrite:
		return s.addTable(path, expr.Schema(rows.Output()), rows, layout, onExisting(false, mode == Ignore))
	case old.Table == nil:
		return errNotATable(path)
	case mode == Overwrite:
		return s.replaceTable(path, expr.Schema(rows.Output()), rows, layout, given.Options)
	}
	target := s.storedOf(old.Table)
	if err := s.checkAppend(target, layout, len(rows.Output())); err != nil {
		return err
	}
	return s.appendByName(target, rows)
}

// checkAppend holds a write against the table's own layout. That of a sample's real table is not known.
func (s *Session) checkAppend(target *Stored, layout Layout, columns int) error {
	if target.IsTransactional() || s.originals[target] != nil {
		return nil
	}
	ours, theirs := *cmp.Or(target.Buckets, &table.Buckets{}), *cmp.Or(layout.Buckets, &table.Buckets{})
	switch {
	case layout.Format != target.Format:
		return fault.New("_LEGACY_ERROR_TEMP_1159", "session.otherFormat", "table", target.Name, "format", target.Format)
	case columns != len(target.Schema):
		return fault.New("_LEGACY_ERROR_TEMP_1161", "analyze.insertArity", "columns", len(target.Schema), "given", columns)
	case !s.sameNames(target.PartitionBy, layout.PartitionBy):
		return fault.New("_LEGACY_ERROR_TEMP_1163", "session.otherLayout", "table", target.Name, "call", "partitionBy")
	case ours.Count != theirs.Count || !s.sameNames(ours.Keys, theirs.Keys) ||
		!s.sameNames(ours.SortKeys, theirs.SortKeys):
		return fault.New("_LEGACY_ERROR_TEMP_1164", "session.otherLayout", "table", target.Name, "call", "bucketBy")
	}
	return nil
}

// appendByName leaves NULL in the columns that the rows lack, which only a transactional table lets pass.
func (s *Session) appendByName(target *Stored, rows plan.Node) error {
	names := expr.Map(rows.Output(), func(column *expr.Expr) string { return column.Name })
	if at := slices.Index(s.placesIn(target.Schema, names), -1); at >= 0 && target.IsTransactional() {
		return fault.Unsupported("session.newColumn", "column", expr.Quote(names[at]), "table", target.Name)
	} else if at >= 0 {
		return fault.New("_LEGACY_ERROR_TEMP_1162", "session.noSuchLayoutColumn", "column", expr.Quote(names[at]))
	}
	return s.insertRows(target, rows, names, nil)
}
