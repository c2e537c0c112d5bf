package main

// numbering says where the runtime's tables number the functions: in the list of functions, in each one's record, and
// in its bucket. Gzip cannot count, so the file leaves those numbers out, and a loop writes them at the start.
type numbering struct {
	functions int
	// firstNumber is the first function's, in the list and in its record. Buckets count from 0.
	firstNumber int
	// These are addresses.
	list, firstRecord, firstBucket int
}

// writer gives the body of the function with that loop.
func (n numbering) writer() []byte {
	const place, record = 0, 1
	code := []byte{1, 2, type32}
	// scaled computes a local × factor + addend.
	scaled := func(local byte, factor, addend int) {
		code = append(appendConstant(append(code, opLocalGet, local), factor), opMultiply32)
		code = append(appendConstant(code, addend), opAdd32)
	}
	store := func(offset byte) { code = append(code, opStore32, 0, offset) }

	code = append(appendConstant(code, n.firstRecord), opLocalSet, record, opLoop, noResult)
	scaled(place, listEntryBytes, n.list)
	scaled(place, 1, n.firstNumber)
	store(0)
	scaled(place, listEntryBytes, n.list)
	scaled(record, 1, -n.list)
	store(listOffsetField)
	scaled(record, 1, 0)
	scaled(place, 1, n.firstNumber)
	store(0)
	scaled(place, bucketBytes*bucketsPerFunction, n.firstBucket)
	scaled(place, 1, 0)
	store(0)

	// The next record follows the offsets of this one's tables and data.
	scaled(record, 1, firstTableField)
	code = append(code, opLocalGet, record, opLoadByte, 0, tableCountField, opLocalGet, record, opLoadByte, 0,
		dataCountField, opAdd32, opConst32, 4, opMultiply32, opAdd32, opLocalSet, record)
	scaled(place, 1, 1)
	code = appendConstant(append(code, opLocalTee, place), n.functions)
	return append(code, opUnequal32, opBranchIf, 0, opEnd, opEnd)
}
