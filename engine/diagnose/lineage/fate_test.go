package lineage_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/api"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/lineage"
)

// teams completes a scenario. A later field of the same name adds to an earlier one.
func teams(rest string) json.RawMessage {
	return json.RawMessage(`{"version": 1,
		"left": {"name": "a", "schema": "team string, x int",
			"rows": [["Mavs", 1], ["Hawks", 2], [null, 3], ["7", null]]},
		"right": {"name": "b", "schema": "team string, y int",
			"rows": [["Mavs", 5], ["Mavs", 6], ["7", 7]]}, ` + rest + `}`)
}

// The input of each case completes the teams, and its text is the fate of each left row.
func TestFates(t *testing.T) {
	datadriven.RunTest(t, "testdata/fates.txt", func(t *testing.T, d *datadriven.TestData) (text string) {
		for _, fate := range ask[[]lineage.Fate](t, api.NewLocal(2), "fates", teams(d.Input), object{"side": "left"}) {
			text += fate.Text.String() + "\n"
		}
		return text
	})
}

// The text of each case is, for each row of the result, its left rows, its right rows and its padded columns.
func TestSourcesThroughSteps(t *testing.T) {
	datadriven.RunTest(t, "testdata/sources.txt", func(t *testing.T, d *datadriven.TestData) (text string) {
		for _, row := range ask[lineage.Lineage](t, api.NewLocal(2), "lineage", teams(d.Input), nil).Rows {
			text += fmt.Sprintf("%v%v%v\n", row.Left, row.Right, row.Padded)
		}
		return text
	})
}

func TestTextbookSaltInventsRows(t *testing.T) {
	scenario := teams(`"join": {"how": "left", "on": ["team"]},
		"salt": {"side": "right", "buckets": 3, "textbook": true}`)
	traced, genuine := ask[lineage.Lineage](t, api.NewLocal(2), "lineage", scenario, nil), 0
	for _, row := range traced.Rows {
		if !row.Invented && len(row.Left) == 1 {
			genuine++
		} else if !row.Invented {
			t.Errorf("%+v has no source", row)
		}
	}
	if genuine != 5 || traced.RowCount <= genuine {
		t.Errorf("%d of %d rows are true", genuine, traced.RowCount)
	}
}

func generated(left, right int, join string) json.RawMessage {
	return fmt.Appendf(nil, `{"version": 1, "left": {"name": "a", "generate": {"rows": %d, "keys": 1}},
		"right": {"name": "b", "generate": {"rows": %d, "keys": 1}}, "join": %s}`, left, right, join)
}

func TestAnExplosionHasFatesButNoLineage(t *testing.T) {
	pool, scenario := api.NewLocal(2), generated(6000, 6000, `{"how": "inner", "on": ["key"]}`)
	fates := ask[[]lineage.Fate](t, pool, "fates", scenario, object{"side": "right", "offset": 5999})
	if len(fates) != 1 || !strings.Contains(fates[0].Text.String(), "lineage.matched(rows=6000)") ||
		len(fates[0].Partners) != 100 {
		t.Errorf("%+v", fates)
	}
	_, err := pool.Call(object{"op": "lineage", "scenario": scenario}, nil, nil)
	if err == nil || fault.From(err).Condition != fault.LimitExceeded {
		t.Errorf("lineage gave %v", err)
	}
}

func TestTooManyPairsAreLeftUnchecked(t *testing.T) {
	scenario := generated(90, 300_000, `{"how": "left_semi", "condition": "a.key = b.key AND a_id + b_id >= 0"}`)
	d := ask[struct {
		Unchecked message.Message
		SQL       string
		Ledger    *lineage.Ledger
	}](t, api.NewLocal(2), "diagnose", scenario, nil)
	if d.Unchecked.IsZero() || d.SQL == "" || d.Ledger != nil {
		t.Errorf("%+v", d)
	}
}

func TestRowsOfALoadedTableKeepTheirNumbers(t *testing.T) {
	pool, file := api.NewLocal(3), "k,n\n"
	for row := range 900 {
		file += fmt.Sprintf("%d,%d\n", row%300, row)
	}
	if _, err := pool.Call(object{"op": "load", "ref": "t", "filename": "t.csv"}, []byte(file), nil); err != nil {
		t.Fatal(err)
	}
	scenario := json.RawMessage(`{"version": 1, "left": {"name": "a", "ref": "t", "partitions": 5},
		"right": {"name": "b", "ref": "t", "steps": [{"where": "n < 299"}]}, "join": {"how": "inner", "on": ["k"]}}`)
	for _, row := range ask[lineage.Lineage](t, pool, "lineage", scenario, object{"offset": 800}).Rows {
		if fmt.Sprint(row.Left, row.Right) != "["+*row.Cells[1]+"] ["+*row.Cells[2]+"]" {
			t.Fatalf("%+v", row)
		}
	}
	dropped := ask[[]lineage.Fate](t, pool, "fates", scenario, object{"side": "left", "only": "leftOnly", "offset": 2})
	if len(dropped) != 1 || dropped[0].Row != 899 || *dropped[0].Cells[1] != "899" {
		t.Errorf("%+v", dropped)
	}
}
