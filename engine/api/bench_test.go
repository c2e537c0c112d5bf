package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"joinlab/engine/exec/cluster"
)

// BenchmarkJoins is for profiling. The figures that count come from scripts/bench.sh, in a browser.
func BenchmarkJoins(b *testing.B) {
	const rows = 1_000_000
	pool, random := NewLocal(2), rand.New(rand.NewPCG(1, 2))
	load := func(ref, header string, keys []int, key func(int) string) {
		text := []byte(header + "\n")
		for _, k := range keys {
			text = fmt.Appendf(text, "%s,%d,n%d\n", key(k), random.IntN(rows), random.IntN(rows))
		}
		request := object{"op": "load", "ref": ref, "bytes": len(text), "limit": 0}
		if _, err := pool.Call(request, text, nil); err != nil {
			b.Fatal(err)
		}
	}
	number := func(shift, modulus int) func(int) string {
		return func(k int) string { return fmt.Sprint(k%modulus + shift) }
	}
	text := func(shift int) func(int) string {
		return func(k int) string { return fmt.Sprintf("id%010d", (k+shift)*7919) }
	}
	for _, work := range []struct {
		name, how, hint string
		left, right     func(int) string
		rightRows       int
	}{
		{"hash", "right", "shuffle_hash", number(0, rows), number(rows/10, rows), rows},
		{"merge", "right", "", number(0, rows), number(rows/10, rows), rows},
		{"broadcast", "left", "broadcast", number(0, 1100), number(0, rows), 1000},
		{"anti", "left_anti", "shuffle_hash", text(0), text(rows / 10), rows},
	} {
		b.Run(work.name, func(b *testing.B) {
			load("l", "k,a,s", random.Perm(rows), work.left)
			load("r", "k,b,t", random.Perm(work.rightRows), work.right)
			request := object{"op": "run", "limit": 10, "scenario": object{
				"version": 1, "left": object{"name": "l", "ref": "l"},
				"right": object{"name": "r", "ref": "r", "hint": work.hint},
				"join":  object{"how": work.how, "on": []string{"k"}},
				"conf":  object{"spark.sql.shuffle.partitions": 200},
			}}
			for b.Loop() {
				if _, err := pool.Call(request, nil, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkKeystroke is what one edit of a small table costs.
func BenchmarkKeystroke(b *testing.B) {
	var rows [][]string
	for row := range 100 {
		rows = append(rows, []string{fmt.Sprint("team ", row), fmt.Sprint(row)})
	}
	request, _ := json.Marshal(object{"op": "run", "limit": 200, "scenario": object{
		"version": 1, "join": object{"how": "right", "on": []string{"k"}},
		"left":  object{"name": "l", "schema": "k string, a int", "rows": rows},
		"right": object{"name": "r", "schema": "k string, b int", "rows": rows},
	}})
	pool := NewLocal(1)
	for b.Loop() {
		if reply, _ := cluster.Local(1, func(w *cluster.Worker) (reply []byte, _ error) {
			reply, _ = pool[0].Handle(w.Link, request, nil)
			return reply, nil
		}); !bytes.HasPrefix(reply, []byte(`{"answer"`)) {
			b.Fatal(string(reply))
		}
	}
}
