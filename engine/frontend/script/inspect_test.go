//go:build !js

package script

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/skew"
)

// shop is on line 1, so that a case starts on line 2.
const shop = `from pyspark.sql import functions as F; make = spark.createDataFrame; ` +
	`orders = make([(1, 'a', 10), (2, 'a', 20), (3, 'B ', 30), (4, None, 40)], 'id int, shop string, total int'); ` +
	`shops = make([('a', 'Oslo'), ('b', 'Rome'), ('c', 'Bern')], 'shop string, city string'); ` +
	`cities = make([('Oslo', 7), ('Rome', 28)], 'city string, size int'); ` +
	`[df.createTempView(name) for name, df in dict(orders=orders, shops=shops, cities=cities).items()]` + "\n"

// explained is an explanation as it arrives.
type explained struct {
	Failure   *fault.Error
	Findings  []advised
	Ledger    *lineage.Ledger
	LastLine  int
	Unchecked message.Message
}

type advised struct {
	ID               string
	Suggestion       *suggested
	OtherSuggestions []suggested
}

type suggested struct {
	Code        string
	RemovesLine int
}

func about(op string, join joinSummary, more string) string {
	return fmt.Sprintf(`{"op": %q, "args": {"index": %d%s}}`, op, join.Index, more)
}

func inspectScript(t *testing.T, code string) (*Session, []joinSummary) {
	s, end := runPython(t, shop+code, "")
	joins := ask[[]joinSummary](t, s, fmt.Sprintf(`{"op": "joins", "args": {"withLast": %t}}`, end.Error != nil))
	if len(joins) == 0 {
		t.Fatalf("no joins, and %+v", end.Error)
	}
	return s, joins
}

// describeRows also checks that the ledger, the lineage and the fates agree.
func describeRows(t *testing.T, s *Session, join joinSummary, e explained) (text string) {
	text = fmt.Sprintf("  %v = %d, and %d after line %d\n", e.Ledger.Entries, e.Ledger.Joined, e.Ledger.Total,
		e.LastLine)
	traced := ask[lineage.Lineage](t, s, about("lineage", join, ""))
	if traced.RowCount != e.Ledger.Total {
		t.Errorf("%d rows are traced, of %d", traced.RowCount, e.Ledger.Total)
	}
	for _, fate := range ask[[]lineage.Fate](t, s, about("fates", join, `, "side": "left"`)) {
		text += fmt.Sprintf("  %s\n", fate.Text)
		for _, row := range traced.Rows {
			if slices.Contains(row.Left, fate.Row) != slices.Contains(fate.Results, row.Row) {
				t.Errorf("the left row %d became %v, but the row %d is from %v", fate.Row, fate.Results, row.Row,
					row.Left)
			}
		}
	}
	for _, flow := range ask[[]skew.Flow](t, s, about("flows", join, "")) {
		text += fmt.Sprintf("  %s: %s %v\n", flow.Side, flow.Move, flow.Keys)
	}
	return text
}

// checkSuggestion puts the code in place of a line "j = …", after which the finding must be gone.
func checkSuggestion(t *testing.T, code string, join joinSummary, found advised) {
	lines := strings.Split(code, "\n")
	if !strings.HasPrefix(lines[join.Line-2], "j = ") || strings.Contains(found.Suggestion.Code, "…") {
		return
	}
	if lines[join.Line-2] = "j = " + found.Suggestion.Code; found.Suggestion.RemovesLine > 0 {
		lines[found.Suggestion.RemovesLine-2] = ""
	}
	s, _ := inspectScript(t, strings.Join(lines, "\n"))
	after := ask[explained](t, s, about("explainJoin", join, ""))
	if after.Failure != nil || slices.ContainsFunc(after.Findings, func(a advised) bool { return a.ID == found.ID }) {
		t.Errorf("%s does not mend %s: %v", found.Suggestion.Code, found.ID, after.Failure)
	}
}

// Each case is a script. "findings" lists those of each join, and "rows" also tells of the left rows and the flows.
func TestJoinsAreExplainedInPlace(t *testing.T) {
	datadriven.RunTest(t, "testdata/joins.txt", func(t *testing.T, d *datadriven.TestData) (text string) {
		s, joins := inspectScript(t, d.Input)
		for _, join := range joins {
			e := ask[explained](t, s, about("explainJoin", join, ""))
			text += fmt.Sprintf("line %d: %s %s %s\n", join.Line, join.Left, join.How, join.Right)
			switch {
			case e.Failure != nil:
				text += "  fails with " + e.Failure.Condition + "\n"
			case e.Ledger == nil:
				text += fmt.Sprintf("  unchecked: %s\n", e.Unchecked)
			case d.Cmd == "rows":
				text += describeRows(t, s, join, e)
			}
			for _, found := range e.Findings {
				if text += "  " + found.ID; found.Suggestion != nil && found.Suggestion.Code != "" {
					text += ": " + found.Suggestion.Code
					checkSuggestion(t, d.Input, join, found)
				}
				for _, other := range found.OtherSuggestions {
					text += "\n    or: " + other.Code
				}
				text += "\n"
			}
		}
		return text
	})
}
