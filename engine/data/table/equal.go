package table

// EqualRows has a 1 for each row of some columns that equals its partner among the rows of others. NULL equals NULL.
// What it has for a partner of NoRow is undefined.
func EqualRows(ours, theirs []*Column, partners []int32) []int8 {
	var all []int8
	for k, column := range ours {
		equal := equalValues(column.Collated(), theirs[k].Collated(), partners)
		for row := range all {
			equal[row] &= all[row]
		}
		all = equal
	}
	return all
}

func equalValues(a, b *Column, partners []int32) []int8 {
	equal := make([]int8, len(partners))
	if b.Len() == 0 {
		return equal
	}
	switch a.Type.Storage() {
	case Int32s:
		equalIntegers(Values[int32](a), Values[int32](b), partners, equal)
	case Int64s:
		equalIntegers(Values[int64](a), Values[int64](b), partners, equal)
	case Texts:
		equalTexts(a.Strings(), b.Strings(), partners, equal)
	default:
		compare := valueComparer(a, b)
		for row, partner := range partners {
			equal[row] = Bit(compare(int32(row), int32(orFirst(partner))) == 0)
		}
	}
	for row, hasA, hasB := 0, a.Valid(), b.Valid(); row < len(equal) && (hasA != nil || hasB != nil); row++ {
		if ours, theirs := hasA.Has(row), hasB.Has(orFirst(partners[row])); !ours || !theirs {
			equal[row] = Bit(ours == theirs)
		}
	}
	return equal
}

func equalIntegers[T int32 | int64](xs, ys []T, partners []int32, equal []int8) {
	xs, equal = xs[:len(partners)], equal[:len(partners)]
	for row, partner := range partners {
		equal[row] = Bit(xs[row] == ys[orFirst(partner)])
	}
}

// equalTexts compares two words at a time, since Go's WebAssembly compares byte by byte.
func equalTexts(xs, ys Strings, partners []int32, equal []int8) {
	ours, theirs := shortStarts(xs.Bytes), shortStarts(ys.Bytes)
	ends, equal, x := xs.Offsets[1:][:len(partners)], equal[:len(partners)], int(xs.Offsets[0])
	for row, partner := range partners {
		partner, end := orFirst(partner), int(ends[row])
		y := int(ys.Offsets[partner])
		difference := uint64(int(ys.Offsets[partner+1]) - y ^ (end - x))
		for ; end-x > shortBytes && difference == 0; x, y = x+shortBytes, y+shortBytes {
			a, b := shortAt(ours, x), shortAt(theirs, y)
			difference = (a[0] ^ b[0]) | (a[1] ^ b[1])
		}
		a, b, mask := shortAt(ours, x), shortAt(theirs, y), &textMasks[min(end-x, shortBytes)]
		equal[row], x = Bit((a[0]^b[0])&mask[0]|(a[1]^b[1])&mask[1]|difference == 0), end
	}
}
