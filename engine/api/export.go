package api

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/io/writer"
)

// maxCopiedCells bounds the formats that are meant for the clipboard.
const maxCopiedCells = 1_000_000

// exported describes an attachment. With Fields it is a block, which the host writes in the format.
type exported struct {
	Format string       `json:"format"`
	Fields []blockField `json:"fields,omitempty"`
	// GuardedCells got an apostrophe, so that no spreadsheet runs them.
	GuardedCells int `json:"guardedCells"`
	RowCount     int `json:"rowCount"`
}

func checkExport(format string, rows, columns int) error {
	switch format {
	case "csv", "parquet", "arrow":
		return nil
	case "xlsx":
		return writer.CheckWorksheet(rows, columns)
	case "markdown", "show", "cells":
		if rows*columns > maxCopiedCells {
			return fault.New(fault.LimitExceeded, "export.tooManyToCopy")
		}
		return nil
	}
	return fault.Unsupported("export.format", "format", format)
}

type exportRequest struct {
	aboutScenario
	Format string
	// Only names a figure of the ledger, whose rows alone are exported.
	Only lineage.Kind
}

func (s *Service) exportResult(c *call, request exportRequest) (any, error) {
	if request.Only != "" {
		return s.exportFigure(c, request)
	}
	o, err := s.outcome(c, request.Scenario)
	if err != nil {
		return nil, err
	}
	if o.Explosion != nil {
		return nil, fault.New(fault.LimitExceeded, "export.exploded", "rows", o.RowCount)
	}
	if err := checkExport(request.Format, o.RowCount, len(o.Schema())); err != nil {
		return nil, err
	}
	rows, err := o.Rows(c.Worker, 0, o.RowCount)
	if err != nil {
		return nil, err
	}
	return attach(c, request.Format, o.Schema(), rows)
}

func (s *Service) exportFigure(c *call, request exportRequest) (any, error) {
	study, err := s.tracing(c, request.Scenario)
	if study == nil {
		return nil, err
	}
	schema, rows, err := study.Behind(request.Only)
	if err == nil {
		err = checkExport(request.Format, rows.Rows, len(schema))
	}
	if err != nil {
		return nil, err
	}
	return attach(c, request.Format, schema, rows)
}

// attach writes rows that the leader holds.
func attach(c *call, format string, schema table.Schema, rows table.Batch) (about exported, err error) {
	if !c.Leads() {
		return about, nil
	}
	about = exported{Format: format, RowCount: rows.Rows}
	c.Report(message.New("api.writing"), 0.9)
	switch format {
	case "csv":
		c.attachment, about.GuardedCells = writer.CSV(schema, rows)
	case "cells":
		c.attachment, about.GuardedCells = writer.Cells(schema, rows)
	case "xlsx":
		c.attachment, err = writer.Worksheet(schema, rows)
	case "markdown":
		c.attachment = writer.Markdown(schema, rows)
	case "show":
		c.attachment = []byte(table.Show(schema, rows, 0, false))
	default:
		c.attachment = table.Encode(schema.Types(), []table.Span{rows.All()})
		about.Fields = describeBlock(schema)
	}
	return about, err
}
