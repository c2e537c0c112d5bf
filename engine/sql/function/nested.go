package function

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	Define("array", Definition{
		Traits: expr.Traits{Nullable: never}, Most: Variadic, Resolve: resolveArray, Kernel: makeArrays,
	})
	Define("struct", Definition{
		Traits: expr.Traits{Nullable: never, Print: printStruct}, Most: Variadic,
		Resolve: resolveStruct,
		Kernel: func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
			return table.NewStructs(call.Type, rows, args, nil), nil
		},
	})
	Define("getitem", Definition{
		Traits: expr.Traits{Strict: true, Nullable: itemNullable, Print: printItem},
		Least:  2, Most: 2, Resolve: resolveItem, Kernel: getItems,
	})
	Define("size cardinality", Definition{
		Traits: expr.Traits{
			Nullable: func(call *expr.Expr) bool { return call.Mode != expr.Legacy && anyNullable(call) },
			Print:    printSize,
		},
		Least: 1, Most: 1, Gives: integer, Resolve: resolveSize,
		Kernel: sizes,
	})
	Define("array_contains", Definition{
		Traits: expr.Traits{
			Strict:   true,
			Nullable: func(call *expr.Expr) bool { return anyNullable(call) || call.Args[0].Type.Element().Nullable },
		},
		Least: 2, Most: 2, Gives: boolean, Resolve: ResolveArrayAndElement, Kernel: Total(arrayContains),
	})
	Define("reverse", Definition{Traits: strict, Least: 1, Most: 1, Resolve: resolveConcat, Kernel: Total(reverse)})
}

// ExpectArray checks one argument.
func ExpectArray(call *expr.Expr, place int) error {
	if call.Args[place].Type.Kind != table.Array {
		return WrongInput(call, place, message.New("function.wanted.array"))
	}
	return nil
}

func resolveSize(call *expr.Expr) (*expr.Expr, error) {
	if call.Args[0].Type.Kind == table.Map {
		return call, nil
	}
	return call, ExpectArray(call, 0)
}

func sizes(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	offsets, valid, counts := args[0].Offsets(), args[0].Valid(), make([]int32, rows)
	for row := range counts {
		if counts[row] = offsets[row+1] - offsets[row]; !valid.Has(row) {
			counts[row] = -1
		}
	}
	if call.Mode == expr.Legacy {
		valid = nil
	}
	return table.NewColumn(call.Type, counts, valid), nil
}

func makeArrays(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	offsets := expr.Map(table.Sequence(0, rows+1), func(row int32) int32 { return row * int32(len(args)) })
	elements := table.Interleave(call.Type.Fields.Types(), expr.Map(args, table.BatchOfColumn))
	return table.NewArrays(call.Type, offsets, elements.Columns[0], nil), nil
}

func resolveArray(call *expr.Expr) (*expr.Expr, error) {
	element, err := unify(call)
	call.Type = table.ArrayType(element, anyNullable(call))
	return call, err
}

func resolveStruct(call *expr.Expr) (*expr.Expr, error) {
	call.Type = table.Type{Kind: table.Struct, Fields: expr.Schema(call.Args)}
	for i, arg := range call.Args {
		if arg.Kind != expr.Column && arg.Kind != expr.Outer && arg.Kind != expr.Alias {
			call.Type.Fields[i].Name = "col" + strconv.Itoa(i+1)
		}
	}
	return call, nil
}

// printStruct gives each field its name in a plan, and always if the struct was written as a row.
func printStruct(call *expr.Expr, args []string, sql bool) string {
	for i := 0; (!sql || call.IsRow) && i < len(args); i++ {
		value := call.Args[i].Unaliased()
		if args[i] = value.SQL(); !sql {
			args[i] = value.String()
		}
		args[i] = call.Type.Fields[i].Name + ", " + args[i]
	}
	if call.IsRow {
		return "named_struct(" + strings.Join(args, ", ") + ")"
	}
	return "struct(" + strings.Join(args, ", ") + ")"
}

// printSize says in a plan whether the size of NULL is -1.
func printSize(call *expr.Expr, args []string, sql bool) string {
	return spelled("", "", strconv.FormatBool(call.Mode == expr.Legacy))(call, args, sql)
}

// fieldPlace finds the struct field that a getitem names.
func fieldPlace(holder table.Type, call *expr.Expr) int {
	name, _ := call.Args[1].Value.(string)
	return slices.IndexFunc(holder.Fields, func(field table.Field) bool { return strings.EqualFold(field.Name, name) })
}

func resolveItem(call *expr.Expr) (*expr.Expr, error) {
	switch holder := call.Args[0]; holder.Type.Kind {
	case table.Map:
		return lookUpInMap(call)
	case table.Array:
		if elementOf(holder.Type).Kind == table.Struct && call.Args[1].Type.Kind == table.String {
			return Resolve(expr.Apply(fieldOfEach, call.Args...), call.Mode)
		}
		call.Type = holder.Type.Element().Type
		if call.Args[1].Type.IsIntegral() {
			return call, nil
		}
		return call, Expect(call, 1, integer)
	case table.Struct:
		if place := fieldPlace(call.Args[0].Type, call); place >= 0 {
			call.Type = holder.Type.Fields[place].Type
			return call, nil
		}
		return nil, fault.New("FIELD_NOT_FOUND", "function.noField",
			"struct", holder.SQL(), "field", call.Args[1].SQL())
	default:
		return nil, fault.New("INVALID_EXTRACT_BASE_FIELD_TYPE", "function.hasNoParts",
			"expression", holder.SQL(), "type", holder.Type.SQL())
	}
}

func itemNullable(call *expr.Expr) bool {
	if holder := call.Args[0].Type; holder.Kind == table.Struct {
		return anyNullable(call) || holder.Fields[fieldPlace(call.Args[0].Type, call)].Nullable
	}
	return elementNullable(call, call.Mode != expr.Legacy, fromStart)
}

func fromStart(index int64, _ int) int { return int(index) }

// elementNullable follows Spark for the element at an index. At a constant index, it looks only into a call of array.
func elementNullable(call *expr.Expr, failsOutside bool, place func(index int64, length int) int) bool {
	array := call.Args[0]
	if array.Type.Kind != table.Array || anyNullable(call) {
		return true
	}
	if !call.Args[1].Constant() {
		return !failsOutside || array.Type.Element().Nullable
	}
	value, _ := ConstantArgument(call, 1)
	index, isIndex := value.(int64)
	if !isIndex || array.Kind != expr.Call || array.Name != "array" {
		return true
	}
	if at := place(index, len(array.Args)); at >= 0 && at < len(array.Args) {
		return array.Args[at].Nullable()
	}
	return !failsOutside
}

func printItem(call *expr.Expr, args []string, _ bool) string {
	if call.Args[0].Type.Kind == table.Struct {
		return args[0] + "." + args[1]
	}
	return args[0] + "[" + args[1] + "]"
}

func getItems(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	if holder := call.Args[0].Type; holder.Kind == table.Struct {
		return partOf(args[0], fieldPlace(holder, call)), nil
	}
	offsets, valid := args[0].Offsets(), table.ValidInAll(args...)
	elements := slices.Repeat([]int32{table.NoRow}, rows)
	for row, index := range Int64s(args[1]) {
		switch {
		case !valid.Has(row):
		case index >= 0 && index < int64(offsets[row+1]-offsets[row]):
			elements[row] = offsets[row] + int32(index)
		case call.Mode == expr.ANSI:
			return nil, fault.New("INVALID_ARRAY_INDEX", "function.indexOutsideArray",
				"index", fmt.Sprint(index), "elements", int(offsets[row+1]-offsets[row]))
		}
	}
	return args[0].Child(0).Take(elements), nil
}

// ResolveArrayAndElement casts an array and a value so that the value could be an element.
func ResolveArrayAndElement(call *expr.Expr) (*expr.Expr, error) {
	untyped := func() error { return Mismatch("NULL_TYPE", call, "function.untypedNull") }
	if call.Args[0].Type.Kind == table.Null || call.Args[1].Type.Kind == table.Null && call.Is("array_contains") {
		return nil, untyped()
	}
	if err := ExpectArray(call, 0); err != nil {
		return nil, err
	}
	element := call.Args[0].Type.Element()
	far := tightest
	if call.Is("array_contains") {
		far = withoutText
	}
	common, ok := coercionOf(call).meetAsArguments(element.Type, call.Args[1].Type, far)
	if !ok {
		return nil, Mismatch("ARRAY_FUNCTION_DIFF_TYPES", call, "function.elementTypeDiffers",
			"element", element.Type.SQL(), "value", call.Args[1].Type.SQL())
	} else if common.Kind == table.Null && call.Is("array_position") {
		return nil, untyped()
	}
	call.Args[0] = Coerce(call.Args[0], table.ArrayType(common, element.Nullable), call.Mode)
	call.Args[1] = Coerce(call.Args[1], common, call.Mode)
	return call, nil
}

func arrayContains(v []any) any {
	var answer any = false
	for _, element := range v[0].([]any) {
		if element == nil {
			answer = nil
		} else if table.Compare(element, v[1]) == 0 {
			return true
		}
	}
	return answer
}

func reverse(v []any) any {
	if elements, isArray := v[0].([]any); isArray {
		slices.Reverse(elements)
		return elements
	}
	runes := []rune(v[0].(string))
	slices.Reverse(runes)
	return string(runes)
}
