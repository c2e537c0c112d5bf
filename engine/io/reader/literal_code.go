package reader

import (
	"strings"

	"joinlab/engine/data/table"
)

// Pasted data often comes within Python. These find the data, and the names of its columns, in such code.

// findLiteral finds the bracket that opens the data, at the start or after a few lines of Python.
func findLiteral(doc document) (start int, found bool) {
	for at, count := doc.start, 0; at < len(doc.text) && count < maxTitleLines; count++ {
		line, next := cutLine(doc.text[:min(len(doc.text), at+1000)], at)
		code := strings.TrimLeft(line, " \t>")
		l := lexer{document: doc, at: at + len(line) - len(code)}
		if code == "" || code[0] == '#' || strings.HasPrefix(code, "import ") || strings.HasPrefix(code, "from ") {
			at = next
			continue
		}
		_, assigns := l.key()
		assigns = assigns && doc.text[l.at-1] == '='
		if before := l.at; strings.HasSuffix(l.word(), "DataFrame") && l.accept('(') {
			l.key()
		} else {
			l.at = before
		}
		l.peek()
		if start = l.at; l.opensData(assigns) {
			return start, true
		}
		if !assigns && code[0] != '.' {
			break
		}
		at = next
	}
	return 0, false
}

// opensData tells data from a CSV header such as [id],[name], and from a list of names that is assigned before it.
func (l *lexer) opensData(assigned bool) bool {
	if l.accept('{') {
		_, hasKey := l.key()
		return hasKey
	}
	if !l.accept('[') {
		return false
	}
	if b := l.peek(); closerOf(b) != 0 || b == ']' || b == 0 || l.acceptRow() {
		return true
	}
	_, k, err := l.value(0)
	return err == nil && (l.peek() == ',' || l.accept(']') && l.peek() == 0) && (!assigned || k != textual)
}

// acceptRow steps over the name in Row(...).
func (l *lexer) acceptRow() bool {
	before := l.at
	if l.peek() == 'R' && l.word() == "Row" && l.peek() == '(' {
		return true
	}
	l.at = before
	return false
}

// findNames looks in the code around the rows for a list of as many names as there are columns, or for their DDL.
func findNames(doc document, from, to, width int) []string {
	const reach = 20_000
	after, before := doc.text[to:min(len(doc.text), to+reach)], doc.text[max(doc.start, from-reach):from]
	for _, code := range []string{after, before} {
		for l := (lexer{document: document{text: code}}); l.peek() != 0; l.at++ {
			var names []string
			probe := l
			if b := probe.peek(); b == '[' || b == '(' {
				if inside := probe; inside.accept(b) && (inside.peek() == '"' || inside.peek() == '\'') {
					names, _ = probe.arguments(maxNesting, true)
				}
			} else if b == '"' || b == '\'' {
				ddl, _ := probe.quoted()
				names, l.at = namesInDDL(ddl), max(l.at, probe.at-1)
			}
			if len(names) == width && width > 0 {
				for i := range names {
					names[i] = strings.Clone(names[i])
				}
				return names
			}
		}
	}
	return nil
}

func namesInDDL(ddl string) (names []string) {
	for field := range strings.SplitSeq(ddl, ",") {
		words := strings.Fields(strings.ReplaceAll(field, ":", " "))
		if len(words) > 0 && countDigits(words[0]) > 0 {
			continue // the scale of a decimal
		}
		if len(words) < 2 {
			return nil
		}
		name, _, _ := strings.Cut(strings.ToLower(words[1]), "(")
		if _, known := table.KindNamed(name); !known {
			return nil
		}
		names = append(names, strings.Trim(words[0], "`"))
	}
	return names
}
