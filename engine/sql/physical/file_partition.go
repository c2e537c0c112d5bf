package physical

import (
	"cmp"
	"sort"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// split is a range of one file's bytes, and the rows that its reader takes. Spark calls it a PartitionedFile.
type split struct {
	bytes int64
	rows  table.Range
}

// filePartitionsOf lists the rows that each task reads from the selected parts of a table. It follows Spark's
// FilePartition: files are cut into splits of at most maxSplitBytes, and the splits are packed into partitions.
func filePartitionsOf(file *table.File, selected []int32, settings conf.Settings) ([][]table.Range, error) {
	firstRows := make([]int, len(file.Parts)+1)
	for i, part := range file.Parts {
		firstRows[i+1] = firstRows[i] + part.Rows
	}
	size := maxSplitBytes(file.Parts, selected, settings)
	tooMany := fault.New(fault.LimitExceeded, "physical.tooManyFilePartitions",
		"file", file.Name, "limit", conf.MaxPartitions)
	var splits []split
	for _, i := range selected {
		part := file.Parts[i]
		if part.Splittable && part.Bytes/size > conf.MaxPartitions {
			return nil, tooMany
		}
		splits = append(splits, splitPart(part, firstRows[i], size)...)
		if len(splits) > len(selected)+conf.MaxPartitions {
			return nil, tooMany
		}
	}
	partitions := pack(splits, size, settings.FileOpenCost)
	if len(partitions) > conf.MaxPartitions {
		return nil, tooMany
	}
	return partitions, nil
}

// SplitStarts lists the first row of each split of a whole file, in ascending order.
func SplitStarts(file *table.File, settings conf.Settings) (starts []int) {
	size, firstRow := maxSplitBytes(file.Parts, table.Sequence(0, len(file.Parts)), settings), 0
	for _, part := range file.Parts {
		for _, s := range splitPart(part, firstRow, size) {
			starts = append(starts, s.rows.From)
		}
		firstRow += part.Rows
	}
	return starts
}

// maxSplitBytes gives each core an equal share, in which opening a file counts as reading some bytes.
func maxSplitBytes(parts []table.Part, selected []int32, settings conf.Settings) int64 {
	var total int64
	for _, i := range selected {
		if parts[i].Bytes > 0 {
			total += parts[i].Bytes + settings.FileOpenCost
		}
	}
	perCore := total / int64(cmp.Or(settings.MinFilePartitions, settings.Parallelism))
	return max(1, min(settings.MaxFilePartition, max(settings.FileOpenCost, perCore)))
}

func splitPart(part table.Part, firstRow int, size int64) (splits []split) {
	if !part.Splittable {
		size = part.Bytes
	}
	from := firstRow
	for start := int64(0); start < part.Bytes; start += size {
		to := firstRow + rowsBefore(part, start+size)
		splits = append(splits, split{min(size, part.Bytes-start), table.Range{From: from, To: to}})
		from = to
	}
	return splits
}

// rowsBefore counts the rows that belong to the splits before an offset.
func rowsBefore(part table.Part, offset int64) (rows int) {
	if offset >= part.Bytes {
		return part.Rows
	}
	for _, group := range part.RowGroups {
		if group.Midpoint < offset {
			rows += group.Rows
		}
	}
	// Hadoop's reader skips the line in which it starts, so a line that begins at the offset is the earlier split's.
	return rows + sort.Search(len(part.LineStarts), func(line int) bool { return int64(part.LineStarts[line]) > offset })
}

// pack takes the splits from the largest down, and starts a partition whenever the next would not fit.
func pack(splits []split, size, openCost int64) (partitions [][]table.Range) {
	var filled int64
	for _, next := range table.Sorted(splits, func(a, b split) int { return cmp.Compare(b.bytes, a.bytes) }) {
		if partitions == nil || filled+next.bytes > size {
			partitions, filled = append(partitions, nil), 0
		}
		last := &partitions[len(partitions)-1]
		*last, filled = append(*last, next.rows), filled+next.bytes+openCost
	}
	return partitions
}

// HasTies tells whether two files have equally large splits, which Spark takes in the order that the file system
// lists them.
func HasTies(file *table.File, settings conf.Settings) bool {
	size, seen := maxSplitBytes(file.Parts, table.Sequence(0, len(file.Parts)), settings), map[int64]bool{}
	for _, part := range file.Parts {
		lengths := []int64{part.Bytes}
		if part.Splittable && part.Bytes > size {
			lengths = []int64{size, part.Bytes % size}
		}
		for _, length := range lengths {
			if length > 0 && seen[length] {
				return true
			}
			seen[length] = true
		}
	}
	return false
}
