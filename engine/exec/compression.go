package exec

import "joinlab/engine/data/table"

// compressionModel guesses what LZ4 makes of rows in a shuffle file. It is fitted to Spark's own figures:
// a value that repeats the row before costs almost nothing, and any other about five bytes and most of its text.
type compressionModel struct {
	batch table.Batch
	// repeats is made on first need, since small blocks are not sampled.
	repeats []table.Comparer
}

const (
	repeatedBytes = 0.5
	freshBytes    = 5.0
	textShare     = 0.7
	sampledRows   = 16
	// Shorter runs of rows count as all fresh.
	leastSampled = 256
)

func newCompressionModel(batch table.Batch) *compressionModel { return &compressionModel{batch: batch} }

func (c *compressionModel) estimate(from, to int32) int64 {
	rows, total := float64(to-from), 1.0
	for i, column := range c.batch.Columns {
		fresh := freshBytes * rows
		if column.Type.Storage() == table.Texts {
			fresh += textShare * float64(column.Offsets()[to]-column.Offsets()[from])
		}
		repeated := 0.0
		if to-from >= leastSampled {
			repeated = c.repeatedShare(i, from, to)
		}
		total += repeated*repeatedBytes*rows + (1-repeated)*fresh
	}
	return int64(total)
}

func (c *compressionModel) repeatedShare(place int, from, to int32) (share float64) {
	if len(c.repeats) == place {
		c.repeats = append(c.repeats, table.NewComparer(c.batch.Columns[place], c.batch.Columns[place]))
	}
	for i := range int32(sampledRows) {
		if row := from + i*((to-from)/sampledRows); c.repeats[place](row, row+1) == 0 {
			share += 1.0 / sampledRows
		}
	}
	return share
}
