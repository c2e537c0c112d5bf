package table

import "joinlab/engine/data/fault"

// Source is an input table as one worker holds it.
type Source struct {
	Schema Schema
	// Starts[w] is the first row that worker w holds, and the last entry is the row count.
	// It is nil when every worker holds the whole table.
	Starts []int
	// Held is this worker's rows.
	Held Batch
	// File is set for a loaded table, which plans as a FileScan.
	File *File
}

// File says how Spark would read a loaded table.
type File struct {
	// Name is the file or the folder that the generated code reads.
	Name string `json:"name"`
	// Parts has its files, in the order of their rows.
	Parts []Part `json:"parts"`
	// PartitionKeys names the columns whose values come from the names of folders.
	PartitionKeys []string `json:"partitionKeys"`
	// Format is "csv", "json" or "parquet".
	Format string `json:"format"`
	// Options are the reader's keyword arguments, in order. A value is a string or a bool.
	Options []Option `json:"options"`
	// Remark, if set, stands as a comment above the code that reads the file.
	Remark string `json:"remark"`
	// Buckets is nil unless a script wrote the table so.
	Buckets *Buckets `json:"-"`
	// IsEstimated marks a table of the catalog, whose files were never written and so have no true size.
	IsEstimated bool `json:"-"`
}

// Buckets deals rows into files by the hash of their Keys.
type Buckets struct {
	Count          int
	Keys, SortKeys []string
}

// Of is the bucket of a hash.
func (b *Buckets) Of(hash uint32) int { return (int(int32(hash))%b.Count + b.Count) % b.Count }

// Part is one file, with what decides how Spark cuts it.
type Part struct {
	Path  string
	Bytes int64
	Rows  int
	// Values has its text for each of the PartitionKeys.
	Values []*string
	Bucket int `json:"-"`
	// A Splittable file has RowGroups, or the offset of each row in LineStarts.
	Splittable bool
	RowGroups  []RowGroup
	LineStarts []uint32 `json:"-"`
}

// RowGroup is the least that can be read of a Parquet file. Midpoint is an offset.
type RowGroup struct {
	Midpoint int64
	Rows     int
}

// Bytes is the size of all parts.
func (f *File) Bytes() (bytes int64) {
	for _, part := range f.Parts {
		bytes += part.Bytes
	}
	return bytes
}

// PartitionValues is one of the partition columns, with a row for each part.
func (f *File) PartitionValues(place int, field Field) (*Column, error) {
	column := NewBuilder(field.Type, len(f.Parts))
	for _, part := range f.Parts {
		var value any
		if text := part.Values[place]; text != nil {
			var err error
			if value, err = Parse(field.Type, *text); err != nil {
				return nil, fault.New("INVALID_PARTITION_VALUE", "table.badPartitionValue",
					"path", part.Path, "column", field.Name, "type", field.Type)
			}
		}
		column.Append(value)
	}
	return column.Finish(), nil
}

// Option is one keyword argument of a Spark reader.
type Option struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

// Rows counts the whole table.
func (s *Source) Rows() int {
	if s.Starts == nil {
		return s.Held.Rows
	}
	return s.Starts[len(s.Starts)-1]
}

// EvenBounds cuts rows into parts as Spark cuts a range: part i runs from bounds[i] up to bounds[i+1].
func EvenBounds(rows, parts int) []int {
	bounds := make([]int, parts+1)
	for i := range bounds {
		bounds[i] = i * rows / parts
	}
	return bounds
}

// Range is the rows from one up to another.
type Range struct{ From, To int }

// Ranges gives each partition the one range between its bounds.
func Ranges(bounds []int) [][]Range {
	partitions := make([][]Range, len(bounds)-1)
	for p := range partitions {
		partitions[p] = []Range{{bounds[p], bounds[p+1]}}
	}
	return partitions
}
