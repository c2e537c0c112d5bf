package api

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

var moreChecks = flag.Int("more", 1, "multiplies the cases of each property test")

// checkProperty draws the same cases on every run.
func checkProperty(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": strconv.Itoa(cases * *moreChecks), "rapid.nofailfile": "true",
	} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
