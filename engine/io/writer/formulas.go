package writer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"joinlab/engine/data/table"
)

// guard puts an apostrophe before text that a spreadsheet would run, and counts those cells. Other text stays exact.
type guard struct{ cells int }

func (g *guard) text(text string) string {
	if !isFormula(text) {
		return text
	}
	g.cells++
	return "'" + text
}

// isFormula holds for text that starts with =, or with + - or @ and then calls a function or refers to a cell, a file
// or a program. A phone number, a handle and a lone dash do neither.
func isFormula(text string) bool {
	text = strings.TrimLeftFunc(table.TrimControls(text), unicode.IsSpace)
	first, size := utf8.DecodeRuneInString(text)
	if !strings.ContainsRune("=+-@＝＋－＠", first) {
		return false
	}
	rest := strings.Map(toHalfWidth, text[size:])
	return toHalfWidth(first) == '=' || refersOutside(rest) || callsOrRefersToCell(rest)
}

// toHalfWidth reads East Asian full-width forms as the ASCII that a spreadsheet takes them for.
func toHalfWidth(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// refersOutside finds sheet!A1, program|topic!item, [book] and 'file'#sheet. A mark that ends a word of prose is none.
func refersOutside(text string) bool {
	for at := range len(text) - 1 {
		mark, next := text[at], text[at+1]
		if mark == '!' && !strings.ContainsRune(" !?", rune(next)) || mark == '\'' && next == '#' {
			return true
		}
		if mark == '|' && (next != ' ' || at > 0 && text[at-1] != ' ' || strings.Contains(text[at:], "!")) {
			return true
		}
	}
	_, afterBracket, opens := strings.Cut(text, "[")
	return opens && strings.Contains(afterBracket, "]")
}

func callsOrRefersToCell(text string) bool {
	isInName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' }
	for text != "" {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return !isInName(r) })
		rest := strings.TrimLeftFunc(text, isInName)
		word := strings.ReplaceAll(text[:len(text)-len(rest)], "$", "")
		isCall := strings.HasPrefix(strings.TrimSpace(rest), "(") && strings.ContainsFunc(word, unicode.IsLetter)
		// A whole column, such as A:A.
		isColumn := isColumnName(word) && len(rest) > 1 && rest[0] == ':' &&
			(rest[1] == '$' || isASCIILetter(rune(rest[1])))
		if isCall || isColumn || isCellAddress(word) {
			return true
		}
		text = rest
	}
	return false
}

func isASCIILetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

func isColumnName(word string) bool {
	return word != "" && len(word) <= len("XFD") && strings.TrimFunc(word, isASCIILetter) == ""
}

// isCellAddress takes both B7 and R7C2.
func isCellAddress(word string) bool {
	column := strings.TrimRightFunc(word, unicode.IsDigit)
	letters := strings.ToUpper(strings.Join(strings.FieldsFunc(word, unicode.IsDigit), ""))
	return column != word && isColumnName(column) || letters == "RC" && isASCIILetter(rune(word[0]))
}
