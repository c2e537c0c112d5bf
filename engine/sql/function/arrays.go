package function

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

type resolver = func(*expr.Expr) (*expr.Expr, error)

// onArray resolves a function of an array and further arguments of fixed types.
func onArray(gives func(array table.Type) table.Type, others ...table.Type) resolver {
	return func(call *expr.Expr) (*expr.Expr, error) {
		err := ExpectArray(call, 0)
		for i := 1; i < len(call.Args) && err == nil; i++ {
			err = Expect(call, i, others[i-1])
		}
		if err == nil {
			call.Type = gives(call.Args[0].Type)
		}
		return call, err
	}
}

func same(t table.Type) table.Type      { return t }
func elementOf(t table.Type) table.Type { return t.Element().Type }

func fixed(t table.Type) func(table.Type) table.Type {
	return func(table.Type) table.Type { return t }
}

func defineOnArray(
	names string, traits expr.Traits, least, most int, resolve resolver, compute func(elements []any, v []any) any,
) {
	Define(names, Definition{Traits: traits, Least: least, Most: most, Resolve: resolve, Kernel: Total(func(v []any) any {
		return compute(v[0].([]any), v)
	})})
}

func init() {
	defineOnArray("array_distinct", strict, 1, 1, onArray(same), func(elements, _ []any) any { return distinct(elements) })
	defineOnArray("array_size", strict, 1, 1, onArray(fixed(integer)), func(elements, _ []any) any {
		return int64(len(elements))
	})
	withoutNulls := func(t table.Type) table.Type { return table.ArrayType(elementOf(t), false) }
	defineOnArray("array_compact", strict, 1, 1, onArray(withoutNulls),
		func(elements, _ []any) any { return slices.DeleteFunc(elements, isNil) })
	defineOnArray("array_min", partial, 1, 1, onArray(elementOf), func(elements, _ []any) any {
		return extremeElement(elements, slices.MinFunc)
	})
	defineOnArray("array_max", partial, 1, 1, onArray(elementOf), func(elements, _ []any) any {
		return extremeElement(elements, slices.MaxFunc)
	})
	defineOnArray("array_join", strict, 2, 3, func(call *expr.Expr) (*expr.Expr, error) {
		if call.Args[0].Type.Kind == table.Array {
			call.Args[0] = Coerce(call.Args[0], table.ArrayType(text, true), call.Mode)
		}
		return onArray(fixed(text), text, text)(call)
	}, joinElements)
	defineOnArray("flatten", expr.Traits{Strict: true, Nullable: mayHoldNull}, 1, 1, resolveFlatten, flattenArrays)
	Define("sort_array", Definition{
		Traits: strict, Least: 1, Most: 2, Defaults: []*expr.Expr{expr.Bool(true)}, Resolve: onArray(same, boolean),
		Kernel: Total(func(v []any) any { return sorted(v[0].([]any), v[1] == true, v[1] == true) }),
	})
	sorting := expr.Traits{Strict: true, Print: printArraySort}
	defineOnArray("array_sort", sorting, 1, 1, onArray(same), func(elements, _ []any) any {
		return sorted(elements, true, false)
	})
	lenient := expr.Traits{
		Strict: true, Nullable: func(call *expr.Expr) bool { return elementNullable(call, false, fromStart) },
	}
	defineOnArray("get", lenient, 2, 2, onArray(elementOf, integer), func(elements, v []any) any {
		if index := v[1].(int64); index >= 0 && index < int64(len(elements)) {
			return elements[index]
		}
		return nil
	})
	Define("element_at try_element_at", Definition{
		Traits: expr.Traits{Strict: true, Nullable: func(call *expr.Expr) bool {
			return elementNullable(call, call.Mode == expr.ANSI && call.Name == "element_at", fromEitherEnd)
		}},
		Least: 2, Most: 2, Resolve: resolveElementAt, Kernel: elementsAt,
	})
	Define("slice", Definition{
		Traits: strict, Least: 3, Most: 3, Resolve: onArray(same, integer, integer), Kernel: RowByRow(slice),
	})
	defineWithElement()
	defineOnPairs()
	defineMakers()
}

func mayHoldNull(call *expr.Expr) bool {
	return anyNullable(call) || slices.ContainsFunc(call.Args, func(arg *expr.Expr) bool {
		return arg.Type.Kind == table.Array && arg.Type.Element().Nullable
	})
}

func indexOf(elements []any, value any) int {
	return slices.IndexFunc(elements, func(element any) bool { return table.Compare(element, value) == 0 })
}

// compareInSet orders as table.Compare does, but tells 0.0 from -0.0, like the sets behind Spark's array functions.
func compareInSet(a, b any) int {
	if a == 0.0 && b == 0.0 {
		return int(table.Bit(math.Signbit(b.(float64))) - table.Bit(math.Signbit(a.(float64))))
	}
	return table.Compare(a, b)
}

func isInSet(elements []any, value any) bool {
	return slices.ContainsFunc(elements, func(element any) bool { return compareInSet(element, value) == 0 })
}

// distinct keeps the first of equal values.
func distinct(values []any) []any { return distinctBy(values, compareInSet) }

func distinctBy(values []any, compare func(a, b any) int) []any {
	order := table.Sequence(0, len(values))
	slices.SortStableFunc(order, func(a, b int32) int { return compare(values[a], values[b]) })
	order = slices.CompactFunc(order, func(a, b int32) bool { return compare(values[a], values[b]) == 0 })
	return append([]any{}, expr.Map(table.Ascending(order), func(i int32) any { return values[i] })...)
}

func extremeElement(elements []any, choose func([]any, func(a, b any) int) any) any {
	if elements = slices.DeleteFunc(elements, isNil); len(elements) == 0 {
		return nil
	}
	return choose(elements, table.Compare)
}

func sorted(elements []any, ascending, nullsFirst bool) []any {
	return table.Sorted(elements, func(a, b any) int {
		if isNil(a) || isNil(b) {
			return int(table.Bit(isNil(a) != nullsFirst) - table.Bit(isNil(b) != nullsFirst))
		}
		return table.Compare(a, b) * int(2*table.Bit(ascending)-1)
	})
}

// printArraySort spells out the comparison that Spark supplies, as its column names do.
func printArraySort(_ *expr.Expr, args []string, _ bool) string {
	const x = "namedlambdavariable()"
	isNull := "(" + x + " IS NULL)"
	choice := func(test, yes, no string) string { return "(IF(" + test + ", " + yes + ", " + no + "))" }
	byValue := choice("("+x+" < "+x+")", "-1", choice("("+x+" > "+x+")", "1", "0"))
	body := choice("("+isNull+" AND "+isNull+")", "0", choice(isNull, "1", choice(isNull, "-1", byValue)))
	return "array_sort(" + args[0] + ", lambdafunction(" + body + ", " + x + ", " + x + "))"
}

func joinElements(elements, v []any) any {
	var parts []string
	for _, element := range elements {
		if element == nil && len(v) > 2 {
			element = v[2]
		}
		if element != nil {
			parts = append(parts, element.(string))
		}
	}
	return strings.Join(parts, v[1].(string))
}

func resolveFlatten(call *expr.Expr) (*expr.Expr, error) {
	if t := call.Args[0].Type; t.Kind != table.Array || elementOf(t).Kind != table.Array {
		return nil, WrongInput(call, 0, message.New("function.wanted.arrayOfArrays"))
	}
	call.Type = elementOf(call.Args[0].Type)
	return call, nil
}

func flattenArrays(arrays, _ []any) any {
	flat := []any{}
	for _, array := range arrays {
		if array == nil {
			return nil
		}
		flat = append(flat, array.([]any)...)
	}
	return flat
}

// fromEitherEnd turns a place from 1, or from -1 at the end, into an index.
func fromEitherEnd(place int64, length int) int {
	if place < 0 {
		return length + int(place)
	}
	return int(place) - 1
}

func resolveElementAt(call *expr.Expr) (*expr.Expr, error) {
	if call.Args[0].Type.Kind == table.Map {
		return lookUpInMap(call)
	}
	return onArray(elementOf, integer)(call)
}

// elementsAt leaves the places outside an array to elementAt.
func elementsAt(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	offsets, valid, elements := args[0].Offsets(), table.ValidInAll(args...), make([]int32, rows)
	var outside []int32
	for row, place := range Int64s(args[1]) {
		length := int(offsets[row+1] - offsets[row])
		index := fromEitherEnd(place, length)
		if elements[row] = table.NoRow; valid.Has(row) && index >= 0 && index < length {
			elements[row] = offsets[row] + int32(index)
		} else if valid.Has(row) {
			outside = append(outside, int32(row))
		}
	}
	return completed(call, args, args[0].Child(0).Take(elements), outside, RowByRow(elementAt))
}

func elementAt(call *expr.Expr, v []any) (any, error) {
	elements, place := v[0].([]any), v[1].(int64)
	switch index := fromEitherEnd(place, len(elements)); {
	case place == 0:
		return nil, fault.New("INVALID_INDEX_OF_ZERO", "function.countsFromOne", "function", call.Name)
	case index >= 0 && index < len(elements):
		return elements[index], nil
	case call.Name != "element_at":
		return nil, nil
	}
	return Raise(call, "INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "function.indexOutsideArray",
		"index", fmt.Sprint(place), "elements", len(elements))
}

func slice(_ *expr.Expr, v []any) (any, error) {
	elements, place, length := v[0].([]any), v[1].(int64), v[2].(int64)
	switch start := fromEitherEnd(place, len(elements)); {
	case place == 0:
		return nil, fault.New("INVALID_PARAMETER_VALUE.START", "function.sliceFromZero")
	case length < 0:
		return nil, fault.New("INVALID_PARAMETER_VALUE.LENGTH", "function.negativeSliceLength")
	case start < 0 || start >= len(elements):
		return []any{}, nil
	default:
		return elements[start:min(start+int(length), len(elements))], nil
	}
}
