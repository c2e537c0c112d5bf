package table

import "slices"

// NoRow, given to Take, yields a NULL.
const NoRow = -1

// Take copies the given rows, in that order.
func (c *Column) Take(rows []int32) *Column {
	return c.take(rows, validUnlessMissing(rows))
}

// HasNoRow tells whether NoRow is among some rows.
func HasNoRow(rows []int32) bool {
	eights := Reinterpret[[4]uint64](rows)
	for i := range eights {
		if p := &eights[i]; (p[0]|p[1]|p[2]|p[3])&signs != 0 {
			return true
		}
	}
	return slices.Contains(rows[8*len(eights):], NoRow)
}

// signs masks the sign bits of the two row numbers in a word. Only NoRow is negative.
const signs = 1<<63 | 1<<31

// validUnlessMissing marks where rows has NoRow, by its sign.
//
// The loops in this file take several rows a turn, since the browser checks for interrupts at each jump back.
func validUnlessMissing(rows []int32) Bitmap {
	if !HasNoRow(rows) {
		return nil
	}
	valid := make(Bitmap, (len(rows)+7)/8)
	pairs := Reinterpret[[4]uint64](rows)
	for i := range pairs {
		p := &pairs[i]
		spread := p[0]&signs>>31 | p[1]&signs>>29 | p[2]&signs>>27 | p[3]&signs>>25
		valid[i] = ^byte(spread | spread>>31)
	}
	for i := 8 * len(pairs); i < len(rows); i++ {
		valid[i>>3] |= byte(Bit(rows[i] >= 0)) << (i & 7)
	}
	return valid
}

func (c *Column) take(rows []int32, present Bitmap) *Column {
	valid := present
	if source := c.Valid(); source != nil {
		valid = make(Bitmap, (len(rows)+7)/8)
		for i, row := range rows {
			if row >= 0 {
				valid[i>>3] |= source[row>>3] >> (row & 7) & 1 << (i & 7)
			}
		}
	}
	switch c.Type.Storage() {
	case Int8s:
		return NewColumn(c.Type, takeFixed(Values[int8](c), rows), valid)
	case Int32s:
		return NewColumn(c.Type, takeFixed(Values[int32](c), rows), valid)
	case Int64s, Float64s:
		return NewColumn(c.Type, takeFixed(Values[int64](c), rows), valid)
	case Int128s:
		return NewColumn(c.Type, takeFixed(Values[Int128](c), rows), valid)
	case Texts:
		return newTexts(c.Type, takeStrings(c.Strings(), rows), valid)
	case Lists:
		from := c.Offsets()
		offsets := takeOffsets(from, rows)
		elements := make([]int32, 0, offsets[len(rows)])
		for i, row := range rows {
			for k := range offsets[i+1] - offsets[i] {
				elements = append(elements, from[row]+k)
			}
		}
		return NewArrays(c.Type, offsets, c.children[0].take(elements, nil), valid)
	default: // Structs
		fields := make([]*Column, len(c.children))
		for i, field := range c.children {
			fields[i] = field.take(rows, present)
		}
		return NewStructs(c.Type, len(rows), fields, valid)
	}
}

// sharedZeros backs every blank column that fits.
var sharedZeros [1 << 15]Int128

func zeros(size int) []byte {
	if shared := Reinterpret[byte](sharedZeros[:]); size <= len(shared) {
		return shared[:size]
	}
	return make([]byte, size)
}

func (c *Column) blank(rows []int32) *Column {
	if storage := c.Type.Storage(); storage != Texts {
		return newColumn(c.Type, len(rows), nil, nil, zeros(len(rows)*storage.width()))
	}
	blank, offsets, words := newColumn(c.Type, len(rows), nil, nil, zeros(4*(len(rows)+1)), nil), c.Offsets(), 0
	for _, row := range rows {
		if row >= 0 {
			words += int(offsets[row+1]-offsets[row]+7) >> 3
		}
	}
	blank.paddedWords = words
	return blank
}

// takeFixed copies the first value for NoRow, whose slot may hold anything.
func takeFixed[T Fixed](values []T, rows []int32) []T {
	if len(values) == 0 {
		return make([]T, len(rows))
	}
	if isWorthWarming(len(values), rows) {
		warm(Reinterpret[byte](values))
	}
	taken := Uncleared[T](len(rows))
	from, to := Reinterpret[[4]int32](rows), Reinterpret[[4]T](taken)
	for i := range to[:len(from)] {
		r, t := &from[i], &to[i]
		t[0], t[1] = values[orFirst(r[0])], values[orFirst(r[1])]
		t[2], t[3] = values[orFirst(r[2])], values[orFirst(r[3])]
	}
	for i := 4 * len(from); i < len(rows); i++ {
		taken[i] = values[orFirst(rows[i])]
	}
	return taken
}

func orFirst(row int32) int { return int(row) &^ (int(row) >> 63) }

func takeOffsets(from, rows []int32) []int32 {
	offsets := make([]int32, len(rows)+1)
	ends := offsets[1:][:len(rows)]
	var end int32
	for i, row := range rows {
		if row >= 0 {
			end += from[row+1] - from[row]
		}
		ends[i] = end
	}
	return offsets
}

// takeStrings guesses the size of short strings, which spares a pass over their offsets.
func takeStrings(text Strings, rows []int32) Strings {
	sourceRows := len(text.Offsets) - 1
	sourceBytes := int(text.Offsets[sourceRows] - text.Offsets[0])
	size := len(rows) * sourceBytes / max(1, sourceRows) * 33 / 32
	if isWorthWarming(sourceRows, rows) {
		warm(Reinterpret[byte](text.Offsets))
		warm(text.Bytes[text.Offsets[0]:][:sourceBytes])
	}
	if sourceBytes > shortBytes*sourceRows {
		size = int(takeOffsets(text.Offsets, rows)[len(rows)])
	}
	taken := Strings{Uncleared[int32](len(rows) + 1), Uncleared[byte](size + 2*shortBytes)[:0]}
	taken.Offsets[0] = 0

	for done := 0; done < len(rows); done++ {
		if done += taken.takeShort(text, rows[done:], done); done < len(rows) {
			taken.Bytes = append(taken.Bytes, text.At(int(rows[done]))...)
			taken.Offsets[done+1] = int32(len(taken.Bytes))
		}
	}
	return taken
}

// takeShort appends rows from a place on, until one is long or the buffer is nearly full. It gives how many it took.
// Each copy overshoots into bytes that the next row overwrites.
func (s *Strings) takeShort(text Strings, rows []int32, place int) (count int) {
	source, target := shortStarts(text.Bytes), shortStarts(s.Bytes)
	offsets, ends, at := text.Offsets, s.Offsets[place+1:][:len(rows)], len(s.Bytes)
	for ; count < len(rows); count++ {
		if row := int(rows[count]); row >= 0 {
			end, from := int(offsets[row+1]), int(offsets[row])
			if end-from > shortBytes || uint(at) >= uint(len(target)) {
				break
			}
			to, words := shortAt(target, at), shortAt(source, from)
			to[0], to[1] = words[0], words[1]
			at += end - from
		}
		ends[count] = int32(at)
	}
	s.Bytes = s.Bytes[:at]
	return count
}
