package api

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func askAbout[Answer any](t *testing.T, op, scenario string) Answer {
	t.Helper()
	return ask[Answer](t, 2, object{"op": op, "scenario": json.RawMessage(scenario)})
}

type tuned struct {
	Left, Right struct{ Hint string }
	Conf        map[string]string
	Salt        *struct {
		Buckets int
		HotKeys [][]string
	}
}

type comparison struct {
	SuggestedBuckets int
	Variants         []struct {
		Scenario                 tuned
		Strategy                 string
		RowsShuffled, RowsCopied int
		Impossible, SameResult   bool
	}
}

func skewed(how, conf string) string {
	return `{"version": 1, "left": {"name": "a", "generate": {"rows": 40000, "keys": 4000, "hotShare": 0.8}},
		"right": {"name": "b", "generate": {"rows": 4000, "keys": 4000}}, "join": {"how": "` + how + `", "on": ["key"]},
		"conf": {"spark.sql.shuffle.partitions": "200"` + conf + `}}`
}

func TestCompareLeavesItsSettingsOutAndSaltsTheHotKeyAlone(t *testing.T) {
	c := askAbout[comparison](t, "compare", skewed("left", ""))
	for _, v := range c.Variants {
		if len(v.Scenario.Conf) != 1 || !v.SameResult {
			t.Errorf("got %+v", v)
		}
	}
	if salted := c.Variants[2]; fmt.Sprint(salted.Scenario.Salt.HotKeys) != "[[0]]" ||
		salted.RowsCopied != c.SuggestedBuckets-1 {
		t.Errorf("got %+v with %+v", salted, salted.Scenario.Salt)
	}
	demonstration := skewed("left",
		`, "spark.sql.adaptive.enabled": "false", "spark.sql.autoBroadcastJoinThreshold": "-1"`)
	found := askAbout[struct {
		Findings []struct{ Fix struct{ Scenario tuned } }
	}](t, "diagnose", demonstration).Findings
	if salt := found[0].Fix.Scenario.Salt; salt.Buckets != c.SuggestedBuckets || fmt.Sprint(salt.HotKeys) != "[[0]]" {
		t.Errorf("the finding suggests %+v, and Compare %d buckets", salt, c.SuggestedBuckets)
	}
}

func TestCompareHintsOnlyASideThatCanBeBroadcast(t *testing.T) {
	for how, want := range map[string]string{
		"inner": "right", "left": "right", "right": "left", "right_semi": "left", "full": "",
	} {
		v := askAbout[comparison](t, "compare", skewed(how, "")).Variants[1]
		got := strings.Replace(v.Scenario.Left.Hint, "broadcast", "left", 1) +
			strings.Replace(v.Scenario.Right.Hint, "broadcast", "right", 1)
		if got != want || v.Impossible != (want == "") || (v.Strategy == "BroadcastHashJoin") == v.Impossible {
			t.Errorf("%s: got %+v, want a hint on %q", how, v, want)
		}
	}
}

func TestPairsAreJudgedByTheOrderAskedForAndTheSourceRows(t *testing.T) {
	const ordered, filtered = `, "orderBy": ["n"]`, `, "steps": [{"where": "n != 2"}]`
	for _, test := range []struct{ left, right, fates, scores string }{
		{ordered, ordered, "paired paired paired paired", "4+0 0+4 0+4 4+0 best=row_number"},
		{"", "", "paired paired paired paired", "4+0 4+0 4+0 4+0 best=row_number"},
		{filtered, "", "paired mispaired mispaired", "1+2 3+0 1+2 3+0 best=key"},
		{ordered + filtered, ordered, "paired mispaired mispaired", "1+2 0+3 1+2 3+0 best=key"},
		{`, "steps": [{"repartition": {"partitions": 2, "columns": ["n"]}}]` + ordered, ordered,
			"paired paired paired paired", "4+0"},
	} {
		p := askAbout[struct {
			Left    struct{ Rows []struct{ Fate string } }
			Methods []struct {
				Method                   string
				PairedRightly, Mispaired int
				Recommended              bool
			}
		}](t, "pairing", `{"version": 1, "join": {"position": "row_number"},
			"left": {"name": "a", "schema": "n int", "rows": [[1], [2], [3], [4]]`+test.left+`},
			"right": {"name": "b", "schema": "n int", "rows": [[3], [1], [4], [2]]`+test.right+`}}`)
		var fates, scores, best []string
		for _, row := range p.Left.Rows {
			fates = append(fates, row.Fate)
		}
		for _, score := range p.Methods {
			if scores = append(scores, fmt.Sprint(score.PairedRightly, "+", score.Mispaired)); score.Recommended {
				best = append(best, "best="+score.Method)
			}
		}
		if got := strings.Join(append(scores, best...), " "); strings.Join(fates, " ") != test.fates ||
			!strings.HasPrefix(got, test.scores) {
			t.Errorf("%+v: got %v and %s", test, fates, got)
		}
	}
}
