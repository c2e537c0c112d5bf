package datasource

import (
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// BlockField describes a column of a block to JavaScript or to another worker. web/formats/block.ts mirrors it.
type BlockField struct {
	Name string `json:"name"`
	// Type is DDL, or "array" or "struct" with Fields.
	Type   string       `json:"type"`
	Fields []BlockField `json:"fields,omitempty"`
	// InFile is "binary", "map" or "void" where Spark's reader sees that, and the block has hex text, an array of
	// entries or text, as the page shows them.
	InFile string `json:"inFile,omitempty"`
}

// DiffersFromFile tells whether the field, or any within it, has an InFile.
func (f BlockField) DiffersFromFile() bool {
	return f.InFile != "" || slices.ContainsFunc(f.Fields, BlockField.DiffersFromFile)
}

// AsInFile gives a column of a block the type that Spark's reader sees.
func (f BlockField) AsInFile(column *table.Column) *table.Column {
	if !f.DiffersFromFile() {
		return column
	}
	restored := table.NewBuilder(f.typeInFile(column.Type), column.Len())
	for row := range column.Len() {
		restored.Append(f.valueInFile(column.Value(row)))
	}
	return restored.Finish()
}

func (f BlockField) typeInFile(t table.Type) table.Type {
	t.Fields = slices.Clone(t.Fields)
	for i, field := range f.Fields {
		t.Fields[i].Type = field.typeInFile(t.Fields[i].Type)
	}
	switch f.InFile {
	case "binary":
		return table.BinaryType
	case "void":
		return table.IntType
	case "map":
		entry := t.Element().Type.Fields
		return table.MapType(entry[0].Type, entry[1])
	}
	return t
}

func (f BlockField) valueInFile(value any) any {
	if text, isText := value.(string); isText && f.InFile == "binary" {
		bytes, _ := hex.DecodeString(text)
		return string(bytes)
	}
	parts, _ := value.([]any)
	for i, part := range parts {
		parts[i] = f.Fields[min(i, len(f.Fields)-1)].valueInFile(part)
	}
	return value
}

// Stored is one file as the host hands it over. web/worker/payload.ts is the other side.
type Stored struct {
	// Path is within the table's folder, and empty for a lone file. Bytes is its size on disk.
	Path  string
	Bytes int64
	Gzip  bool
	// Its content lies in a payload: unpacked text, or with Fields a block.
	Offset, Length int
	Fields         []BlockField
	RowGroups      []table.RowGroup
}

// Content finds the file in its payload.
func (s Stored) Content(payload []byte) []byte { return payload[s.Offset:][:s.Length] }

// Part describes the file with its rows. Unless it is text that must be read whole, lineStarts has their offsets.
func (s Stored) Part(rows int, lineStarts []uint32) table.Part {
	part := table.Part{Path: s.Path, Bytes: s.Bytes, Rows: rows, RowGroups: s.RowGroups}
	if part.Splittable = !s.Gzip && (s.Fields != nil || lineStarts != nil); part.Splittable {
		part.LineStarts = lineStarts
	}
	return part
}

// OpensAs tells whether Spark, which unpacks text by the extension alone, can open the file under a name.
func (s Stored) OpensAs(name string) bool {
	extension := path.Ext(name)
	switch {
	case s.Fields != nil:
		return !s.Gzip
	case s.Gzip:
		return extension == ".gz"
	}
	codecs := []string{".gz", ".gzip", ".bz2", ".deflate", ".lz4", ".snappy", ".zst", ".zstd"}
	return s.Bytes == 0 || !slices.Contains(codecs, extension)
}

// Paths lists the paths of files.
func Paths(files []Stored) []string { return expr.Map(files, func(s Stored) string { return s.Path }) }

// DescribeBlock gives the fields of a block with that schema.
func DescribeBlock(schema table.Schema) []BlockField {
	fields := make([]BlockField, len(schema))
	for i, field := range schema {
		name, _, _ := strings.Cut(field.Type.String(), "<")
		if field.Type.Kind == table.Map {
			name = "array" // of its entries, as which it is stored
		}
		fields[i] = BlockField{Name: field.Name, Type: name, Fields: DescribeBlock(field.Type.Fields)}
	}
	return fields
}
