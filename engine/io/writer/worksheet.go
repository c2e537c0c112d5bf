package writer

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// The limits of a spreadsheet.
const (
	maxSheetRows      = 1 << 20
	maxSheetColumns   = 1 << 14
	maxCellCharacters = 1<<15 - 1
	exactDigits       = 15
	// A date is a count of days from the end of 1899. Excel's calendar is right from March 1900 to 9999.
	serialOf1970, firstSerial, lastSerial = 25569, 61, 2958465
	millisecondsPerDay                    = 24 * 60 * 60 * 1000
)

// maxSheetCells keeps a worksheet within the size that the playground reads back.
const maxSheetCells = 5_000_000

// The cell styles that web/formats/write-xlsx.ts defines, in its order.
const (
	generalStyle = iota
	textStyle
	headerStyle
	wholeStyle
	dateStyle
	timestampStyle
)

// CheckWorksheet refuses a table that is too large for one.
func CheckWorksheet(rows, columns int) error {
	if rows >= maxSheetRows || columns > maxSheetColumns || rows*columns > maxSheetCells {
		return fault.New(fault.LimitExceeded, "xlsx.tooLarge", "rows", maxSheetRows-1, "cells", maxSheetCells)
	}
	return nil
}

// Worksheet writes the XML of an xlsx file's sheet. It holds no formula, and no value changes: a column is written as
// text unless a spreadsheet holds all of its values exactly.
func Worksheet(schema table.Schema, rows table.Batch) ([]byte, error) {
	out := []byte(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><cols>`)
	styles, letters := make([]int, len(schema)), make([]string, len(schema))
	for i, column := range rows.Columns {
		styles[i], letters[i] = styleOf(column), columnLetters(i)
		width := min(max(len(schema[i].Name), len("2024-01-31 09:00:00")), 60) + 2
		out = fmt.Appendf(out, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
	}
	out = append(out, "</cols><sheetData>"...)
	for row := -1; row < rows.Rows; row++ {
		number := strconv.Itoa(row + 2)
		out = append(out, `<row r="`+number+`">`...)
		for i, column := range rows.Columns {
			style, value := headerStyle, any(schema[i].Name)
			if row >= 0 {
				style, value = styles[i], column.Value(row)
			}
			if value == nil {
				continue
			}
			out = append(out, `<c r="`+letters[i]+number+`" s="`+strconv.Itoa(style)+`"`...)
			if style != textStyle && style != headerStyle {
				out = appendValue(out, column.Type, value)
				continue
			}
			text := table.Format(column.Type, value)
			if len(text) > maxCellCharacters && len(utf16.Encode([]rune(text))) > maxCellCharacters {
				return nil, fault.New(fault.LimitExceeded, "xlsx.longValue", "column", schema[i].Name)
			}
			out = append(out, ` t="inlineStr"><is><t xml:space="preserve">`...)
			out = append(appendXMLText(out, text), "</t></is></c>"...)
		}
		out = append(out, "</row>"...)
	}
	return append(out, "</sheetData></worksheet>"...), nil
}

func columnLetters(place int) (letters string) {
	for place++; place > 0; place = (place - 1) / 26 {
		letters = string(rune('A'+(place-1)%26)) + letters
	}
	return letters
}

func styleOf(column *table.Column) int {
	t := column.Type
	for row := range column.Len() {
		if value := column.Value(row); value != nil && !isHeldExactly(t, value) {
			return textStyle
		}
	}
	switch t.Kind {
	case table.Date:
		return dateStyle
	case table.Timestamp, table.TimestampNTZ:
		return timestampStyle
	case table.Long:
		return wholeStyle
	default:
		return generalStyle
	}
}

func isHeldExactly(t table.Type, value any) bool {
	switch v := value.(type) {
	case string, []any:
		return false
	case float64:
		return math.Abs(v) <= math.MaxFloat64
	case int64:
		if t.IsInterval() {
			return false
		} else if t.IsTemporal() {
			days := serial(t, v)
			return firstSerial <= days && days < lastSerial+1 && (t.Kind == table.Date || v%1000 == 0)
		}
	}
	return len(strings.TrimLeft(strings.ReplaceAll(table.Format(t, value), ".", ""), "-0")) <= exactDigits
}

func serial(t table.Type, value int64) float64 {
	if t.Kind == table.Date {
		return float64(value + serialOf1970)
	}
	return float64(t.Zone.Local(value)/1000+serialOf1970*millisecondsPerDay) / millisecondsPerDay
}

// appendValue ends a cell that is not text.
func appendValue(out []byte, t table.Type, value any) []byte {
	switch {
	case t.Kind == table.Boolean:
		out = strconv.AppendInt(append(out, ` t="b"><v>`...), int64(table.Bit(value.(bool))), 10)
	case t.IsTemporal():
		out = strconv.AppendFloat(append(out, "><v>"...), serial(t, value.(int64)), 'f', -1, 64)
	default:
		out = append(append(out, "><v>"...), table.Format(t, value)...)
	}
	return append(out, "</v></c>"...)
}

// appendXMLText writes _xHHHH_ for a character that XML cannot hold, and for an underscore that would read as such.
func appendXMLText(out []byte, text string) []byte {
	for at, r := range text {
		switch {
		case r == '<' || r == '>' || r == '&' || r == '\r':
			out = fmt.Appendf(out, "&#%d;", r)
		case r < ' ' && r != '\n' && r != '\t', r == 0xfffe, r == 0xffff, r == '_' && isEscape(text[at:]):
			out = fmt.Appendf(out, "_x%04X_", r)
		default:
			out = append(out, string(r)...)
		}
	}
	return out
}

func isEscape(text string) bool {
	return len(text) >= len("_x0000_") && text[1] == 'x' && text[6] == '_' &&
		strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
}
