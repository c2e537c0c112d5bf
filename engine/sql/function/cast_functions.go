package function

import (
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Each type's name is also a function that casts to it. The result is named as if there were no cast.
func init() {
	decimal := table.Type{Kind: table.Decimal, Precision: 10}
	targets := types(
		boolean, table.ByteType, table.ShortType, integer, long, table.FloatType, double, decimal, text, date, timestamp,
		bytesType,
	)
	for _, t := range targets {
		name, _, _ := strings.Cut(t.String(), "(")
		Define(name, Definition{Least: 1, Most: 1, Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			cast, err := expand(call, call.Args[0].CastTo(t))
			if err != nil {
				return nil, err
			}
			named := Replaceable(call.Args[0].SQL(), cast)
			named.Shown = cast.String()
			return named, nil
		}})
	}
}
