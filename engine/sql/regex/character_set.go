package regex

import "unicode/utf8"

// A characterSet remembers what its test has said of ASCII characters.
type characterSet struct {
	test     func(rune) bool
	verdicts [utf8.RuneSelf]verdict
}

type verdict uint8

const (
	untested verdict = iota
	outside
	inside
)

func taking(test func(rune) bool) []instruction {
	return []instruction{{set: &characterSet{test: test}}}
}

func (s *characterSet) has(r rune) bool {
	if uint32(r) >= utf8.RuneSelf {
		return s.test(r)
	}
	if s.verdicts[r] == untested {
		if s.verdicts[r] = outside; s.test(r) {
			s.verdicts[r] = inside
		}
	}
	return s.verdicts[r] == inside
}

// skip steps over the characters that are in the set, or else those that are not.
func (s *characterSet) skip(text []rune, at int, areInside bool) int {
	skipped := outside
	if areInside {
		skipped = inside
	}
	for ; ; at++ {
		for at < len(text) && uint32(text[at]) < utf8.RuneSelf && s.verdicts[text[at]] == skipped {
			at++
		}
		if at == len(text) || s.has(text[at]) != areInside {
			return at
		}
	}
}
