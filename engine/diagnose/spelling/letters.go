package spelling

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A class is the first and last characters of some ranges.
type class [][2]rune

var (
	// spaces is Java's [\s\h].
	spaces = class{
		{'\t', '\r'}, {' ', ' '}, {0xA0, 0xA0}, {0x1680, 0x1680}, {0x180E, 0x180E}, {0x2000, 0x200A}, {0x202F, 0x202F},
		{0x205F, 0x205F}, {0x3000, 0x3000},
	}
	// invisible has the soft hyphen, the marks of direction, the spaces with no width and the byte order mark.
	invisible = class{{0xAD, 0xAD}, {0x61C, 0x61C}, {0x200B, 0x200F}, {0x202A, 0x202E}, {0x2060, 0x2069}, {0xFEFF, 0xFEFF}}
	// accentMarks leaves out the marks of the scripts in which they make another word, such as Hindi and Japanese.
	accentMarks = class{{0x300, 0x36F}}
	// vowelMarks has tatweel too.
	vowelMarks = class{{0x640, 0x640}, {0x64B, 0x65F}, {0x670, 0x670}}
)

func (c class) has(r rune) bool {
	for _, bounds := range c {
		if r <= bounds[1] {
			return r >= bounds[0]
		}
	}
	return false
}

func isSpace(r rune) bool { return spaces.has(r) }

// IsHidden tells whether a reader could miss a character, or take it for a plain space.
func IsHidden(r rune) bool { return r != ' ' && isSpace(r) || invisible.has(r) || accentMarks.has(r) }

func (c class) remove(key string) string {
	return strings.Map(func(r rune) rune {
		if c.has(r) {
			return -1
		}
		return r
	}, key)
}

func (c class) removal(cause Cause) Cleaning {
	pattern := ""
	for _, bounds := range c {
		if pattern += fmt.Sprintf(`\u%04X`, bounds[0]); bounds[1] > bounds[0] {
			pattern += fmt.Sprintf(`-\u%04X`, bounds[1])
		}
	}
	return Cleaning{Cause: cause, Apply: c.remove, SQL: calling("regexp_replace", "["+pattern+"]", "")}
}

// A mapping turns each character of one list into that at the same place in the other. None of the first is ASCII.
type mapping struct{ from, to []rune }

var (
	otherDigits   = mapping{[]rune("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹"), []rune("01234567890123456789")}
	arabicLetters = mapping{[]rune("أإآٱةىیئؤک"), []rune("ااااهيييوك")}
	// lookalikes are those that Unicode does not take apart.
	lookalikes = mapping{[]rune("øØđĐłŁı‐‑–—−‘’"), []rune("oOdDlLi-----''")}
)

func (m mapping) of(r rune) rune {
	if r >= utf8.RuneSelf {
		if at := slices.Index(m.from, r); at >= 0 {
			return m.to[at]
		}
	}
	return r
}

func (m mapping) changes(r rune) bool { return m.of(r) != r }

func (m mapping) translation(cause Cause) Cleaning {
	apply := func(key string) string { return strings.Map(m.of, key) }
	return Cleaning{Cause: cause, Apply: apply, SQL: calling("translate", string(m.from), string(m.to))}
}

// decompositions has a line for each letter that Unicode takes apart: the letter, and then what is left of it without
// accents. Unicode's own tables would add 50 kB to the download. A test holds this one against them.
//
//go:embed decompositions.txt
var decompositions string

// plainForm is a character without its accents, and a ligature or a wide letter as ordinary letters.
func plainForm(r rune) string {
	switch {
	case r < utf8.RuneSelf:
		return string(r)
	case r == 'ß':
		return "ss"
	case lookalikes.changes(r):
		return string(lookalikes.of(r))
	}
	if _, rest, isListed := strings.Cut(decompositions, "\n"+string(r)); isListed {
		return rest[:strings.IndexByte(rest, '\n')]
	}
	return string(r)
}

// plainForms spells out those of the letters that have a plainer form, since Spark cannot normalise Unicode.
func plainForms(letters []rune) (cleanings []Cleaning) {
	const mostLigatures = 8
	var single mapping
	var ligatures []Cleaning
	// Lowering comes first, if at all.
	all := []rune(string(letters) + strings.ToLower(string(letters)))
	slices.Sort(all)
	for _, r := range slices.Compact(all) {
		switch plain := []rune(plainForm(r)); {
		case len(plain) == 1 && plain[0] != r:
			single.from, single.to = append(single.from, r), append(single.to, plain[0])
		case len(plain) > 1 && len(ligatures) < mostLigatures:
			ligatures = append(ligatures, replacing(Accents, string(r), string(plain)))
		}
	}
	if single.from != nil {
		cleanings = append(cleanings, single.translation(Accents))
	}
	return append(cleanings, ligatures...)
}

// Folder applies every cleaning but those of affixes, in one pass, to tell quickly whether two keys could be one.
type Folder struct {
	folded map[rune]string
	buffer []byte
}

// Fold gives bytes that hold until the next call.
func (f *Folder) Fold(key string) []byte {
	out := f.buffer[:0]
	for _, r := range key {
		switch {
		case r >= utf8.RuneSelf:
			out = append(out, f.letter(r)...)
		case r >= 'A' && r <= 'Z':
			out = append(out, byte(r)+'a'-'A')
		case r > ' ':
			out = append(out, byte(r))
		}
	}
	f.buffer = out
	end := len(out)
	for end > 0 && out[end-1] == '0' {
		end--
	}
	if end < len(out) && end > 1 && out[end-1] == '.' && isDigit(out[end-2]) {
		out = out[:end-1]
	}
	for len(out) > 1 && out[0] == '0' && isDigit(out[1]) {
		out = out[1:]
	}
	return out
}

func (f *Folder) letter(r rune) string {
	plain, isKnown := f.folded[r]
	if !isKnown {
		plain = strings.ToLower(plainForm(otherDigits.of(r)))
		for _, gone := range []class{spaces, invisible, accentMarks, vowelMarks} {
			plain = gone.remove(plain)
		}
		if plain = strings.Map(arabicLetters.of, plain); f.folded == nil {
			f.folded = map[rune]string{}
		}
		f.folded[r] = plain
	}
	return plain
}
