package api

import (
	"encoding/json"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
	"joinlab/engine/exec/cluster"
)

// impatientLink is cancelled once it has been asked that many times.
type impatientLink struct {
	cluster.Link
	patience int
}

func (l *impatientLink) IsCancelled() bool {
	l.patience--
	return l.patience < 0
}

func TestARequestCancelledAnywhereLeavesLaterAnswersRight(t *testing.T) {
	const workers = 3
	scenario := object{
		"version": 1, "join": object{"how": "full", "condition": "l.k = r.k AND a < b"},
		"steps": []object{{"where": "a > 0"}},
		"left": object{
			"name": "l", "schema": "k string, a int", "rows": [][]any{{"x", 1}, {"y ", 2}, {"x", 7}, {nil, 3}},
		},
		"right": object{"name": "r", "schema": "k string, b int", "rows": [][]any{{"x", 5}, {"y", 6}, {"z", 1}}},
	}
	ask := func(pool Local, op string) (answer json.RawMessage) {
		if _, err := pool.Call(object{"op": op, "scenario": scenario}, nil, &answer); err != nil {
			t.Fatal(err)
		}
		return answer
	}
	for _, op := range []string{"diagnose", "lineage"} {
		want, cancellations := ask(NewLocal(workers), op), 0
		request, _ := json.Marshal(object{"op": op, "scenario": scenario})
		for rank := range workers {
			for patience, isCancelled := 0, true; isCancelled; patience++ {
				pool := NewLocal(workers)
				reply, _ := cluster.Local(workers, func(w *cluster.Worker) ([]byte, error) {
					link := w.Link
					if w.Rank() == rank {
						link = &impatientLink{link, patience}
					}
					text, _ := pool[w.Rank()].Handle(link, request, nil)
					return text, nil
				})
				if isCancelled = strings.Contains(string(reply), fault.Cancelled); isCancelled {
					cancellations++
				}
				if got := ask(pool, op); string(got) != string(want) {
					t.Fatalf("after worker %d stopped at checkpoint %d, %s gives\n%s, want\n%s",
						rank, patience, op, got, want)
				}
			}
		}
		if cancellations < 2*workers {
			t.Errorf("%s could be cancelled in only %d places", op, cancellations)
		}
	}
}
