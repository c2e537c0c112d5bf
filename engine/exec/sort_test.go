package exec

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// randomKeys has one to three columns of any type, with many ties or few.
func randomKeys(random *rand.Rand) table.Batch {
	keys := table.Batch{Rows: random.IntN([]int{5, 60, 1500}[random.IntN(3)])}
	for range 1 + random.IntN(3) {
		spread := []int64{3, 1000, 1 << 18, 1 << 29, math.MaxInt64}[random.IntN(5)]
		number := func() int64 { return random.Int64N(spread) - spread/2 }
		kind := random.IntN(6)
		t := []table.Type{
			table.BooleanType, table.IntType, table.LongType, table.DoubleType, table.DecimalType(38, 0), table.StringType,
		}[kind]
		column := table.NewBuilder(t, keys.Rows)
		nullShare, prefix := []float64{0, 0.2}[random.IntN(2)], strings.Repeat("p", random.IntN(3)*random.IntN(40))
		for range keys.Rows {
			value := []any{
				number() > 0, int64(int32(number())), number(),
				[]float64{float64(number()) / 3, math.NaN(), math.Copysign(0, -1), math.Inf(-1)}[max(0, random.IntN(12)-8)],
				table.Int128Of(number()).Mul(table.Int128Of(1 << 40)),
				prefix + strings.Repeat("\x00é"[random.IntN(2):], random.IntN(4)) + table.Format(table.LongType, number()),
			}[kind]
			if random.Float64() < nullShare {
				value = nil
			}
			column.Append(value)
		}
		keys.Columns = append(keys.Columns, column.Finish())
	}
	return keys
}

func TestRemaindersAreThoseOfDivision(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 100_000 {
		count := 1 + random.IntN(1<<random.IntN(31))
		multiple := int32(count * (random.IntN(5) - 2))
		number := []int32{int32(random.Uint32()), math.MinInt32, math.MaxInt32, multiple}[random.IntN(4)]
		if got, want := divisorOf(count).remainder(number), (int(number)%count+count)%count; got != want {
			t.Fatalf("%d over %d leaves %d, not %d", number, count, want, got)
		}
	}
}

func TestRadixSortAgreesWithAStableComparisonSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		keys := randomKeys(random)
		order := expr.Map(keys.Columns, func(*table.Column) *expr.Expr {
			return &expr.Expr{Kind: expr.Order, Descending: random.IntN(2) == 0, NullsLast: random.IntN(2) == 0}
		})
		if !slices.Equal(SortedRows(keys, order), table.Ranked(keys.Rows, orderComparer(keys.Columns, keys.Columns, order))) {
			t.Fatalf("round %d: %d rows of %v are out of order", round, keys.Rows, keys.Types())
		}
	}
}

func TestSortingByDigitsIsStableInTwoPassesAndInThree(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for spread := 1; spread <= 33; spread++ {
		values, low := make([]int64, 4100+spread), random.Int64N(1<<40)-1<<39
		for row := range values {
			if values[row] = low + random.Int64N(1<<spread); row%5 == 4 {
				values[row] = values[random.IntN(row)]
			}
		}
		keys := table.BatchOfColumn(table.NewColumn(table.LongType, values, nil))
		s := newSorter(keys.Columns, ascending, table.Sequence(0, keys.Rows))
		want := table.Ranked(keys.Rows, orderComparer(keys.Columns, keys.Columns, ascending))
		codes := expr.Map(want, func(row int32) uint64 { return uint64(values[row]) ^ signBit })
		if !slices.Equal(s.all(), want) || !slices.Equal(s.wholeCodes(), codes) {
			t.Fatalf("keys of %d bits are out of order", spread)
		}
	}
}

func TestRowsShareAGroupExactlyWhenTheirKeysAreEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 150 {
		keys := randomKeys(random)
		groups, _ := table.Group(keys)
		compare := table.NewRowComparer(keys.Columns, keys.Columns)
		ranked, distinct := table.Ranked(keys.Rows, compare), min(1, keys.Rows)
		for i := 1; i < len(ranked); i++ {
			isEqual := compare(ranked[i-1], ranked[i]) == 0
			if distinct += int(table.Bit(!isEqual)); isEqual != (groups[ranked[i-1]] == groups[ranked[i]]) {
				t.Fatalf("round %d: rows %d and %d of %v", round, ranked[i-1], ranked[i], keys.Types())
			}
		}
		if got := len(slices.Compact(table.Ascending(groups))); got != distinct {
			t.Fatalf("round %d: %d groups for %d keys", round, got, distinct)
		}
	}
}

func TestTheFirstRowsAreThoseOfAWholeSort(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 60 {
		rows, spread := 1+random.IntN(4000<<(4*(round%10/9))), int64(1)<<random.IntN(40)
		keys := table.Batch{Rows: rows}
		for range 2 {
			values, valid := make([]int64, rows), table.Bitmap(nil)
			for row := range values {
				if values[row] = random.Int64N(spread) >> random.IntN(20); round%3 == 0 && random.IntN(50) == 0 {
					valid.Clear(row, rows)
				}
			}
			keys = keys.Beside(table.NewColumn(table.LongType, values, valid))
		}
		order := []*expr.Expr{{Descending: round%2 == 0, NullsLast: round%4 < 2}, {}}
		want, count := table.Ranked(rows, orderComparer(keys.Columns, keys.Columns, order)), random.IntN(rows)>>(round%8)
		if !slices.Equal(firstRows(keys, order, count), want[:count]) || !slices.Equal(SortedRows(keys, order), want) {
			t.Fatalf("round %d: the first %d of %d rows are out of order", round, count, rows)
		}
	}
}
