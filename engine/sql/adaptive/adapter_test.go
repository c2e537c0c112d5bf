package adaptive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/tree"
	"joinlab/engine/sqltest"
)

// TestAdaptiveExecution runs the cases in testdata. Each runs a query, and its text is the final plan with the number
// of tasks that read each changed shuffle. It is one of:
//
//	fires shows=TEXT   The final plan must have this text.
//	quiet shows=TEXT   It must not.
func TestAdaptiveExecution(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, runCase)
	})
}

func runCase(t *testing.T, d *datadriven.TestData) string {
	analyzed := sqltest.MustAnalyze(t, d)
	result, err := cluster.Local(1, func(w *cluster.Worker) (*exec.Result, error) {
		return query.Execute(w, analyzed.Session.Analyzer, analyzed.Plan)
	})
	if err != nil {
		d.Fatalf(t, "%v", err)
	}
	text := sqltest.WithoutIDs(describe(result.Final).String())
	var sign string
	d.ScanArgs(t, "shows", &sign)
	if verdict := map[bool]string{true: "fires", false: "quiet"}[strings.Contains(text, sign)]; verdict != d.Cmd {
		d.Fatalf(t, "the case is marked %s, and the final plan is\n%s", d.Cmd, text)
	}
	return text + fmt.Sprintln(result.RowCount(), "rows")
}

func describe(node physical.Node) tree.Line {
	name, detail := node.Describe()
	if read, isRead := node.(*physical.ShuffleRead); isRead {
		detail += fmt.Sprintf(" (tasks: %d)", len(read.Reads))
	}
	return tree.Over(name+detail, expr.Map(node.Children(), describe)...)
}
