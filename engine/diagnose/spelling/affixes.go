package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"joinlab/engine/data/table"
)

// The longest affix in bytes, and how many are learnt from one table.
const longestAffix, mostAffixes = 24, 4

// cuts lists the places where an affix may meet the key: beside a separator, or between a letter and a digit.
// So no word and no number is ever cut in two.
func cuts(key string) (prefixEnds, suffixStarts []int) {
	const letter, digit, separator = 0, 1, 2
	last := -1
	for at, r := range key {
		kind := separator
		if unicode.IsDigit(r) {
			kind = digit
		} else if unicode.IsLetter(r) || unicode.IsMark(r) {
			kind = letter
		}
		isFraction := func(point int) bool {
			return key[point] == '.' && point > 0 && isDigit(key[point-1]) && point+1 < len(key) && isDigit(key[point+1])
		}
		if last >= 0 && kind != last && !isFraction(at) && !isFraction(at-1) {
			if kind != separator && last != digit && at <= longestAffix {
				prefixEnds = append(prefixEnds, at)
			}
			if last != separator && kind != digit && len(key)-at <= longestAffix {
				suffixStarts = append(suffixStarts, at)
			}
		}
		last = kind
	}
	return prefixEnds, suffixStarts
}

// Affix removes a prefix or a suffix. Like Java's (?i), it ignores the case of ASCII letters only.
func Affix(cause Cause, affix string) Cleaning {
	pattern := ""
	for _, r := range affix {
		if strings.ContainsRune(`\.[]{}()*+?^$|`, r) {
			pattern += `\`
		}
		pattern += string(r)
	}
	apply := func(key string) string {
		rest := len(key) - len(affix)
		switch {
		case rest >= 0 && cause == Prefix && sameButForCase(key[:len(affix)], affix):
			return key[len(affix):]
		case rest >= 0 && cause == Suffix && sameButForCase(key[rest:], affix):
			return key[:rest]
		}
		return key
	}
	if cause == Prefix {
		pattern = "^" + pattern
	} else {
		pattern += "$"
	}
	if strings.ContainsFunc(affix, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }) {
		pattern = "(?i)" + pattern
	}
	return Cleaning{cause, affix, apply, calling("regexp_replace", pattern, "")}
}

func sameButForCase(a, b string) bool {
	for i := range len(a) {
		if lowered := a[i] | 0x20; a[i] != b[i] && (lowered != b[i]|0x20 || lowered < 'a' || lowered > 'z') {
			return false
		}
	}
	return true
}

// tally is what speaks for one affix.
type tally struct {
	Cleaning
	// carriers counts the keys that have it, and mended those that the other table has without it.
	carriers, mended int
	// isOnWords is set if some of those have no digit, as "New York" and "York".
	isOnWords bool
}

type tallies struct {
	list   []*tally
	byText map[string]*tally
}

func (t *tallies) of(cause Cause, affix string) *tally {
	name := string(cause) + strings.ToLower(affix)
	if t.byText[name] == nil {
		t.byText[name] = &tally{Cleaning: Cleaning{Cause: cause, Affix: strings.Clone(affix)}}
		t.list = append(t.list, t.byText[name])
	}
	return t.byText[name]
}

func countCarriers(keys []string) *tallies {
	all := &tallies{byText: map[string]*tally{}}
	for _, key := range keys {
		prefixEnds, suffixStarts := cuts(key)
		for _, end := range prefixEnds {
			all.of(Prefix, key[:end]).carriers++
		}
		for _, start := range suffixStarts {
			all.of(Suffix, key[start:]).carriers++
		}
	}
	return all
}

// Stems lists what is left of a key without a prefix, a suffix or both. The last is the key itself.
func Stems(key string) (stems [][2]int) {
	prefixEnds, suffixStarts := cuts(key)
	for _, from := range append(prefixEnds, 0) {
		for _, to := range append(suffixStarts, len(key)) {
			if from < to {
				stems = append(stems, [2]int{from, to})
			}
		}
	}
	return stems
}

// LearnAffixes takes distinct keys that the other table lacks. It gives the affixes that several of them have, and
// without which the other table has most of those. IsKnown tells whether it has a text.
func LearnAffixes(strays []string, isKnown func(string) bool) (learnt []Cleaning) {
	all := countCarriers(strays)
	for _, key := range strays {
		// Of the stems that are known, the longest is the likeliest.
		var best [2]int
		for _, stem := range Stems(key) {
			if stem[1]-stem[0] > best[1]-best[0] && isKnown(key[stem[0]:stem[1]]) {
				best = stem
			}
		}
		for cause, affix := range map[Cause]string{Prefix: key[:best[0]], Suffix: key[best[1]:]} {
			if best[1] > 0 && affix != "" {
				t := all.of(cause, affix)
				t.mended, t.isOnWords = t.mended+1, t.isOnWords || !strings.ContainsFunc(key[best[0]:best[1]], isDigit)
			}
		}
	}
	for _, t := range table.Sorted(all.list, func(a, b *tally) int { return b.mended - a.mended }) {
		// A table that was typed in may have just one such key.
		least := min(2, (len(strays)+2)/3)
		if t.isOnWords {
			least = 3
		}
		if t.mended >= least && 3*t.mended >= t.carriers && len(learnt) < mostAffixes {
			learnt = append(learnt, Affix(t.Cause, t.Affix))
		}
	}
	// Of "C" and "C-", the longer must go first.
	return table.Sorted(learnt, func(a, b Cleaning) int { return len(b.Affix) - len(a.Affix) })
}

// CommonAffixes gives the longest prefix and the longest suffix that most of the keys have, where there are any.
func CommonAffixes(keys []string) (common []Cleaning) {
	all := countCarriers(keys)
	for _, t := range table.Sorted(all.list, func(a, b *tally) int { return len(b.Affix) - len(a.Affix) }) {
		isNew := len(common) == 0 || len(common) == 1 && common[0].Cause != t.Cause
		if isNew && t.carriers > 1 && 2*t.carriers > len(keys) {
			common = append(common, Affix(t.Cause, t.Affix))
		}
	}
	return common
}
