package table

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

var sampleTypes = []Type{
	BooleanType, IntType, LongType, DoubleType, DecimalType(20, 2), StringType, ArrayType(StringType, true),
	{Kind: Struct, Fields: Schema{{Name: "n", Type: IntType}, {Name: "list", Type: ArrayType(LongType, true)}}},
}

func randomValue(random *rand.Rand, t Type, nullShare float64) any {
	n := random.Int64N(100)
	parts := []any{}
	switch {
	case random.Float64() < nullShare:
		return nil
	case t.Kind == Array:
		for range n % 4 {
			parts = append(parts, randomValue(random, t.Element().Type, nullShare))
		}
	case t.Kind == Struct:
		for _, field := range t.Fields {
			parts = append(parts, randomValue(random, field.Type, nullShare))
		}
	}
	text := strings.Repeat("ab", int(n*n*n/50_000))
	return []any{n > 50, n, n, float64(n), Int128Of(n), text, parts, parts}[t.Storage()]
}

func values(batch Batch) (rows [][]any) {
	for row := range batch.Rows {
		var cells []any
		for _, column := range batch.Columns {
			cells = append(cells, column.Value(row))
		}
		rows = append(rows, cells)
	}
	return rows
}

func TestColumnsCompareAndHashAsTheirValuesDo(t *testing.T) {
	const rows = 60
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 10 * len(sampleTypes) {
		column := NewBuilder(sampleTypes[round%len(sampleTypes)], 0)
		for range rows {
			column.Append(randomValue(random, column.t, []float64{0, 0.3}[random.IntN(2)]))
		}
		a := column.Finish()
		b := a.Slice(3, rows)
		compare, hashes := NewComparer(a, b), RawHash([]*Column{b}, b.Len())
		for j, hash := range hashes {
			if want := hashValue(HashSeed, b.Type, b.Value(j)); hash != want {
				t.Fatalf("%v has the hash %d, want %d", b.Value(j), hash, want)
			}
			for i := range rows {
				if got := compare(int32(i), int32(j)); got != Compare(a.Value(i), b.Value(j)) {
					t.Fatalf("%v against %v gives %d", a.Value(i), b.Value(j), got)
				}
			}
		}
	}
}

func TestRowsSurviveSlicingTakingAndTheWire(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 200 {
		batch := Batch{Rows: random.IntN(70)}
		for _, t := range sampleTypes {
			column, nullShare := NewBuilder(t, 0), []float64{0, 0.3}[random.IntN(2)]
			for range batch.Rows {
				column.Append(randomValue(random, t, nullShare))
			}
			batch.Columns = append(batch.Columns, column.Finish())
		}
		var spans []Span
		var want [][]any
		for range random.IntN(4) {
			from := random.IntN(batch.Rows + 1)
			to := from + random.IntN(batch.Rows-from+1)
			spans, want = append(spans, batch.Slice(from, to).All()), append(want, values(batch)[from:to]...)
		}
		sent := Decode(sampleTypes, Encode(sampleTypes, spans))
		if !reflect.DeepEqual(values(sent), want) || !reflect.DeepEqual(values(Splice(sampleTypes, spans)), want) {
			t.Fatalf("round %d: got %v, want %v", round, values(sent), want)
		}

		var rows []int32
		var taken [][]any
		for range random.IntN(50) {
			row := random.IntN(len(want)+1) - 1
			if rows, taken = append(rows, int32(row)), append(taken, make([]any, len(sampleTypes))); row != NoRow {
				taken[len(taken)-1] = want[row]
			}
		}
		if got := values(sent.Take(rows)); !reflect.DeepEqual(got, taken) {
			t.Fatalf("round %d: taking %v gave %v, want %v", round, rows, got, taken)
		}
	}
}
