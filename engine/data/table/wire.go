package table

import "encoding/binary"

// A block is a batch in one message: its row count, then every Arrow buffer in depth-first
// order, each after its length and padded to 8 bytes. An absent bitmap has length 0.

const word = 8

func padded(size int) int { return (size + word - 1) &^ (word - 1) }

// Encode splices spans straight into one block.
func Encode(types []Type, spans []Span) []byte {
	block := Uncleared[byte](word + blockBound(types, spans) + 2*shortBytes)[:word]
	binary.LittleEndian.PutUint64(block, uint64(spanRows(spans)))
	splice(types, spans, func(size int) []byte {
		block = binary.LittleEndian.AppendUint64(block, uint64(size))
		start := len(block)
		block = block[:start+padded(size)]
		// Nothing of the memory's past may travel.
		clear(block[start+size:])
		return block[start : start+size]
	})
	// This is the room that the last text needs after it.
	return append(block, make([]byte, shortBytes)...)
}

// blockBound is at least the bytes of the spans' buffers.
func blockBound(types []Type, spans []Span) (size int) {
	rows := spanRows(spans)
	for place, t := range types {
		size += 8*word + rows/8 + rows*t.Storage().width()
		if t.Storage() == Texts || t.Storage() == Lists {
			size += 4 * rows
		}
		if t.IsNested() {
			size += blockBound(t.Fields.Types(), childSpans(spans, place))
		} else if t.Storage() == Texts {
			for _, span := range spans {
				offsets := span.Batch.Columns[place].Offsets()
				size += int(offsets[span.To] - offsets[span.From])
			}
		}
	}
	return size
}

// Decode views a block as a batch, without a copy.
func Decode(types []Type, block []byte) Batch {
	rest := block[word:]
	return decode(types, int(binary.LittleEndian.Uint64(block)), func() []byte {
		size := int(binary.LittleEndian.Uint64(rest))
		buffer := rest[word : word+size]
		rest = rest[word+padded(size):]
		if size == 0 {
			return nil
		}
		return buffer
	})
}

func decode(types []Type, rows int, next func() []byte) Batch {
	columns := make([]*Column, len(types))
	for i, t := range types {
		valid := next()
		switch t.Storage() {
		case Texts:
			columns[i] = newColumn(t, rows, valid, nil, next(), next())
		case Lists:
			offsets := Reinterpret[int32](next())
			columns[i] = NewArrays(t, offsets, decode(t.Fields.Types(), int(offsets[rows]), next).Columns[0], valid)
		case Structs:
			columns[i] = NewStructs(t, rows, decode(t.Fields.Types(), rows, next).Columns, valid)
		default:
			columns[i] = newColumn(t, rows, valid, nil, next())
		}
	}
	return Batch{columns, rows}
}
