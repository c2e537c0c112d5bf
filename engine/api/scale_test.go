package api

import (
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
	"joinlab/engine/exec"
	"joinlab/engine/frontend/scenario"
)

func generated(left, right, join object, more ...any) object {
	scenario := object{
		"version": 1,
		"left":    object{"name": "l", "generate": left},
		"right":   object{"name": "r", "generate": right},
		"join":    join,
	}
	for pair := range slices.Chunk(more, 2) {
		scenario[pair[0].(string)] = pair[1]
	}
	return scenario
}

func onKey(how string) object { return object{"how": how, "on": []string{"key"}} }

func ask[T any](t *testing.T, workers int, request object) (answer T) {
	t.Helper()
	if _, err := NewLocal(workers).Call(request, nil, &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

// The tests call their scenarios by the package's name.
type Comparison = scenario.Comparison

type largeAnswer struct {
	RowCount  int
	Rows      [][]*string
	Stages    []exec.Stage
	Explosion *scenario.Explosion
}

func TestSaltCutsTheLargestTaskAndKeepsTheRows(t *testing.T) {
	scenario := generated(object{"rows": 1_000_000, "keys": 1000, "hotShare": 0.8},
		object{"rows": 1000, "keys": 1000}, onKey("left"),
		"conf", object{"spark.sql.shuffle.partitions": 16})
	got := ask[Comparison](t, 2, object{"op": "compare", "scenario": scenario, "buckets": 64})
	plain, broadcast, salted, adaptive := got.Variants[0], got.Variants[1], got.Variants[2], got.Variants[3]
	if plain.LargestTask < 800_000 ||
		4*salted.LargestTask >= plain.LargestTask || 2*adaptive.LargestTask >= plain.LargestTask {
		t.Errorf("largest tasks: plain %d, salted %d, adaptive %d",
			plain.LargestTask, salted.LargestTask, adaptive.LargestTask)
	}
	if plain.RowsCopied != 0 || salted.RowsCopied != 63 ||
		broadcast.RowsCopied != 3*1000 || broadcast.RowsShuffled != 0 {
		t.Errorf("copied: plain %d, salted %d, broadcast %d", plain.RowsCopied, salted.RowsCopied, broadcast.RowsCopied)
	}
	if got.SkewedSide != "left" || len(got.HotKeys) != 1 || *got.HotKeys[0].Key[0] != "0" {
		t.Errorf("hot keys of the %s side: %v", got.SkewedSide, got.HotKeys)
	}
	for _, variant := range got.Variants {
		if !variant.SameResult || variant.RowCount != 1_000_000 {
			t.Errorf("%s gave %d rows, and the same result: %t", variant.Name, variant.RowCount, variant.SameResult)
		}
	}
}

func TestZipWithIndexUsesEveryWorkerAndMovesNoRow(t *testing.T) {
	// A broadcast anti join with an empty table keeps the join itself from moving rows.
	scenario := generated(object{"rows": 5_000_000, "keys": 1}, object{"rows": 0, "keys": 1},
		object{"how": "left_anti", "position": "zipWithIndex"},
		"steps", []object{{"where": "l_id = 4999999"}})
	scenario["right"].(object)["hint"] = "broadcast"
	got := ask[struct {
		largeAnswer
		Exchanges [][]int
	}](t, 3, object{"op": "run", "scenario": scenario})
	workers, rows := map[int]bool{}, 0
	for _, task := range got.Stages[len(got.Stages)-1].Tasks {
		workers[task.Worker] = true
	}
	for _, stage := range got.Stages {
		for _, task := range stage.Tasks {
			if stage.Counts {
				rows += task.OutputRows
			}
		}
	}
	if len(workers) != 3 || len(got.Exchanges) != 0 || got.RowCount != 1 || rows != 3_750_000 {
		t.Errorf("%d workers, exchanges %v, %d rows out, %d counted", len(workers), got.Exchanges, got.RowCount, rows)
	}
}

func TestAnExplosionIsCountedAndNotBuilt(t *testing.T) {
	left, right := object{"rows": 100_007, "keys": 1, "nullShare": 0}, object{"rows": 100_000, "keys": 2}
	for how, want := range map[string]int{"inner": 100_007 * 50_000, "full": 100_007*50_000 + 50_000} {
		got := ask[largeAnswer](t, 2, object{"op": "run", "scenario": generated(left, right, onKey(how)), "limit": 5})
		if got.Explosion == nil || got.RowCount != want || len(got.Rows) != 5 {
			t.Fatalf("%s: %d rows, %d shown, explosion %v", how, got.RowCount, len(got.Rows), got.Explosion)
		}
		if key := got.Explosion.Keys[0]; *key.Key[0] != "0" || key.LeftRows != 100_007 || key.RightRows != 50_000 {
			t.Errorf("%s: blamed %v", how, key)
		}
	}
	cross := generated(left, right, object{"how": "cross"})
	if got := ask[largeAnswer](t, 2, object{"op": "run", "scenario": cross}); got.RowCount != 100_007*100_000 {
		t.Errorf("a cross join has %d rows", got.RowCount)
	}
	semi := generated(left, right, onKey("left_semi"))
	if got := ask[largeAnswer](t, 2, object{"op": "run", "scenario": semi}); got.RowCount != 100_007 {
		t.Errorf("a semi join has %d rows", got.RowCount)
	}
}

func TestAFanOutBelowTheLimitIsBuilt(t *testing.T) {
	side := object{"rows": 1800, "keys": 1}
	got := ask[largeAnswer](t, 2, object{"op": "run", "scenario": generated(side, side, onKey("inner"))})
	if got.RowCount != 1800*1800 || got.Explosion != nil {
		t.Errorf("%d rows, explosion %v", got.RowCount, got.Explosion)
	}
}

func TestLimitsAreRefusedByName(t *testing.T) {
	large, small := object{"rows": 100_000, "keys": 1}, object{"rows": 1, "keys": 1}
	for want, scenario := range map[string]object{
		"key=[0], left=100000, pairs=10000000000, right=100000": generated(large, large, onKey("inner"),
			"steps", []object{{"distinct": true}}),
		"exec.tooManyPairs": generated(large, large,
			object{"how": "left", "condition": "l_id % 7 <> r_id % 5"}),
		"generator.tooLarge(limit=20000000)": generated(object{"rows": 1e9, "keys": 1}, small, onKey("inner")),
		"buckets=1024": generated(small, small, onKey("inner"),
			"salt", object{"side": "left", "buckets": 5000}),
		"limit=4096": generated(small, small, onKey("inner"),
			"conf", object{"spark.sql.shuffle.partitions": 5000}),
		"parser.tooDeep(limit=200)": generated(small, small, object{"condition": strings.Repeat("(", 5000)}),
	} {
		got := runScenario(NewLocal(2), scenario)
		if got.Error != fault.LimitExceeded || !strings.Contains(got.Explain, want) {
			t.Errorf("want a refusal that says %q, got %s", want, got.Explain)
		}
	}
}

func TestStepsThatDoubleAnExpressionStillRun(t *testing.T) {
	steps := slices.Repeat([]object{{"withColumn": object{"name": "l_id", "expr": "l_id + l_id"}}}, 40)
	side := object{"rows": 2, "keys": 2}
	steps = append(steps, object{"where": "l_id > 0"})
	got := runScenario(NewLocal(1), generated(side, side, onKey("inner"), "steps", steps))
	if len(got.Rows) != 1 || *got.Rows[0][1] != "1099511627776" {
		t.Errorf("got %v %s", bag(got.Rows), got.Error)
	}
}
