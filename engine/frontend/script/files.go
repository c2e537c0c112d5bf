package script

import (
	"cmp"
	"slices"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/sparkcsv"
	"joinlab/engine/io/sparkjson"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// BlockField is a column of a block.
type BlockField = datasource.BlockField

// idleInParquet has the options that mean nothing to it, or nothing to a file of today.
var idleInParquet = strings.Fields(`header inferschema sep delimiter mergeschema compression multiline encoding quote
	escape datetimerebasemode int96rebasemode`)

// parse is Spark's reader for CSV, JSON, or a format that is read as Parquet is.
func (s *Session) parse(r read, file *File, name string) (*frame.Frame, error) {
	options := sparkcsv.InZone(r.Options, s.Settings.Zone)
	switch r.Format {
	case "csv":
		return s.readFiles(r, file, name, textReader(r, func(schema table.Schema) (sparkcsv.Table, error) {
			return sparkcsv.Read(file.Payload, file.Parts, schema, options, s.Settings.CaseSensitive)
		}))
	case "json":
		return s.readFiles(r, file, name, textReader(r, func(schema table.Schema) (sparkcsv.Table, error) {
			return sparkjson.Read(file.Payload, file.Parts, schema, options)
		}))
	case "text":
		return s.readFiles(r, file, name, textReader(r, func(table.Schema) (sparkcsv.Table, error) {
			return readLines(file, r.Options)
		}))
	}
	for _, option := range table.SortedKeys(r.Options) {
		if !slices.Contains(idleInParquet, option) {
			return nil, fault.Unsupported("script.parquetOption", "name", option)
		}
	}
	return s.readFiles(r, file, name, s.parquetReader(r))
}

// readLines is the format text, in which each line is a row, even an empty one.
func readLines(file *File, options map[string]string) (read sparkcsv.Table, _ error) {
	if len(options) > 0 {
		return read, fault.Unsupported("script.textOption", "name", table.SortedKeys(options)[0])
	}
	read.Schema = table.Schema{{Name: "value", Type: table.StringType, Nullable: true}}
	for _, part := range file.Parts {
		text, starts := string(part.Content(file.Payload)), []uint32{}
		for rest := strings.TrimPrefix(text, datasource.ByteOrderMark); rest != ""; {
			end := strings.IndexAny(rest, "\r\n")
			if end < 0 {
				end = len(rest)
			}
			starts = append(starts, uint32(len(text)-len(rest)))
			read.Rows = append(read.Rows, []any{strings.ToValidUTF8(rest[:end], "\uFFFD")})
			rest = strings.TrimPrefix(strings.TrimPrefix(rest[end:], "\r"), "\n")
		}
		read.Parts = append(read.Parts, part.Part(len(starts), starts))
	}
	return read, nil
}

// textFile is the RDD of that name, which Hadoop cuts by other rules than those of a DataFrame.
type textFile struct {
	Path          string
	MinPartitions int64
}

func (t textFile) open(r *request) (*frame.Frame, error) {
	f, err := r.readPath(read{Format: "text", Path: t.Path})
	if err != nil {
		return nil, err
	}
	file, sizes := f.Table().Source.File, []int{}
	goal := max(1, file.Bytes()/min(max(1, t.MinPartitions), conf.MaxPartitions))
	for _, part := range file.Parts {
		// The last split of a file may be a tenth larger than the others.
		taken := 0
		for end := goal; part.Splittable && 10*(part.Bytes-end+goal) > 11*goal; end += goal {
			before, _ := slices.BinarySearch(part.LineStarts, uint32(end+1))
			sizes, taken = append(sizes, before-taken), before
		}
		sizes = append(sizes, part.Rows-taken)
	}
	f.Table().Bounds = table.BoundsOf(sizes)
	return f, nil
}

func (s *Session) givenSchema(r read) (table.Schema, error) {
	if r.Schema.Name == "" {
		return nil, nil
	}
	t, err := r.Schema.decode()
	if err == nil {
		err = s.CheckUnique(s.NewColumns(t.Fields))
	}
	return t.Fields, err
}

// A formatReader reads the columns that the files themselves hold. The schema is nil unless the script gives one.
type formatReader func(file *File, name string, schema table.Schema) (*table.Source, error)

// readFiles adds the partition columns, for which a given schema only names the types.
func (s *Session) readFiles(r read, file *File, name string, readFormat formatReader) (*frame.Frame, error) {
	schema, err := s.givenSchema(r)
	if err != nil {
		return nil, err
	}
	partitioning, err := datasource.Discover(datasource.Paths(file.Parts))
	if err != nil {
		return nil, err
	}
	for i, key := range partitioning.Columns {
		if at := s.placeIn(schema, key.Name); at >= 0 {
			partitioning.Columns[i].Type = schema[at].Type
			schema = slices.Delete(schema, at, at+1)
		}
		partitioning.Columns[i].Type = partitioning.Columns[i].Type.In(s.Settings.Zone)
	}
	source, err := readFormat(file, name, schema)
	if err != nil {
		return nil, err
	}
	if err := partitioning.Attach(source, s.Settings.SameName); err != nil {
		return nil, err
	}
	return frame.New(frame.Read{Table: &frame.Table{Source: source}}), nil
}

func (s *Session) placeIn(schema table.Schema, name string) int {
	return slices.IndexFunc(schema, func(field table.Field) bool { return s.Settings.SameName(field.Name, name) })
}

func textReader(r read, parse func(table.Schema) (sparkcsv.Table, error)) formatReader {
	return func(file *File, name string, schema table.Schema) (*table.Source, error) {
		for _, part := range file.Parts {
			if own := cmp.Or(part.Path, name); part.Fields != nil || !part.OpensAs(own) {
				return nil, fault.Unsupported("script.otherFormat", "name", own, "format", strings.ToUpper(r.Format))
			}
		}
		read, err := parse(schema)
		if err != nil {
			return nil, err
		}
		stored := &table.File{Name: name, Format: r.Format, Parts: read.Parts}
		return &table.Source{Schema: read.Schema, Held: table.BatchOf(read.Schema, read.Rows), File: stored}, nil
	}
}

func blockSchema(fields []BlockField) (table.Schema, error) {
	return expr.TryMap(fields, func(field BlockField) (_ table.Field, err error) {
		var t table.Type
		if kind, _ := table.KindNamed(field.Type); field.Fields != nil && (table.Type{Kind: kind}).IsNested() {
			t.Kind = kind
			t.Fields, err = blockSchema(field.Fields)
		} else {
			t, err = parser.Type(field.Type)
		}
		return table.Field{Name: field.Name, Type: t, Nullable: true}, err
	})
}

// parquetReader takes its columns from the first file, as Spark does unless it is told to merge them all.
func (s *Session) parquetReader(r read) formatReader {
	return func(file *File, name string, schema table.Schema) (*table.Source, error) {
		if file.Obstacle != "" {
			return nil, fault.Unsupported("script.obstacle", "name", name, "obstacle", file.Obstacle)
		}
		merges := schema == nil && strings.EqualFold(r.Options["mergeschema"], "true")
		schemas, stored := make([]table.Schema, len(file.Parts)), make([]table.Batch, len(file.Parts))
		for i, part := range file.Parts {
			written, isWritten := file.held[part.Offset]
			if !isWritten && part.Bytes > 0 && (part.Fields == nil || part.Gzip) {
				const condition = "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER"
				return nil, fault.New(condition, "script.notParquet", "name", cmp.Or(part.Path, name))
			}
			var err error
			if schemas[i], err = blockSchema(part.Fields); err != nil {
				return nil, err
			} else if stored[i] = written.Held; isWritten {
				schemas[i] = written.Schema
			} else if part.Length > 0 {
				stored[i] = table.Decode(schemas[i].Types(), part.Content(file.Payload))
				for c, field := range part.Fields {
					stored[i].Columns[c] = field.AsInFile(stored[i].Columns[c])
					schemas[i][c].Type = stored[i].Columns[c].Type
				}
			}
			if schema == nil || merges {
				known := func(field table.Field) bool { return s.placeIn(schema, field.Name) >= 0 }
				schema = append(schema, slices.DeleteFunc(slices.Clone(schemas[i]), known)...)
			}
		}
		if schema == nil {
			return nil, fault.New("UNABLE_TO_INFER_SCHEMA", "script.emptyFile", "name", name)
		}
		source := &table.Source{Schema: schema, File: &table.File{Name: name, Format: r.Format}}
		batches := make([]table.Batch, len(file.Parts))
		for i, part := range file.Parts {
			var err error
			if batches[i], err = s.pickColumns(schema, schemas[i], stored[i]); err != nil {
				return nil, err
			}
			source.File.Parts = append(source.File.Parts, part.Part(batches[i].Rows, nil))
		}
		source.Held = table.Concat(schema.Types(), batches)
		return source, nil
	}
}

// pickColumns finds the wanted columns among those of a file by their names. One that it lacks is NULL.
func (s *Session) pickColumns(wanted, stored table.Schema, all table.Batch) (table.Batch, error) {
	if all.Columns == nil {
		return table.Empty(wanted.Types()), nil
	}
	rows := table.Batch{Rows: all.Rows}
	for _, field := range wanted {
		switch at := s.placeIn(stored, field.Name); {
		case at < 0:
			rows = rows.Beside(table.Constant(field.Type, nil, rows.Rows))
		case !stored[at].Type.Equal(field.Type):
			return rows, fault.Unsupported("script.parquetColumnAs",
				"stored", stored[at].Type, "column", field.Name, "wanted", field.Type)
		default:
			rows = rows.Beside(all.Columns[at])
		}
	}
	return rows, nil
}
