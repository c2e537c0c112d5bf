package function

import (
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// The functions that need a window. engine/exec computes them.

func init() {
	ranking := expr.Traits{Role: expr.Ranking, Nullable: never}
	Define("row_number rank dense_rank", Definition{Traits: printed(ranking, printRanking), Gives: integer})
	Define("ntile", Definition{
		Traits: ranking, Least: 0, Most: 1, Defaults: []*expr.Expr{expr.Integer(1)}, Gives: integer,
		Resolve: resolveTiles,
	})
	Define("cume_dist", Definition{Traits: ranking, Gives: double})
	Define("percent_rank", Definition{Traits: printed(ranking, printRanking), Gives: double})
	Define("lag lead", Definition{
		Traits: expr.Traits{
			Role: expr.Ranking, Print: printShift,
			Nullable: func(call *expr.Expr) bool { return call.Args[0].Nullable() || call.Args[2].Nullable() },
		},
		Least: 1, Most: 3, Defaults: []*expr.Expr{expr.Integer(1), expr.NewLiteral(table.NullType, nil)},
		Resolve: resolveShift,
	})
}

// printRanking shows the keys of the window's order, which the analyzer gives a rank as its arguments, only in plans.
func printRanking(call *expr.Expr, args []string, sql bool) string {
	if sql && call.Name != "row_number" {
		return toUpper(call.Name) + "()"
	}
	return call.Name + "(" + strings.Join(args, ", ") + ")"
}

func resolveTiles(call *expr.Expr) (*expr.Expr, error) {
	if tiles, ok := call.Args[0].Value.(int64); !ok || tiles < 1 || call.Args[0].Type.Kind != table.Int {
		return nil, Mismatch("VALUE_OUT_OF_RANGE", call, "function.bucketCount")
	}
	return call, nil
}

func resolveShift(call *expr.Expr) (*expr.Expr, error) {
	if _, ok := call.Args[1].Value.(int64); !ok {
		return nil, fault.Unsupported("function.offsetNotLiteral", "function", call.Name)
	}
	call.Type = call.Args[0].Type
	return call, Expect(call, 2, call.Type)
}

func printShift(call *expr.Expr, args []string, sql bool) string {
	if !sql {
		args[1] = strconv.FormatInt(call.Shift(), 10)
	}
	return call.Name + "(" + strings.Join(args, ", ") + ")"
}
