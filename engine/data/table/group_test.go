package table

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func columnOf(t Type, rows int, value func() any) *Column {
	column := NewBuilder(t, rows)
	for range rows {
		column.Append(value())
	}
	return column.Finish()
}

const manyRows = 1 << 18

func TestManyKeysAreGroupedAsFewAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() int64 { return random.Int64N(manyRows / 4) }
	for name, column := range map[string]*Column{
		"any texts": columnOf(StringType, manyRows, func() any {
			return []any{nil, "hot", fmt.Sprint("key ", some()), fmt.Sprint(random.Int())}[random.IntN(4)]
		}),
		"short texts": columnOf(StringType, manyRows, func() any { return fmt.Sprint("key ", some(), "\x00"[some()%2:]) }),
		"numbers":     columnOf(LongType, manyRows, func() any { return some() << 40 }),
	} {
		if _, want, _ := NewIndex(BatchOfColumn(column), nil); !slices.Equal(firstsByParts(BatchOfColumn(column)), want) {
			t.Errorf("the first rows of %s differ", name)
		}
	}
}

func TestManyShortTextsWhoseCodesCollideStayApart(t *testing.T) {
	// The second word is mixed in last, so it can cancel a difference in the first, if its last byte need not.
	const length = uint64(shortBytes - 1)
	var texts []any
	for first := uint64(1); len(texts) < 2; first++ {
		if second := stir(length^first) ^ stir(length^1); second>>56 == 0 {
			bytes := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, first), second)
			texts = append(texts, string(bytes[:length]))
		}
	}
	column := columnOf(StringType, manyRows, func() any { slices.Reverse(texts); return texts[0] })
	if codes := wordsOf(column); codes[0] != codes[1] {
		t.Fatal("the texts no longer collide")
	}
	if firstsByParts(BatchOfColumn(column)) != nil {
		t.Error("the collision went unnoticed")
	}
}

func TestTextsAreNumberedOnlyWhileTheyAreFewAndShort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 60 {
		kinds, longest := []int{2, 100, 5000}[round%3], 13+round/3%4
		column := columnOf(StringType, 2000, func() any {
			if round%2 == 0 && random.IntN(9) == 0 {
				return nil
			}
			return (fmt.Sprint(random.IntN(kinds)) + strings.Repeat("\x00", longest))[:max(4, longest-random.IntN(3))]
		})
		numbered := numberedIfFew(column)
		if isNumbered := numbered != column; isNumbered != (kinds <= 100 && longest < shortBytes) {
			t.Fatalf("round %d: numbered is %v", round, isNumbered)
		}
		_, got, _ := NewIndex(BatchOfColumn(numbered), nil)
		if _, want, _ := NewIndex(BatchOfColumn(column), nil); !slices.Equal(got, want) {
			t.Fatalf("round %d: the numbers part the rows otherwise", round)
		}
	}
}

func TestPackedKeysKeepTheirOrder(t *testing.T) {
	random, packedRounds := rand.New(rand.NewPCG(5, 6)), 0
	for round := range 300 {
		sides := []Batch{{Rows: 20}, {Rows: random.IntN(20)}}
		for range 1 + random.IntN(3) {
			low := []int64{math.MinInt64, -2, math.MaxInt64 - 3}[random.IntN(3)]
			step, nulls := []int64{1, 1, 1 << 29, 1 << 62}[random.IntN(4)], random.IntN(2)
			for i, side := range sides {
				sides[i] = side.Beside(columnOf(LongType, side.Rows, func() any {
					return []any{low + step*random.Int64N(4), nil}[nulls*random.IntN(2)]
				}))
			}
		}
		packed, span := Pack(sides...)
		if packed == nil {
			continue
		}
		packedRounds++
		compare := NewRowComparer(sides[0].Columns, sides[1].Columns)
		for i, ours := range packed[0] {
			for k, theirs := range packed[1] {
				if compare(int32(i), int32(k)) != Compare(ours, theirs) || uint64(ours) >= span {
					t.Fatalf("round %d: rows %d and %d became %d and %d, of %d", round, i, k, ours, theirs, span)
				}
			}
		}
	}
	if packedRounds < 50 {
		t.Errorf("only %d rounds were packed", packedRounds)
	}
}
