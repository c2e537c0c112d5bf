package sparksql_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/api"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/expr"
)

var (
	sparkPython  = flag.String("spark-python", "", "a Python with PySpark, on which to run the SQL and the audits")
	scenarioFile = flag.String("scenarios", "",
		"a file with a scenario on each line, to run in place of the usual ones")
)

func read(t *testing.T, path string) []byte {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func scenariosIn(t *testing.T, path string) (list []json.RawMessage) {
	for line := range bytes.Lines(read(t, path)) {
		list = append(list, line)
	}
	return list
}

func lessons(t *testing.T) (list []json.RawMessage) {
	paths, _ := filepath.Glob("../../../web/lessons/*.json")
	for _, path := range paths {
		var lesson struct{ Scenario json.RawMessage }
		if err := json.Unmarshal(read(t, path), &lesson); err != nil {
			t.Fatal(path, err)
		}
		list = append(list, lesson.Scenario)
	}
	if list == nil {
		t.Fatal("no lessons")
	}
	return list
}

// answer is what Spark and the engine must agree on.
type answer struct {
	Verdicts []bool
	Columns  []string
	Rows     [][]*string
	Error    string
}

func (a answer) String() string {
	rows := expr.Map(a.Rows, func(row []*string) string {
		text, _ := json.Marshal(row)
		return string(text)
	})
	slices.Sort(rows)
	text, _ := json.Marshal([]any{a.Error, append([]bool{}, a.Verdicts...), a.Columns, strings.Join(rows, " ")})
	return string(text)
}

type job struct {
	Script     string   `json:"script"`
	Views      []string `json:"views"`
	Statements []string `json:"statements"`

	want         answer
	undetermined bool
}

func jobFor(t *testing.T, text json.RawMessage) (j job, runs bool) {
	var run struct {
		PySpark string
		Schema  []struct{ Name, Type string }
		Rows    [][]*string
		Notes   []scenario.Note
	}
	var diagnosis struct {
		SQL   string
		Audit []struct{ Passed bool }
	}
	pool := api.NewLocal(2)
	if _, err := pool.Call(map[string]any{"op": "run", "scenario": text, "limit": 1 << 20}, nil, &run); err != nil {
		return j, false
	}
	if _, err := pool.Call(map[string]any{"op": "diagnose", "scenario": text}, nil, &diagnosis); err != nil {
		t.Fatal(err)
	}
	written, _ := scenario.Decode(text)
	j = job{Script: run.PySpark, Views: []string{expr.Quote(written.Left.Name), expr.Quote(written.Right.Name)}}
	j.undetermined = slices.ContainsFunc(run.Notes, func(note scenario.Note) bool {
		return note.Kind == "undetermined"
	})
	for _, assertion := range diagnosis.Audit {
		j.want.Verdicts = append(j.want.Verdicts, assertion.Passed)
	}
	query, hasSetting := strings.CutPrefix(diagnosis.SQL, sparksql.NoSubstitution)
	if hasSetting {
		j.Statements = []string{sparksql.NoSubstitution}
	}
	if query != "" {
		j.Statements, j.want.Rows = append(j.Statements, query), run.Rows
		for _, field := range run.Schema {
			j.want.Columns = append(j.want.Columns, field.Name+" "+field.Type)
		}
	} else if written.Join.Position != "zipWithIndex" {
		t.Errorf("no SQL for %s", text)
	}
	return j, true
}

func TestSparkAgreesOnQueriesAndAudits(t *testing.T) {
	if *sparkPython == "" {
		t.Skip("needs -spark-python")
	}
	var jobs []job
	var list []json.RawMessage
	if *scenarioFile == "" {
		jobs, list = checkedJobs(t), lessons(t)
	} else {
		list = scenariosIn(t, *scenarioFile)
	}
	for _, text := range list {
		if j, runs := jobFor(t, text); runs {
			jobs = append(jobs, j)
		} else if *scenarioFile == "" {
			t.Errorf("%s fails", text)
		}
	}
	input, _ := json.Marshal(jobs)
	spark := exec.Command(*sparkPython, "testdata/run_queries.py")
	spark.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "TZ=UTC", "PYSPARK_PYTHON="+*sparkPython)
	spark.Stdin, spark.Stderr = bytes.NewReader(input), os.Stderr
	output, err := spark.Output()
	var answers []answer
	if err != nil || json.Unmarshal(output, &answers) != nil || len(answers) != len(jobs) {
		t.Fatal(err, string(output))
	}
	for i, j := range jobs {
		if j.undetermined {
			answers[i].Rows, j.want.Rows = answers[i].Rows[:0], nil
		}
		if got, want := answers[i].String(), j.want.String(); got != want {
			t.Errorf("%s\nSpark: %.700s\n ours: %.700s", strings.Join(j.Statements, ""), got, want)
		}
	}
	t.Log(len(jobs), "scenarios compared")
}
