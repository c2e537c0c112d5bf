package table

// Sum adds up numbers.
func Sum[Number int | int64 | float64](numbers []Number) (total Number) {
	for _, number := range numbers {
		total += number
	}
	return total
}
