package api

import (
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
)

// outsideSetup gives the first word of each statement that is no part of the setup.
func outsideSetup(code string, setup [][2]int) (words []string) {
	for i, line := range strings.Split(code, "\n") {
		isSetup := slices.ContainsFunc(setup, func(lines [2]int) bool { return lines[0] <= i+1 && i+1 <= lines[1] })
		if word, _, _ := strings.Cut(line, " "); !isSetup && strings.Trim(word, "#)") != "" {
			words = append(words, word)
		}
	}
	return words
}

func TestSetupIsTheSessionAndTheTwoTables(t *testing.T) {
	for name, c := range map[string]struct {
		rows    [][]any
		key     string
		buckets int
		want    string
	}{
		"typed":  {[][]any{{"1"}}, "k", 0, "result result.show()"},
		"empty":  {[][]any{}, "k", 0, "result result.show()"},
		"failed": {[][]any{}, "absent", 0, "result result.show()"},
		"salted": {[][]any{}, "k", 2, "l_salted r_copies result result.show()"},
	} {
		table := func(name string) object { return object{"name": name, "schema": "k int", "rows": c.rows} }
		join := object{"how": "inner", "on": []string{c.key}}
		scenario := object{"version": 1, "left": table("l"), "right": table("r"), "join": join}
		if c.buckets > 0 {
			scenario["salt"] = object{"side": "left", "buckets": c.buckets}
		}
		var answer struct {
			PySpark    string
			SetupLines [][2]int
		}
		if _, err := NewLocal(1).Call(object{"op": "run", "scenario": scenario}, nil, &answer); err != nil {
			answer.PySpark, answer.SetupLines = fault.From(err).PySpark, fault.From(err).SetupLines
		}
		if got := strings.Join(outsideSetup(answer.PySpark, answer.SetupLines), " "); got != c.want {
			t.Errorf("%s: got %q outside %v of\n%s", name, got, answer.SetupLines, answer.PySpark)
		}
	}
}
