package api

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

type object = map[string]any

// row is k, j and a value. Nil is NULL.
type row [3]*string

func equal(a, b *string) bool { return a != nil && b != nil && *a == *b }

func less(a, b *string) bool { return a != nil && b != nil && *a < *b }

// conditions pair SQL with the same test in Go. Values are single digits, so text compares as they do.
var conditions = []struct {
	sql     string
	matches func(l, r row) bool
}{
	{"l.k = r.k", func(l, r row) bool { return equal(l[0], r[0]) }},
	{"l.k = r.k AND l.j = r.j", func(l, r row) bool { return equal(l[0], r[0]) && equal(l[1], r[1]) }},
	{"l.k <=> r.k", func(l, r row) bool { return equal(l[0], r[0]) || l[0] == nil && r[0] == nil }},
	{"l.k = r.k AND a < b", func(l, r row) bool { return equal(l[0], r[0]) && less(l[2], r[2]) }},
	{"l.k = r.k AND a > 3", func(l, r row) bool { return equal(l[0], r[0]) && less(new("3"), l[2]) }},
	{"l.k = r.k OR a = b", func(l, r row) bool { return equal(l[0], r[0]) || equal(l[2], r[2]) }},
	{"l.j < b AND (l.k = r.k OR a = r.j)", func(l, r row) bool {
		return less(l[1], r[2]) && (equal(l[0], r[0]) || equal(l[2], r[1]))
	}},
	{"a > r.j AND a < b OR l.k = r.k", func(l, r row) bool {
		return less(r[1], l[2]) && less(l[2], r[2]) || equal(l[0], r[0])
	}},
	{"r.j > l.j AND r.j < a OR l.k = r.k", func(l, r row) bool {
		return less(l[1], r[1]) && less(r[1], l[2]) || equal(l[0], r[0])
	}},
	{"a < b", func(l, r row) bool { return less(l[2], r[2]) }},
	{"a > r.j AND a < b", func(l, r row) bool { return less(r[1], l[2]) && less(l[2], r[2]) }},
}

// firstWithoutKey is the place from which the conditions make nested loops.
const firstWithoutKey = 5

var hows = []string{"inner", "left", "right", "full", "left_semi", "left_anti", "right_semi", "right_anti"}

// naiveJoin tests every pair.
func naiveJoin(how string, left, right []row, matches func(l, r row) bool) (joined [][]*string) {
	leftMatched, rightMatched := make([]bool, len(left)), make([]bool, len(right))
	pairsToo := slices.Contains(hows[:4], how)
	for i, l := range left {
		for k, r := range right {
			if matches(l, r) {
				if leftMatched[i], rightMatched[k] = true, true; pairsToo {
					joined = append(joined, slices.Concat(l[:], r[:]))
				}
			}
		}
	}
	for i, l := range left {
		if (how == "left" || how == "full") && !leftMatched[i] {
			joined = append(joined, slices.Concat(l[:], make([]*string, 3)))
		} else if how == "left_semi" && leftMatched[i] || how == "left_anti" && !leftMatched[i] {
			joined = append(joined, l[:])
		}
	}
	for k, r := range right {
		if (how == "right" || how == "full") && !rightMatched[k] {
			joined = append(joined, slices.Concat(make([]*string, 3), r[:]))
		} else if how == "right_semi" && rightMatched[k] || how == "right_anti" && !rightMatched[k] {
			joined = append(joined, r[:])
		}
	}
	return joined
}

func drawRows(t *rapid.T, label string, least, most int) []row {
	digit := func(highest int) *rapid.Generator[*string] {
		return rapid.Map(rapid.IntRange(-1, highest), func(n int) *string {
			if n < 0 {
				return nil
			}
			return new(strconv.Itoa(n))
		})
	}
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) row {
		return row{digit(4).Draw(t, "k"), digit(2).Draw(t, "j"), digit(9).Draw(t, "value")}
	}), least, most).Draw(t, label)
}

func plainScenario(t *rapid.T, left, right []row, join object) object {
	key := rapid.SampledFrom([]string{"int", "bigint", "string", "decimal(20,0)"}).Draw(t, "key type")
	return object{
		"version": 1, "join": join,
		"left":  object{"name": "l", "schema": "k " + key + ", j int, a int", "rows": append([]row{}, left...)},
		"right": object{"name": "r", "schema": "k " + key + ", j int, b int", "rows": append([]row{}, right...)},
	}
}

// vary changes everything that must not change the rows.
func vary(t *rapid.T, scenario object) Local {
	for _, side := range []string{"left", "right"} {
		table := scenario[side].(object)
		table["partitions"] = rapid.IntRange(1, 5).Draw(t, "partitions")
		hints := []string{"", "", "broadcast", "merge", "shuffle_hash", "shuffle_replicate_nl"}
		table["hint"] = rapid.SampledFrom(hints).Draw(t, "hint")
	}
	const adaptive = "spark.sql.adaptive."
	tiny := rapid.SampledFrom([]string{"1", "40", "64m"}).Draw(t, "adaptive size")
	scenario["conf"] = object{
		"spark.sql.shuffle.partitions":         rapid.SampledFrom([]int{1, 2, 7, 200}).Draw(t, "shuffle partitions"),
		"spark.sql.autoBroadcastJoinThreshold": rapid.SampledFrom([]string{"-1", "10m"}).Draw(t, "threshold"),
		adaptive + "enabled":                   rapid.Bool().Draw(t, "adaptive"),

		adaptive + "advisoryPartitionSizeInBytes":             tiny,
		adaptive + "coalescePartitions.minPartitionSize":      tiny,
		adaptive + "skewJoin.skewedPartitionThresholdInBytes": tiny,
	}
	if rapid.Bool().Draw(t, "salted") {
		salt := object{
			"side":    rapid.SampledFrom([]string{"left", "right"}).Draw(t, "side"),
			"buckets": rapid.IntRange(1, 5).Draw(t, "buckets"),
		}
		if rapid.Bool().Draw(t, "hot keys only") {
			salt["hotKeys"] = [][]*string{{new("1")}, {nil}}
		}
		scenario["salt"] = salt
	}
	return NewLocal(rapid.IntRange(1, 3).Draw(t, "workers"))
}

func checkRows(t *rapid.T, got answer, want [][]*string) {
	if got.Error != "" || !slices.Equal(bag(got.Rows), bag(want)) {
		t.Fatalf("got %v %s\nwant %v\n%s", bag(got.Rows), got.Error, bag(want), got.Explain)
	}
}

func agreesWithNaiveJoin(least, most int, conditionsFrom int) func(*rapid.T) {
	return func(t *rapid.T) {
		left, right := drawRows(t, "left", least, most), drawRows(t, "right", least, most)
		how := rapid.SampledFrom(hows).Draw(t, "how")
		condition := conditions[rapid.IntRange(conditionsFrom, len(conditions)-1).Draw(t, "condition")]
		scenario := plainScenario(t, left, right, object{"how": how, "condition": condition.sql})
		pool := vary(t, scenario)
		if least > 0 {
			scenario["left"].(object)["partitions"], scenario["right"].(object)["partitions"] = 1, 1
		}
		checkRows(t, runScenario(pool, scenario), naiveJoin(how, left, right, condition.matches))
	}
}

func TestEveryStrategyAgreesWithANaiveJoin(t *testing.T) {
	checkProperty(t, 500, agreesWithNaiveJoin(0, 30, 0))
}

func TestRangeSearchAgreesWithANaiveJoin(t *testing.T) {
	checkProperty(t, 50, agreesWithNaiveJoin(330, 340, firstWithoutKey))
}

func TestStepsAfterTheJoinSeeNoStrategyAndNoSalt(t *testing.T) {
	steps := []object{
		{"select": []string{"l.*"}}, {"select": []string{"r.*", "l.k"}}, {"select": []string{"*"}},
		{"where": "r.k IS NULL"},
		{"where": "a > 2"}, {"where": "b < 5 OR l.j = 1"},
		{"countBy": []string{"l.k"}}, {"distinct": true}, {"drop": []string{"k"}},
		{"withColumn": object{"name": "salt", "expr": "coalesce(l.k, r.k)"}}, {"fillna": object{"a": 0}},
	}
	checkProperty(t, 400, func(t *rapid.T) {
		join := object{"how": rapid.SampledFrom(hows).Draw(t, "how"), "condition": "l.k = r.k AND a < b"}
		if on := rapid.SampledFrom([][]string{nil, {"k"}, {"j", "k"}}).Draw(t, "on"); on != nil {
			join = object{"how": join["how"], "on": on}
		}
		scenario := plainScenario(t, drawRows(t, "left", 0, 12), drawRows(t, "right", 0, 12), join)
		scenario["steps"] = rapid.SliceOfN(rapid.SampledFrom(steps), 1, 2).Draw(t, "steps")
		want := runScenario(NewLocal(1), scenario)
		got := runScenario(vary(t, scenario), scenario)
		names := func(a answer) (list []string) {
			for _, field := range a.Schema {
				list = append(list, fmt.Sprint(field.Name, field.Type))
			}
			return list
		}
		if got.Error != want.Error || !slices.Equal(names(got), names(want)) {
			t.Fatalf("got %v %s, want %v %s", names(got), got.Explain, names(want), want.Error)
		}
		if want.Error == "" {
			checkRows(t, got, want.Rows)
		}
	})
}
