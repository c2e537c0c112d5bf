package table

// Group numbers rows by their keys, in order of first appearance, and lists each group's first row.
// NULL equals NULL here.
func Group(keys Batch) (groups, firstRows []int32) {
	if len(keys.Columns) == 0 {
		return make([]int32, keys.Rows), make([]int32, min(keys.Rows, 1))
	}
	keys = keys.mapColumns(keys.Rows, numberedIfFew)
	if packed, span := Pack(keys); packed != nil && span <= denseSlots(keys.Rows) {
		return groupDense(packed[0], int(span))
	} else if packed != nil {
		keys = BatchOfColumn(NewColumn(LongType, packed[0], nil))
	}
	if groups = firstsByParts(keys); groups == nil {
		_, groups, _ = NewIndex(keys, nil)
	}
	firstRows, count := Uncleared[int32](len(groups)), 0
	for row, first := range groups {
		// A row that is its own first reads back the new number, which spares a branch that no processor could guess.
		groups[row], firstRows[count] = int32(count), int32(row)
		groups[row] = groups[first]
		count += int(Bit(int(first) == row))
	}
	return groups, firstRows[:count:count]
}

func groupDense(numbers []int64, span int) (groups, firstRows []int32) {
	groups, firstRows = Uncleared[int32](len(numbers)), Uncleared[int32](min(span, len(numbers)))
	// A slot holds its group plus one, or 0.
	slots, count := make([]int32, span), int32(0)
	for row, number := range numbers[:len(groups)] {
		slot := &slots[number]
		if *slot == 0 {
			firstRows[count], *slot = int32(row), count+1
			count++
		}
		groups[row] = *slot - 1
	}
	return groups, firstRows[:count:count]
}

// numberedIfFew puts a number for each value in place of short texts, if there are few, as with codes and statuses.
func numberedIfFew(key *Column) *Column {
	const leastRows = 256
	if key.Type.Storage() != Texts || key.Len() < leastRows {
		return key
	}
	numbers := Uncleared[int32](key.Len())
	if !new(fewTexts).number(key.Collated().Strings(), numbers) {
		return key
	}
	return NewColumn(IntType, numbers, key.Valid())
}

// fewTexts is a hash table whose slots hold the texts themselves. The last byte of each is its length plus one.
type fewTexts struct {
	texts   [1 << fewBits]shortText
	numbers [1 << fewBits]int32
}

const fewBits = 10

// number gives up at a long text, or when the table is half full.
func (f *fewTexts) number(text Strings, numbers []int32) bool {
	starts, at, count := shortStarts(text.Bytes), int(text.Offsets[0]), int32(0)
	for row, end := range text.Offsets[1:][:len(numbers)] {
		length := int(end) - at
		if length >= shortBytes {
			return false
		}
		part, mask := shortAt(starts, at), &textMasks[length]
		a, b := part[0]&mask[0], part[1]&mask[1]|uint64(length+1)<<56
		slot := (stir(a) ^ b) * golden >> (64 - fewBits)
		for (f.texts[slot][0]^a)|(f.texts[slot][1]^b) != 0 {
			if f.texts[slot][1] != 0 {
				slot = (slot + 1) % (1 << fewBits)
				continue
			} else if count == 1<<fewBits/2 {
				return false
			}
			f.texts[slot][0], f.texts[slot][1], f.numbers[slot], count = a, b, count, count+1
		}
		numbers[row], at = f.numbers[slot], int(end)
	}
	return true
}
