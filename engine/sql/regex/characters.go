package regex

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isLineBreak(r rune) bool { return strings.ContainsRune("\n\r\u0085\u2028\u2029", r) }

// atLastLineEnd is Java's $: the end, or just before a final line break.
func atLastLineEnd(text []rune, at int) bool {
	rest := text[at:]
	isWithinCRLF := len(rest) == 1 && rest[0] == '\n' && at > 0 && text[at-1] == '\r'
	return len(rest) == 0 || len(rest) == 1 && isLineBreak(rest[0]) && !isWithinCRLF ||
		len(rest) == 2 && string(rest) == "\r\n"
}

func atWordEdge(text []rune, at int) bool {
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '_' || unicode.IsLetter(text[i]) || unicode.IsDigit(text[i]))
	}
	return isWord(at-1) != isWord(at)
}

var anchors = []struct {
	spelling string
	holds    func(text []rune, at int) bool
}{
	{"$", atLastLineEnd}, {`\Z`, atLastLineEnd}, {`\b`, atWordEdge},
	{`\z`, func(text []rune, at int) bool { return at == len(text) }},
	{`\B`, func(text []rune, at int) bool { return !atWordEdge(text, at) }},
}

// ranges has the classes that are lists of first and last characters.
var ranges = map[string]string{
	"d": "09", "w": "09AZ__az", "s": "\t\r  ",
	"h":     "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000",
	"Digit": "09", "Alpha": "AZaz", "Alnum": "09AZaz", "Upper": "AZ", "Lower": "az",
	"Space": "\t\r  ", "Punct": "!/:@[`{~",
	"ASCII": "\x00\x7f", "Cntrl": "\x00\x1f\x7f\x7f", "Print": " ~",
}

var categories = map[string]func(rune) bool{
	"L": unicode.IsLetter, "Lu": unicode.IsUpper, "Ll": unicode.IsLower,
	"N": unicode.IsNumber, "Nd": unicode.IsDigit, "M": unicode.IsMark, "P": unicode.IsPunct,
	"So": func(r rune) bool { return unicode.Is(unicode.So, r) },
	"Sc": func(r rune) bool { return unicode.Is(unicode.Sc, r) },
}

// namedClass is nil for a name that is not known.
func namedClass(name string, negated bool) func(rune) bool {
	test, bounds := categories[name], []rune(ranges[name])
	if test == nil && len(bounds) == 0 {
		return nil
	}
	return func(r rune) bool {
		isIn := test != nil && test(r)
		for i := 0; i < len(bounds); i += 2 {
			isIn = isIn || r >= bounds[i] && r <= bounds[i+1]
		}
		return isIn != negated
	}
}

// between ignores the case of ASCII letters only, as (?i) does.
func (c *compiler) between(first, last rune) func(rune) bool {
	return func(r rune) bool {
		otherCase := r ^ 0x20
		return r >= first && r <= last ||
			c.ignoresCase && r|0x20 >= 'a' && r|0x20 <= 'z' && otherCase >= first && otherCase <= last
	}
}

func (c *compiler) next() rune {
	if c.rest == "" {
		c.invalid("regex.endsEarly")
	}
	r, size := utf8.DecodeRuneInString(c.rest)
	c.rest = c.rest[size:]
	return r
}

// character reads one character, or else the test of an escape that stands for a class.
func (c *compiler) character() (rune, func(rune) bool) {
	if !c.accept(`\`) {
		return c.next(), nil
	}
	r := c.next()
	name, width := string(r|0x20), map[rune]int{'x': 2, 'u': 4}[r]
	switch at := strings.IndexRune("tnrfae", r); {
	case at >= 0:
		return rune("\t\n\r\f\a\x1b"[at]), nil
	case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
		return r, nil
	case width > 0 && len(c.rest) >= width:
		if code, err := strconv.ParseUint(c.rest[:width], 16, 16); err == nil && utf8.ValidRune(rune(code)) {
			c.rest = c.rest[width:]
			return rune(code), nil
		}
	case name == "p" && c.accept("{") && !c.ignoresCase:
		name, c.rest, _ = strings.Cut(c.rest, "}")
	}
	test := namedClass(name, unicode.IsUpper(r))
	if test == nil {
		c.unsupported("regex.escape", "escape", `\`+string(r))
	}
	return r, test
}

func (c *compiler) class() func(rune) bool {
	negated := c.accept("^")
	var tests []func(rune) bool
	for c.err == nil && (tests == nil || !c.accept("]")) {
		if c.accept("[") || c.accept("&&") {
			c.unsupported("regex.nestedClass")
		}
		first, test := c.character()
		if last := first; test == nil {
			if !strings.HasPrefix(c.rest, "-]") && c.accept("-") {
				last, test = c.character()
			}
			if last < first || test != nil {
				c.invalid("regex.backwardRange")
			}
			test = c.between(first, last)
		}
		tests = append(tests, test)
	}
	return func(r rune) bool {
		return slices.ContainsFunc(tests, func(test func(rune) bool) bool { return test(r) }) != negated
	}
}
