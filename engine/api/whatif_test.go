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
