package function

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func columnLike(values *table.Column, id int) *expr.Expr {
	return expr.NewColumn(table.Field{Type: values.Type, Nullable: true}, id)
}

func mustResolve(t *testing.T, mode expr.Mode, name string, args ...*expr.Expr) *expr.Expr {
	t.Helper()
	call, err := Resolve(expr.Apply(name, args...), mode)
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func TestDecimalShortcutsAgreeWithBigIntegers(t *testing.T) {
	random, decimals := rand.New(rand.NewPCG(1, 1)), castable[7:]
	for round := range 6000 {
		mode, rows := []expr.Mode{expr.ANSI, expr.Legacy}[round%2], 1+round%5
		a := randomColumn(random, decimals[random.IntN(len(decimals))], rows)
		b := randomColumn(random, decimals[random.IntN(len(decimals))], rows)
		call := mustResolve(t, mode, []string{"+", "-", "*", "/"}[round/2%4], columnLike(a, 0), columnLike(b, 1))
		args, general := []*table.Column{a, b}, RowByRow((&calculation{operator: call.Name[0]}).decimals)
		if got, want := outcome(calculate(call, args, rows)), outcome(general(call, args, rows)); got != want {
			t.Fatalf("%s %s %s gives\n%s, want\n%s", outcome(a, nil), call.Name, outcome(b, nil), got, want)
		}
	}
}

func TestRoundingAgreesWithThatOfTheDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for step := range 600 {
		values := randomColumn(random, []table.Type{double, double, castable[7], castable[10]}[step%4], 20)
		scale := expr.Integer(int64(step / 4 % 6))
		call := mustResolve(t, expr.Legacy, []string{"round", "bround"}[step/24%2], columnLike(values, 0), scale)
		args := []*table.Column{values, table.Constant(integer, scale.Value, 20)}
		if got, want := outcome(roundAll(call, args, 20)), outcome(RowByRow(round)(call, args, 20)); got != want {
			t.Fatalf("%s to %v digits gives\n%s, want\n%s", outcome(values, nil), scale.Value, got, want)
		}
	}
}

// The plain path gets the same constants as columns.
func TestLookUpsAgreeWithComparing(t *testing.T) {
	const rows, listed = 40, 6
	random := rand.New(rand.NewPCG(3, 3))
	for round := range 10 * len(castable) {
		values := randomColumn(random, castable[round%len(castable)], rows)
		batch, columns := table.BatchOfColumn(values), []*expr.Expr{columnLike(values, 0)}
		var literals []*expr.Expr
		for i := range listed {
			literals = append(literals, expr.NewLiteral(values.Type, values.Value(random.IntN(rows))))
			batch = batch.Beside(table.Constant(values.Type, literals[i].Value, rows))
			columns = append(columns, columnLike(values, i+1))
		}
		forms := func(items []*expr.Expr, array *expr.Expr) (outcomes []string) {
			var tests, branches []*expr.Expr
			for i, item := range items {
				tests = append(tests, Call("=", columns[0], item))
				branches = append(branches, tests[i], expr.Integer(int64(i)))
			}
			return expr.Map([]*expr.Expr{
				Call("in", slices.Concat(columns[:1], items)...), Chain("or", tests), Call("case", branches...),
				Call("case", append(branches, Call("hash", columns[0]))...), Call("array_contains", array, columns[0]),
			}, func(e *expr.Expr) string { return outcome(NewEvaluator(columns, 0).Eval(e, batch)) })
		}
		array, _ := Fold(Call("array", literals...))
		got, want := forms(literals, array), forms(columns[1:], Call("array", columns[1:]...))
		if !slices.Equal(got, want) {
			t.Fatalf("%s among %v gives\n%q, want\n%q", outcome(values, nil), literals, got, want)
		}
	}
}

func TestElementsAreThoseOfEachArrayAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for round := range 200 {
		arrays := columnOf(table.ArrayType(text, true), expr.Map(make([]int, 4), func(int) any {
			return []any{nil, []any{}, []any{"a"}, []any{"b", nil, "c"}}[random.IntN(4)]
		})).Slice(1, 4)
		places := columnOf(integer, []any{random.Int64N(9) - 4, nil, random.Int64N(3) + 1})
		mode, args := []expr.Mode{expr.ANSI, expr.Legacy}[round%2], []*table.Column{arrays, places}
		call := mustResolve(t, mode, "element_at", columnLike(arrays, 0), columnLike(places, 1))
		if got, want := outcome(elementsAt(call, args, 3)), outcome(RowByRow(elementAt)(call, args, 3)); got != want {
			t.Fatalf("%s at %s gives %s, want %s", outcome(arrays, nil), outcome(places, nil), got, want)
		}
	}
}

func TestTheNthIsThatOfASort(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 500 {
		ranks := expr.Map(make([]int, 1+random.IntN(12)), func(int) int64 {
			return int64(random.Uint64()) >> random.IntN(64)
		})
		rows := table.Sequence(0, len(ranks))
		for place, want := range table.Ascending(ranks) {
			if got := ranks[nth(rows, ranks, place)]; got != want {
				t.Fatalf("%v has %d at %d, want %d", ranks, got, place, want)
			}
		}
	}
}

func TestRepeatedArgumentsGiveWhatEachRowWould(t *testing.T) {
	const rows = 2 * leastGrouped
	random, describe := rand.New(rand.NewPCG(4, 5)), RowByRow(func(_ *expr.Expr, v []any) (any, error) {
		return table.Format(double, v[0]) + table.Format(text, v[1]), nil
	})
	numbers, texts := columnOf(double, []any{0.0, math.Copysign(0, -1), 1.5, nil}), randomColumn(random, text, 9)
	some := func(values *table.Column) *table.Column {
		return values.Take(expr.Map(make([]int, rows), func(int) int32 { return random.Int32N(int32(values.Len())) }))
	}
	args := table.BatchOfColumn(some(numbers)).Beside(some(texts))
	call := &expr.Expr{Type: text, Args: []*expr.Expr{columnLike(numbers, 0), columnLike(texts, 1)}}
	all, _ := describe(call, args.Columns, rows)
	for row := range rows {
		if one, _ := describe(call, args.Slice(row, row+1).Columns, 1); one.Value(0) != all.Value(row) {
			t.Fatalf("row %d gives %v, want %v", row, all.Value(row), one.Value(0))
		}
	}
}

// Each frame is held against its rows as one group, and where there are steps on values, against those.
func TestFramesAndGroupsFoldAlike(t *testing.T) {
	const rows = 30
	random := rand.New(rand.NewPCG(6, 6))
	names := []string{"sum", "avg", "count", "min", "max", "first", "last", "stddev", "collect_list", "max_by"}
	numbers := []table.Type{integer, long, double, castable[7], castable[11]}
	for round := range 400 {
		name, values := names[round%len(names)], randomColumn(random, numbers[round/10%5], rows)
		batch, columns := table.BatchOfColumn(values), []*expr.Expr{columnLike(values, 0)}
		if name == "max_by" {
			batch = batch.Beside(randomColumn(random, table.ByteType, rows))
			columns = append(columns, columnLike(batch.Columns[1], 1))
		}
		call := mustResolve(t, expr.Legacy, name, columns...)
		args, _ := NewEvaluator(columns, 0).EvalAll(call.Args, batch)
		fast, frames := AccumulatorOf(call), Targets{Count: rows}
		plain, states := fast, fast.StartAll(call, args)
		if plain.Merge != nil {
			plain.merge, plain.finish = nil, nil
		}
		fold := func(f Accumulator, states *table.Column, into Targets) (*table.Column, error) {
			merged, err := f.MergeAll(call, states, into)
			if err != nil {
				return nil, err
			}
			return f.FinishAll(call, merged)
		}
		before, after := []int32{rows, 3, 0, -2}[round/50%4], []int32{1, 4, rows}[round%3]
		for row := range int32(rows) {
			frames.From, frames.To = append(frames.From, min(max(row-before, 0), rows)), append(frames.To, min(row+after, rows))
		}
		got, err := fold(fast, states, frames)
		for row := 0; row < rows && err == nil; row++ {
			own := states.Slice(int(frames.From[row]), int(max(frames.From[row], frames.To[row])))
			group := Targets{Count: 1, Groups: make([]int32, own.Len())}
			want := outcome(fold(plain, own, group))
			if outcome(got.Slice(row, row+1), nil) != want || outcome(fold(fast, own, group)) != want {
				t.Fatalf("%s of %s, row %d: got %v, want %s", name, outcome(values, nil), row, got.Value(row), want)
			}
		}
		if _, slowErr := fold(plain, states, frames); (err == nil) != (slowErr == nil) {
			t.Fatalf("%s of %s fails with %v, and by values with %v", name, outcome(values, nil), err, slowErr)
		}
	}
}

// The numbers lie around the powers of two, where the check for overflow is just spared or just not.
func TestSparingTheOverflowCheckMissesNone(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for round := range 20_000 {
		kind := []table.Type{table.ByteType, integer, long}[round%3]
		low, high := kind.Bounds()
		draw := func() int64 {
			return min(max((1-2*random.Int64N(2))<<random.IntN(8*kind.Width())+random.Int64N(3)-1, low), high)
		}
		a, b, operator := draw(), draw(), "+-*"[round/3%3:][:1]
		exact := map[string]func(x, y *big.Int) *big.Int{"+": new(big.Int).Add, "-": new(big.Int).Sub, "*": new(big.Int).Mul}
		want := exact[operator](big.NewInt(a), big.NewInt(b))
		got, err := Fold(mustResolve(t, expr.ANSI, operator, expr.NewLiteral(kind, a), expr.NewLiteral(kind, b)))
		if fits := want.IsInt64() && low <= want.Int64() && want.Int64() <= high; fits != (err == nil) ||
			fits && got.Value != want.Int64() {
			t.Fatalf("%d %s %d as %s gives %v, %v", a, operator, b, kind, got, err)
		}
		sum := new(big.Int).Add(big.NewInt(a), big.NewInt(b))
		if _, _, wraps := addEach([]int64{a, b}, nil, Targets{Count: 1, Groups: []int32{0, 0}}); wraps == sum.IsInt64() {
			t.Fatalf("for the sum of %d and %d, wraps is %v", a, b, wraps)
		}
	}
}
