package session

import (
	"slices"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// MaxStored is the most cells that a table or a folder may have. They stay in the engine, unlike those of a collect.
const MaxStored = 25_000_000

// Stored is a table or a folder that the script has written to.
type Stored struct {
	Layout
	// Name is a table's full name, or a path as it was written. Line is that of the last write.
	Name   string
	IsPath bool
	Line   int
	Schema table.Schema
	// Table is what plans scan. Its Source has the settled contents in one batch, which is only made when they are
	// read, so that many inserts in a row stay linear.
	Table   *frame.Table
	settled *contents
	*contents
	// IsDeleted is set once its files are gone, so that a DataFrame which still reads them fails.
	IsDeleted bool
}

// contents is the state after one write. It never changes, so a snapshot only has to point to it.
type contents struct {
	// sample has the rows that a table had before the script first wrote to it.
	sample *table.Source
	Files  []DataFile
	rows   int
}

func (s *Session) newStored(name string, schema table.Schema, layout Layout) *Stored {
	schema = table.Type{Fields: schema}.AsNullable().Fields
	stored := &Stored{Layout: layout, Name: name, Schema: schema, Table: &frame.Table{}, contents: &contents{}}
	s.settle(stored)
	return stored
}

// storedOf takes a sample over when it is first written to.
func (s *Session) storedOf(input *frame.Table) *Stored {
	if at := slices.IndexFunc(s.Stored, func(stored *Stored) bool { return stored.Table == input }); at >= 0 {
		return s.Stored[at]
	}
	sample := input.Source
	stored := &Stored{
		Layout: Layout{Format: "parquet", PartitionBy: sample.File.PartitionKeys},
		Name:   input.Identifier, Schema: sample.Schema, Table: input,
		contents: &contents{sample: sample, rows: sample.Rows()},
	}
	s.Stored, s.originals[stored] = append(s.Stored, stored), stored.contents
	return stored
}

// HasSample tells whether the first rows are those of a sample.
func (stored *Stored) HasSample() bool { return stored.sample != nil }

// Rows has all that is stored, in the order of the files.
func (s *Session) Rows(stored *Stored) table.Batch {
	s.settle(stored)
	return stored.Table.Source.Held
}

func (s *Session) settle(stored *Stored) {
	if stored.settled != stored.contents {
		stored.Table.Source, stored.settled = s.gather(stored), stored.contents
	}
}

// Settle brings every table up to date, for queries that run outside the session.
func (s *Session) Settle() {
	for _, stored := range s.Stored {
		s.settle(stored)
	}
}

func (s *Session) gather(stored *Stored) *table.Source {
	if stored.sample != nil && stored.Files == nil {
		return stored.sample
	}
	keys := s.placesIn(stored.Schema, stored.PartitionBy)
	file := &table.File{
		Name: stored.Name, Format: stored.fileFormat(), IsEstimated: true, Buckets: stored.Buckets,
		PartitionKeys: expr.Map(keys, func(place int) string { return stored.Schema[place].Name }),
	}
	var batches []table.Batch
	if stored.sample != nil {
		file.Parts, batches = slices.Clone(stored.sample.File.Parts), []table.Batch{stored.sample.Held}
	}
	for _, written := range stored.Files {
		rows := table.Batch{Rows: written.Rows}
		for place, field := range stored.Schema {
			var value any
			if key := slices.Index(keys, place); key >= 0 && key < len(written.Values) && written.Values[key] != nil {
				value, _ = table.Parse(field.Type.In(s.Settings.Zone), *written.Values[key])
			}
			// The files of a path may differ in their columns, and CSV may have two of one name.
			at := place
			if at >= len(written.Schema) || written.Schema[at].Name != field.Name {
				at = s.placesIn(written.Schema, []string{field.Name})[0]
			}
			if at >= 0 && written.Schema[at].Type.Equal(field.Type) {
				rows = rows.Beside(written.Held.Columns[at])
			} else {
				rows = rows.Beside(table.Constant(field.Type, value, rows.Rows))
			}
		}
		file.Parts, batches = append(file.Parts, written.Part), append(batches, rows)
	}
	return &table.Source{Schema: stored.Schema, Held: table.Concat(stored.Schema.Types(), batches), File: file}
}

// tablesOf lists those that a plan reads.
func tablesOf(root plan.Node) map[*frame.Table]bool {
	found := map[*frame.Table]bool{}
	var visit func(node plan.Node)
	visit = func(node plan.Node) {
		switch node := node.(type) {
		case *plan.Scan:
			found[node.Table] = true
		case *plan.UnionLoop:
			plan.Visit(node.Anchor, visit)
			plan.Visit(node.Step, visit)
		default:
		}
	}
	plan.Visit(root, visit)
	return found
}

// settleFor prepares the tables that a plan reads, and fails if the files of one are gone.
func (s *Session) settleFor(root plan.Node) (err error) {
	if len(s.Stored) == 0 {
		return nil
	}
	read := tablesOf(root)
	for _, stored := range s.Stored {
		if read[stored.Table] {
			s.settle(stored)
		}
	}
	for input := range read {
		if stored := s.filesOf[input]; stored != nil && stored.IsDeleted {
			err = errFilesGone(stored.Name)
		}
	}
	return err
}

func errFilesGone(name string) error {
	return fault.New("Py4JJavaError", "session.filesGone", "name", name)
}

// ReadsFiles notes that a table is the files of a path as they are now.
func (s *Session) ReadsFiles(input *frame.Table, stored *Stored) { s.filesOf[input] = stored }

// Delete removes files. Those of a transactional table outlast it, and those of a sample may.
func (s *Session) Delete(stored *Stored) {
	if stored.IsDeleted = true; !stored.IsTransactional() && s.originals[stored] == nil {
		s.filesOf[stored.Table] = stored
	}
}

func (s *Session) isDynamic(options map[string]string) bool {
	if mode, isGiven := options["partitionoverwritemode"]; isGiven {
		return strings.EqualFold(mode, string(conf.Dynamic))
	}
	return s.Settings.PartitionOverwrite == conf.Dynamic
}

// replacement tells which of the files that are there give way to the new ones. Nil keeps them all.
type replacement func(old DataFile, written []DataFile) bool

func replaceAll(DataFile, []DataFile) bool { return true }

// overwriting replaces all files, or in the dynamic mode only those of the partitions that get rows.
func (s *Session) overwriting(target *Stored, options map[string]string) replacement {
	if !s.isDynamic(options) || target.PartitionBy == nil {
		return replaceAll
	}
	var folders map[string]bool
	return func(old DataFile, written []DataFile) bool {
		if folders == nil {
			folders = map[string]bool{}
			for _, file := range written {
				folders[folderOf(file)] = true
			}
		}
		return folders[folderOf(old)]
	}
}

// write runs a plan whose columns are those of the target, and adds its files.
func (s *Session) write(target *Stored, rows plan.Node, replaces replacement) error {
	e, err := s.Act(rows, MaxStored)
	if err != nil {
		return err
	}
	files, err := s.deal(e, target.Schema, target.Layout)
	if err == nil && !target.IsPath {
		files, err = expr.TryMap(files, func(file DataFile) (DataFile, error) { return s.readBack(file, target.Layout) })
	}
	if err != nil {
		return err
	}
	next := &contents{sample: target.sample, Files: target.Files, rows: target.rows}
	if replaces != nil {
		if next.sample != nil && !replaces(DataFile{}, files) {
			return fault.Unsupported("session.overwritePartOfSample")
		}
		next = &contents{}
		for _, old := range target.Files {
			if !replaces(old, files) {
				next.Files, next.rows = append(next.Files, old), next.rows+old.Rows
			}
		}
	}
	if next.rows += e.Rows.Rows; next.rows*len(target.Schema) > MaxStored {
		return fault.New(fault.LimitExceeded, "session.tableTooLarge", "limit", MaxStored)
	}
	next.Files = append(next.Files, files...)
	target.contents, target.Line = next, s.Line
	s.emptyCachesOf(target.Table)
	return nil
}
