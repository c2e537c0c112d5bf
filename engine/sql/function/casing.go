package function

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// longUppers lists, from Unicode's SpecialCasing, each letter whose capital is several, followed by those.
const longUppers = "\u00dfSS \u0149\u02bcN \u01f0J\u030c \u0390\u0399\u0308\u0301 \u03b0\u03a5\u0308\u0301 " +
	"\u0587\u0535\u0552 \u1e96H\u0331 \u1e97T\u0308 \u1e98W\u030a \u1e99Y\u030a \u1e9aA\u02be \u1f50\u03a5\u0313 " +
	"\u1f52\u03a5\u0313\u0300 \u1f54\u03a5\u0313\u0301 \u1f56\u03a5\u0313\u0342 \u1f80\u1f08\u0399 " +
	"\u1f81\u1f09\u0399 \u1f82\u1f0a\u0399 \u1f83\u1f0b\u0399 \u1f84\u1f0c\u0399 \u1f85\u1f0d\u0399 " +
	"\u1f86\u1f0e\u0399 \u1f87\u1f0f\u0399 \u1f88\u1f08\u0399 \u1f89\u1f09\u0399 \u1f8a\u1f0a\u0399 " +
	"\u1f8b\u1f0b\u0399 \u1f8c\u1f0c\u0399 \u1f8d\u1f0d\u0399 \u1f8e\u1f0e\u0399 \u1f8f\u1f0f\u0399 " +
	"\u1f90\u1f28\u0399 \u1f91\u1f29\u0399 \u1f92\u1f2a\u0399 \u1f93\u1f2b\u0399 \u1f94\u1f2c\u0399 " +
	"\u1f95\u1f2d\u0399 \u1f96\u1f2e\u0399 \u1f97\u1f2f\u0399 \u1f98\u1f28\u0399 \u1f99\u1f29\u0399 " +
	"\u1f9a\u1f2a\u0399 \u1f9b\u1f2b\u0399 \u1f9c\u1f2c\u0399 \u1f9d\u1f2d\u0399 \u1f9e\u1f2e\u0399 " +
	"\u1f9f\u1f2f\u0399 \u1fa0\u1f68\u0399 \u1fa1\u1f69\u0399 \u1fa2\u1f6a\u0399 \u1fa3\u1f6b\u0399 " +
	"\u1fa4\u1f6c\u0399 \u1fa5\u1f6d\u0399 \u1fa6\u1f6e\u0399 \u1fa7\u1f6f\u0399 \u1fa8\u1f68\u0399 " +
	"\u1fa9\u1f69\u0399 \u1faa\u1f6a\u0399 \u1fab\u1f6b\u0399 \u1fac\u1f6c\u0399 \u1fad\u1f6d\u0399 " +
	"\u1fae\u1f6e\u0399 \u1faf\u1f6f\u0399 \u1fb2\u1fba\u0399 \u1fb3\u0391\u0399 \u1fb4\u0386\u0399 " +
	"\u1fb6\u0391\u0342 \u1fb7\u0391\u0342\u0399 \u1fbc\u0391\u0399 \u1fc2\u1fca\u0399 \u1fc3\u0397\u0399 " +
	"\u1fc4\u0389\u0399 \u1fc6\u0397\u0342 \u1fc7\u0397\u0342\u0399 \u1fcc\u0397\u0399 \u1fd2\u0399\u0308\u0300 " +
	"\u1fd3\u0399\u0308\u0301 \u1fd6\u0399\u0342 \u1fd7\u0399\u0308\u0342 \u1fe2\u03a5\u0308\u0300 " +
	"\u1fe3\u03a5\u0308\u0301 \u1fe4\u03a1\u0313 \u1fe6\u03a5\u0342 \u1fe7\u03a5\u0308\u0342 \u1ff2\u1ffa\u0399 " +
	"\u1ff3\u03a9\u0399 \u1ff4\u038f\u0399 \u1ff6\u03a9\u0342 \u1ff7\u03a9\u0342\u0399 \u1ffc\u03a9\u0399 \ufb00FF " +
	"\ufb01FI \ufb02FL \ufb03FFI \ufb04FFL \ufb05ST \ufb06ST \ufb13\u0544\u0546 \ufb14\u0544\u0535 " +
	"\ufb15\u0544\u053b \ufb16\u054e\u0546 \ufb17\u0544\u053d "

var expandUppers = func() *strings.Replacer {
	var pairs []string
	for entry := range strings.FieldsSeq(longUppers) {
		_, size := utf8.DecodeRuneInString(entry)
		pairs = append(pairs, entry[:size], entry[size:])
	}
	return strings.NewReplacer(pairs...)
}()

// flippingASCII changes the case of the 26 letters from the first on, in a column that holds only ASCII.
// Any other column goes to the general kernel.
func flippingASCII(first byte, general Kernel) Kernel {
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		if !isASCII(args[0].Strings()) {
			return general(call, args, rows)
		}
		return table.NewStrings(flipped(args[0].Strings(), first), args[0].Valid()), nil
	}
}

const caseBit = 'a' ^ 'A'

// flipped takes eight bytes at a time. A sum carries into the high bit of each byte that has reached some letter.
func flipped(in table.Strings, first byte) table.Strings {
	const eachByte = 0x0101010101010101
	start, end := in.Offsets[0], in.Offsets[len(in.Offsets)-1]
	words := make([]uint64, (end-start)/8+3)
	out := table.Strings{Offsets: make([]int32, len(in.Offsets)), Bytes: table.Reinterpret[byte](words)[:end-start]}
	copy(out.Bytes, in.Bytes[start:end])
	toFirst, pastLast := eachByte*uint64(0x80-first), eachByte*uint64(0x80-first-26)
	for i, word := range words {
		words[i] ^= (word + toFirst) &^ (word + pastLast) >> 2 & (eachByte * caseBit)
	}
	for row, offset := range in.Offsets {
		out.Offsets[row] = offset - start
	}
	return out
}

// titlingASCII is toTitle for such a column.
func titlingASCII(general Kernel) Kernel {
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		if !isASCII(args[0].Strings()) {
			return general(call, args, rows)
		}
		out := flipped(args[0].Strings(), 'A')
		for row := range rows {
			letters, before := out.Bytes[out.Offsets[row]:out.Offsets[row+1]], byte(' ')
			for i, b := range letters {
				if before == ' ' && b-'a' < 26 {
					letters[i] ^= caseBit
				}
				before = b
			}
		}
		return table.NewStrings(out, args[0].Valid()), nil
	}
}

func toUpper(s string) string {
	if len(s) != utf8.RuneCountInString(s) {
		s = expandUppers.Replace(s)
	}
	return strings.ToUpper(s)
}

// ToLower keeps the dot of a Turkish İ, and gives a sigma its final form at the end of a word.
func ToLower(s string) string {
	if !strings.Contains(s, "İ") && !strings.Contains(s, "Σ") {
		return strings.ToLower(s)
	}
	var out strings.Builder
	for i, r := range s {
		switch {
		case r == 'İ':
			out.WriteString("i\u0307")
		case r == 'Σ' && endsWord(s[:i], s[i+len("Σ"):]):
			out.WriteRune('ς')
		default:
			out.WriteRune(unicode.ToLower(r))
		}
	}
	return out.String()
}

func endsWord(before, after string) bool {
	ignored := func(r rune) bool { return unicode.IsMark(r) || strings.ContainsRune("'.:^`·’", r) }
	hasCase := func(r rune, _ int) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }
	return hasCase(utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, ignored))) &&
		!hasCase(utf8.DecodeRuneInString(strings.TrimLeftFunc(after, ignored)))
}

// toTitle starts each word after a space with a capital.
func toTitle(s string) string {
	words := strings.Split(s, " ")
	for i, word := range words {
		if first, size := utf8.DecodeRuneInString(word); size > 0 {
			title := string(unicode.ToTitle(first))
			if long := []rune(toUpper(word[:size])); len(long) > 1 {
				title = string(long[0]) + ToLower(string(long[1:]))
			}
			words[i] = title + strings.TrimPrefix(ToLower(word), ToLower(word[:size]))
		}
	}
	return strings.Join(words, " ")
}
