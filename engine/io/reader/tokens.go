package reader

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"joinlab/engine/data/message"
)

// lexer reads the values of JSON and of Python, which is nearly a superset.
type lexer struct {
	document
	at int
	// notJSON is set by anything that only Python allows.
	notJSON bool
}

// peek steps over spaces and comments, and gives the next byte, or 0 at the end.
func (l *lexer) peek() byte {
	for ; l.at < len(l.text); l.at++ {
		switch b := l.text[l.at]; {
		case b == '#' || b == '/' && strings.HasPrefix(l.text[l.at:], "//"):
			_, next := cutLine(l.text, l.at)
			l.at, l.notJSON = next-1, true
		case b == '\\' || b == 0:
			l.notJSON = true
		case b > ' ':
			return b
		}
	}
	return 0
}

func (l *lexer) accept(b byte) bool {
	if l.peek() != b {
		return false
	}
	l.at++
	return true
}

// unexpected fails at the current place. The message names what should be there.
func (l *lexer) unexpected(id string, args ...any) error {
	l.peek()
	line, _ := cutLine(l.text, l.at)
	return l.malformed(l.at, "reader.unexpected", "wanted", message.New(id, args...), "found", excerpt(line))
}

// unfinished is unexpected for a place within brackets. If the text ends with the next token, it was cut off.
func (l *lexer) unfinished(id string, args ...any) error {
	probe := *l
	if b := probe.peek(); b == '"' || b == '\'' {
		if _, err := probe.quoted(); err != nil {
			return err
		}
	} else {
		probe.word()
	}
	if probe.peek() == 0 {
		return l.endsEarly()
	}
	return l.unexpected(id, args...)
}

func (l *lexer) endsEarly() error {
	return l.malformed(len(strings.TrimRight(l.text, " \t\r\n")), "reader.endsEarly")
}

// word reads a name or a number.
func (l *lexer) word() string {
	l.peek()
	start := l.at
	for ; l.at < len(l.text); l.at++ {
		if b := l.text[l.at]; b|0x20-'a' >= 26 && b-'0' > 9 &&
			b != '_' && b != '.' && b != '-' && b != '+' && b < utf8.RuneSelf {
			break
		}
	}
	return l.text[start:l.at]
}

func closerOf(opener byte) byte {
	if at := strings.IndexByte("[{(", opener); at >= 0 {
		return "]})"[at]
	}
	return 0
}

// each reads the items between the bracket that comes next and its partner.
func (l *lexer) each(item func() error) error {
	closer := closerOf(l.peek())
	l.at++
	l.notJSON = l.notJSON || closer == ')'
	for !l.accept(closer) {
		if err := item(); err != nil {
			return err
		}
		if l.accept(',') {
			l.notJSON = l.notJSON || l.peek() == closer
		} else if l.peek() != closer {
			return l.unfinished("reader.wanted.commaOr", "closer", string(closer))
		}
	}
	return nil
}

// key reads "name": or name=, if that comes next.
func (l *lexer) key() (name string, found bool) {
	start, b := l.at, l.peek()
	var err error
	if b == '"' || b == '\'' {
		name, err = l.quoted()
	} else {
		name = l.word()
	}
	if found = err == nil && (l.accept(':') || l.accept('=')); !found {
		l.at = start
	}
	l.notJSON = l.notJSON || found && b != '"'
	return name, found
}

func (l *lexer) quoted() (string, error) {
	quote, start := l.peek(), l.at
	l.notJSON = l.notJSON || quote != '"'
	var unescaped []byte
	from := start + 1
	for l.at++; l.at < len(l.text) && l.text[l.at] != '\n'; {
		switch b := l.text[l.at]; {
		case b == quote:
			if l.at++; unescaped == nil {
				return l.text[from : l.at-1], nil
			}
			return view(append(unescaped, l.text[from:l.at-1]...)), nil
		case b == '\\' && l.at+1 < len(l.text):
			unescaped = append(unescaped, l.text[from:l.at]...)
			unescaped = utf8.AppendRune(unescaped, l.escape())
			from = l.at
		default:
			l.notJSON = l.notJSON || b < ' '
			l.at++
		}
	}
	// Text that ends with a closing bracket is more likely to lack a quote than to be cut off.
	rest := strings.TrimSpace(l.text[start:])
	if l.at >= start+len(rest) && !strings.ContainsAny(rest[len(rest)-1:], "]})") {
		return "", l.endsEarly()
	}
	return "", l.malformed(start, "reader.openQuote")
}

// escape reads what starts at a backslash. One that means nothing stands for itself, as in Python.
func (l *lexer) escape() rune {
	letter := l.text[l.at+1]
	if at := strings.IndexByte(`"\/bfnrt'av`, letter); at >= 0 {
		l.at, l.notJSON = l.at+2, l.notJSON || at > 7
		return rune("\"\\/\b\f\n\r\t'\a\v"[at])
	}
	code, ok := l.codePoint()
	if l.notJSON = l.notJSON || !ok || letter != 'u'; !ok {
		l.at++
		return '\\'
	}
	if utf16.IsSurrogate(code) {
		before := l.at
		low, _ := l.codePoint()
		if code = utf16.DecodeRune(code, low); code == utf8.RuneError {
			l.at, l.notJSON = before, true
		}
	}
	return code
}

// codePoint reads \xe9, \u00e9 or \U000000e9.
func (l *lexer) codePoint() (rune, bool) {
	rest := l.text[l.at:]
	if len(rest) < 2 || rest[0] != '\\' {
		return 0, false
	}
	digits := 1 << (strings.IndexByte("xuU", rest[1]) + 1)
	if digits == 1 || len(rest) < 2+digits {
		return 0, false
	}
	code, err := strconv.ParseUint(rest[2:2+digits], 16, 31)
	if err == nil {
		l.at += 2 + digits
	}
	return rune(code), err == nil
}

// value reads one cell. A list or an object stays the text that it was written as.
func (l *lexer) value(depth int) (text string, k kind, err error) {
	b, start := l.peek(), l.at
	switch {
	case b == '"' || b == '\'':
		text, err = l.quoted()
		return text, textual, err
	case closerOf(b) != 0:
		_, err = l.arguments(depth, false)
		return l.text[start:l.at], nested, err
	}
	word := l.word()
	switch word {
	case "null", "None":
		l.notJSON = l.notJSON || word == "None"
		return "", null, nil
	case "true", "false":
		return word, bare, nil
	case "True", "False", "NaN", "Infinity", "-Infinity", "nan", "inf", "-inf":
		l.notJSON = true
		return word, bare, nil
	}
	if _, ok := scanNumber(word); ok {
		return word, bare, nil
	}
	l.notJSON = true
	plain := strings.TrimSuffix(strings.ReplaceAll(strings.TrimPrefix(word, "+"), "_", ""), ".")
	if decimalPoint.fits(plain) {
		return plain, bare, nil
	}
	if word == "" || l.peek() != '(' {
		l.at = start
		return "", null, l.unfinished("reader.wanted.value")
	}
	return l.call(word[strings.LastIndexByte(word, '.')+1:], start, depth)
}

// arguments reads the values in brackets, and keeps them on request.
func (l *lexer) arguments(depth int, keep bool) (values []string, err error) {
	if depth > maxNesting {
		return nil, l.malformed(l.at, "reader.tooDeep", "limit", maxNesting)
	}
	err = l.each(func() error {
		l.key()
		value, _, err := l.value(depth + 1)
		if keep {
			values = append(values, value)
		}
		return err
	})
	return values, err
}

// call reads Decimal("1.5"), date(2024, 1, 31) and the other constructors that Python prints.
func (l *lexer) call(name string, start, depth int) (string, kind, error) {
	args, err := l.arguments(depth, true)
	switch {
	case err != nil:
		return "", null, err
	case len(args) == 1 && (name == "Decimal" || name == "float" || name == "fromisoformat" || name == "Timestamp"):
		return args[0], bare, nil
	case len(args) == 3 && name == "date":
		return fmt.Sprintf("%04s-%02s-%02s", args[0], args[1], args[2]), textual, nil
	case len(args) >= 3 && len(args) <= 7 && name == "datetime" && !strings.Contains(l.text[start:l.at], "="):
		args = append(args, "", "", "", "")
		return fmt.Sprintf("%04s-%02s-%02s %02s:%02s:%02s.%06s",
			args[0], args[1], args[2], args[3], args[4], args[5], args[6]), textual, nil
	case name == "Row":
		return l.text[start:l.at], nested, nil
	}
	return "", null, l.malformed(start, "reader.codeForValue", "code", excerpt(l.text[start:l.at]))
}
