package reader

import (
	"math/bits"
	"strings"
)

// Spreadsheets double a quote within quotes. Spark, by default, writes \" for it and \\ for a backslash.
// No file says which it does, and the first such cell may be its last, so the whole text decides.

var backslashRemover = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// cellEnds holds what may stand beside a quoted cell, since the delimiter is not known yet.
const cellEnds = ",;\t|\r\n"

func startsEscape(text string, at int) bool {
	return text[at] == '\\' && at+1 < len(text) && (text[at+1] == '"' || text[at+1] == '\\')
}

// hasEscape looks for \" and \\, at little cost to a text without backslashes.
func hasEscape(text string) bool {
	at := 0
	for ; at+32 <= len(text); at += 32 {
		if mayEqual(wordAt(text, at), '\\')|mayEqual(wordAt(text, at+8), '\\')|
			mayEqual(wordAt(text, at+16), '\\')|mayEqual(wordAt(text, at+24), '\\') == 0 {
			continue
		}
		for word := at; word < at+32; word += 8 {
			for found := equalBytes(wordAt(text, word), '\\'); found != 0; found &= found - 1 {
				if startsEscape(text, word+bits.TrailingZeros64(found)>>3) {
					return true
				}
			}
		}
	}
	return strings.Contains(text[at:], `\"`) || strings.Contains(text[at:], `\\`)
}

// quoting measures how well a text's quotes fit one way of escaping.
type quoting struct {
	// misplaced counts the quotes that neither open nor close a cell, and are not escaped.
	misplaced int
	// escapes and loneBackslashes are those within quotes.
	escapes, loneBackslashes int
	// escapesAsSpark says that some cell with an escape needs its quotes. Spark quotes no others.
	escapesAsSpark bool
}

func surveyQuotes(text string, backslashes bool) (found quoting) {
	for at := 0; at < len(text); at++ {
		if text[at] != '"' {
			continue
		}
		if before := strings.TrimRight(text[:at], " "); before != "" && !isCellEnd(before[len(before)-1]) {
			found.misplaced++
			continue
		}
		opening, escapesBefore := at, found.escapes
		at = found.skipQuoted(text, opening+1, backslashes)
		if end := skipSpaces(text, at+1); at == len(text) || end < len(text) && !isCellEnd(text[end]) {
			found.misplaced++
		}
		if found.escapes > escapesBefore && strings.ContainsAny(text[opening+1:at], cellEnds+`"`) {
			found.escapesAsSpark = true
		}
	}
	return found
}

func isCellEnd(b byte) bool { return strings.IndexByte(cellEnds, b) >= 0 }

// skipQuoted gives the place of the closing quote, or the end of the text.
func (q *quoting) skipQuoted(text string, at int, backslashes bool) int {
	for ; at < len(text); at++ {
		switch {
		case backslashes && startsEscape(text, at):
			q.escapes++
			at++
		case text[at] == '\\':
			q.loneBackslashes++
		case !backslashes && strings.HasPrefix(text[at:], `""`):
			at++
		case text[at] == '"':
			return at
		}
	}
	return at
}

// guessBackslashEscapes gives nil if the text reads alike either way.
func guessBackslashEscapes(text string) *bool {
	if !hasEscape(text) {
		return nil
	}
	spark := surveyQuotes(text, true)
	if spark.escapes == 0 {
		return nil
	}
	if doubled := surveyQuotes(text, false); doubled.misplaced != spark.misplaced {
		return new(spark.misplaced < doubled.misplaced)
	}
	return new(spark.escapesAsSpark && spark.loneBackslashes == 0)
}
