package finding_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/api"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/proof"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/expr"
)

type diagnosis struct {
	Ledger   *struct{ Total int }
	Audit    []scenario.Verdict
	Findings []struct {
		ID, Severity   string
		Title, Message message.Message
		Samples        *struct{ Rows [][]*string }
		Fix            *fix
		OtherFixes     []fix
	}
	Unmatched map[string][]struct {
		Cause    string
		Rows     int
		Examples []struct{ Key, Other string }
		Pattern  message.Message
	}
}

type fix struct {
	Label    message.Message
	Rows     proof.Effect
	Scenario json.RawMessage
}

var fixesFile = flag.String("fixes", "", "write the scenario of every fix to this file, to be run on Spark")

// fixes has those scenarios, by their places in the cases.
var fixes = map[string]json.RawMessage{}

func (d diagnosis) ids() (ids []string) {
	for _, f := range d.Findings {
		ids = append(ids, f.ID)
	}
	return ids
}

func call[Answer any](t *testing.T, op string, scenario any) (answer Answer) {
	t.Helper()
	request := map[string]any{"op": op, "scenario": scenario, "limit": 6}
	if _, err := api.NewLocal(2).Call(request, nil, &answer); err != nil {
		t.Fatalf("%s: %v", op, err)
	}
	return answer
}

// parseCase reads lines such as "a: k int, v string | 1, x | NULL, y", which is a table, and "{...}", which is
// merged into the scenario. The left table is a, and the right is b.
func parseCase(t *testing.T, lines []string) map[string]any {
	tables := map[string]map[string]any{"a": {"name": "a"}, "b": {"name": "b"}}
	scenario := map[string]any{"version": 1, "left": tables["a"], "right": tables["b"]}
	for _, line := range lines {
		name, text, _ := strings.Cut(line, ": ")
		into := tables[name]
		if into == nil {
			into, text = scenario, line
		}
		if strings.HasPrefix(text, "{") {
			if err := json.Unmarshal([]byte(text), &into); err != nil {
				t.Fatal(line, err)
			}
			continue
		}
		parts := strings.Split(text, " | ")
		into["schema"], into["rows"] = parts[0], expr.Map(parts[1:], func(row string) []any {
			return expr.Map(strings.Split(row, ", "), func(cell string) any {
				if cell == "NULL" {
					return nil
				}
				return strings.NewReplacer("␣", " ", "⍽", "\u00a0", "⇥", "\t", "⌀", "\u200b").Replace(cell)
			})
		})
	}
	return scenario
}

func showRows(rows [][]*string) string {
	text, _ := json.Marshal(rows)
	return string(text)
}

// runCase checks what a case's first line claims, and describes the rest.
func runCase(t *testing.T, verb, id, place string, scenario any) (out string, isFixed bool) {
	d := call[diagnosis](t, "diagnose", scenario)
	if id != "" && slices.Contains(d.ids(), id) != (verb == "fires") {
		t.Errorf("%s: the findings are %v", place, d.ids())
	}
	for _, verdict := range d.Audit {
		out += fmt.Sprintf("%v: %s (%s)\n", verdict.Passed, verdict.Name, verdict.Detail)
	}
	for _, side := range []string{"left", "right"} {
		for i := 0; i < len(d.Unmatched[side]) && verb == "unmatched"; i++ {
			group := d.Unmatched[side][i]
			out += strings.TrimSpace(fmt.Sprintln(side, group.Rows, group.Cause, group.Examples, group.Pattern)) + "\n"
		}
	}
	for _, f := range d.Findings {
		if f.ID != id {
			out += "also " + f.ID + "\n"
			continue
		}
		if out += fmt.Sprintf("%s: %s\n%s\n", f.Severity, f.Title, sentences(f.Message)); f.Samples != nil {
			out += "samples: " + showRows(f.Samples.Rows) + "\n"
		}
		if f.Fix != nil {
			for _, after := range call[diagnosis](t, "diagnose", f.Fix.Scenario).Findings {
				if after.ID == id && (after.Fix != nil || after.Severity == f.Severity && id != "near-miss") {
					t.Errorf("%s: the fix leaves %s", place, after.Message)
				}
			}
			out, isFixed = out+"fix: "+showFix(t, place, *f.Fix), true
		}
		for i, other := range f.OtherFixes {
			out += "or: " + showFix(t, fmt.Sprint(place, " or ", i), other)
		}
	}
	return out, isFixed
}

func sentences(m message.Message) string {
	if m.ID != "list.sentences" {
		return m.String()
	}
	return sentences(m.Args["first"].(message.Message)) + "\n" + sentences(m.Args["next"].(message.Message))
}

func showFix(t *testing.T, place string, f fix) string {
	run := call[struct {
		RowCount int
		Rows     [][]*string
		Schema   []struct{ Name string }
	}](t, "run", f.Scenario)
	fixes[place] = f.Scenario
	if run.RowCount != f.Rows.After {
		t.Errorf("%s: the effect says %d rows, and there are %d", place, f.Rows.After, run.RowCount)
	}
	return fmt.Sprintf("%s\n%d to %d rows, %d lost, %d false, of %v: %s\n", f.Label, f.Rows.Before, f.Rows.After,
		f.Rows.Lost, f.Rows.False, run.Schema, showRows(run.Rows))
}

// TestCases runs the cases in testdata: "fires ID" and "quiet ID" for a finding, "unmatched" for the causes of the rows
// with no partner, and "audit" for the assertions.
func TestCases(t *testing.T) {
	covered := map[string]bool{}
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			id := ""
			if len(d.CmdArgs) > 0 {
				id = d.CmdArgs[0].Key
			}
			got, isFixed := runCase(t, d.Cmd, id, d.Pos, parseCase(t, strings.Split(d.Input, "\n")))
			covered[d.Cmd+" "+id], covered["fix "+id] = true, isFixed || covered["fix "+id]
			return got
		})
	})
	if *fixesFile != "" {
		text, _ := json.Marshal(fixes)
		if err := os.WriteFile(*fixesFile, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for id, hasFix := range documentedIDs(t) {
		if !covered["fires "+id] || !covered["quiet "+id] || covered["fix "+id] != hasFix {
			t.Errorf("%s needs a case in which it fires, one in which it is quiet, and one with its fix", id)
		}
	}
}

// documentedIDs tells of each whether the manual promises a fix.
func documentedIDs(t *testing.T) map[string]bool {
	ids := map[string]bool{}
	page, err := os.ReadFile("../../../docs/findings.md")
	_, section, _ := strings.Cut(string(page), "## Findings")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, row := range strings.Split(section, "\n| `")[1:] {
		ids[row[:strings.Index(row, "`")]] = !strings.Contains(row, "| None ")
	}
	if len(ids) == 0 {
		t.Fatal("the manual lists no findings", err)
	}
	return ids
}
