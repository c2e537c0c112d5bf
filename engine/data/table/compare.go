package table

import (
	"cmp"
	"slices"
	"strings"
)

// CompareFloats orders as Spark does: -0.0 equals 0.0, and NaN equals NaN and is above all else.
func CompareFloats(a, b float64) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return int(Bit(a != a) - Bit(b != b))
}

// Compare orders two values of one type, with NULL first.
func Compare(a, b any) int {
	if a == nil || b == nil {
		return int(Bit(a != nil) - Bit(b != nil))
	}
	switch x := a.(type) {
	case bool:
		return int(Bit(x) - Bit(b.(bool)))
	case int64:
		return int(Bit(x > b.(int64)) - Bit(x < b.(int64)))
	case float64:
		return CompareFloats(x, b.(float64))
	case Int128:
		return x.Cmp(b.(Int128))
	case string:
		return strings.Compare(x, b.(string))
	}
	xs, ys := a.([]any), b.([]any)
	for i := range min(len(xs), len(ys)) {
		if order := Compare(xs[i], ys[i]); order != 0 {
			return order
		}
	}
	return int(Bit(len(xs) > len(ys)) - Bit(len(xs) < len(ys)))
}

// Comparer orders a row of one column against a row of another, with NULL first.
type Comparer func(i, j int32) int

// NewComparer takes two columns of one type.
func NewComparer(a, b *Column) Comparer {
	compare := valueComparer(a.Collated(), b.Collated())
	validA, validB := a.Valid(), b.Valid()
	if validA == nil && validB == nil {
		return compare
	}
	return func(i, j int32) int {
		hasA, hasB := validA.Has(int(i)), validB.Has(int(j))
		if hasA && hasB {
			return compare(i, j)
		}
		return int(Bit(hasA) - Bit(hasB))
	}
}

func valueComparer(a, b *Column) Comparer {
	switch a.Type.Storage() {
	case Int8s:
		return integerComparer(Values[int8](a), Values[int8](b))
	case Int32s:
		return integerComparer(Values[int32](a), Values[int32](b))
	case Int64s:
		return integerComparer(Values[int64](a), Values[int64](b))
	case Float64s:
		xs, ys := Values[float64](a), Values[float64](b)
		return func(i, j int32) int { return CompareFloats(xs[i], ys[j]) }
	case Int128s:
		xs, ys := Values[Int128](a), Values[Int128](b)
		return func(i, j int32) int { return xs[i].Cmp(ys[j]) }
	case Texts:
		xs, ys := a.Strings(), b.Strings()
		return func(i, j int32) int { return strings.Compare(xs.At(int(i)), ys.At(int(j))) }
	case Lists:
		return listComparer(a.Offsets(), b.Offsets(), NewComparer(a.children[0], b.children[0]))
	default: // Structs
		return NewRowComparer(a.children, b.children)
	}
}

func listComparer(xs, ys []int32, compare Comparer) Comparer {
	return func(i, j int32) int {
		x, y := xs[i], ys[j]
		for ; x < xs[i+1] && y < ys[j+1]; x, y = x+1, y+1 {
			if order := compare(x, y); order != 0 {
				return order
			}
		}
		return int(Bit(x < xs[i+1]) - Bit(y < ys[j+1]))
	}
}

func integerComparer[T int8 | int32 | int64](xs, ys []T) Comparer {
	return func(i, j int32) int { return int(Bit(xs[i] > ys[j]) - Bit(xs[i] < ys[j])) }
}

// NewRowComparer orders rows by several columns in turn.
func NewRowComparer(a, b []*Column) Comparer {
	if len(a) == 1 {
		return NewComparer(a[0], b[0])
	}
	comparers := make([]Comparer, len(a))
	for k := range a {
		comparers[k] = NewComparer(a[k], b[k])
	}
	return InTurn(comparers)
}

// InTurn lets each comparer break the ties of those before it.
func InTurn(comparers []Comparer) Comparer {
	return func(i, j int32) int {
		for _, compare := range comparers {
			if order := compare(i, j); order != 0 {
				return order
			}
		}
		return 0
	}
}

// Ranked lists the numbers below a count in the order of a comparer. Ties stay in their own order.
func Ranked(count int, compare Comparer) []int32 {
	ranked := Sequence(0, count)
	slices.SortStableFunc(ranked, compare)
	return ranked
}

// Sorted copies a list in order, and keeps ties as they were. Unlike the standard sorts, it adds
// almost no code to the download for each type of element.
func Sorted[T any](list []T, compare func(a, b T) int) []T {
	sorted := make([]T, len(list))
	for i, from := range Ranked(len(list), func(a, b int32) int { return compare(list[a], list[b]) }) {
		sorted[i] = list[from]
	}
	return sorted
}

// Ascending is Sorted for numbers or strings.
func Ascending[T cmp.Ordered](list []T) []T { return Sorted(list, cmp.Compare[T]) }

// SortedKeys lists a map's keys in order.
func SortedKeys[V any](byName map[string]V) (keys []string) {
	for key := range byName {
		keys = append(keys, key)
	}
	return Ascending(keys)
}
