package frame

import "joinlab/engine/data/table"

// Table is an input.
type Table struct {
	Name string
	// Side is "left" or "right" in a scenario.
	Side string
	// Identifier is the full name of a table of the catalog.
	Identifier string
	// Source is nil for a range.
	Source *table.Source
	// Partitions is 0 where Spark decides.
	Partitions int
	// Bounds, if set, cuts the rows instead: partition i has those from Bounds[i] up to Bounds[i+1].
	Bounds []int
	// AssumedBytes, if above 0, replaces Spark's estimate of its size.
	AssumedBytes float64
	// Arrangement is what the physical planner knows of the partitions and the order of a checkpoint.
	Arrangement any
}

// Series is the numbers of spark.range.
type Series struct{ Start, End, Step int64 }

// Len counts the numbers.
func (s Series) Len() int {
	return int(max(0, (s.End-s.Start+s.Step-max(-1, min(s.Step, 1)))/s.Step))
}
