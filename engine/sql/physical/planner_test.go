package physical_test

import (
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/session/query"
	"joinlab/engine/sqltest"
)

// TestPlanner runs the cases in testdata. The text of "plan" is what explain() prints for a query, without its heading.
// With strategy=NAME, the query must have one join, of that strategy, whatever -rewrite makes of the text.
func TestPlanner(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, runCase)
	})
}

func runCase(t *testing.T, d *datadriven.TestData) string {
	if d.Cmd != "plan" {
		d.Fatalf(t, "unknown command %s", d.Cmd)
	}
	analyzed := sqltest.MustAnalyze(t, d)
	q, err := query.New(analyzed.Session.Analyzer, analyzed.Plan)
	if err != nil {
		d.Fatalf(t, "%v", err)
	}
	_, text, _ := strings.Cut(sqltest.WithoutIDs(q.Physical.Explain()), "\n")
	var strategy string
	if choices := q.Planner.Choices; d.MaybeScanArgs(t, "strategy", &strategy) {
		if len(choices) != 1 || string(choices[0].Strategy) != strategy {
			d.Fatalf(t, "want one %s, got\n%s", strategy, text)
		}
	}
	return text
}
