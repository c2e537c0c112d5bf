package reader

import (
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
)

// document is text, and the place where its content starts. Lines are counted from the very beginning.
type document struct {
	text   string
	start  int
	fenced bool
	// backslashes says that they escape within quotes, and that quotes are not doubled.
	backslashes bool
}

// open steps over a byte order mark, and into a Markdown code fence.
func open(text string) document {
	doc := document{text: text, start: len(text) - len(strings.TrimLeft(text, "\ufeff"))}
	if body := strings.TrimLeft(doc.body(), " \t\r\n"); strings.HasPrefix(body, "```") {
		_, doc.start = cutLine(text, len(text)-len(body))
		doc.fenced = true
		if end := strings.LastIndex(doc.body(), "```"); end >= 0 {
			doc.text = text[:doc.start+end]
		}
	}
	return doc
}

func (d document) body() string { return d.text[d.start:] }

// malformed is a failure at a place in the text.
func (d document) malformed(at int, id string, args ...any) error {
	problem := message.New(id, args...)
	return fault.New(fault.MalformedInput, "reader.atLine", "line", lineAt(d.text, at), "problem", problem)
}

// cutLine gives the line that starts at a place, and the start of the next.
func cutLine(text string, at int) (line string, next int) {
	end := at
	for end < len(text) && text[end] != '\n' && text[end] != '\r' {
		end++
	}
	return text[at:end], afterLineEnd(text, end)
}

func afterLineEnd(text string, end int) int {
	if end+1 < len(text) && text[end] == '\r' && text[end+1] == '\n' {
		return end + 2
	}
	return min(end+1, len(text))
}

func lineAt(text string, at int) int {
	before := text[:at]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}
