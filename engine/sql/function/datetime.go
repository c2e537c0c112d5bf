package function

import (
	"strconv"
	"strings"
	"time"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// sessionZone is how plans print the session's time zone.
const sessionZone = "Some(UTC)"

func init() {
	defineDatePart("year", date, func(t time.Time) int { return t.Year() })
	defineDatePart("quarter", date, func(t time.Time) int { return int(t.Month()+2) / 3 })
	defineDatePart("month", date, func(t time.Time) int { return int(t.Month()) })
	defineDatePart("day dayofmonth", date, time.Time.Day)
	defineDatePart("dayofyear", date, time.Time.YearDay)
	defineDatePart("dayofweek", date, func(t time.Time) int { return int(t.Weekday()) + 1 })
	defineDatePart("weekday", date, func(t time.Time) int { return int(t.Weekday()+6) % 7 })
	defineDatePart("weekofyear", date, func(t time.Time) int { _, week := t.ISOWeek(); return week })
	defineDatePart("hour", timestamp, time.Time.Hour)
	defineDatePart("minute", timestamp, time.Time.Minute)
	defineDatePart("second", timestamp, time.Time.Second)
	Define("extract", Definition{Least: 2, Most: 2, Resolve: resolveExtract})

	Define("date_add date_sub", Definition{
		Traits: strict, Least: 2, Most: 2, Gives: date, Resolve: resolveDateAdd,
		Kernel: RowByRow(func(call *expr.Expr, v []any) (any, error) {
			if call.Name == "date_sub" {
				return v[0].(int64) - v[1].(int64), nil
			}
			return v[0].(int64) + v[1].(int64), nil
		}),
	})
	Define("datediff date_diff", Definition{
		Traits: strict, Takes: types(date, date), Gives: integer,
		Kernel: Total(func(v []any) any {
			return v[0].(int64) - v[1].(int64)
		}),
	})
	Define("add_months", Definition{
		Traits: strict, Takes: types(date, integer), Gives: date,
		Kernel: Total(func(v []any) any {
			return addMonths(v[0].(int64), int(v[1].(int64)))
		}),
	})
	Define("last_day", Definition{Traits: strict, Takes: types(date), Gives: date, Kernel: Total(func(v []any) any {
		return addMonths(truncateDate(v[0].(int64), "month").(int64), 1) - 1
	})})
	Define("trunc", Definition{
		Traits: expr.Traits{Strict: true, Nullable: always}, Takes: types(date, text), Gives: date,
		Kernel: Total(func(v []any) any {
			return truncateDate(v[0].(int64), strings.ToLower(v[1].(string)))
		}),
	})
	Define("date_trunc", Definition{
		Traits: printed(partial, spelled("", "", sessionZone)), Takes: types(text, timestamp), Gives: timestamp,
		Kernel: Total(truncateTimestamp),
	})
	Define("interval", Definition{Traits: expr.Traits{Print: printInterval}, Least: 2, Most: 2})
	// A timestamp plus microseconds, then months.
	Define("timestamp_shift", Definition{
		Traits: strict, Least: 3, Most: 3, Gives: timestamp,
		Kernel: Total(func(v []any) any {
			days := table.FloorDiv(v[0].(int64), table.MicrosPerDay)
			return v[0].(int64) + v[1].(int64) + (addMonths(days, int(v[2].(int64)))-days)*table.MicrosPerDay
		}),
	})
}

func defineDatePart(names string, from table.Type, part func(time.Time) int) {
	traits := strict
	if from.Kind == table.Timestamp {
		traits.Print = spelled("", "", sessionZone)
	}
	Define(names, Definition{Traits: traits, Takes: types(from), Gives: integer, Kernel: Total(func(v []any) any {
		return int64(part(table.TimeOf(from, v[0].(int64))))
	})})
}

func resolveExtract(call *expr.Expr) (*expr.Expr, error) {
	part, _ := call.Args[0].Value.(string)
	switch part {
	case "year", "quarter", "month", "day", "hour", "minute":
		meaning, err := expand(call, expr.Apply(part, call.Args[1]))
		if err != nil {
			return nil, err
		}
		return Replaceable("extract("+strings.ToUpper(part)+" FROM "+call.Args[1].SQL()+")", meaning), nil
	}
	return nil, fault.Unsupported("function.extractPart", "part", part)
}

func resolveDateAdd(call *expr.Expr) (*expr.Expr, error) {
	if err := Expect(call, 0, date); err != nil {
		return nil, err
	}
	switch days := call.Args[1]; {
	case days.Type.Kind == table.Null || days.Type.Kind == table.String && (call.Mode != expr.Legacy || days.Constant()):
		call.Args[1] = Coerce(days, integer, expr.ANSI)
	case !days.Type.IsIntegral() || days.Type.Kind == table.Long:
		return nil, WrongInput(call, 1, message.Verbatim("INT"))
	}
	return call, nil
}

func addMonths(days int64, months int) int64 {
	year, month, day := table.TimeOf(date, days).Date()
	last := time.Date(year, month+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	return last.Unix()/table.SecondsPerDay - int64(max(0, last.Day()-day))
}

func truncateDate(days int64, unit string) any {
	day := table.TimeOf(date, days)
	switch unit {
	case "year", "yyyy", "yy":
		return days - int64(day.YearDay()-1)
	case "quarter":
		return addMonths(days-int64(day.Day()-1), -int(day.Month()-1)%3)
	case "month", "mon", "mm":
		return days - int64(day.Day()-1)
	case "week":
		return days - int64(day.Weekday()+6)%7
	}
	return nil
}

var unitMicros = map[string]int64{
	"microsecond": 1, "millisecond": 1e3, "second": 1e6, "minute": 60e6, "hour": 3600e6, "day": table.MicrosPerDay,
}

func truncateTimestamp(v []any) any {
	unit, instant := strings.ToLower(v[0].(string)), v[1].(int64)
	if unit == "dd" {
		unit = "day"
	}
	if size, ok := unitMicros[unit]; ok {
		return table.FloorDiv(instant, size) * size
	}
	if days, ok := truncateDate(table.FloorDiv(instant, table.MicrosPerDay), unit).(int64); ok {
		return days * table.MicrosPerDay
	}
	return nil
}

// Intervals are not values here: one lives only until it is added to a date or a timestamp.

var errLoneInterval = fault.Unsupported("function.strayInterval")

func isInterval(e *expr.Expr) bool { return e.Is("interval") }

func intervalOf(e *expr.Expr) (count int64, unit string) {
	count, _ = e.Args[0].Value.(int64)
	unit, _ = e.Args[1].Value.(string)
	if unit == "week" {
		return 7 * count, "day"
	}
	return count, unit
}

func printInterval(call *expr.Expr, _ []string, _ bool) string {
	count, unit := intervalOf(call)
	digits := strconv.FormatInt(count, 10)
	if len(digits) == 1 && unitMicros[unit] != 0 && unit != "day" {
		digits = "0" + digits
	}
	return "INTERVAL '" + digits + "' " + strings.ToUpper(unit)
}

// resolveDateArithmetic gives nil for arithmetic on anything but dates, timestamps and intervals.
func resolveDateArithmetic(call *expr.Expr) (*expr.Expr, error) {
	base, amount := call.Args[0], call.Args[1]
	if call.Name == "+" && (isInterval(base) || amount.Type.Kind == table.Date && base.Type.Kind != table.Date) {
		base, amount = amount, base
	}
	switch {
	case !call.Is("+", "-"):
		return nil, nil
	case isInterval(amount) && base.Type.IsTemporal():
		return shiftByInterval(call, base, amount)
	case isInterval(amount) || isInterval(base):
		return nil, errLoneInterval
	case call.Name == "-" && (amount.Type.IsTemporal() || base.Type.IsTemporal() && !amount.Type.IsNumeric()):
		return nil, fault.Unsupported("function.subtractingDates")
	case base.Type.Kind == table.Date:
		return expand(call, expr.Apply(map[string]string{"+": "date_add", "-": "date_sub"}[call.Name], base, amount))
	}
	return nil, nil
}

func shiftByInterval(call, base, interval *expr.Expr) (*expr.Expr, error) {
	count, unit := intervalOf(interval)
	name := base.SQL() + " " + call.Name + " " + interval.SQL()
	if call.Name == "-" {
		count = -count
	}
	months := count * map[string]int64{"month": 1, "year": 12}[unit]
	var meaning *expr.Expr
	switch {
	case unit != "month" && unit != "year" && unitMicros[unit] == 0:
		return nil, fault.New("PARSE_SYNTAX_ERROR", "function.unknownIntervalUnit", "unit", unit)
	case base.Type.Kind == table.Date && unit == "day":
		meaning = Call("date_add", base, expr.Integer(count))
		days := "extractansiintervaldays(" + interval.SQL() + ")"
		name = "date_add(" + base.SQL() + ", " + map[string]string{"+": days, "-": "(- " + days + ")"}[call.Name] + ")"
	case base.Type.Kind == table.Date && unitMicros[unit] == 0:
		meaning = Call("add_months", base, expr.Integer(months))
	default:
		micros := expr.Integer(count * unitMicros[unit])
		meaning = Call("timestamp_shift", Coerce(base, timestamp, call.Mode), micros, expr.Integer(months))
	}
	return Replaceable(name, meaning), nil
}
