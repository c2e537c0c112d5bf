package reader

import "strings"

// splitter cuts delimited text into records. Any line end ends a record.
type splitter struct {
	document
	at        int
	delimiter byte
	quirks
}

// quirks are the spellings met so far that bear on how Spark must read the text.
type quirks struct {
	quotedNewline, quotedReturn, spacedQuote, strayQuote bool
}

// noDelimiter is a byte that UTF-8 never holds.
const noDelimiter = 0xff

func newSplitter(doc document, delimiter byte) *splitter {
	return &splitter{document: doc, at: doc.start, delimiter: delimiter}
}

func (s *splitter) done() bool { return s.at >= len(s.text) }

// next appends the cells of one record.
func (s *splitter) next(cells []cell) ([]cell, error) {
	text, at, delimiter := s.text, s.at, s.delimiter
	for limit := len(cells) + MaxColumns; len(cells) <= limit; at++ {
		found := cell{start: uint32(at), kind: bare}
		if at < len(text) && (text[at] == '"' || text[at] == ' ') {
			var err error
			if found, at, err = s.quotedCell(at); err != nil {
				return nil, err
			}
		}
		if found.kind == bare {
			for at < len(text) && text[at] != delimiter && text[at] != '\n' && text[at] != '\r' {
				at++
			}
			found.end = uint32(at)
		}
		cells = append(cells, found)
		if at == len(text) || text[at] != delimiter {
			s.at = afterLineEnd(text, at)
			return cells, nil
		}
	}
	return nil, CheckSize(0, MaxColumns+1)
}

func skipSpaces(text string, at int) int {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	return at
}

// quotedCell reads a cell in quotes, with any spaces around them. Any other it only starts, as a bare one.
func (s *splitter) quotedCell(start int) (found cell, end int, err error) {
	text := s.text
	opening := skipSpaces(text, start)
	if opening == len(text) || text[opening] != '"' {
		return cell{start: uint32(start), kind: bare}, opening, nil
	}
	found = cell{start: uint32(opening + 1), kind: quoted}
	closing, spansLines := opening+1, false
	for ; closing < len(text); closing++ {
		if b := text[closing]; b > '"' {
			if b == '\\' && s.backslashes && startsEscape(text, closing) {
				found.kind = backslashed
				closing++
			}
		} else if b == '\n' || b == '\r' {
			spansLines, s.quotedReturn = true, s.quotedReturn || b == '\r'
		} else if b == '"' && !s.backslashes && strings.HasPrefix(text[closing+1:], `"`) {
			found.kind = escaped
			closing++
		} else if b == '"' {
			break
		}
	}
	if closing == len(text) {
		return found, 0, s.malformed(opening, "reader.openQuote")
	}
	found.end, end = uint32(closing), skipSpaces(text, closing+1)
	switch {
	case end == len(text) || text[end] == s.delimiter || text[end] == '\n' || text[end] == '\r':
		s.quotedNewline = s.quotedNewline || spansLines
		s.spacedQuote = s.spacedQuote || opening > start || end > closing+1
		return found, end, nil
	case spansLines:
		return found, 0, s.malformed(opening, "reader.quoteBeforeNext", "line", lineAt(text, closing))
	}
	// The quotes are part of the text, as in: "Weird Al" Yankovic.
	s.strayQuote = true
	return cell{start: uint32(start), kind: bare}, end, nil
}
