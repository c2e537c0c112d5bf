package api

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
)

var recordedIn = flag.String("recorded", "testdata", "a folder that scripts/spark/record.py wrote into")

// refusals names the recorded cases that the engine refuses as not supported, and why. It must answer all others.
var refusals = map[string]string{}

type answer struct {
	Error  string
	Schema []struct {
		Name, Type string
		Nullable   bool
	}
	Rows      [][]*string
	RowCount  int
	Explain   string
	Exchanges [][]int
	PySpark   string
}

func runScenario(pool Local, scenario any) (got answer) {
	request := map[string]any{"op": "run", "scenario": scenario, "limit": 100_000}
	if _, err := pool.Call(request, nil, &got); err != nil {
		got.Error = fault.From(err).Condition
		got.Explain = err.Error()
	}
	return got
}

func bag(rows [][]*string) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		text, _ := json.Marshal(row)
		lines[i] = string(text)
	}
	slices.Sort(lines)
	return lines
}

var planIDs = regexp.MustCompile(`#\d+L?|, \[plan_id=\d+\]`)

func TestAnswersAreSparks(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(*recordedIn, "spark_*.jsonl"))
	if len(files) == 0 {
		t.Fatal("no recorded answers")
	}
	pools := []Local{NewLocal(1), NewLocal(2), NewLocal(3)}
	unseen := maps.Clone(refusals)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range bytes.Split(bytes.TrimSpace(text), []byte("\n")) {
			var recorded struct {
				ID       string
				Scenario json.RawMessage
				Spark    answer
			}
			if err := json.Unmarshal(line, &recorded); err != nil {
				t.Fatal(err)
			}
			got := runScenario(pools[i%len(pools)], recorded.Scenario)
			_, isListed := refusals[recorded.ID]
			delete(unseen, recorded.ID)
			switch isRefused := got.Error == fault.NotSupported; {
			case isRefused && !isListed:
				t.Errorf("%s is refused, and not listed in refusals: %s\n%s",
					recorded.ID, got.Explain, recorded.Scenario)
			case isListed && !isRefused:
				t.Errorf("%s is listed in refusals, and not refused", recorded.ID)
			case !isRefused:
				if problem := difference(got, recorded.Spark); problem != "" {
					t.Errorf("%s: %s\n%s", recorded.ID, recorded.Scenario, problem)
				}
			}
		}
	}
	if *recordedIn == "testdata" && len(unseen) > 0 {
		t.Errorf("refusals lists cases that were not recorded: %v", unseen)
	}
}

func difference(got, want answer) string {
	plan := strings.TrimSpace(planIDs.ReplaceAllString(got.Explain, ""))
	switch {
	case got.Error != want.Error:
		return fmt.Sprintf("error: got %q (%s), Spark %q", got.Error, strings.Split(got.Explain, "\n")[0], want.Error)
	case !slices.Equal(got.Schema, want.Schema):
		return fmt.Sprintf("schema: got %v, Spark %v", got.Schema, want.Schema)
	case !slices.Equal(bag(got.Rows), bag(want.Rows)):
		return fmt.Sprintf("rows: got %v, Spark %v", bag(got.Rows), bag(want.Rows))
	case want.Explain != "" && plan != want.Explain:
		return fmt.Sprintf("plan: got\n%s\nSpark\n%s", plan, want.Explain)
	}
	return ""
}
