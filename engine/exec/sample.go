package exec

import (
	"math"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
)

// sample draws a number for each row, the same as rand(seed) would, and keeps those within its bounds.
func sample(node *physical.Sample, inputs []task) []task {
	if node.WithReplacement {
		return sampleWithReplacement(node, inputs)
	}
	draw := function.Call("rand", expr.Integer(node.Seed))
	return evaluating(node.Child, inputs, func(ev *function.Evaluator, in table.Batch, out emit) error {
		numbers, err := ev.Eval(draw, in)
		if err != nil {
			return err
		}
		var kept []int32
		for row, number := range table.Values[float64](numbers) {
			if node.Lower <= number && number < node.Upper {
				kept = append(kept, int32(row))
			}
		}
		return out(in.Take(kept))
	})
}

// sampleWithReplacement repeats each row a number of times that has a Poisson distribution.
func sampleWithReplacement(node *physical.Sample, inputs []task) []task {
	threshold := math.Exp(-node.Upper)
	return eachBatch(inputs, func(index int) func(table.Batch, emit) error {
		random := newWell(nthLong(node.Seed, index))
		return func(in table.Batch, out emit) error {
			var kept []int32
			for row := range int32(in.Rows) {
				for product := random.float(); product >= threshold; product *= random.float() {
					kept = append(kept, row)
				}
			}
			return inChunks(in.Take(kept), chunkRows, out)
		}
	})
}

// nthLong is a long of java.util.Random, counted from 0.
func nthLong(seed int64, n int) (long int64) {
	const multiplier, increment, mask = 0x5DEECE66D, 11, 1<<48 - 1
	state := seed ^ multiplier
	for range 2 * (n + 1) {
		state = (state*multiplier + increment) & mask
		long = long<<32 + int64(int32(state>>16))
	}
	return long
}

// well is the generator WELL19937c, seeded as Apache Commons Math does for Spark.
type well struct {
	words [624]uint32
	at    int
}

func newWell(seed int64) *well {
	w := &well{words: [624]uint32{uint32(seed >> 32), uint32(seed)}}
	for i := 2; i < len(w.words); i++ {
		earlier := int64(int32(w.words[i-2]))
		w.words[i] = uint32(1812433253*(earlier^earlier>>30) + int64(i))
	}
	return w
}

func (w *well) next() uint32 {
	const top = 1 << 31
	word := func(offset int) *uint32 { return &w.words[(w.at+len(w.words)+offset)%len(w.words)] }
	own, first, second, third := *word(0), *word(70), *word(179), *word(449)
	joined := *word(-1)&top | *word(-2)&^top
	near, far := own^own<<25^first^first>>27, second>>9^third^third>>1
	mixed := near ^ far
	result := joined ^ near ^ near<<9 ^ far ^ far<<21 ^ mixed ^ mixed>>21
	*word(0), *word(-1), *word(-2) = mixed, result, *word(-2)&top
	w.at = (w.at + len(w.words) - 1) % len(w.words)
	result ^= result << 7 & 0xe46e1700
	return result ^ result<<15&0x9b868000
}

func (w *well) float() float64 {
	high := uint64(w.next() >> 6)
	return float64(high<<26|uint64(w.next()>>6)) / (1 << 52)
}
