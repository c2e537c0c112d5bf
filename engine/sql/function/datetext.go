package function

import (
	"strconv"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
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
	for name, to := range map[string]table.Type{"ltz": timestamp, "ntz": localTime} {
		Define("to_timestamp_"+name, Definition{
			Least: 1, Most: 2,
			Resolve: Means(func(args []*expr.Expr) *expr.Expr { return parsed(args, to, expr.Legacy) }),
		})
	}
	Define("gettimestamp "+getLocalTime, Definition{
		Traits: expr.Traits{Strict: true, Zoned: true, Nullable: parseNullable, Print: printGetTimestamp},
		Least:  2, Most: 2, Gives: timestamp,
		Resolve: resolveParse, Kernel: parsing(1),
	})
	Define("unix_timestamp to_unix_timestamp", Definition{
		Traits: expr.Traits{Strict: true, Zoned: true, Nullable: parseNullable, Print: printUnixTimestamp},
		Least:  1, Most: 2, Defaults: []*expr.Expr{defaultPattern}, Gives: long,
		Resolve: resolveParse,
		Kernel:  parsing(table.MicrosPerSecond),
	})
	Define("date_format", Definition{
		Traits: zoned(strict), Takes: types(timestamp, text), Gives: text, Kernel: formatting(1),
	})
	Define("from_unixtime", Definition{
		Traits: zoned(partial), Takes: types(long, text), Defaults: []*expr.Expr{defaultPattern}, Gives: text,
		Kernel: formatting(table.MicrosPerSecond),
	})
}

// getLocalTime is gettimestamp for a timestamp without a zone.
const getLocalTime = "gettimestamp-ntz"

var defaultPattern = expr.Text("yyyy-MM-dd HH:mm:ss")

// parsed is what to_date and to_timestamp mean: a cast, after reading by the pattern if there is one.
func parsed(args []*expr.Expr, to table.Type, mode expr.Mode) *expr.Expr {
	source := args[0]
	if len(args) == 2 {
		source = &expr.Expr{Kind: expr.Call, Name: "gettimestamp", Args: args, Mode: mode}
		if to.Kind == table.TimestampNTZ {
			source.Name = getLocalTime
		}
	} else if to.Kind == table.Date && !source.Type.IsTemporal() ||
		source.Type.Kind == table.Boolean || source.Type.Kind == table.Binary || source.Type.IsInterval() {
		source = Coerce(source, text, mode)
	}
	cast := source.CastTo(to)
	cast.Mode = mode
	return cast
}

func parseNullable(call *expr.Expr) bool { return call.Mode != expr.ANSI || anyNullable(call) }

func printGetTimestamp(call *expr.Expr, args []string, _ bool) string {
	gives := "TimestampType, try_to_date"
	if call.Is(getLocalTime) {
		gives = "TimestampNTZType, try_to_timestamp"
	}
	fails := strconv.FormatBool(call.Mode == expr.ANSI)
	return spelled("gettimestamp", "", gives, printZone(call), fails)(call, args, false)
}

func printUnixTimestamp(call *expr.Expr, args []string, sql bool) string {
	return spelled("", "", printZone(call), strconv.FormatBool(call.Mode == expr.ANSI))(call, args, sql)
}

func resolveParse(call *expr.Expr) (*expr.Expr, error) {
	if call.Is(getLocalTime) {
		if call.Type = localTime; call.Args[0].Type.IsTemporal() {
			return nil, fault.Unsupported("function.patternForTime")
		}
	}
	if t := call.Args[0].Type; (t.Kind == table.Binary || t.IsInterval()) && call.Type.Kind == table.Long {
		return nil, WrongInput(call, 0, message.Or([]string{"STRING", "DATE", "TIMESTAMP"}))
	} else if !t.IsTemporal() {
		if err := Expect(call, 0, text); err != nil {
			return nil, err
		}
	}
	return call, Expect(call, 1, text)
}

// formatting writes instants that are counted in units of so many microseconds.
func formatting(unit int64) Kernel {
	return func(call *expr.Expr, args []*table.Column, _ int) (_ *table.Column, err error) {
		instants, patterns, isFixed := Int64s(args[0]), args[1].Strings(), call.Args[1].Kind == expr.Literal
		var pattern datePattern
		var written string
		formatted := buildText(args, func(out []byte, row int) []byte {
			if err == nil && (pattern == nil || !isFixed && patterns.At(row) != written) {
				written = patterns.At(row)
				pattern, err = compileDatePattern(written)
			}
			return pattern.appendTo(out, call.Zone.Local(instants[row]*unit))
		})
		return formatted, err
	}
}

// parsing gives instants in such units. Texts that fit a fixed pattern take a shortcut, and so do timestamps.
func parsing(unit int64) Kernel {
	general := compiling(compileDatePattern, func(call *expr.Expr, pattern datePattern, v []any) (any, error) {
		instant, err := parseByPattern(call, pattern, v)
		if instant == nil {
			return nil, err
		}
		return instant.(int64) / unit, nil
	})
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		written, isFixed := call.Args[1].Value.(string)
		pattern, err := compileDatePattern(written)
		switch from := args[0].Type; {
		case !isFixed || err != nil || pattern.checkParses() != nil:
		case from.Kind == table.Timestamp:
			return onIntegers(call, args[:1], func(instant, _ int64) int64 { return instant / unit })
		case from.Kind == table.String:
			texts, zone := args[0].Strings(), zoneOfParse(call)
			return withShortcut(call, args, func(row int) (int64, bool) {
				local, ok := pattern.parse(texts.At(row))
				if !ok {
					return 0, false
				}
				return zone.Instant(local) / unit, true
			}, general)
		}
		return general(call, args, rows)
	}
}

func zoneOfParse(call *expr.Expr) *table.Zone {
	if call.Is(getLocalTime) {
		return nil
	}
	return call.Zone
}

func parseByPattern(call *expr.Expr, pattern datePattern, v []any) (any, error) {
	written, isText := v[0].(string)
	if call.Args[0].Type.Kind == table.Date {
		return call.Zone.Instant(toLocal(date, v[0].(int64))), nil
	} else if !isText {
		// Spark takes a time without a zone for one in UTC here.
		return v[0], nil
	}
	if err := pattern.checkParses(); err != nil {
		return nil, err
	}
	if local, ok := pattern.parse(written); ok {
		return zoneOfParse(call).Instant(local), nil
	}
	return Raise(call, "CANNOT_PARSE_TIMESTAMP", "function.doesNotFitPattern", "value", written, "pattern", v[1])
}
