package api

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
)

// nest puts an expression in place of the ? of a pattern, again and again.
func nest(pattern, innermost string, depth int) string {
	for range depth {
		innermost = strings.ReplaceAll(pattern, "?", innermost)
	}
	return innermost
}

func withColumn(name, text string) object {
	return object{"withColumn": object{"name": name, "expr": text}}
}

// threeRows joins a = 1, 2 and NULL, after some steps, to a table of one row.
func threeRows(condition string, steps ...object) object {
	return object{
		"version": 1, "join": object{"how": "inner", "condition": condition},
		"steps": []object{{"select": []string{"x"}}},
		"left":  object{"name": "l", "schema": "a int", "rows": [][]any{{"1"}, {"2"}, {nil}}, "steps": steps},
		"right": object{"name": "r", "schema": "b int", "rows": [][]any{{"2"}}},
	}
}

type smallAnswer struct {
	Rows    [][]*string
	PySpark string
}

// runWithin fails if a run allocates more than that many megabytes, counting what is freed again.
func runWithin[T any](t *testing.T, megabytes uint64, scenario object) (answer T, err error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = NewLocal(1).Call(object{"op": "run", "scenario": scenario}, nil, &answer)
	runtime.ReadMemStats(&after)
	used := (after.TotalAlloc - before.TotalAlloc) >> 20
	if t.Logf("allocated %d MB", used); used > megabytes {
		t.Errorf("that is more than %d", megabytes)
	}
	return answer, err
}

func expectColumn(t *testing.T, megabytes uint64, scenario object, want string) smallAnswer {
	t.Helper()
	answer, err := runWithin[smallAnswer](t, megabytes, scenario)
	var cells []string
	for _, row := range answer.Rows {
		if cells = append(cells, "NULL"); row[0] != nil {
			cells[len(cells)-1] = *row[0]
		}
	}
	if got := strings.Join(cells, " "); err != nil || got != want {
		t.Errorf("got %.200q, %v, want %.200q", got, err, want)
	}
	return answer
}

func TestAnOperandThatIsUsedTwiceIsComputedOnce(t *testing.T) {
	nullifs := nest("nullif(?, 1)", "a", 40)
	doublings := []object{withColumn("x", "1L")}
	for range 60 {
		doublings = append(doublings, withColumn("x", "x + x"))
	}
	computing := func(text string) object { return threeRows("true", withColumn("x", text)) }
	for name, c := range map[string]struct {
		scenario object
		want     string
	}{
		"nullif":    {computing(nullifs), "NULL 2 NULL"},
		"constant":  {computing(nest("nullif(?, 1)", "3", 40)), "3 3 3"},
		"between":   {computing(nest("(?) between true and true", "a > 1", 40)), "false true NULL"},
		"nanvl":     {computing(nest("nanvl(?, 0d)", "double(a)", 40)), "1.0 2.0 NULL"},
		"like":      {computing(nest("string(?) like 't%e'", "a > 1", 20)), "false true NULL"},
		"filter":    {threeRows("true", withColumn("x", "a"), object{"where": nullifs + " > 0"}), "2"},
		"join":      {threeRows(nullifs+" = b", withColumn("x", "a")), "2"},
		"aggregate": {threeRows("true", object{"select": []string{"nullif(sum(" + nullifs + "), 0) x"}}), "2"},
		"window":    {computing("max(" + nullifs + ") over ()"), "2 2 2"},
		"steps":     {threeRows("a = b", doublings...), fmt.Sprint(int64(1) << 60)},
	} {
		t.Run(name, func(t *testing.T) { expectColumn(t, 100, c.scenario, c.want) })
	}
}

func TestWhatSparkWritesOutTwiceIsRefusedPastALimit(t *testing.T) {
	for name, text := range map[string]string{
		"case":   nest("case ? when 1 then 2 when 2 then 1 end", "a", 40),
		"right":  nest("right(?, 2)", "string(a)", 40),
		"branch": "if(a > 0, " + nest("nullif(?, 1)", "a", 40) + ", 0)",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := runWithin[smallAnswer](t, 50, threeRows("true", withColumn("x", text)))
			if !strings.Contains(fmt.Sprint(err), "expr.tooManyParts(limit=20000)") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func chain(term, operator string, terms int) string {
	list := make([]string, terms)
	for i := range list {
		list[i] = strings.ReplaceAll(term, "?", fmt.Sprint(i+2))
	}
	return strings.Join(list, " "+operator+" ")
}

func TestLongChainsAreNotNesting(t *testing.T) {
	filtering := func(text string) object { return threeRows("true", withColumn("x", "a"), object{"where": text}) }
	computing := func(text string) object { return threeRows("a = b", withColumn("x", text)) }
	for name, c := range map[string]struct {
		scenario object
		want     string
	}{
		"or":     {filtering(chain("a = ?", "or", 400)), "2"},
		"and":    {filtering(chain("a != ?", "and", 400)), "1"},
		"join":   {threeRows(chain("a + 2 = b + ?", "or", 400), withColumn("x", "a")), "2"},
		"plus":   {computing(chain("a", "+", 400)), "800"},
		"concat": {computing(chain("a", "||", 400)), strings.Repeat("2", 400)},
	} {
		t.Run(name, func(t *testing.T) {
			code := expectColumn(t, 400, c.scenario, c.want).PySpark
			// Spark's stack takes neither hundreds of Column operators in a row, nor calls nested as deep.
			if strings.Count(code, "F.col(") > 50 && strings.Count(code, " (\n") < 50 ||
				strings.Contains(code, "F.concat(") {
				t.Errorf("the code is %.500s", code)
			}
		})
	}
	for _, text := range []string{chain("a", "+", 501), chain("a = ?", "or", 1001)} {
		if _, err := runWithin[smallAnswer](t, 50, computing(text)); fault.From(err).Condition != fault.LimitExceeded {
			t.Errorf("got %v", err)
		}
	}
}

func TestAShuffleCostsItsRowsAndNotItsEmptyBlocks(t *testing.T) {
	for name, conf := range map[string]object{
		"sorted":   {"spark.sql.adaptive.enabled": false},
		"adaptive": {"spark.sql.adaptive.autoBroadcastJoinThreshold": "10m"},
		"local": {
			"spark.sql.adaptive.autoBroadcastJoinThreshold": "10m",
			"spark.sql.adaptive.coalescePartitions.enabled": false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			conf["spark.sql.shuffle.partitions"], conf["spark.default.parallelism"] = 4096, 4096
			conf["spark.sql.autoBroadcastJoinThreshold"] = -1
			rows := object{"rows": 100_000, "keys": 100_000}
			answer, err := runWithin[largeAnswer](t, 400, generated(rows, rows, onKey("left"), "conf", conf))
			if err != nil || answer.RowCount != 100_000 {
				t.Errorf("got %d rows, %v", answer.RowCount, err)
			}
		})
	}
}
