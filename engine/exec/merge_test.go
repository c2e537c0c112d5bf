package exec

import (
	"math/rand/v2"
	"slices"
	"testing"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// asArrays puts each value of a column in an array of its own.
func asArrays(column *table.Column) *table.Column {
	return table.NewArrays(table.ArrayType(column.Type, true), table.Sequence(0, column.Len()+1), column, nil)
}

func TestMergeFindsEachRowsEqualsAndItsPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for round := range 300 {
		keys := randomKeys(random)
		if place := random.IntN(12); place < len(keys.Columns) {
			keys.Columns[place] = asArrays(keys.Columns[place])
		}
		sample := func() table.Batch {
			anyRow := func(int32) int32 { return random.Int32N(int32(min(keys.Rows, 200))) }
			return keys.Take(expr.Map(table.Sequence(0, min(keys.Rows, 100)), anyRow))
		}
		probing, other := sample(), sample()
		ascending := expr.Map(keys.Columns, func(*table.Column) *expr.Expr { return &expr.Expr{} })
		c := candidates{rows: SortedRows(probing, ascending), others: SortedRows(other, ascending)}
		c.merge(probing, other)

		compare, hasKey := table.NewRowComparer(probing.Columns, other.Columns), table.ValidInAll(probing.Columns...)
		for i, row := range c.rows {
			var smaller, equal int32
			for otherRow := range int32(other.Rows) {
				order := compare(row, otherRow)
				smaller, equal = smaller+int32(table.Bit(order > 0)), equal+int32(table.Bit(order == 0))
			}
			if !hasKey.Has(int(row)) {
				smaller, equal = c.starts[i], 0
			}
			if c.starts[i] != smaller || c.counts[i] != equal {
				t.Fatalf("round %d, %v: row %d has %d rows from %d, want %d from %d",
					round, keys.Types(), row, c.counts[i], c.starts[i], equal, smaller)
			}
		}
	}
}

func TestEachRowFindsItsOnePartner(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 300 {
		draw := func() []uint64 {
			return table.Ascending(expr.Map(make([]int, random.IntN(20)), func(int) uint64 { return random.Uint64N(15) }))
		}
		ours, theirs := draw(), draw()
		if distinct := slices.Compact(slices.Clone(theirs)); hasRepeats(theirs) != (len(distinct) < len(theirs)) {
			t.Fatalf("hasRepeats is wrong about %v", theirs)
		}
		theirs = slices.Compact(theirs)
		c := candidates{others: table.Sequence(0, len(theirs))}
		want := expr.Map(ours, func(code uint64) int32 { return int32(slices.Index(theirs, code)) })
		if got := c.partners(ours, theirs); !slices.Equal(got, want) {
			t.Fatalf("%v finds %v among %v", ours, got, theirs)
		}
	}
}
