package parser

import (
	"strings"

	"joinlab/engine/sql/frame"
)

// Piece is one statement of a text, with the line on which it begins.
type Piece struct {
	Text string `json:"text"`
	Line int    `json:"line"`
}

// Split cuts a text that begins on a given line at each semicolon outside quotes and comments. A piece has no comment
// before it, and none is empty.
func Split(source string, line int) []Piece {
	pieces, start, counted := []Piece{}, -1, 0
	finish := func(at int) {
		if start >= 0 {
			line += strings.Count(source[counted:start], "\n")
			pieces, counted, start = append(pieces, Piece{source[start:at], line}), start, -1
		}
	}
	for at := 0; at < len(source); {
		length := skipBlank(source[at:])
		if length == 0 {
			var next token
			if next, length = scan(source[at:]); next.is(";") {
				finish(at)
			} else if start < 0 {
				start = at
			}
		}
		at += max(length, 1)
	}
	finish(len(source))
	return pieces
}

// SetLines gives each frame of a query the line of its keyword, in a source that begins on the first line.
func SetLines(query *frame.Frame, source string, first int) {
	tokens, _ := tokenize(source, "")
	lines, line, counted := map[int]int{}, first, 0
	// The words of LEFT OUTER JOIN all count as being where JOIN is.
	var beforeJoin []int
	for _, t := range tokens {
		line, counted = line+strings.Count(source[counted:t.from], "\n"), t.from
		lines[t.start] = line
		if t.isAny("natural", "inner", "cross", "left", "right", "full", "outer", "semi", "anti") {
			beforeJoin = append(beforeJoin, t.start)
			continue
		}
		for i := 0; i < len(beforeJoin) && t.is("join"); i++ {
			lines[beforeJoin[i]] = line
		}
		beforeJoin = nil
	}
	query.Walk(func(f *frame.Frame) {
		if f.Line == 0 {
			f.Line = max(lines[f.Start], first)
		}
	})
}
