package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/sparkcsv"
	"joinlab/engine/io/sparkjson"
	"joinlab/engine/sql/expr"
)

// Layout says how rows are dealt into files. No file is ever written: the rows stay in memory.
type Layout struct {
	Format      string
	PartitionBy []string
	Buckets     *table.Buckets
	// Options has its keys in lower case.
	Options map[string]string
}

// DataFile is the rows that Spark would write to one file. They have no partition columns.
type DataFile struct {
	table.Part
	Schema table.Schema
	Held   table.Batch
	// Text is the content of a file that IsText.
	Text []byte
}

// IsTransactional is true of the formats whose tables can be replaced while they are read. They are planned as the
// Parquet files that they hold.
func (l Layout) IsTransactional() bool {
	return slices.Contains([]string{"delta", "iceberg", "hudi"}, l.Format)
}

// IsText is true of the formats whose files are lines of text.
func IsText(format string) bool { return format == "csv" || format == "json" || format == "text" }

func (l Layout) fileFormat() string {
	if l.IsTransactional() {
		return "parquet"
	}
	return l.Format
}

func (s *Session) placesIn(schema table.Schema, names []string) []int {
	return expr.Map(names, func(name string) int {
		return slices.IndexFunc(schema, func(field table.Field) bool { return s.Settings.SameName(field.Name, name) })
	})
}

func pick(schema table.Schema, places []int) table.Schema {
	return expr.Map(places, func(place int) table.Field { return schema[place] })
}

// dataPlaces lists the columns that are not partition columns.
func (s *Session) dataPlaces(schema table.Schema, layout Layout) (places []int) {
	keys := s.placesIn(schema, layout.PartitionBy)
	for place := range schema {
		if !slices.Contains(keys, place) {
			places = append(places, place)
		}
	}
	return places
}

// checkLayout raises Spark's errors for rows that cannot be stored so. Unknown is the condition for a wrong name.
func (s *Session) checkLayout(schema table.Schema, layout Layout, unknown string) error {
	isBinary := slices.Contains([]string{"parquet", "orc", "avro"}, layout.Format)
	if !isBinary && !IsText(layout.Format) && !layout.IsTransactional() {
		return fault.Unsupported("session.tableFormat", "format", layout.Format)
	}
	if layout.Buckets != nil {
		if layout.Buckets.Count < 1 {
			return fault.New("INVALID_BUCKET_COUNT", "conf.tooFewPartitions", "what", "bucketBy")
		} else if err := conf.CheckPartitions(layout.Buckets.Count, "bucketBy"); err != nil {
			return err
		}
	}
	buckets := *cmp.Or(layout.Buckets, &table.Buckets{})
	for _, name := range slices.Concat(layout.PartitionBy, buckets.Keys, buckets.SortKeys) {
		if s.placesIn(schema, []string{name})[0] < 0 {
			return fault.New(unknown, "session.noSuchLayoutColumn", "column", expr.Quote(name))
		}
	}
	keys, data := s.placesIn(schema, layout.PartitionBy), pick(schema, s.dataPlaces(schema, layout))
	if err := s.CheckUnique(s.NewColumns(pick(schema, keys))); err != nil {
		return err
	}
	isKey := func(place int) bool { return slices.Contains(keys, place) }
	switch {
	case len(schema) == 0:
		return fault.New("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "session.noColumnsToWrite")
	case len(data) == 0:
		return fault.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "session.allPartitionColumns")
	case layout.Format == "text" && len(data) > 1:
		return fault.New("_LEGACY_ERROR_TEMP_1290", "session.textHasOneColumn")
	case slices.ContainsFunc(pick(schema, keys).Types(), table.Type.IsNested):
		return fault.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "session.nestedPartitionColumn")
	case slices.ContainsFunc(s.placesIn(schema, buckets.Keys), isKey):
		return fault.New("_LEGACY_ERROR_TEMP_1166", "session.bucketIsPartitionColumn")
	case slices.ContainsFunc(s.placesIn(schema, buckets.SortKeys), isKey):
		return fault.New("_LEGACY_ERROR_TEMP_1167", "session.bucketIsPartitionColumn")
	}
	for _, field := range data {
		if !layout.holds(field.Type) {
			return fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "session.columnTypeInFormat",
				"column", expr.Quote(field.Name), "type", field.Type.SQL(), "format", layout.Format)
		}
	}
	return nil
}

func (l Layout) holds(t table.Type) bool {
	switch l.Format {
	case "text":
		return t.Kind == table.String
	case "csv":
		return !t.IsNested() && t.Kind != table.Null
	}
	return l.Format != "orc" || !holdsVoid(t)
}

func holdsVoid(t table.Type) bool {
	return t.Kind == table.Null || slices.ContainsFunc(t.Fields.Types(), holdsVoid)
}

// deal gives a file for each task, partition and bucket that has rows.
func (s *Session) deal(e *Execution, schema table.Schema, layout Layout) (files []DataFile, _ error) {
	data, bounds := s.dataPlaces(schema, layout), table.BoundsOf(e.Result.Partitions())
	for task := range len(bounds) - 1 {
		files = append(files, s.cut(e.Rows.Slice(bounds[task], bounds[task+1]), schema, layout)...)
	}
	// Even with no rows, the first task writes a file, which tells the columns.
	isFirstEmpty := len(bounds) < 2 || bounds[1] == 0
	if isFirstEmpty && layout.PartitionBy == nil && layout.Buckets == nil {
		files = slices.Insert(files, 0, DataFile{Held: e.Rows.Slice(0, 0)})
	}
	return expr.TryMap(files, func(file DataFile) (_ DataFile, err error) {
		file.Schema, file.Held = pick(schema, data), file.Held.Pick(data)
		file.Path += fmt.Sprintf("part-%05d.%s", s.filesWritten, layout.fileFormat())
		s.filesWritten++
		file.Rows, file.Bytes = file.Held.Rows, table.EstimatedPart("", file.Held).Bytes
		switch layout.Format {
		case "csv":
			file.Text, err = sparkcsv.Write(file.Schema, file.Held, sparkcsv.InZone(layout.Options, s.Settings.Zone))
			file.Bytes = int64(len(file.Text))
		case "text":
			for row := range file.Rows {
				line, _ := file.Held.Columns[0].Value(row).(string)
				file.Text = append(append(file.Text, line...), '\n')
			}
			file.Bytes = int64(len(file.Text))
		case "json":
			file.Text = sparkjson.Write(file.Schema.In(s.Settings.Zone), file.Held)
			file.Bytes = int64(len(file.Text))
		}
		return file, err
	})
}

// cut sorts the rows of one task by their folders, buckets and sort keys, and makes a file of each run.
func (s *Session) cut(rows table.Batch, schema table.Schema, layout Layout) (files []DataFile) {
	columnsOf := func(names []string) []*table.Column { return rows.Pick(s.placesIn(schema, names)).Columns }
	keys, buckets := columnsOf(layout.PartitionBy), make([]int32, rows.Rows)
	grouping, order := slices.Clip(keys), []*table.Column(nil)
	if layout.Buckets != nil {
		for row, hash := range table.Hash(columnsOf(layout.Buckets.Keys), rows.Rows) {
			buckets[row] = int32(layout.Buckets.Of(hash))
		}
		grouping, order = append(grouping, table.NewColumn(table.IntType, buckets, nil)), columnsOf(layout.Buckets.SortKeys)
	}
	if len(grouping) == 0 && rows.Rows > 0 {
		return []DataFile{{Held: rows}}
	}
	order = slices.Concat(grouping, order)
	ranked := table.Ranked(rows.Rows, table.NewRowComparer(order, order))
	compare := table.NewRowComparer(grouping, grouping)
	for from, to := 0, 1; from < len(ranked); to++ {
		if first := ranked[from]; to == len(ranked) || compare(first, ranked[to]) != 0 {
			file := DataFile{Part: table.Part{Bucket: int(buckets[first])}, Held: rows.Take(ranked[from:to])}
			for i, key := range keys {
				value, folder := datasource.Folder(layout.PartitionBy[i], key.Type, key.Value(int(first)))
				file.Values, file.Path = append(file.Values, value), file.Path+folder
			}
			files, from = append(files, file), to
		}
	}
	return files
}

func folderOf(file DataFile) string { return file.Path[:strings.LastIndexByte(file.Path, '/')+1] }

// readBack gives what a table of the catalog finds in a file of text, which may have lost spaces or microseconds.
func (s *Session) readBack(file DataFile, layout Layout) (_ DataFile, err error) {
	parts := []datasource.Stored{{Bytes: file.Bytes, Length: len(file.Text)}}
	var read sparkcsv.Table
	switch layout.Format {
	case "csv":
		options := sparkcsv.InZone(layout.Options, s.Settings.Zone)
		read, err = sparkcsv.Read(file.Text, parts, file.Schema, options, s.Settings.CaseSensitive)
	case "json":
		read, err = sparkjson.Read(file.Text, parts, file.Schema, nil)
	default:
		return file, nil
	}
	file.Held, file.Rows, file.Text = table.BatchOf(file.Schema, read.Rows), len(read.Rows), nil
	return file, err
}
