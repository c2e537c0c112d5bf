package main

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// The runtime finds the function of a pc through a table of buckets, each of which starts with a function's number.
const (
	bucketBytes        = 20
	bucketsPerFunction = 16
)

// blankSpareBuckets keeps only each function's first bucket. Under WebAssembly the runtime reads no other,
// and they would be a quarter of the file.
func blankSpareBuckets(memory []byte) error {
	bucketsOf := func(function int) []byte {
		bucket := make([]byte, bucketBytes)
		binary.LittleEndian.PutUint32(bucket, uint32(function))
		return bytes.Repeat(bucket, bucketsPerFunction)
	}
	start := bytes.Index(memory, append(bucketsOf(1), bucketsOf(2)...))
	if start < 0 {
		return errors.New("the function buckets of this Go version have an unknown layout")
	}
	const stride = bucketBytes * bucketsPerFunction
	rest := memory[start:]
	for function := 1; bytes.HasPrefix(rest, bucketsOf(function)); function++ {
		clear(rest[bucketBytes:stride])
		rest = rest[stride:]
	}
	return nil
}
