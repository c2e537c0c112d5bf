package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// placeholders are in lower case, and have their letters alone.
var placeholders = strings.Fields(`na null none nil nan nat unknown unk undefined unspecified unassigned tbd tba tbc
	missing blank empty notavailable notapplicable notset notspecified notprovided notfound notknown nodata novalue
	xxx غيرمعروف غيرمتوفر غيرمحدد غيرمتاح لايوجد لاينطبق مجهول`)

// spreadsheetErrors are what a formula that fails leaves in its cell, and what a database dump writes for NULL.
var spreadsheetErrors = []string{"#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!", `\N`}

// IsPlaceholder tells whether a text stands for no value, as N/A, "unknown", a dash and the empty text do.
func IsPlaceholder(key string) bool {
	const longest = 32
	if len(key) > longest || strings.ContainsFunc(key, unicode.IsNumber) {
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
