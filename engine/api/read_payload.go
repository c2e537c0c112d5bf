package api

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/reader"
	"joinlab/engine/sql/expr"
)

// readPayload reads one file, or the files of a folder as one table. The table's Spark has a part for each.
func readPayload(c *call, request loadRequest) (read *reader.Table, err error) {
	from := request.Decoded
	options, err := request.forReader(c, from.workbook)
	if err != nil {
		return nil, err
	}
	partitioning, err := datasource.Discover(datasource.Paths(from.Parts))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(from.Parts, func(file datasource.Stored) bool { return file.Fields != nil }) {
		read, err = readBlocks(c.payload, from.Parts, options)
	} else {
		read, err = readTexts(c.payload, request.Filename, from.Parts, options)
	}
	if err != nil {
		return nil, err
	}
	if read.Notes = append(read.Notes, from.Notes...); from.Format != "" {
		read.Format = from.Format
	}
	if from.Obstacle != "" {
		read.Obstacle = from.Obstacle
	}
	if slices.ContainsFunc(datasource.Paths(from.Parts), datasource.HasPlainFolder) {
		obstruct(read, "folders whose names are not key=value")
	}
	return read, addPartitionColumns(read, partitioning, options)
}

func addPartitionColumns(read *reader.Table, partitioning *datasource.Partitioning, options reader.Options) error {
	if partitioning.Columns == nil {
		return nil
	}
	for i, key := range partitioning.Columns {
		if wanted, isGiven := options.Types[key.Name]; isGiven {
			partitioning.Columns[i].Type = wanted
		} else if key.Type.Kind == table.Null {
			partitioning.Columns[i].Type = table.StringType
		}
		if slices.ContainsFunc(read.Schema, func(f table.Field) bool { return strings.EqualFold(f.Name, key.Name) }) {
			read.Notes = append(read.Notes, message.New("load.foldersOverrule", "column", key.Name))
			obstruct(read, "a column that both the files and their folders have")
		}
	}
	if err := reader.CheckSize(read.Rows.Rows, len(read.Schema)+len(partitioning.Columns)); err != nil {
		return err
	}
	source := table.Source{Schema: read.Schema, Held: read.Rows, File: &read.Spark}
	err := partitioning.Attach(&source, strings.EqualFold)
	read.Schema, read.Rows = source.Schema, source.Held
	keys := datasource.Listed(read.Spark.PartitionKeys)
	read.Notes = append(read.Notes, message.New("load.fromFolders", "columns", keys))
	return err
}

// readBlocks matches the columns of the files by their names, as Spark does.
func readBlocks(payload []byte, files []datasource.Stored, options reader.Options) (*reader.Table, error) {
	var schema table.Schema
	var first string
	var batches []table.Batch
	parts := make([]table.Part, len(files))
	for i, file := range files {
		if parts[i] = file.Part(0, nil); file.Fields == nil {
			continue
		}
		own, err := blockSchema(file.Fields)
		if err != nil {
			return nil, err
		}
		rows := table.Decode(own.Types(), file.Content(payload))
		if schema == nil {
			schema, first = own, file.Path
		} else if places, err := matchColumns(first, file.Path, schema, own); err != nil {
			return nil, err
		} else {
			rows = rows.Pick(places)
		}
		parts[i].Rows, batches = rows.Rows, append(batches, rows)
	}
	read, err := reader.Adopt(schema, table.Concat(schema.Types(), batches), options)
	if err == nil {
		read.Spark.Parts = parts
		differs := func(file datasource.Stored) bool { return slices.ContainsFunc(file.Fields, blockField.DiffersFromFile) }
		if slices.ContainsFunc(files, differs) {
			read.Obstacle = "this Parquet file"
		}
	}
	return read, err
}

// matchColumns finds each column of the first schema in the second, or says how they differ.
func matchColumns(firstPath, secondPath string, first, second table.Schema) (places []int, err error) {
	names := func(schema table.Schema) []string {
		return expr.Map(schema, func(field table.Field) string { return field.Name })
	}
	if !slices.Equal(table.Ascending(names(first)), table.Ascending(names(second))) {
		return nil, otherColumns(firstPath, secondPath, names(first), names(second), false)
	}
	for place, field := range first {
		if second[place].Name != field.Name {
			place = slices.Index(names(second), field.Name)
		}
		if other := second[place].Type; !other.Equal(field.Type) {
			return nil, datasource.Misfit(firstPath, secondPath, "load.otherType",
				"column", field.Name, "first", field.Type, "second", other)
		}
		places = append(places, place)
	}
	return places, nil
}

func otherColumns(firstPath, secondPath string, first, second []string, isHeaderGuessed bool) error {
	return datasource.Misfit(firstPath, secondPath, "load.otherColumns",
		"first", datasource.Listed(first), "second", datasource.Listed(second), "isHeaderGuessed", isHeaderGuessed)
}

// inFile says which of several files a failure is in.
func inFile(path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	failure := fault.From(err)
	return failure.Reworded("load.inFile", "path", path, "problem", failure.Text)
}
