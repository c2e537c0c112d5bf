// Package parser parses Spark SQL: expressions, types, and statements, whose queries it builds as frames.
package parser

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"joinlab/engine/data/fault"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quotedName
	text
	number
	symbol
)

// token has its quotes and escapes already removed. Its offsets count UTF-16 units, as the page does.
type token struct {
	kind       tokenKind
	text       string
	start, end int
	// from and to are the same offsets in bytes.
	from, to int
}

// symbols has longer ones before their prefixes.
var symbols = strings.Fields("<=> <> <= >= != == || :: = < > + - * / % ( ) [ ] , . : ; & | ^ ~ ! ?")

func syntaxError(field string, start, end int, id string, args ...any) error {
	return fault.At(fault.New("PARSE_SYNTAX_ERROR", id, args...), fault.Place{Field: field, Start: start, End: end})
}

// unreadable is the error for a token that could not be scanned, whose text is the character at fault.
func unreadable(field string, t token) error {
	if strings.ContainsAny(t.text, "'\"`") {
		return syntaxError(field, t.start, t.end, "parser.openQuote", "quote", t.text)
	}
	return syntaxError(field, t.start, t.end, "parser.strayCharacter", "character", t.text)
}

func units(s string) (count int) {
	for _, r := range s {
		count += utf16.RuneLen(r)
	}
	return count
}

func tokenize(source, field string) ([]token, error) {
	const usualTokenBytes = 4
	tokens, at := make([]token, 0, len(source)/usualTokenBytes+2), 0
	for rest := source; rest != ""; {
		skipped := skipBlank(rest)
		if skipped > 0 {
			at, rest = at+units(rest[:skipped]), rest[skipped:]
			continue
		}
		next, length := scan(rest)
		next.start, next.end = at, at+units(rest[:length])
		next.from = len(source) - len(rest)
		next.to = next.from + length
		if next.kind == end {
			return nil, unreadable(field, next)
		}
		tokens = append(tokens, next)
		at, rest = next.end, rest[length:]
	}
	return append(tokens, token{kind: end, start: at, end: at, from: len(source), to: len(source)}), nil
}

// skipBlank measures leading space or a comment.
func skipBlank(rest string) int {
	if strings.HasPrefix(rest, "--") {
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	}
	if strings.HasPrefix(rest, "/*") {
		if body, _, closed := strings.Cut(rest, "*/"); closed && len(body) >= 2 {
			return len(body) + 2
		}
	}
	return len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
}

func isWordPart(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isDigitAt(s string, i int) bool { return i < len(s) && s[i]-'0' <= 9 }

// scan reads one token. One of the kind end holds a stray character, or a quote that is never closed.
func scan(rest string) (token, int) {
	first, size := utf8.DecodeRuneInString(rest)
	wordLength := len(rest) - len(strings.TrimLeftFunc(rest, isWordPart))
	switch {
	case first == '`':
		return scanQuoted(rest, 0, quotedName, false)
	case first == '\'' || first == '"':
		return scanQuoted(rest, 0, text, true)
	case first|0x20 == 'r' && len(rest) > 1 && (rest[1] == '\'' || rest[1] == '"'):
		return scanQuoted(rest, 1, text, false)
	case isDigitAt(rest, 0) || first == '.' && isDigitAt(rest, 1):
		// A name may start with digits, as in 2nd.
		if length := numberLength(rest); length >= wordLength {
			return token{kind: number, text: rest[:length]}, length
		}
	}
	if wordLength > 0 {
		return token{kind: word, text: rest[:wordLength]}, wordLength
	}
	for _, known := range symbols {
		if known[0] == rest[0] && strings.HasPrefix(rest, known) {
			return token{kind: symbol, text: known}, len(known)
		}
	}
	return token{text: string(first)}, size
}

func numberLength(rest string) (length int) {
	skipDigits := func() {
		for isDigitAt(rest, length) {
			length++
		}
	}
	skipDigits()
	if strings.HasPrefix(rest[length:], ".") {
		length++
		skipDigits()
	}
	if tail := rest[length:]; len(tail) > 1 && tail[0]|0x20 == 'e' &&
		(isDigitAt(tail, 1) || (tail[1] == '+' || tail[1] == '-') && isDigitAt(tail, 2)) {
		length += 2
		skipDigits()
	}
	for _, suffix := range []string{"bd", "l", "s", "y", "d", "f"} {
		if tail := rest[length:]; len(tail) >= len(suffix) && strings.EqualFold(tail[:len(suffix)], suffix) {
			return length + len(suffix)
		}
	}
	return length
}

func scanQuoted(rest string, open int, kind tokenKind, escapes bool) (token, int) {
	quote := rest[open]
	var value []rune
	for i := open + 1; i < len(rest); {
		r, size := utf8.DecodeRuneInString(rest[i:])
		switch {
		case rest[i] == quote && open == 0 && strings.HasPrefix(rest[i+1:], string(quote)):
			size = 2
		case rest[i] == quote:
			return token{kind: kind, text: string(value)}, i + 1
		case r == '\\' && escapes && i+1 < len(rest):
			r, size = unescape(rest[i:])
		}
		if last := len(value) - 1; last >= 0 && utf16.IsSurrogate(value[last]) && utf16.IsSurrogate(r) {
			value, r = value[:last], utf16.DecodeRune(value[last], r)
		}
		value, i = append(value, r), i+size
	}
	return token{text: string(quote)}, len(rest)
}

// unescape reads what follows a backslash. Before % and _ the backslash stays, for LIKE.
func unescape(rest string) (rune, int) {
	for _, form := range []struct {
		lead                 string
		start, length, radix int
	}{{"u", 2, 6, 16}, {"U", 2, 10, 16}, {"01", 1, 4, 8}} {
		if len(rest) >= form.length && strings.Contains(form.lead, rest[1:2]) {
			if code, err := strconv.ParseUint(rest[form.start:form.length], form.radix, 21); err == nil {
				return rune(code), form.length
			}
		}
	}
	r, size := utf8.DecodeRuneInString(rest[1:])
	if r == '%' || r == '_' {
		return '\\', 1
	}
	if at := strings.IndexRune("0bnrtZ", r); at >= 0 {
		r = rune("\x00\b\n\r\t\x1a"[at])
	}
	return r, size + 1
}
