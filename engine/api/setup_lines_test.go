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
	table := func(name string, rows ...[]any) object {
		return object{"name": name, "schema": "k int", "rows": append([][]any{}, rows...)}
	}
	onKey := object{"how": "inner", "on": []string{"k"}}
	for name, c := range map[string]struct {
		scenario object
		want     string
	}{
		"typed":  {object{"left": table("l", []any{"1"}), "right": table("r", []any{"2"}), "join": onKey}, "result result.show()"},
		"empty":  {object{"left": table("l"), "right": table("r"), "join": onKey}, "result result.show()"},
		"failed": {object{"left": table("l"), "right": table("r"), "join": object{"how": "inner", "on": []string{"x"}}}, "result result.show()"},
		"salted": {
			object{"left": table("l"), "right": table("r"), "join": onKey, "salt": object{"side": "left", "buckets": 2}},
			"l_salted r_copies result result.show()",
		},
	} {
		var answer struct {
			PySpark    string
			SetupLines [][2]int
		}
		c.scenario["version"] = 1
		if _, err := NewLocal(1).Call(object{"op": "run", "scenario": c.scenario}, nil, &answer); err != nil {
			answer.PySpark, answer.SetupLines = fault.From(err).PySpark, fault.From(err).SetupLines
		}
		if got := strings.Join(outsideSetup(answer.PySpark, answer.SetupLines), " "); got != c.want {
			t.Errorf("%s: got %q outside %v of\n%s", name, got, answer.SetupLines, answer.PySpark)
		}
	}
}
