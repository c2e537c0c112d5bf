// Package spelling knows the ways in which two tables write one key differently, and how to clean each away.
package spelling

import (
	"slices"
	"strings"
	"unicode/utf8"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Cause is a kind of difference between two spellings.
type Cause string

// The causes.
const (
	Spaces        Cause = "spaces"
	Digits        Cause = "digits"
	Prefix        Cause = "prefix"
	Suffix        Cause = "suffix"
	Case          Cause = "case"
	Accents       Cause = "accents"
	ArabicLetters Cause = "arabicLetters"
	PointZero     Cause = "pointZero"
	Zeros         Cause = "zeros"
)

// Cleaning is one way to tidy a key: in Go for measuring, and in SQL for the fix. A test holds the two together.
type Cleaning struct {
	Cause Cause
	// Affix is the prefix or the suffix that goes.
	Affix string
	Apply func(key string) string
	SQL   func(key string) string
}

// Name is its cause, and then any affix.
func (c Cleaning) Name() string {
	if c.Affix == "" {
		return string(c.Cause)
	}
	return string(c.Cause) + " " + c.Affix
}

// Literal writes text as SQL.
func Literal(text string) string { return sparksql.Expression(expr.Text(text), nil) }

// calling writes a function of the key and some texts.
func calling(name string, texts ...string) func(string) string {
	return func(key string) string {
		return name + "(" + strings.Join(append([]string{key}, expr.Map(texts, Literal)...), ", ") + ")"
	}
}

var (
	oddSpaces = Cleaning{Cause: Spaces, Apply: collapseSpaces, SQL: calling("regexp_replace", `[\s\h]+`, " ")}
	trim      = Cleaning{Cause: Spaces, Apply: trimSpaces, SQL: calling("trim")}
	lower     = Cleaning{Cause: Case, Apply: strings.ToLower, SQL: calling("lower")}
	pointZero = Cleaning{Cause: PointZero, Apply: cutPointZero, SQL: calling("regexp_replace", `([0-9])\.0+$`, "$1")}
	zeros     = Cleaning{Cause: Zeros, Apply: cutZeros, SQL: calling("regexp_replace", "^0+([0-9])", "$1")}
	// innerZeros makes A-007 of A-7. It leaves those after a decimal point or a comma alone.
	innerZeros = Cleaning{
		Cause: Zeros, Apply: cutInnerZeros, SQL: calling("regexp_replace", "([^0-9.,])0+([0-9])", "$1$2"),
	}
	innerSpaces = replacing(Spaces, " ", "")
)

// Cleanings lists those that could change any of the keys, in the order to apply them. Affixes go between the two
// lists. Where two would each do, the earlier is the gentler.
func Cleanings(columns ...*table.Column) (beforeAffixes, afterAffixes []Cleaning) {
	return cleaningsOf(lettersOf(columns))
}

// ForAnyKeys lists them for keys that have not been seen, with the Latin accents and the affixes among those given.
func ForAnyKeys(learnt []Cleaning) []Cleaning {
	letters := []rune(" .0Aa\u00ad\u0300\u064b\u0660\u0623‐‑–—−‘’")
	for r := 'À'; r <= 'ž'; r++ {
		letters = append(letters, r)
	}
	before, after := cleaningsOf(letters, true)
	affixes := slices.DeleteFunc(slices.Clone(learnt), func(c Cleaning) bool { return c.Affix == "" })
	return slices.Concat(before, affixes, after)
}

func cleaningsOf(letters []rune, hasZeroFirst bool) (beforeAffixes, afterAffixes []Cleaning) {
	has := func(test func(rune) bool) bool { return slices.ContainsFunc(letters, test) }
	hasSpace, hasZero := has(isSpace), slices.Contains(letters, '0') || has(otherDigits.changes)
	var list []Cleaning
	add := func(isPromising bool, cleanings ...Cleaning) {
		if isPromising {
			list = append(list, cleanings...)
		}
	}
	add(has(invisible.has), invisible.removal(Spaces))
	add(hasSpace, oddSpaces, trim)
	add(has(otherDigits.changes), otherDigits.translation(Digits))
	beforeAffixes, list = list, nil
	add(mixesCase(letters), lower)
	add(true, plainForms(letters)...)
	add(has(accentMarks.has), accentMarks.removal(Accents))
	add(has(vowelMarks.has), vowelMarks.removal(ArabicLetters))
	add(has(arabicLetters.changes), arabicLetters.translation(ArabicLetters))
	add(hasZero && slices.Contains(letters, '.'), pointZero)
	add(hasZeroFirst || hasZero && has(func(r rune) bool { return !isDigit(r) }), zeros, innerZeros)
	add(hasSpace, innerSpaces)
	return beforeAffixes, list
}

// lettersOf lists the characters that occur, in order.
func lettersOf(columns []*table.Column) (letters []rune, hasZeroFirst bool) {
	occurs := make([]bool, utf8.RuneSelf)
	for _, column := range columns {
		texts := column.Strings()
		for row := range column.Len() {
			if column.IsNull(row) {
				continue
			}
			key := texts.At(row)
			hasZeroFirst = hasZeroFirst || len(key) > 1 && key[0] == '0'
			for _, r := range key {
				if int(r) >= len(occurs) {
					occurs = append(occurs, make([]bool, int(r)+1-len(occurs))...)
				}
				occurs[r] = true
			}
		}
	}
	for r, does := range occurs {
		if does {
			letters = append(letters, rune(r))
		}
	}
	return letters, hasZeroFirst
}

func mixesCase(letters []rune) bool {
	all := string(letters)
	return all != strings.ToLower(all) && all != strings.ToUpper(all)
}

func replacing(cause Cause, old, replacement string) Cleaning {
	apply := func(key string) string { return strings.ReplaceAll(key, old, replacement) }
	return Cleaning{Cause: cause, Apply: apply, SQL: calling("replace", old, replacement)}
}

// Clean applies some cleanings in turn.
func Clean(key string, cleanings []Cleaning) string {
	for _, cleaning := range cleanings {
		key = cleaning.Apply(key)
	}
	return key
}

func trimSpaces(key string) string { return strings.Trim(key, " ") }

func collapseSpaces(key string) string {
	isOdd := func(r rune) bool { return r != ' ' && isSpace(r) }
	if !strings.Contains(key, "  ") && !strings.ContainsFunc(key, isOdd) {
		return key
	}
	afterSpace := false
	return strings.Map(func(r rune) rune {
		isRepeat := afterSpace
		switch afterSpace = isSpace(r); {
		case !afterSpace:
			return r
		case isRepeat:
			return -1
		}
		return ' '
	}, key)
}

func isDigit[Letter byte | rune](r Letter) bool { return r >= '0' && r <= '9' }

func cutPointZero(key string) string {
	bare := strings.TrimRight(key, "0")
	if end := len(bare) - 1; len(bare) < len(key) && end > 0 && bare[end] == '.' && isDigit(bare[end-1]) {
		return bare[:end]
	}
	return key
}

func cutZeros(key string) string {
	for len(key) > 1 && key[0] == '0' && isDigit(key[1]) {
		key = key[1:]
	}
	return key
}

func cutInnerZeros(key string) string {
	for at := 1; at < len(key); at++ {
		if before := key[at-1]; key[at] == '0' && !isDigit(before) && before != '.' && before != ',' {
			if rest := cutZeros(key[at:]); len(rest) < len(key)-at {
				key = key[:at] + rest
			}
		}
	}
	return key
}
