package function

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// A generator computes an array of structs for each row. The Generate operator makes a row of each struct.

// ReplicateRows repeats its other arguments as often as its first says. EXCEPT ALL and INTERSECT ALL are built on it.
const ReplicateRows = "replicaterows"

func init() {
	generator := func(name string) expr.Traits { return expr.Traits{Role: expr.Generator, Print: spelled(name, "")} }
	Define("explode explode_outer", Definition{
		Traits: generator("explode"), Least: 1, Most: 1, Resolve: resolveExplode, Kernel: explode,
	})
	Define("posexplode posexplode_outer", Definition{
		Traits: generator("posexplode"), Least: 1, Most: 1, Resolve: resolveExplode, Kernel: RowByRow(posexplode),
	})
	Define("inline inline_outer", Definition{
		Traits: generator("inline"), Least: 1, Most: 1, Resolve: resolveInline, Kernel: RowByRow(inline),
	})
	Define("stack", Definition{
		Traits: generator(""), Least: 2, Most: Variadic, Resolve: resolveStack, Kernel: RowByRow(stack),
	})
	Define(ReplicateRows, Definition{
		Traits: generator(""), Least: 1, Most: Variadic, Kernel: RowByRow(replicateRows),
		Resolve: func(call *expr.Expr) (*expr.Expr, error) { return generating(call, expr.Schema(call.Args[1:])), nil },
	})
}

// IsGenerator is true of a resolved call of one.
func IsGenerator(e *expr.Expr) bool { return e.Plays(expr.Generator) }

// NamesGenerator is IsGenerator for a call that is not resolved yet.
func NamesGenerator(name string) bool {
	return definitions[name] != nil && definitions[name].Role == expr.Generator
}

// IsOuterGenerator tells whether a generator keeps a row for which it has nothing.
func IsOuterGenerator(call *expr.Expr) bool { return strings.HasSuffix(call.Name, "_outer") }

// Generated describes the columns of a generator.
func Generated(call *expr.Expr) table.Schema { return call.Type.Element().Type.Fields }

func generating(call *expr.Expr, columns table.Schema) *expr.Expr {
	call.Type = table.ArrayType(table.Type{Kind: table.Struct, Fields: columns}, false)
	return call
}

func resolveExplode(call *expr.Expr) (*expr.Expr, error) {
	var columns table.Schema
	if strings.HasPrefix(call.Name, "pos") {
		columns = table.Schema{{Name: "pos", Type: integer}}
	}
	switch t := call.Args[0].Type; t.Kind {
	case table.Map:
		return generating(call, append(columns, entryOf(t)...)), nil
	case table.Array:
		element := t.Element()
		element.Name = "col"
		return generating(call, append(columns, element)), nil
	default:
		return nil, WrongInput(call, 0, message.New("function.wanted.arrayOrMap"))
	}
}

// explode copies nothing. A map is stored as an array of its entries already.
func explode(call *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
	collection := args[0]
	rows := collection.Child(0)
	if collection.Type.Kind == table.Array {
		rows = table.NewStructs(elementOf(call.Type), rows.Len(), []*table.Column{rows}, nil)
	}
	return table.NewArrays(call.Type, collection.Offsets(), rows, collection.Valid()), nil
}

func posexplode(call *expr.Expr, v []any) (any, error) {
	elements, _ := v[0].([]any)
	rows := make([]any, len(elements))
	for i, element := range elements {
		if call.Args[0].Type.Kind == table.Map {
			rows[i] = append([]any{int64(i)}, element.([]any)...)
		} else {
			rows[i] = []any{int64(i), element}
		}
	}
	return rows, nil
}

func resolveInline(call *expr.Expr) (*expr.Expr, error) {
	t := call.Args[0].Type
	if t.Kind != table.Array || elementOf(t).Kind != table.Struct {
		return nil, WrongInput(call, 0, message.New("function.wanted.arrayOfStructs"))
	}
	return generating(call, expr.Map(elementOf(t).Fields, func(field table.Field) table.Field {
		field.Nullable = field.Nullable || t.Element().Nullable
		return field
	})), nil
}

func inline(call *expr.Expr, v []any) (any, error) {
	elements, _ := v[0].([]any)
	return append([]any{}, expr.Map(elements, func(element any) any {
		if element == nil {
			return make([]any, len(Generated(call)))
		}
		return element
	})...), nil
}

// resolveStack deals the values after the first into that many rows.
func resolveStack(call *expr.Expr) (*expr.Expr, error) {
	rows, isNumber := call.Args[0].WholeNumber()
	if !isNumber || call.Args[0].Type.Kind != table.Int || rows < 1 || rows > MaxElements {
		return nil, fault.Unsupported("function.stackRows")
	}
	values := call.Args[1:]
	columns := make(table.Schema, (len(values)+rows-1)/rows)
	for i, value := range values {
		column := &columns[i%len(columns)]
		if column.Name, column.Nullable = "col"+strconv.Itoa(i%len(columns)), true; column.Type.Kind == table.Null {
			column.Type = value.Type
		} else if value.Type.Kind != table.Null && !value.Type.Equal(column.Type) {
			return nil, Mismatch("STACK_COLUMN_DIFF_TYPES", call, "function.stackTypesDiffer")
		}
	}
	return generating(call, columns), nil
}

func stack(call *expr.Expr, v []any) (any, error) {
	rows, values := make([]any, v[0].(int64)), v[1:]
	for i := range rows {
		row := make([]any, len(Generated(call)))
		rows[i], values = row, values[copy(row, values):]
	}
	return rows, nil
}

func replicateRows(_ *expr.Expr, v []any) (any, error) {
	if v[0].(int64) > MaxElements {
		return nil, errTooLong
	}
	return slices.Repeat([]any{slices.Clone(v[1:])}, int(v[0].(int64))), nil
}
