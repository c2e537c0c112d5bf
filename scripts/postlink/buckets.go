package main

import (
	"bytes"
	"errors"
)

// The runtime finds the function of a pc through a table of buckets, each of which starts with a function's place.
const (
	bucketBytes        = 20
	bucketsPerFunction = 16
)

var errUnknownBuckets = errors.New("the function buckets of this Go version have an unknown layout")

// blankBuckets zeroes the table, which would be a quarter of the file, and gives its address. Under WebAssembly the
// runtime reads only each function's first bucket, which numbering writes again.
func blankBuckets(memory []byte, functions int) (int, error) {
	bucketsOf := func(function int) []byte {
		return bytes.Repeat(append(appendField(nil, function), make([]byte, bucketBytes-4)...), bucketsPerFunction)
	}
	const stride = bucketBytes * bucketsPerFunction
	start := bytes.Index(memory, append(bucketsOf(1), bucketsOf(2)...)) - stride
	if start < 0 {
		return 0, errUnknownBuckets
	}
	for function := range functions {
		buckets := bucketsOf(function)
		if function == functions-1 {
			// The table ends within the last function's first bucket.
			buckets = buckets[:4]
		}
		if !bytes.HasPrefix(memory[start+stride*function:], buckets) {
			return 0, errUnknownBuckets
		}
		clear(memory[start+stride*function:][:len(buckets)])
	}
	return start, nil
}
