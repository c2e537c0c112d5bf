package script

import (
	"cmp"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/session"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// write is a call of DataFrameWriter: to a Table, to a Path, or to a table that has a path of its own.
type write struct {
	session.Layout
	Table, Path string
	Mode        session.SaveMode
	// Inserts matches columns by their places, in a table that exists.
	Inserts bool
	// IsV2 marks a call of writeTo that changes a table.
	IsV2 bool
}

func (w write) answer(r *request) (any, error) {
	if r.isStopped {
		return nil, errStopped
	}
	if w.Table == "" && w.Path == "" {
		_, err := r.act(r.input(), session.MaxStored)
		return nil, err
	}
	if w.Table == "" {
		w.Format = cmp.Or(w.Format, r.DefaultFormat(nil))
		r.keepSample(w)
		return nil, r.Save(pathKey(w.Path), w.Path, r.input(), w.Layout, w.Mode)
	}
	path, err := namePath(w.Table)
	if err != nil {
		return nil, err
	}
	if w.Inserts {
		insert := parser.Insert{Path: path, Query: r.inputs[0].Frame, Overwrites: w.Mode == session.Overwrite}
		return nil, r.Insert(insert, w.Options)
	}
	w.Format = cmp.Or(w.Format, r.DefaultFormat(path))
	if w.IsV2 && !w.IsTransactional() && r.Catalog.IsSparks(path) && w.Mode == session.Overwrite {
		return nil, fault.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "session.replaceTable", "format", w.Format)
	} else if w.IsV2 && w.Mode == session.Append {
		return nil, r.Insert(parser.Insert{Path: path, Query: r.inputs[0].Frame, ByName: true}, w.Options)
	}
	if err = r.SaveAsTable(path, r.input(), w.Layout, w.Mode); err == nil && w.Path != "" {
		r.KeepAt(pathKey(w.Path), path)
	}
	return nil, err
}

// keepSample lets a write find, at a path that the script has read, the rows that it read there.
func (s *Session) keepSample(w write) {
	bound := s.samples.bound(pathKey(w.Path))
	if bound == nil || bound.reads == nil {
		return
	}
	stored := s.KeepSample(bound.key, w.Path, w.Format, bound.reads[len(bound.reads)-1].Source)
	for i := 0; i < len(bound.reads) && !stored.IsTransactional(); i++ {
		s.ReadsFiles(bound.reads[i], stored)
	}
	bound.reads = nil
}

// removePath deletes what the script has written there.
type removePath struct{ Path string }

func (p removePath) answer(r *request) (any, error) {
	removed := false
	for _, key := range r.FolderKeys() {
		if stored := r.Folder(key); stored != nil && strings.HasPrefix(key+"/", pathKey(p.Path)+"/") {
			r.Delete(stored)
			removed = true
		}
	}
	return removed, nil
}

// writtenAt finds the folder that a path lies in, if the script has written it.
func (s *Session) writtenAt(written string) *session.Stored {
	folder, _ := splitPattern(written)
	for all := segments(written); len(all) >= max(1, len(folder)); all = all[:len(all)-1] {
		if stored := s.Folder(pathKey(strings.Join(all, "/"))); stored != nil {
			return stored
		}
	}
	return nil
}

// readWritten gives Spark's reader the files that Spark's writer would have made.
func (s *Session) readWritten(w read, stored *session.Stored) (*frame.Frame, error) {
	if err := s.ignoreVersions(&need{Name: w.Path}, w.Options); err != nil {
		return nil, err
	}
	switch isText := session.IsText(w.Format); {
	case stored.HasSample(), w.Format == stored.Format && (stored.IsTransactional() || !stored.IsPath && !isText):
		return frame.New(frame.Read{Table: stored.Table}), checkWholeFolder(w.Path, stored.PartitionBy)
	case w.Format != stored.Format && (!isText || !session.IsText(stored.Format)) || !stored.IsPath:
		return nil, fault.Unsupported("script.otherFormat", "name", w.Path, "format", strings.ToUpper(w.Format))
	}
	file := &File{held: map[int]session.DataFile{}}
	for _, written := range stored.Files {
		part := datasource.Stored{Path: written.Path, Bytes: written.Bytes}
		part.Offset, part.Length = len(file.Payload), len(written.Text)
		if file.Payload = append(file.Payload, written.Text...); !session.IsText(w.Format) {
			// It has no content, so its offset only has to tell it from the others.
			file.held[part.Offset], file.Payload = written, append(file.Payload, 0)
		}
		file.Parts = append(file.Parts, part)
	}
	if file.Parts == nil {
		return nil, fault.New("UNABLE_TO_INFER_SCHEMA", "script.emptyFile", "name", w.Path)
	}
	within := segments(w.Path)[min(len(segments(stored.Name)), len(segments(w.Path))):]
	f, err := s.readFile(w, file, stored.Name, within)
	if err == nil {
		f.Table().Source.File.IsEstimated = len(file.held) > 0
		s.ReadsFiles(f.Table(), stored)
	}
	return f, err
}

// Located gives the rows that lie where CREATE TABLE says, or nil if there are none and the table has its own columns.
func (s *Session) Located(create parser.CreateTable, layout session.Layout) (*frame.Table, error) {
	w, known := read{Format: layout.Format, Path: create.Options["path"], Options: layout.Options}, len(s.samples.needs)
	if create.Schema != nil {
		if s.writtenAt(w.Path) == nil && s.samples.bind(pathNeed(w.Path, s.Line)).File == "" {
			s.samples.needs = s.samples.needs[:known]
			return nil, nil
		}
		w.Schema = describeType(table.Type{Kind: table.Struct, Fields: create.Schema})
	}
	f, err := s.readPath(w)
	if err != nil {
		return nil, err
	}
	return f.Table(), nil
}

// writtenTable describes a table or a folder that the script has written, and not deleted.
type writtenTable struct {
	Index    int          `json:"index"`
	Name     string       `json:"name"`
	Kind     string       `json:"kind"`
	Format   string       `json:"format"`
	Line     int          `json:"line"`
	Schema   table.Schema `json:"schema"`
	RowCount int          `json:"rowCount"`
}

type listWritten struct{}

func (listWritten) answer(r *request) (any, error) {
	listed := []writtenTable{}
	for index, stored := range r.Stored {
		kind, name := byName, strings.TrimPrefix(strings.TrimPrefix(stored.Name, "spark_catalog."), "default.")
		if stored.IsPath {
			kind, name = byPath, stored.Name
		}
		if !stored.IsDeleted && stored.Line > 0 {
			rows := r.Rows(stored).Rows
			listed = append(listed, writtenTable{index, name, kind, stored.Format, stored.Line, stored.Schema, rows})
		}
	}
	return listed, nil
}

type (
	aboutWritten struct{ Index int }
	writtenRows  struct {
		aboutWritten
		query.Window
	}
	writtenBlock struct{ aboutWritten }
)

func (a aboutWritten) stored(r *request) (*session.Stored, error) {
	if a.Index < 0 || a.Index >= len(r.Stored) {
		return nil, fault.New(fault.MalformedInput, "script.noWrittenTable", "index", a.Index)
	}
	return r.Stored[a.Index], nil
}

func (w writtenRows) answer(r *request) (any, error) {
	stored, err := w.stored(r)
	if err != nil {
		return nil, err
	}
	rows := r.Rows(stored)
	return append([][]*string{}, rows.Slice(w.Bounds(rows.Rows)).Cells()...), nil
}

func (w writtenBlock) answer(r *request) (any, error) {
	stored, err := w.stored(r)
	if err != nil {
		return nil, err
	}
	content := table.Encode(stored.Schema.Types(), []table.Span{r.Rows(stored).All()})
	return block{datasource.DescribeBlock(stored.Schema), content}, nil
}
