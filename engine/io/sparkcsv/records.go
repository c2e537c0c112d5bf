package sparkcsv

import (
	"bytes"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/io/datasource"
)

// record is one row. A cell is nil if it is empty and has no quotes.
type record struct {
	line  string
	cells []*string
}

func isBlank(r rune) bool { return r <= ' ' }

// records leaves out blank lines and comments. Without multiLine, a line end ends a row even within quotes.
func (o options) records(text string) (records []record, _ error) {
	if o.lineSep == "" {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		if line == "" || !o.multiLine && strings.Trim(line, " ") == "" ||
			o.comment != "" && strings.HasPrefix(line, o.comment) {
			text = rest
			continue
		}
		var cells []*string
		var err error
		if o.multiLine {
			cells, rest, err = o.split(text)
		} else {
			cells, _, err = o.split(line)
		}
		if err != nil {
			return nil, err
		}
		records, text = append(records, record{line, cells}), rest
	}
	return records, nil
}

// lineStarts has the offset of each record in a file's own bytes, and is nil if a line need not be a record.
func (o options) lineStarts(content []byte) []uint32 {
	if o.multiLine {
		return nil
	}
	if o.lineSep != "" {
		content = bytes.ReplaceAll(content, []byte("\r"), []byte("\t"))
	}
	return slices.DeleteFunc(datasource.AppendLineStarts([]uint32{}, content), func(start uint32) bool {
		return o.comment != "" && content[start] == o.comment[0]
	})
}

// split reads cells up to the end of a row.
func (o options) split(text string) (cells []*string, rest string, err error) {
	for more := true; more && err == nil; text, more = strings.CutPrefix(text, o.sep) {
		for o.trimLeft && text != "" && text[0] <= ' ' && !o.endsCell(text) {
			text = text[1:]
		}
		var cell *string
		if o.quote != "" && strings.HasPrefix(text, o.quote) {
			cell, text, err = o.quoted(text[1:])
		} else {
			value := o.untilEnd(text)
			if text = text[len(value):]; o.trimRight {
				value = strings.TrimRightFunc(value, isBlank)
			}
			if value != "" {
				cell = &value
			}
		}
		cells = append(cells, cell)
	}
	return cells, strings.TrimPrefix(text, "\n"), err
}

func (o options) endsCell(text string) bool {
	return text == "" || text[0] == '\n' || strings.HasPrefix(text, o.sep)
}

func (o options) untilEnd(text string) string {
	length := 0
	for !o.endsCell(text[length:]) {
		length++
	}
	return text[:length]
}

// quoted reads what follows an opening quote.
// After a stray quote, Spark takes the cell as it stands, up to the next separator.
func (o options) quoted(text string) (_ *string, rest string, _ error) {
	var value strings.Builder
	for text != "" {
		first, after := text[:1], text[1:]
		switch {
		case first == o.escape && (strings.HasPrefix(after, o.quote) || strings.HasPrefix(after, o.escape)):
			first, after = after[:1], after[1:]
		case first != o.quote:
		case o.endsCell(after):
			return o.filled(value.String()), after, nil
		case strings.TrimFunc(o.untilEnd(after), isBlank) == "":
			return o.filled(value.String()), after[len(o.untilEnd(after)):], nil
		case strings.HasPrefix(after, o.quote):
			return o.doubled(value.String(), text)
		default:
			tail := o.untilEnd(text)
			return new(o.quote + value.String() + tail), text[len(tail):], nil
		}
		value.WriteString(first)
		text = after
	}
	return o.filled(value.String()), "", nil
}

// doubled is a cell with "" in it, when the escape is not the quote.
func (o options) doubled(before, text string) (*string, string, error) {
	tail := o.untilEnd(text)
	if strings.HasPrefix(tail, strings.Repeat(o.quote, 3)) || o.endsCell(text[2:]) {
		return nil, "", fault.Unsupported("csv.doubledQuoteAtEnd")
	}
	return new(o.quote + before + tail), text[len(tail):], nil
}

func (o options) filled(value string) *string {
	if value == "" {
		return &o.emptyValue
	}
	return &value
}
