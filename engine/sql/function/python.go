package function

import (
	"strconv"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// PythonUDF is a function of a script.
type PythonUDF struct {
	// ID tells it from others of the same Name, and counts from 1.
	ID       int
	Name     string
	Gives    table.Type
	Volatile bool
	// Compute hands a whole batch to Python.
	Compute func(args []*table.Column, rows int) (*table.Column, error)
}

const pythonUDF = "python-udf"

// Apply makes an unresolved call, whose ID is to name its result in plans.
func (u *PythonUDF) Apply(id int, args ...*expr.Expr) *expr.Expr {
	return &expr.Expr{Kind: expr.Call, Name: pythonUDF, Args: args, Value: u, ID: id}
}

// IsPythonUDF is true of a call of one.
func IsPythonUDF(e *expr.Expr) bool { return e.Is(pythonUDF) }

func init() {
	forMaps = append(forMaps, pythonUDF)
	Define(pythonUDF, Definition{
		Most: Variadic,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			udf := call.Value.(*PythonUDF)
			call.Type = udf.Gives
			call.Traits = &expr.Traits{PythonID: udf.ID, Volatile: udf.Volatile, Nullable: always, Print: printPythonUDF}
			return call, nil
		},
		Kernel: func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
			if rows == 0 {
				return table.Constant(call.Type, nil, 0), nil
			}
			return call.Value.(*PythonUDF).Compute(args, rows)
		},
	})
}

func printPythonUDF(call *expr.Expr, args []string, sql bool) string {
	written := call.Value.(*PythonUDF).Name + "(" + strings.Join(args, ", ") + ")"
	if sql {
		return written
	} else if written += "#" + strconv.Itoa(call.ID); call.Type.Kind == table.Long {
		return written + "L"
	}
	return written
}
