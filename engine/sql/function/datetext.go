package function

import (
	"strconv"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	for name, to := range map[string]table.Type{"date": date, "timestamp": timestamp} {
		Define("to_"+name, Definition{
			Least: 1, Most: 2,
			Resolve: Means(func(args []*expr.Expr) *expr.Expr { return parsed(args, to, expr.Legacy) }),
		})
		Define("try_to_"+name, Definition{
			Least: 1, Most: 2,
			Resolve: Means(func(args []*expr.Expr) *expr.Expr { return parsed(args, to, expr.Try) }),
		})
	}
	Define("gettimestamp", Definition{
		Traits: expr.Traits{Strict: true, Nullable: parseNullable, Print: printGetTimestamp},
		Least:  2, Most: 2, Gives: timestamp,
		Resolve: resolveParse, Kernel: compiling(compileDatePattern, parseByPattern),
	})
	Define("unix_timestamp to_unix_timestamp", Definition{
		Traits: expr.Traits{Strict: true, Nullable: parseNullable},
		Least:  1, Most: 2, Defaults: []*expr.Expr{defaultPattern}, Gives: long,
		Resolve: resolveParse,
		Kernel: compiling(compileDatePattern, func(call *expr.Expr, pattern datePattern, v []any) (any, error) {
			instant, err := parseByPattern(call, pattern, v)
			if instant == nil {
				return nil, err
			}
			return instant.(int64) / table.MicrosPerSecond, nil
		}),
	})
	Define("date_format", Definition{
		Traits: printed(strict, spelled("", "", sessionZone)), Takes: types(timestamp, text), Gives: text,
		Kernel: compiling(compileDatePattern, func(_ *expr.Expr, pattern datePattern, v []any) (any, error) {
			return pattern.format(table.TimeOf(timestamp, v[0].(int64))), nil
		}),
	})
	Define("from_unixtime", Definition{
		Traits: printed(partial, spelled("", "", sessionZone)),
		Takes:  types(long, text), Defaults: []*expr.Expr{defaultPattern}, Gives: text,
		Kernel: compiling(compileDatePattern, func(_ *expr.Expr, pattern datePattern, v []any) (any, error) {
			return pattern.format(table.TimeOf(timestamp, v[0].(int64)*table.MicrosPerSecond)), nil
		}),
	})
}

var defaultPattern = expr.Text("yyyy-MM-dd HH:mm:ss")

// parsed is what to_date and to_timestamp mean: a cast, after reading by the pattern if there is one.
func parsed(args []*expr.Expr, to table.Type, mode expr.Mode) *expr.Expr {
	source := args[0]
	if len(args) == 2 {
		source = &expr.Expr{Kind: expr.Call, Name: "gettimestamp", Args: args, Mode: mode}
	} else if to.Kind == table.Date && !source.Type.IsTemporal() || source.Type.Kind == table.Boolean {
		source = Coerce(source, text, mode)
	}
	cast := source.CastTo(to)
	cast.Mode = mode
	return cast
}

func parseNullable(call *expr.Expr) bool { return call.Mode != expr.ANSI || anyNullable(call) }

func printGetTimestamp(call *expr.Expr, args []string, _ bool) string {
	return "gettimestamp(" + args[0] + ", " + args[1] + ", TimestampType, try_to_date, " + sessionZone + ", " +
		strconv.FormatBool(call.Mode == expr.ANSI) + ")"
}

func resolveParse(call *expr.Expr) (*expr.Expr, error) {
	if !call.Args[0].Type.IsTemporal() {
		if err := Expect(call, 0, text); err != nil {
			return nil, err
		}
	}
	return call, Expect(call, 1, text)
}

func parseByPattern(call *expr.Expr, pattern datePattern, v []any) (any, error) {
	written, isText := v[0].(string)
	if !isText {
		return Convert(v[0], call.Args[0].Type, timestamp, call.Mode)
	}
	if err := pattern.checkParses(); err != nil {
		return nil, err
	}
	if instant, ok := pattern.parse(written); ok {
		return instant, nil
	}
	return Raise(call, "CANNOT_PARSE_TIMESTAMP", "function.doesNotFitPattern", "value", written, "pattern", v[1])
}
