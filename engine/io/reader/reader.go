// Package reader reads tables from text as people paste and save it.
//
// Each format only finds cells. Deciding on the header and on each column's type is common to all.
package reader

import (
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// UnknownEncoding is the condition for bytes that are not UTF-8.
const UnknownEncoding = "UNKNOWN_ENCODING"

// Options override what would be guessed.
type Options struct {
	Header        *bool
	KeepEmptyRows bool
	// Types and Dates are by column name. A date order is "dmy", "mdy" or "ymd".
	Types map[string]table.Type
	Dates map[string]string
	// ReadAs picks, by column name, one of the ways that an Offer lists.
	ReadAs map[string]Way
	// LeaveOutTotals and LeaveOutUnits drop the rows that Reading counts.
	LeaveOutTotals, LeaveOutUnits bool
	// BackslashEscapes says whether a quote within quotes is written \" and not "".
	BackslashEscapes *bool
	// Sheet says that the text is a worksheet written as CSV, in which only text cells are quoted.
	Sheet bool
	// Date1904 says that its workbook counts days from 1904.
	Date1904 bool
	// Progress, if set, hears now and then how much is read, from 0 to 1.
	Progress func(done float64)
}

// guessing drops the user's overrides, so that every type is inferred.
func (o Options) guessing() Options { return Options{Progress: o.Progress} }

// Table is what was read, and how.
type Table struct {
	Schema table.Schema
	Rows   table.Batch
	Reading
	// Spark has the format and options with which Spark reads the same text alike, unless there is an Obstacle.
	Spark table.File
	// Lines is set for delimited text.
	Lines Lines
	// Obstacle completes "Spark cannot read ..." in a comment of the generated PySpark, so it is English.
	Obstacle string
}

// Reading tells the user what was skipped or guessed.
type Reading struct {
	Format Format `json:"format"`
	// Header is nil where the format leaves no choice.
	Header     *bool             `json:"header,omitempty"`
	EmptyRows  int               `json:"emptyRows"`
	Notes      []message.Message `json:"notes"`
	DateOffers []DateOffer       `json:"dateOffers"`
	Offers     []Offer           `json:"offers"`
	// TotalRows and UnitsRows count the rows that look like such, whether or not they were left out.
	TotalRows int `json:"totalRows,omitempty"`
	UnitsRows int `json:"unitsRows,omitempty"`
	// BackslashEscapes is nil where it makes no difference.
	BackslashEscapes *bool `json:"backslashEscapes,omitempty"`
}

// DateOffer is a column that stayed text, since its dates can be read in several ways.
type DateOffer struct {
	Column  string   `json:"column"`
	Example string   `json:"example"`
	Orders  []string `json:"orders"`
}

func newTable() *Table {
	return &Table{Reading: Reading{Notes: []message.Message{}, DateOffers: []DateOffer{}, Offers: []Offer{}}}
}

// Read finds the format of UTF-8 text and reads the table in it. The table shares no memory with the text.
func Read(text string, options Options) (*Table, error) {
	if err := checkText(text); err != nil {
		return nil, err
	}
	doc := open(text)
	if strings.TrimSpace(doc.body()) == "" {
		return nil, fault.New(fault.MalformedInput, "reader.empty")
	}
	result := newTable()
	if doc.fenced {
		result.obstruct("the code fence")
	}
	source, err := findCells(doc, options, result)
	if err != nil {
		return nil, err
	}
	return result, result.build(source, options)
}

func findCells(doc document, options Options, result *Table) (source, error) {
	if !options.Sheet {
		if start, found := findLiteral(doc); found {
			return readLiteral(doc, start, result)
		}
		if records, found := findVertical(doc); found {
			return records.read(result)
		}
		if grid, found := findGrid(doc); found {
			return grid.read(options, result)
		}
		if frame, found := findPrintedFrame(doc); found {
			return frame.read(result)
		}
	}
	return readDelimited(doc, options, result)
}

func checkText(text string) error {
	if len(text) > MaxBytes {
		return fault.New(fault.LimitExceeded, "reader.tooManyBytes", "megabytes", MaxBytes>>20)
	}
	if head := text[:min(len(text), 1024)]; strings.Count(head, "\x00")*4 > len(head) {
		return fault.New(UnknownEncoding, "reader.zeroBytes")
	}
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size <= 1 {
			return fault.New(UnknownEncoding, "reader.notUTF8", "line", lineAt(text, at))
		}
		at += size
	}
}
