package function

import (
	"math/rand/v2"
	"slices"
	"testing"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// One evaluator takes batches of many lengths, so that the last rows of each and a kept index are tried too.
func TestSelectKeepsTheRowsThatPassEveryTerm(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	passes := map[string]func(a, b int64) bool{
		"=": func(a, b int64) bool { return a == b }, "<": func(a, b int64) bool { return a < b },
		">=": func(a, b int64) bool { return a >= b },
	}
	for _, name := range []string{"=", "<", ">="} {
		columns := []*expr.Expr{
			expr.NewColumn(table.Field{Type: long, Nullable: true}, 0),
			expr.NewColumn(table.Field{Type: long, Nullable: true}, 1),
		}
		listed := Call("in", columns[1], expr.NewLiteral(long, int64(0)), expr.NewLiteral(long, int64(2)))
		condition, ev := And(Call(name, columns...), listed), NewEvaluator(columns, 0)
		for range 300 {
			rows, spread, nullShare := random.IntN(40), 1+random.Int64N(8), random.IntN(3)
			draw := func(int) any {
				if random.IntN(5) < nullShare {
					return nil
				}
				return random.Int64N(spread)
			}
			as, bs := expr.Map(make([]int, rows), draw), expr.Map(make([]int, rows), draw)
			want := slices.DeleteFunc(table.Sequence(0, rows), func(row int32) bool {
				a, b := as[row], bs[row]
				return a == nil || b != int64(0) && b != int64(2) || !passes[name](a.(int64), b.(int64))
			})
			got, all, err := ev.Select(condition, table.BatchOfColumn(columnOf(long, as)).Beside(columnOf(long, bs)))
			if err != nil || all != (len(want) == rows) || !all && !slices.Equal(got, want) {
				t.Fatalf("%v %s %v keeps %v (all: %t, error: %v), want %v", as, name, bs, got, all, err, want)
			}
		}
	}
}
