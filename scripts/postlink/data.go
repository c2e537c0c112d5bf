package main

import (
	"encoding/binary"
	"errors"
)

// longestGap is the most zeros that a joined segment takes in.
const longestGap = 256

// rewriteData joins the program's data again. The linker cuts it at every run of zeros,
// into up to 100,000 segments whose headers gzip cannot compress.
func rewriteData(section []byte) ([]byte, error) {
	memory := readSegments(section)
	if err := errors.Join(blankTraceTables(memory), blankSpareBuckets(memory)); err != nil {
		return nil, err
	}
	return writeSegments(memory), nil
}

// readSegments lays out the memory that a program starts with.
// Each segment is: 0, i32.const, address, end, size, bytes.
func readSegments(section []byte) (memory []byte) {
	next := func(skipped int) int {
		value, length := binary.Uvarint(section[skipped:])
		section = section[skipped+length:]
		return int(value)
	}
	for range next(0) {
		address := next(2)
		size := next(1)
		memory = append(memory, make([]byte, max(0, address+size-len(memory)))...)
		copy(memory[address:], section[:size])
		section = section[size:]
	}
	return memory
}

func writeSegments(memory []byte) []byte {
	var segments []byte
	count := 0
	for start := 0; start < len(memory); start++ {
		if memory[start] == 0 {
			continue
		}
		end := start
		for at := start; at < len(memory) && at-end < longestGap; at++ {
			if memory[at] != 0 {
				end = at + 1
			}
		}
		segments = append(appendConstant(append(segments, 0), start), opEnd)
		segments = append(binary.AppendUvarint(segments, uint64(end-start)), memory[start:end]...)
		count, start = count+1, end
	}
	return append(binary.AppendUvarint(nil, uint64(count)), segments...)
}
