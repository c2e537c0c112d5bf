package spelling

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"joinlab/engine/sql/expr"
)

// placeholders are in lower case, and have their letters alone.
var placeholders = strings.Fields(`na null none nil nan nat unknown unk undefined unspecified unassigned tbd tba tbc
	missing blank empty notavailable notapplicable notset notspecified notprovided notfound notknown nodata novalue
	xxx غيرمعروف غيرمتوفر غيرمحدد غيرمتاح لايوجد لاينطبق مجهول`)

// spreadsheetErrors are what a formula that fails leaves in its cell, and what a database dump writes for NULL.
var spreadsheetErrors = []string{"#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!", `\N`}

// longestPlaceholder is in bytes.
const longestPlaceholder = 32

// PlaceholderSQL is IsPlaceholder in SQL.
func PlaceholderSQL(key string) string {
	among := func(texts []string) string { return " IN (" + strings.Join(expr.Map(texts, Literal), ", ") + ")" }
	return key + among(spreadsheetErrors) + " OR octet_length(" + key + ") <= " + strconv.Itoa(longestPlaceholder) +
		" AND " + calling("regexp_replace", `\p{N}`, "")(key) + " = " + key +
		" AND lower(" + calling("regexp_replace", `[^\p{L}\p{So}\p{Sc}]`, "")(key) + ")" +
		among(append([]string{""}, placeholders...))
}

// IsPlaceholder tells whether a text stands for no value, as N/A, "unknown", a dash and the empty text do.
func IsPlaceholder(key string) bool {
	// Most keys end in a digit.
	if last := len(key) - 1; last >= 0 && key[last]-'0' <= 9 {
		return false
	} else if len(key) > longestPlaceholder || strings.ContainsFunc(key, unicode.IsNumber) {
		return slices.Contains(spreadsheetErrors, key)
	}
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.Is(unicode.So, r) || unicode.Is(unicode.Sc, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
	return letters == "" || slices.Contains(placeholders, letters) || slices.Contains(spreadsheetErrors, key)
}
