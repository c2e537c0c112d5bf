package table

// Memory that is read in order arrives ahead of time, while each read at random waits for its own. So a column that
// will be read all over is first run through once, which takes a fraction of the time that it saves.

// isWorthWarming is true if the rows are enough to meet most of the cache lines of a column.
func isWorthWarming(length int, rows []int32) bool {
	const leastRows, rowsPerLine = 1 << 10, 8
	return len(rows) >= leastRows && len(rows)*rowsPerLine > length
}

// warm reads one byte of each cache line. It gives their sum, and is not inlined, so that no compiler drops the reads.
//
//go:noinline
func warm(bytes []byte) (sum byte) {
	const line = 64
	eights := Reinterpret[[8 * line]byte](bytes)
	for i := range eights {
		b := &eights[i]
		sum += b[0] + b[line] + b[2*line] + b[3*line] + b[4*line] + b[5*line] + b[6*line] + b[7*line]
	}
	return sum
}
