package api

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/io/reader"
)

// readOptions are the user's overrides for what the reader would guess.
type readOptions struct {
	Header           *bool
	KeepEmptyRows    bool
	BackslashEscapes *bool
	Types, Dates     map[string]string
	ReadAs           map[string]reader.Way
	// LeaveOut has names of the counts in a reading. The host has seen to those of a workbook.
	LeaveOut []string
}

// workbook is what the host found in an xlsx file. If it has Sheets, the payload is the first of them as CSV.
type workbook struct {
	Sheets        []string `json:"sheets,omitempty"`
	Date1904      bool     `json:"date1904,omitempty"`
	HiddenRows    int      `json:"hiddenRows,omitempty"`
	EmptyFormulas int      `json:"emptyFormulas,omitempty"`
}

func (o readOptions) forReader(c *call, book workbook) (options reader.Options, err error) {
	options = reader.Options{
		Header: o.Header, KeepEmptyRows: o.KeepEmptyRows, Dates: o.Dates, Types: map[string]table.Type{},
		BackslashEscapes: o.BackslashEscapes, ReadAs: o.ReadAs,
		LeaveOutTotals: slices.Contains(o.LeaveOut, "totalRows"),
		LeaveOutUnits:  slices.Contains(o.LeaveOut, "unitsRows"),
		Sheet:          book.Sheets != nil, Date1904: book.Date1904, Progress: func(done float64) {
			cluster.Checkpoint(c.Link)
			c.Report(message.New("api.reading"), done)
		},
	}
	for _, way := range o.ReadAs {
		if !slices.Contains(reader.Ways, way) {
			return options, fault.Unsupported("load.readAs", "way", way)
		}
	}
	for _, rows := range o.LeaveOut {
		if !slices.Contains([]string{"totalRows", "unitsRows", "hiddenRows", "emptyFormulas"}, rows) {
			return options, fault.Unsupported("load.leaveOut", "rows", rows)
		}
	}
	for column, ddl := range o.Types {
		if options.Types[column], err = typeNamed(ddl); err != nil {
			return options, err
		} else if t := options.Types[column]; t.IsNested() || t.Kind == table.Null {
			return options, fault.Unsupported("load.readAs", "way", ddl)
		}
	}
	return options, nil
}
