package analyze_test

import (
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
	"joinlab/engine/sqltest"
)

// TestAnalyzer runs the cases in testdata. Each is a query, and one of:
//
//	analyze   The text is the columns of the result, and the analysed plan.
//	fails     The text is the condition of the error.
func TestAnalyzer(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			q, err := sqltest.Analyze(t, d)
			switch {
			case d.Cmd == "fails" && err != nil:
				return sqltest.Failure(err)
			case d.Cmd != "analyze" || err != nil:
				d.Fatalf(t, "a case of the kind %q ended with the error %v", d.Cmd, err)
			}
			columns := strings.Join(expr.Map(q.Plan.Output(), describe), ", ")
			return columns + "\n" + sqltest.WithoutIDs(plan.Text(q.Plan))
		})
	})
}

func describe(column *expr.Expr) string {
	text := column.Name + ": " + column.Type.String()
	if !column.Nullable() {
		text += " not null"
	}
	return text
}
