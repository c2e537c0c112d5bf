package function

import (
	"fmt"
	"time"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Now is the current date or time. It stays the same throughout a script.
func Now(name string, now time.Time, zone *table.Zone) *expr.Expr {
	literal, local := expr.NewLiteral(timestamp.In(zone), now.UnixMicro()), zone.Local(now.UnixMicro())
	switch name {
	case "current_date", "curdate":
		name, literal = "current_date", expr.NewLiteral(date, fromLocal(date, local))
	case "localtimestamp":
		literal = expr.NewLiteral(localTime, local)
	}
	return Replaceable(name+"()", literal)
}

// Negative is Python's minus, whose column is named otherwise than SQL's. No script can write the name.
const Negative = "python-negative"

func init() {
	Define(Negative, Definition{Least: 1, Most: 1, Resolve: func(call *expr.Expr) (*expr.Expr, error) {
		negated, err := Resolve(expr.Apply("negative", call.Args...), call.Mode)
		if err == nil {
			negated.Traits = &expr.Traits{Strict: true, Print: func(_ *expr.Expr, args []string, sql bool) string {
				return map[bool]string{true: "negative(" + args[0] + ")", false: "-" + args[0]}[sql]
			}}
		}
		return negated, err
	}})
	// It is volatile so that it is not worked out ahead, in a branch that no row takes.
	Define("raise_error", Definition{
		Traits: expr.Traits{
			Volatile: true, Nullable: always,
			Print: func(_ *expr.Expr, args []string, _ bool) string { return "raise_error(" + args[0] + ")" },
		},
		Takes: types(text), Gives: table.NullType,
		Kernel: RowByRow(func(_ *expr.Expr, v []any) (any, error) {
			return nil, fault.Of("USER_RAISED_EXCEPTION", message.Verbatim(fmt.Sprint(v[0])))
		}),
	})
	Define("typeof", Definition{Least: 1, Most: 1, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		return expr.Text(args[0].Type.String())
	})})
	Define("zeroifnull", Definition{Least: 1, Most: 1, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("coalesce", args[0], expr.Integer(0))
	})})
}
