package table

import "unsafe"

// A shortText is 16 bytes as two words. Under WebAssembly, copying or comparing those is far cheaper than a call.
// Every text column has that much room after its last byte, so one can be read wherever a value starts.
type shortText [2]uint64

const shortBytes = int(unsafe.Sizeof(shortText{}))

func withRoom(text []byte) []byte {
	if cap(text)-len(text) >= shortBytes {
		return text
	}
	return append(Uncleared[byte](len(text) + shortBytes)[:0], text...)
}

// shortStarts has the bytes at which a whole shortText fits in a buffer. An index into it is therefore a bounds check.
func shortStarts(text []byte) []byte { return text[:cap(text)-shortBytes+1] }

func shortAt(starts []byte, at int) *shortText { return (*shortText)(unsafe.Pointer(&starts[at])) }

// textMasks keeps, for each length, that many bytes of a shortText.
var textMasks = func() (masks [shortBytes + 1]shortText) {
	for length := range masks {
		masks[length] = shortText{1<<(8*min(length, word)) - 1, 1<<(8*max(length-word, 0)) - 1}
	}
	return masks
}()
