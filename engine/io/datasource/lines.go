package datasource

import (
	"bytes"
	"math/bits"

	"joinlab/engine/data/table"
)

// ByteOrderMark may stand before the first line of a UTF-8 file.
const ByteOrderMark = "\ufeff"

// AppendLineStarts adds the offset of each line that holds more than spaces, since Spark skips the others.
func AppendLineStarts(starts []uint32, text []byte) []uint32 {
	return AppendLineStartsFrom(starts, text, len(text)-len(bytes.TrimPrefix(text, []byte(ByteOrderMark))))
}

// AppendLineStartsFrom is AppendLineStarts from an offset, at which a line must start.
func AppendLineStartsFrom(starts []uint32, text []byte, start int) []uint32 {
	// 64 bytes at a time are searched for those that may end a line.
	blocks := table.Reinterpret[block](text)
	tail := bytes.Repeat([]byte("\n"), blockBytes)
	copy(tail, text[blockBytes*len(blocks):])
	for i := start / blockBytes; i <= len(blocks); i++ {
		var found uint64
		if i < len(blocks) {
			found = blocks[i].controls()
		} else {
			found = table.Reinterpret[block](tail)[0].controls()
		}
		for ; found != 0; found &= found - 1 {
			at := min(blockBytes*i+bits.TrailingZeros64(found), len(text))
			if at < start || at < len(text) && text[at] != '\n' && text[at] != '\r' {
				continue
			}
			if start < at && (text[start] != ' ' || len(bytes.TrimLeft(text[start:at], " ")) > 0) {
				starts = append(starts, uint32(start))
			}
			start = at + 1
		}
	}
	return starts
}

const blockBytes = 64

type block [blockBytes / 8]uint64

// controls has a bit for each byte up to a carriage return, and perhaps for the byte after one.
func (b *block) controls() (found uint64) {
	const ones, highBits, gather = 0x0101010101010101, 0x8080808080808080, 0x0002040810204081
	for i := range b {
		low := (b[i] - ('\r'+1)*ones) &^ b[i] & highBits
		found = found>>8 | low*gather&(0xff<<56)
	}
	return found
}
