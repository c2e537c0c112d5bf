package lineage_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"joinlab/engine/api"
	"joinlab/engine/diagnose/lineage"
)

type object = map[string]any

type result struct {
	RowCount int
	Rows     [][]*string
	Schema   []struct{ Name string }
}

// column is the place of a column in the result, or -1.
func (r result) column(name string) int {
	return slices.IndexFunc(r.Schema, func(field struct{ Name string }) bool { return field.Name == name })
}

type diagnosis struct {
	Ledger lineage.Ledger
	Glance []lineage.Glance
}

func ask[Answer any](t rapid.TB, pool api.Local, op string, scenario any, options object) (answer Answer) {
	t.Helper()
	request := object{"op": op, "scenario": scenario}
	for key, value := range options {
		request[key] = value
	}
	if _, err := pool.Call(request, nil, &answer); err != nil {
		t.Fatalf("%s: %v", op, err)
	}
	return answer
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// drawTable gives each row its own number, so that the result itself says where its rows came from.
func drawTable(t *rapid.T, name string) object {
	rows := [][]any{}
	for row := range rapid.IntRange(0, 7).Draw(t, "rows") {
		rows = append(rows, []any{oneOf[any](t, "k", nil, 1, 2, 3), oneOf[any](t, "v", nil, 1, 2), row})
	}
	return object{
		"name": name, "schema": fmt.Sprintf("k int, %[1]sv int, %[1]sid int", name), "rows": rows,
		"partitions": oneOf(t, "partitions", 1, 2, 3),
		"hint":       oneOf(t, "hint", "", "", "broadcast", "shuffle_hash"),
		"steps": oneOf(t, "steps", nil, nil,
			[]object{{"where": name + "v > 1"}},
			[]object{{"where": "rand(3) < 0.6"}},
			[]object{{"repartition": object{"partitions": 3, "columns": []string{name + "v"}}},
				{"dropDuplicates": []string{"k"}}},
			[]object{{"withColumn": object{"name": "k", "expr": "explode(array(k, k + 1))"}}},
		),
	}
}

var hows = []string{"inner", "left", "right", "full", "cross", "left_semi", "left_anti", "right_semi", "right_anti"}

func drawScenario(t *rapid.T) object {
	join := oneOf(t, "join",
		object{"on": []string{"k"}}, object{"on": []string{"k"}}, object{"condition": "a.k <=> b.k"},
		object{"condition": "a.k = b.k AND av < bv"},
		object{"condition": "a.k < b.k OR av = bv"}, object{},
		object{"position": "row_number"}, object{"position": "zipWithIndex"},
		object{"position": "monotonically_increasing_id"},
	)
	join["how"] = oneOf(t, "how", hows...)
	if join["on"] != nil && (join["how"] == "left_anti" || join["how"] == "right_anti") {
		join["via"] = oneOf(t, "via", "not_in", "", "not_exists", "outer_is_null")
	}
	id := "aid"
	if join["how"] == "right_semi" || join["how"] == "right_anti" {
		id = "bid"
	}
	return object{
		"version": 1, "left": drawTable(t, "a"), "right": drawTable(t, "b"), "join": join,
		"salt": oneOf(t, "salt", nil, object{"side": "left", "buckets": 3}, object{"side": "right", "buckets": 2}),
		"steps": oneOf(t, "later", nil, nil,
			[]object{{"where": id + " % 2 = 0"}},
			[]object{{"withColumn": object{"name": "r", "expr": "rand(1)"}}, {"where": "r < 0.5"}},
			[]object{{"dropDuplicates": []string{id}}},
		),
	}
}

func TestLineageAndLedgerAgreeWithTheResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pool, scenario := api.NewLocal(oneOf(t, "workers", 1, 3)), drawScenario(t)
		run := ask[result](t, pool, "run", scenario, nil)
		traced := ask[lineage.Lineage](t, pool, "lineage", scenario, nil)
		if traced.RowCount != run.RowCount || len(traced.Rows) != run.RowCount {
			t.Fatalf("traced %d rows of %d", len(traced.Rows), run.RowCount)
		}
		checkSide(t, pool, scenario, "left", "a", run, traced)
		checkSide(t, pool, scenario, "right", "b", run, traced)
		checkLedger(t, pool, scenario, run)
	})
}

func checkSide(t *rapid.T, pool api.Local, scenario object, side, name string, run result, traced lineage.Lineage) {
	id, became := run.column(name+"id"), map[int32][]int32{}
	for i, row := range traced.Rows {
		sources, want := map[string][]int32{"left": row.Left, "right": row.Right}[side], []int32{}
		if id >= 0 && run.Rows[i][id] != nil {
			source, _ := strconv.Atoi(*run.Rows[i][id])
			want, became[int32(source)] = []int32{int32(source)}, append(became[int32(source)], int32(i))
		}
		if !slices.Equal(sources, want) {
			t.Fatalf("row %d comes from the %s rows %v, not %v", i, side, want, sources)
		}
		if id >= 0 && slices.Contains(row.Padded, run.column(name+"v")) != (len(want) == 0) {
			t.Fatalf("row %d has the %s rows %v, but its padding is %v", i, side, want, row.Padded)
		}
	}
	for _, fate := range ask[[]lineage.Fate](t, pool, "fates", scenario, object{"side": side}) {
		if !slices.Equal(fate.Results, became[fate.Row]) || fate.Kept != (len(fate.Results) > 0) ||
			(fate.Kind == lineage.Matched) != (len(fate.Partners) > 0) {
			t.Fatalf("a %s row became %v, but its fate is %+v", side, became[fate.Row], fate)
		}
	}
}

func checkLedger(t *rapid.T, pool api.Local, scenario object, run result) {
	d, sum, hasSteps := ask[diagnosis](t, pool, "diagnose", scenario, nil), 0, len(scenario["steps"].([]object)) > 0
	for _, entry := range d.Ledger.Entries {
		behind := ask[lineage.Lineage](t, pool, "lineage", scenario, object{"only": entry.Kind}).RowCount
		if sum += behind; !entry.Kept && behind > 0 || entry.Kept && !hasSteps && behind != entry.Rows {
			t.Fatalf("%+v has %d rows behind it", entry, behind)
		}
	}
	if sum != run.RowCount || d.Ledger.Total != run.RowCount {
		t.Fatalf("the figures cover %d rows of %d: %+v", sum, run.RowCount, d.Ledger)
	}
	scenario["steps"] = nil
	if joined := ask[result](t, pool, "run", scenario, nil).RowCount; joined != d.Ledger.Joined {
		t.Fatalf("the join has %d rows: %+v", joined, d.Ledger)
	}
	other, join := oneOf(t, "glance", d.Glance...), scenario["join"].(object)
	if other.How != join["how"] {
		delete(join, "via")
	}
	if join["how"] = other.How; other.How == "cross" {
		scenario["join"] = object{"how": "cross"}
	}
	if rows := ask[result](t, pool, "run", scenario, nil).RowCount; rows != other.Rows {
		t.Fatalf("%+v gives %d rows", other, rows)
	}
}
