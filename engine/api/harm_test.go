package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinlab/engine/data/table"
)

// The tables here know the truth. Each row says which thing it is about, in a column that no finding can make sense of.
const (
	// noThing is that of a NULL or a placeholder. Each such row stands for something else.
	noThing = "none"
	// outdated marks the rows of the table of things that should not be there.
	outdated = "outdated"
)

var misspellings = []func(string) string{
	strings.ToUpper, strings.ToLower,
	func(key string) string { return " " + key },
	func(key string) string { return key + "\u00a0" },
	func(key string) string { return strings.TrimLeft(key, "0") },
	func(key string) string { return strings.NewReplacer("1", "١", "2", "۲", "é", "e").Replace(key) },
	func(key string) string { return "C-" + key },
	func(key string) string {
		if strings.Trim(key, "0123456789") == "" {
			return key + ".0"
		}
		return key
	},
}

// dirtyTables has facts with misspelt keys, and the things that they refer to. Some things are there twice, some have
// an old version, and some have keys that differ only as a misspelling would.
func dirtyTables(t *rapid.T) (facts, things [][]any) {
	spell := rapid.SampledFrom([]string{"%03d", "Café %d", "ab%d"}).Draw(t, "spelling")
	add := func(key any, thing string) {
		things = append(things, []any{key, thing, "now", true})
		switch rapid.IntRange(0, 7).Draw(t, "repeat") {
		case 0:
			things = append(things, []any{key, thing, "now", true})
		case 1:
			if key != nil {
				things = append(things, []any{key, thing, outdated, false})
			}
		}
	}
	// Each thing of the first that many is in the table. Those in isTwinned have a look-alike there.
	known, keys, isTwinned := rapid.IntRange(2, 9).Draw(t, "things"), map[string]string{}, map[string]bool{}
	for n := range known + 2 {
		thing, key := fmt.Sprint("t", n), fmt.Sprintf(spell, 11+n)
		if keys[thing] = key; n >= known {
			continue
		}
		add(key, thing)
		twin := rapid.SampledFrom(misspellings[:5]).Draw(t, "twin")(key)
		if twin != key && rapid.IntRange(0, 4).Draw(t, "twinned") == 0 {
			keys[thing+"'"], isTwinned[thing], isTwinned[thing+"'"] = twin, true, true
			add(twin, thing+"'")
		}
	}
	for i, key := range rapid.SliceOfN(rapid.SampledFrom([]any{nil, nil, "N/A"}), 0, 2).Draw(t, "blanks") {
		add(key, fmt.Sprint(noThing, " r", i))
	}
	for n := range rapid.IntRange(1, 12).Draw(t, "facts") {
		thing := rapid.SampledFrom(table.SortedKeys(keys)).Draw(t, "thing")
		var key any = keys[thing]
		switch rapid.IntRange(0, 7).Draw(t, "fault") {
		case 0:
			key, thing = rapid.SampledFrom([]any{nil, "n/a", "?"}).Draw(t, "blank"), fmt.Sprint(noThing, " l", n)
		case 1, 2, 3:
			// Misspelt, a key with a look-alike could be either's.
			for _, misspell := range rapid.SliceOfN(rapid.SampledFrom(misspellings), 1, 2).Draw(t, "misspellings") {
				if !isTwinned[thing] {
					key = misspell(key.(string))
				}
			}
		}
		facts = append(facts, []any{key, thing, n})
	}
	return facts, things
}

type diagnosed struct {
	Ledger struct {
		Entries []struct {
			Kind string
			Rows int
		}
	}
	Unmatched map[string][]struct{ Rows int }
	Findings  []struct {
		ID         string
		Fix        *offered
		OtherFixes []offered
	}
}

type offered struct {
	Label    json.RawMessage
	Scenario json.RawMessage
	Rows     struct{ Before, After, Lost, False int }
}

// resultRow has its cells by name. NULL is missing.
type resultRow map[string]string

func (r resultRow) isPair() bool { return r["fact"] != "" && r["thing"] != "" }

// isCorrect is true of a true pair, and of a row that has no partner to find.
func (r resultRow) isCorrect(facts, things [][]any) bool {
	has := func(rows [][]any, thing string) bool {
		return slices.ContainsFunc(rows, func(row []any) bool { return row[1] == thing })
	}
	return r["state"] != outdated &&
		(r["fact"] == r["thing"] || !r.isPair() && !has(things, r["fact"]) && !has(facts, r["thing"]))
}

func TestNoFixDoesHarm(t *testing.T) {
	pool, fixed := NewLocal(2), map[string]int{}
	checkProperty(t, 300, func(t *rapid.T) {
		call := func(op string, scenario, answer any) {
			if _, err := pool.Call(object{"op": op, "scenario": scenario}, nil, answer); err != nil {
				t.Fatal(op, err)
			}
		}
		rowsOf := func(scenario any) (rows []resultRow) {
			var result struct {
				Schema []struct{ Name string }
				Rows   [][]*string
			}
			call("run", scenario, &result)
			for _, cells := range result.Rows {
				rows = append(rows, resultRow{})
				for place, cell := range cells {
					if cell != nil {
						rows[len(rows)-1][result.Schema[place].Name] = *cell
					}
				}
			}
			return rows
		}
		facts, things := dirtyTables(t)
		join, key := object{"how": rapid.SampledFrom(hows[:6]).Draw(t, "how"), "on": []string{"k"}}, "k"
		if rapid.Bool().Draw(t, "other name") {
			join["rightOn"], key = []string{"j"}, "j"
		}
		if join["how"] == "right" {
			join["how"] = "full" // A right join would look the facts up, which may well spell one key in two ways.
		}
		scenario := object{
			"version": 1, "join": join,
			"left": object{"name": "l", "schema": "k string, fact string, n int", "rows": facts},
			"right": object{
				"name": "r", "schema": key + " string, thing string, state string, is_current boolean", "rows": things,
			},
		}
		var d diagnosed
		before := rowsOf(scenario)
		call("diagnose", scenario, &d)
		for _, entry := range d.Ledger.Entries {
			if groups, isUnmatched := d.Unmatched[strings.TrimSuffix(entry.Kind, "Only")]; isUnmatched {
				for _, group := range groups {
					entry.Rows -= group.Rows
				}
				if entry.Rows != 0 {
					t.Fatalf("the causes miss %d of %s", entry.Rows, entry.Kind)
				}
			}
		}
		for _, f := range d.Findings {
			for _, other := range f.OtherFixes {
				if after := rowsOf(other.Scenario); other.Rows.Before != len(before) || other.Rows.After != len(after) {
					t.Fatalf("%s says %v, and gives %d rows of %d", other.Label, other.Rows, len(after), len(before))
				}
			}
			if f.Fix == nil {
				continue
			}
			after := rowsOf(f.Fix.Scenario)
			for _, row := range after {
				if row.isPair() && row["fact"] != row["thing"] {
					t.Fatalf("%s makes the false pair %v", f.Fix.Label, row)
				}
			}
			for _, row := range before {
				stays := slices.ContainsFunc(after, func(other resultRow) bool { return maps.Equal(row, other) })
				if !stays && (join["how"] == "left_semi" || row.isCorrect(facts, things)) {
					t.Fatalf("%s loses %v", f.Fix.Label, row)
				}
			}
			fixed[f.ID]++
		}
	})
	for _, id := range []string{"near-miss", "fan-out", "null-keys"} {
		if fixed[id] < 10 {
			t.Errorf("only %d fixes of %s were tried", fixed[id], id)
		}
	}
}
