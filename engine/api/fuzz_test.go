package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
)

// neverBreaks accepts any answer, and any error but one of the engine's own making.
func neverBreaks(t *testing.T, scenario any) {
	if got := runScenario(NewLocal(2), scenario); got.Error == fault.Internal {
		t.Fatal(got.Explain)
	}
}

func withCondition(source string) object {
	return object{
		"version": 1,
		"left": object{
			"name": "l", "schema": "k int, a bigint, s string, d date",
			"rows": [][]any{{1, 2, "x", "2024-01-05"}, {nil, nil, nil, nil}},
		},
		"right": object{"name": "r", "schema": "k int, b decimal(10,2)", "rows": [][]any{{1, 1.5}, {2, nil}}},
		"join":  object{"how": "full", "condition": source},
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		"l.k = r.k AND a BETWEEN 1 AND 2.5",
		"CASE s WHEN 'a\\n' THEN -1e3 ELSE try_cast(d AS decimal(5,1)) END IS NOT NULL",
		"trim(LEADING '0' FROM s) NOT LIKE 'x%' ESCAPE '!'", "d + INTERVAL 1 DAY > DATE '2024-01-01'",
		"`a` IN (1, NULL) OR l.* <=> 1",
		"row_number() OVER (PARTITION BY s ORDER BY a DESC)", "explode(split(regexp_replace(s, '(a|b)+$', '$1'), ','))",
		"count(DISTINCT a) + sum(b)",
		"struct(a, s).a = array(1, 2)[0]", "to_date(s, 'dd/MM/yyyy') < date_trunc('month', d)",
		"round(a / b, 2) || lpad(s, 3, '0')",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		scenario := withCondition(source)
		neverBreaks(t, scenario)
		scenario["join"] = object{"how": "left", "on": []string{"k"}}
		scenario["steps"] = []object{{"select": []string{source}}}
		neverBreaks(t, scenario)
	})
}

func FuzzScenario(f *testing.F) {
	recorded, err := os.ReadFile("testdata/spark_join.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for _, line := range bytes.SplitN(recorded, []byte("\n"), 21)[:20] {
		var record struct{ Scenario json.RawMessage }
		if err := json.Unmarshal(line, &record); err != nil {
			f.Fatal(err)
		}
		f.Add([]byte(record.Scenario))
	}
	const tables = `{"version":1,"left":{"name":"l","generate":{"rows":9,"keys":3,"zipf":1},"orderBy":["key"]},` +
		`"right":{"name":"r","schema":"key int","rows":[[1]],"partitions":2},`
	f.Add([]byte(tables + `"join":{"how":"full","on":["key"]},` +
		`"salt":{"side":"left","buckets":3,"hotKeys":[["0"]]},"audit":true}`))
	f.Add([]byte(tables + `"join":{"how":"right_anti","on":["key"],"via":"not_in"},` +
		`"conf":{"spark.sql.shuffle.partitions":2}}`))
	f.Add([]byte(tables + `"join":{"position":"row_number","columns":["key"],` +
		`"renameClashes":true,"checkCounts":false}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if json.Valid(text) {
			neverBreaks(t, json.RawMessage(text))
		}
	})
}

// Byte mutations seldom spell a function's name, so this draws whole calls, most of them wrong.
func TestNoCallBreaksTheEngine(t *testing.T) {
	names, err := os.ReadFile("../sql/function/spark_names.txt")
	if err != nil {
		t.Fatal(err)
	}
	pool, random := NewLocal(1), rand.New(rand.NewPCG(1, 1))
	run := func(call string) answer {
		scenario := withCondition(call)
		if random.IntN(3) > 0 {
			scenario["join"] = object{"how": "left", "on": []string{"k"}}
			scenario["steps"] = []object{{"select": []string{call}}}
		}
		scenario["conf"] = object{"spark.sql.ansi.enabled": random.IntN(2) == 0}
		return runScenario(pool, scenario)
	}
	known := slices.DeleteFunc(strings.Fields(string(names)), func(name string) bool {
		return run(name+"()").Error == fault.NotSupported
	})
	operands := strings.Split("a;s;d;b;l.k;NULL;1;-2147483648;0;2.5;'x';'';true;*;"+
		"array();array(a, NULL);struct(s);INTERVAL 1 DAY;1e308;9223372036854775807", ";")
	forms := strings.Split("%s = %s;%s <=> %s;%s + %s;%s - %s;%s div %s;%s || %s;%s IN (%s);%s AND %s;"+
		"%s[%s];%s LIKE %s;CASE WHEN %s THEN %s END;max(%s) OVER (ORDER BY %s)", ";")
	var write func(depth int) string
	write = func(depth int) string {
		switch {
		case depth == 0:
			return operands[random.IntN(len(operands))]
		case random.IntN(3) == 0:
			form := forms[random.IntN(len(forms))]
			return "(" + fmt.Sprintf(form, write(random.IntN(depth)), write(random.IntN(depth))) + ")"
		}
		args := make([]string, []int{0, 1, 1, 1, 2, 2, 2, 3, 3}[random.IntN(9)])
		for i := range args {
			args[i] = write(random.IntN(depth))
		}
		return known[random.IntN(len(known))] + "(" + strings.Join(args, ", ") + ")"
	}
	for range 1500 * *moreChecks {
		call := write(1 + random.IntN(2))
		if got := run(call); got.Error == fault.Internal {
			t.Errorf("%s: %s", call, got.Explain)
		}
	}
}
