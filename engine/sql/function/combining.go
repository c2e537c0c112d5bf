package function

import (
	"fmt"
	"slices"
	"strconv"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// The functions that make arrays, or take an array together with a value or another array.

func defineWithElement() {
	withElement := func(gives func(call *expr.Expr) table.Type) resolver {
		return func(call *expr.Expr) (_ *expr.Expr, err error) {
			if call, err = ResolveArrayAndElement(call); err == nil {
				call.Type = gives(call)
			}
			return call, err
		}
	}
	givesLong := func(*expr.Expr) table.Type { return long }
	defineOnArray("array_position", strict, 2, 2, withElement(givesLong), func(elements, v []any) any {
		return int64(indexOf(elements, v[1]) + 1)
	})
	givesArray := func(call *expr.Expr) table.Type { return call.Args[0].Type }
	defineOnArray("array_remove", strict, 2, 2, withElement(givesArray), func(elements, v []any) any {
		return slices.DeleteFunc(elements, func(element any) bool { return table.Compare(element, v[1]) == 0 })
	})
	Define("array_append array_prepend", Definition{
		Traits: expr.Traits{Nullable: func(call *expr.Expr) bool { return call.Args[0].Nullable() }}, Least: 2, Most: 2,
		Resolve: withElement(func(call *expr.Expr) table.Type { return table.ArrayType(call.Args[1].Type, true) }),
		Kernel: RowByRow(func(call *expr.Expr, v []any) (any, error) {
			switch elements, isPresent := v[0].([]any); {
			case !isPresent:
				return nil, nil
			case call.Name == "array_append":
				return append(elements, v[1]), nil
			default:
				return append([]any{v[1]}, elements...), nil
			}
		}),
	})
}

func defineOnPairs() {
	onPair := func(holdsNull func(a, b bool) bool) resolver {
		return func(call *expr.Expr) (*expr.Expr, error) {
			a, b := call.Args[0].Type, call.Args[1].Type
			common, ok := coercionOf(call).meetAsArguments(a, b, tightest)
			if !ok || a.Kind != table.Array || b.Kind != table.Array {
				return nil, Mismatch("BINARY_ARRAY_DIFF_TYPES", call, "function.arraysDiffer",
					"first", a.SQL(), "second", b.SQL())
			}
			for i, arg := range call.Args {
				call.Args[i] = Coerce(arg, table.ArrayType(elementOf(common), arg.Type.Element().Nullable), call.Mode)
			}
			if call.Type = boolean; holdsNull != nil {
				call.Type = table.ArrayType(elementOf(common), holdsNull(a.Element().Nullable, b.Element().Nullable))
			}
			return call, nil
		}
	}
	keeping := func(shared bool) func(first, v []any) any {
		return func(first, v []any) any {
			return slices.DeleteFunc(distinct(first), func(element any) bool {
				return isInSet(v[1].([]any), element) != shared
			})
		}
	}
	defineOnArray("array_union", strict, 2, 2, onPair(func(a, b bool) bool { return a || b }), func(first, v []any) any {
		return distinct(append(first, v[1].([]any)...))
	})
	defineOnArray("array_intersect", strict, 2, 2, onPair(func(a, b bool) bool { return a && b }), keeping(true))
	defineOnArray("array_except", strict, 2, 2, onPair(func(a, _ bool) bool { return a }), keeping(false))
	overlapping := expr.Traits{Strict: true, Nullable: mayHoldNull}
	defineOnArray("arrays_overlap", overlapping, 2, 2, onPair(nil), func(first, v []any) any {
		second := v[1].([]any)
		switch {
		case slices.ContainsFunc(first, func(element any) bool { return element != nil && isInSet(second, element) }):
			return true
		case len(first) > 0 && len(second) > 0 && slices.ContainsFunc(slices.Concat(first, second), isNil):
			return nil
		}
		return false
	})
}

// MaxElements is the longest array that sequence or array_repeat may make.
const MaxElements = 10_000_000

var errTooLong = fault.New(fault.LimitExceeded, "function.arrayTooLong", "limit", MaxElements)

func defineMakers() {
	Define("array_repeat", Definition{
		Traits: expr.Traits{Nullable: func(call *expr.Expr) bool { return call.Args[1].Nullable() }}, Least: 2, Most: 2,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			call.Type = table.ArrayType(call.Args[0].Type, call.Args[0].Nullable())
			return call, Expect(call, 1, integer)
		},
		Kernel: RowByRow(func(_ *expr.Expr, v []any) (any, error) {
			switch count, ok := v[1].(int64); {
			case !ok:
				return nil, nil
			case count > MaxElements:
				return nil, errTooLong
			default:
				return slices.Repeat([]any{v[0]}, int(max(count, 0))), nil
			}
		}),
	})
	Define("sequence", Definition{
		Traits: expr.Traits{Strict: true, Zoned: true, Print: printSequence}, Least: 2, Most: 3,
		Resolve: resolveSequence, Kernel: RowByRow(sequence),
	})
	Define(fieldOfEach, Definition{
		Traits: expr.Traits{
			Strict: true,
			Print:  func(_ *expr.Expr, args []string, _ bool) string { return args[0] + "." + args[1] },
		},
		Least: 2, Most: 2, Resolve: resolveFieldOfEach, Kernel: RowByRow(takeFieldOfEach),
	})
	Define("named_struct", Definition{Most: Variadic, Resolve: resolveNamedStruct})
	Define("arrays_zip", Definition{Traits: strict, Least: 1, Most: Variadic, Resolve: resolveZip, Kernel: Total(zip)})
}

func printSequence(call *expr.Expr, args []string, sql bool) string {
	if !sql && len(args) == 2 {
		args = append(args, "None")
	} else if !sql {
		args[2] = "Some(" + args[2] + ")"
	}
	return spelled("", "", printZone(call))(call, args, sql)
}

func resolveSequence(call *expr.Expr) (*expr.Expr, error) {
	if ends, ok := coercionOf(call).CommonType(expr.Types(call.Args[:2])...); ok && ends.IsTemporal() {
		return resolveTimeSequence(call, ends)
	}
	common, ok := coercionOf(call).CommonType(expr.Types(call.Args)...)
	if !ok || !common.IsIntegral() {
		return nil, fault.Unsupported("function.sequenceType")
	}
	for i, arg := range call.Args {
		call.Args[i] = Coerce(arg, common, call.Mode)
	}
	call.Type = table.ArrayType(common, false)
	return call, nil
}

func errBoundaries(start, stop, step int64) error {
	return fault.New("IllegalArgumentException", "function.sequenceBoundaries",
		"start", fmt.Sprint(start), "stop", fmt.Sprint(stop), "step", fmt.Sprint(step))
}

func sequence(call *expr.Expr, v []any) (any, error) {
	if call.Args[0].Type.IsTemporal() {
		return timeSequence(call, v)
	}
	start, stop := v[0].(int64), v[1].(int64)
	step := int64(1 - 2*table.Bit(stop < start))
	if len(v) > 2 {
		step = v[2].(int64)
	}
	switch {
	case start == stop:
		return []any{start}, nil
	case step == 0 || step > 0 != (stop > start):
		return nil, errBoundaries(start, stop, step)
	case (float64(stop)-float64(start))/float64(step) >= MaxElements:
		return nil, errTooLong
	}
	numbers := make([]any, (stop-start)/step+1)
	for i := range numbers {
		numbers[i] = start + int64(i)*step
	}
	return numbers, nil
}

func resolveNamedStruct(call *expr.Expr) (*expr.Expr, error) {
	if len(call.Args)%2 != 0 {
		return nil, fault.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "function.namedStructPairs")
	}
	var fields []*expr.Expr
	for pair := range slices.Chunk(call.Args, 2) {
		name, isText := pair[0].Value.(string)
		if !isText {
			return nil, fault.Unsupported("function.namedStructNames")
		}
		fields = append(fields, pair[1].As(name, 0))
	}
	return Means(func([]*expr.Expr) *expr.Expr { return expr.Apply("struct", fields...) })(call)
}

func resolveZip(call *expr.Expr) (*expr.Expr, error) {
	pair := table.Type{Kind: table.Struct}
	for i, arg := range call.Args {
		if err := ExpectArray(call, i); err != nil {
			return nil, err
		}
		name := strconv.Itoa(i)
		if arg.Kind == expr.Column || arg.Kind == expr.Alias {
			name = arg.Name
		}
		pair.Fields = append(pair.Fields, table.Field{Name: name, Type: elementOf(arg.Type), Nullable: true})
	}
	call.Type = table.ArrayType(pair, false)
	return call, nil
}

func zip(arrays []any) any {
	pairs := []any{}
	for a, array := range arrays {
		for i, element := range array.([]any) {
			if i == len(pairs) {
				pairs = append(pairs, make([]any, len(arrays)))
			}
			pairs[i].([]any)[a] = element
		}
	}
	return pairs
}

const fieldOfEach = "field-of-each"

func resolveFieldOfEach(call *expr.Expr) (*expr.Expr, error) {
	element, place := call.Args[0].Type.Element(), fieldPlace(elementOf(call.Args[0].Type), call)
	if place < 0 {
		return nil, fault.New("FIELD_NOT_FOUND", "function.elementsLackField",
			"array", call.Args[0].SQL(), "field", call.Args[1].SQL())
	}
	call.Type = table.ArrayType(element.Type.Fields[place].Type, element.Nullable || element.Type.Fields[place].Nullable)
	return call, nil
}

func takeFieldOfEach(call *expr.Expr, v []any) (any, error) {
	elements, place := v[0].([]any), fieldPlace(elementOf(call.Args[0].Type), call)
	for i, element := range elements {
		if fields, ok := element.([]any); ok {
			elements[i] = fields[place]
		}
	}
	return elements, nil
}
