package api

import (
	"cmp"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/io/reader"
	"joinlab/engine/io/writer"
)

// cleanedMark stands before the extension of a cleaned file.
const cleanedMark = ".cleaned."

// fileFor says what the PySpark reads: the original if Spark can, and otherwise a cleaned copy.
func (s *Service) fileFor(read *reader.Table, request loadRequest) (*table.File, error) {
	name, stored := cmp.Or(request.Alias.Name, request.Filename), request.Decoded.Parts[0]
	isFolder := stored.Path != ""
	// Spark skips hidden files, and expands patterns.
	if name != "" && (strings.ContainsAny(name[:1], "._") || strings.ContainsAny(name, `*?[]{}\:`)) {
		obstruct(read, "a file of this name")
	}
	stem := cmp.Or(safeStem(request.Alias.Stem), "table")
	file := read.Spark
	switch file.Name = name; {
	case isFolder:
		file.Name = cmp.Or(name, stem)
		file.Remark = file.Name + " is the folder that holds the table's files."
	case name == "":
		if file.Name = stem + "." + file.Format; stored.Gzip {
			file.Name += ".gz"
		}
		file.Remark = "Save the table's data as " + file.Name + " first."
	case name != request.Filename:
		file.Remark = "Another table's file has the same name. Save this one as " + name + " first."
	}
	for _, part := range request.Decoded.Parts {
		if !part.OpensAs(cmp.Or(part.Path, file.Name)) {
			obstruct(read, "a file whose name and compression disagree")
		}
	}
	if read.Obstacle == "" {
		return &file, nil
	}
	if file.Format != "parquet" {
		file = writer.CleanedFile(read.Schema, read.Rows)
	} else {
		block := table.Encode(read.Schema.Types(), []table.Span{read.Rows.All()})
		part, err := s.measureParquet(describeBlock(read.Schema), block)
		if err != nil {
			return nil, err
		}
		part.Rows, part.Splittable = read.Rows.Rows, true
		file = table.File{Format: "parquet", Parts: []table.Part{part}}
	}
	file.Name = stem + cleanedMark + file.Format
	file.Remark = "Spark cannot read " + read.Obstacle + " as the playground did. " +
		"Download " + file.Name + " from it first."
	return &file, nil
}

// obstruct records why Spark cannot read the original. The first reason stands.
func obstruct(read *reader.Table, what string) { read.Obstacle = cmp.Or(read.Obstacle, what) }

// safeStem replaces what Spark or a comment would stumble over.
func safeStem(name string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`*?[]{}\:/`, r) {
			return '-'
		}
		return r
	}, name), "._-")
}

func (s *Service) cleanedFile(c *call, request struct{ Ref string }) (any, error) {
	source, err := s.loaded(request.Ref)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(source.File.Name, cleanedMark) {
		return nil, fault.New(fault.InvalidScenario, "load.noCleanedFile", "file", source.File.Name)
	}
	rows, err := collectRows(c.Worker, source, 0, source.Rows())
	if err != nil || !c.Leads() {
		return nil, err
	}
	if source.File.Format == "parquet" {
		return attach(c, "parquet", source.Schema, rows)
	}
	c.attachment = writer.Cleaned(source.File, source.Schema, rows)
	return exported{Format: "csv"}, nil
}
