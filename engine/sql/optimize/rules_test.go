package optimize_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/plan"
	"joinlab/engine/sqltest"
)

// TestRules runs testdata/RULE.txt for each rule. A case puts a query through the whole optimizer, and is one of:
//
//	fires   The rule must change the plan, or fail it. The text is the plan before and after it first does.
//	quiet   The rule must never do so. The text is the optimised plan.
//
// Every rule needs a case of each kind, and -rewrite cannot turn one kind into the other.
// With without=RULE, another rule is left out, as by spark.sql.optimizer.excludedRules.
func TestRules(t *testing.T) {
	for _, name := range optimize.RuleNames() {
		t.Run(name, func(t *testing.T) {
			seen := map[string]bool{}
			datadriven.RunTest(t, "testdata/"+name+".txt", func(t *testing.T, d *datadriven.TestData) string {
				seen[d.Cmd] = true
				return runCase(t, name, d)
			})
			if !seen["fires"] || !seen["quiet"] {
				t.Error("the rule needs a case in which it fires, and one in which it is quiet")
			}
		})
	}
}

func TestEveryFileOfCasesHasItsRule(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || paths == nil {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		if !slices.Contains(optimize.RuleNames(), strings.TrimSuffix(filepath.Base(path), ".txt")) {
			t.Errorf("no batch has the rule of %s", path)
		}
	}
}

func runCase(t *testing.T, name string, d *datadriven.TestData) string {
	q := sqltest.MustAnalyze(t, d)
	var excluded string
	d.MaybeScanArgs(t, "without", &excluded)
	steps, optimized, err := optimize.Trace(name, excluded, q.Plan, q.Session.Settings, q.Session.NewID)
	first := slices.IndexFunc(steps, func(step optimize.Step) bool { return change(step) != "" })
	switch {
	case d.Cmd != "fires" && d.Cmd != "quiet":
		d.Fatalf(t, "unknown command %s", d.Cmd)
	case d.Cmd == "fires" && first < 0:
		d.Fatalf(t, "%s did not fire, and the optimised plan is\n%s", name, plan.Text(optimized))
	case d.Cmd == "quiet" && first >= 0:
		d.Fatalf(t, "%s fired:\n%s", name, change(steps[first]))
	case err != nil && (first < 0 || steps[first].Err == nil):
		d.Fatalf(t, "%v", err)
	case first >= 0:
		return sqltest.WithoutIDs(change(steps[first]))
	}
	return sqltest.WithoutIDs(plan.Text(optimized))
}

// change describes what a step did, and is empty if it did nothing.
func change(step optimize.Step) string {
	before, after := plan.Text(step.Before), plan.Text(step.After)
	switch {
	case step.Err != nil:
		after = sqltest.Failure(step.Err)
	case before == after:
		// The text of a plan does not show which columns are nullable.
		before, after = before+nullable(step.Before), after+nullable(step.After)
	}
	if before == after {
		return ""
	}
	return before + "=>\n" + after
}

func nullable(root plan.Node) string {
	return fmt.Sprintln("nullable:", expr.Bracketed(expr.Keep(root.Output(), (*expr.Expr).Nullable)))
}
