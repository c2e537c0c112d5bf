package api

import (
	"strings"
	"testing"
)

func TestAnAssumedSizeIsThatOfTheWholeTable(t *testing.T) {
	const threshold = 10 << 20
	typed := object{"name": "r", "schema": "key bigint, b string", "rows": [][]any{{1, "x"}}}
	generated := object{"name": "r", "generate": object{"rows": 100, "keys": 100}}
	for _, right := range []object{typed, generated} {
		scenario := object{
			"version": 1, "join": object{"how": "left", "on": []string{"key"}}, "right": right,
			"left": object{"name": "l", "schema": "key bigint", "rows": [][]any{{1}}},
		}
		for bytes, want := range map[int]string{threshold: "BroadcastHashJoin", threshold + 100: "SortMergeJoin"} {
			var got struct{ Explain string }
			sizes := object{"left": 40 << 30, "right": bytes}
			_, err := NewLocal(1).Call(object{"op": "whatIf", "scenario": scenario, "sizes": sizes}, nil, &got)
			if err != nil || !strings.Contains(got.Explain, want) {
				t.Errorf("%v at %d bytes: want a %s, got %v\n%s", right, bytes, want, err, got.Explain)
			}
		}
	}
}

func TestEstimatesScaleTheSample(t *testing.T) {
	const gigabyte = 1 << 30
	type way struct {
		Name        string
		LargestTask float64
		Spills      bool
	}
	estimate := func(how string, hotShare, rightBytes float64) (names []string, plain way) {
		var got struct{ Ways []way }
		_, err := NewLocal(2).Call(object{"op": "estimate", "scenario": object{
			"version": 1, "join": object{"how": how, "on": []string{"key"}},
			"left":   object{"name": "l", "generate": object{"rows": 20_000, "keys": 100, "hotShare": hotShare}},
			"right":  object{"name": "r", "generate": object{"rows": 100, "keys": 100}},
			"assume": object{"left": 40 * gigabyte, "right": rightBytes},
		}}, nil, &got)
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range got.Ways {
			if names = append(names, w.Name); w.Name == "plain" {
				plain = w
			}
		}
		return names, plain
	}
	names, plain := estimate("left", 0.4, 0.3*gigabyte)
	if size := plain.LargestTask / gigabyte; names[0] != "broadcast" || !plain.Spills || size < 15.5 || size > 16.7 {
		t.Errorf("40%% of 40 GB on one key: %v, %+v", names, plain)
	}
	// A full join can be neither broadcast nor split.
	if names, _ := estimate("full", 0.4, 0.3*gigabyte); strings.Join(names, " ") != "salted plain" {
		t.Errorf("a full join: %v", names)
	}
	if names, plain := estimate("left", 0, 9*gigabyte); len(names) != 1 || plain.Spills {
		t.Errorf("even keys: %v, %+v", names, plain)
	}
}
