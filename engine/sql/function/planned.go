package function

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// The functions that only the analyzer and the optimizer call.
const (
	// PivotFirst takes a column, a value, and the column's wanted values. It gives an array with a value for each.
	PivotFirst = "pivotfirst"
	// UnscaledValue is the digits of a decimal as a bigint, and MakeDecimal its inverse.
	UnscaledValue, MakeDecimal = "unscaledvalue", "makedecimal"
)

// IsInternal tells whether a function stands for syntax or comes from a rewrite, so that no query can call it by name.
func IsInternal(name string) bool {
	return slices.Contains([]string{
		"atleastnnonnulls", "case", "getitem", "gettimestamp", "inset", "normalizenanandzero",
		CollationKey, With, PivotFirst, UnscaledValue, MakeDecimal, ReplicateRows,
	}, name)
}

func init() {
	DefineAggregate(PivotFirst, Definition{
		Traits: expr.Traits{Nullable: never, Print: spelled("", "", "0", "0")}, Least: 2, Most: Variadic,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			call.Type = table.ArrayType(call.Args[1].Type, true)
			return call, nil
		},
	}, pivotFirst)
	Define(UnscaledValue, Definition{
		Traits: printed(strict, spelled("UnscaledValue", "")), Least: 1, Most: 1, Gives: long,
		Kernel: func(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
			digits := expr.Map(table.Values[table.Int128](args[0]), func(v table.Int128) int64 { return int64(v.LowBits()) })
			return table.NewColumn(long, digits, args[0].Valid()), nil
		},
	})
	Define(MakeDecimal, Definition{
		Traits: printed(partial, func(call *expr.Expr, args []string, _ bool) string {
			return fmt.Sprintf("MakeDecimal(%s,%d,%d)", args[0], call.Type.Precision, call.Type.Scale)
		}),
		Takes: types(long),
		Kernel: RowByRow(func(call *expr.Expr, v []any) (any, error) {
			return fitResult(call, big.NewInt(v[0].(int64)), call.Type.Scale)
		}),
	})
	// The analyzer replaces these by arithmetic on the number of a grouping set.
	Define("grouping", Definition{Traits: expr.Traits{Nullable: never}, Least: 1, Most: 1, Gives: table.ByteType})
	Define("grouping_id", Definition{Traits: expr.Traits{Nullable: never, Volatile: true}, Most: Variadic, Gives: long})
}

var pivotFirst = Accumulator{
	Buffers: func(call *expr.Expr) table.Schema {
		return expr.Map(call.Args[2:], func(value *expr.Expr) table.Field {
			return table.Field{Name: value.String(), Type: call.Args[1].Type}
		})
	},
	Start: func(_ *expr.Expr, args []any) any {
		values := make([]any, len(args)-2)
		for i, wanted := range args[2:] {
			if table.Compare(args[0], wanted) == 0 {
				values[i] = args[1]
			}
		}
		return values
	},
	Merge: func(_ *expr.Expr, a, b any) (any, error) {
		for i, value := range b.([]any) {
			if value != nil {
				a.([]any)[i] = value
			}
		}
		return a, nil
	},
	Finish: func(call *expr.Expr, state any) (any, error) {
		if state == nil {
			return make([]any, len(call.Args)-2), nil
		}
		return state, nil
	},
}

// NamedStruct packs columns into one value, under their own names.
func NamedStruct(columns []*expr.Expr) *expr.Expr {
	packed := Call("struct", columns...)
	packed.Traits = new(printed(*packed.Traits, func(call *expr.Expr, args []string, _ bool) string {
		var parts []string
		for i, field := range call.Type.Fields {
			parts = append(parts, field.Name, args[i])
		}
		return "named_struct(" + strings.Join(parts, ", ") + ")"
	}))
	return packed
}

// writtenNames has what a query calls the functions that are told apart by the types of their arguments.
var writtenNames = map[string]string{
	TimeAdd: "+", TimeDifference: "-", byteLength: "length", byteSubstring: "substring", getLocalTime: "to_timestamp_ntz",
}

// AsWritten gives a call that a query could write, in place of one that only resolution makes. It is for printing.
func AsWritten(e *expr.Expr) *expr.Expr {
	if e.Kind != expr.Call {
		return e
	} else if unit, isPart := strings.CutPrefix(e.Name, extractFromInterval); isPart {
		return expr.Apply("extract", expr.Text(strings.TrimSuffix(unit, "s")), e.Args[0])
	} else if symbol, isOperator := strings.CutPrefix(e.Name, intervalArithmetic); isOperator {
		return expr.Apply(symbol, e.Args...)
	} else if name := writtenNames[e.Name]; name != "" {
		return expr.Apply(name, e.Args...)
	}
	return e
}
