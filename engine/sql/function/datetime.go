package function

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	defineDatePart("year", func(days int64) int { year, _, _ := table.DateOf(days); return year })
	defineDatePart("quarter", func(days int64) int { _, month, _ := table.DateOf(days); return (month + 2) / 3 })
	defineDatePart("month", func(days int64) int { _, month, _ := table.DateOf(days); return month })
	defineDatePart("day dayofmonth", func(days int64) int { _, _, day := table.DateOf(days); return day })
	defineDatePart("dayofyear", dayOfYear)
	defineDatePart("dayofweek", func(days int64) int { return weekday(days+1) + 1 })
	defineDatePart("weekday", weekday)
	// A week belongs to the year of its Thursday.
	defineDatePart("weekofyear", func(days int64) int { return (dayOfYear(days+3-int64(weekday(days))) + 6) / 7 })
	defineClockPart("hour", func(seconds int64) int64 { return seconds / 3600 })
	defineClockPart("minute", func(seconds int64) int64 { return seconds / 60 % 60 })
	defineClockPart("second", func(seconds int64) int64 { return seconds % 60 })
	Define("extract", Definition{Least: 2, Most: 2, Resolve: resolveExtract})

	Define("date_add date_sub", Definition{
		Traits: strict, Least: 2, Most: 2, Gives: date, Resolve: resolveDateAdd,
		Kernel: addDays,
	})
	Define("datediff date_diff", Definition{Traits: strict, Takes: types(date, date), Gives: integer, Kernel: addDays})
	Define("add_months", Definition{
		Traits: strict, Takes: types(date, integer), Gives: date, Kernel: eachInteger(addMonths),
	})
	Define("last_day", Definition{
		Traits: strict, Takes: types(date), Gives: date,
		Kernel: eachInteger(func(days, _ int64) int64 {
			year, month, day := table.DateOf(days)
			return days + int64(table.MonthLength(year, month)-day)
		}),
	})
}

// addDays subtracts for any function but date_add.
func addDays(call *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
	sign := 2*int64(table.Bit(call.Name == "date_add")) - 1
	return onIntegers(call, args, func(day, days int64) int64 { return day + sign*days })
}

func defineDatePart(names string, part func(days int64) int) {
	Define(names, Definition{
		Traits: strict, Takes: types(date), Gives: integer,
		Kernel: eachInteger(func(days, _ int64) int64 { return int64(part(days)) }),
	})
}

// defineClockPart takes a function of the seconds that the clock shows since midnight.
func defineClockPart(name string, part func(seconds int64) int64) {
	Define(name, Definition{
		Traits: zoned(strict), Least: 1, Most: 1, Gives: integer,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) { return call, expectTime(call, 0) },
		Kernel: func(call *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
			zone := typeOf(call, 0).Zone
			return onIntegers(call, args, func(instant, _ int64) int64 {
				_, clock := table.SplitDay(zone.Local(instant))
				return part(clock / table.MicrosPerSecond)
			})
		},
	})
}

func dayOfYear(days int64) int {
	year, _, _ := table.DateOf(days)
	first, _ := table.Days(year, 1, 1)
	return int(days-first) + 1
}

// weekday counts from 0 for Monday. 1970 began on a Thursday.
func weekday(days int64) int { return int((days%7 + 10) % 7) }

// typeOf is an argument's type, in the zone of the call.
func typeOf(call *expr.Expr, place int) table.Type { return call.Args[place].Type.In(call.Zone) }

// expectTime takes a timestamp with or without a zone.
func expectTime(call *expr.Expr, place int) error {
	if call.Args[place].Type.Kind == table.TimestampNTZ {
		return nil
	}
	return Expect(call, place, timestamp)
}

// localOf gives what the clocks show at each date or timestamp of a type, in microseconds.
func localOf(t table.Type) func(value int64) int64 {
	if t.Kind == table.Date {
		return func(days int64) int64 { return days * table.MicrosPerDay }
	}
	return t.Zone.Local
}

// fromLocalOf is its inverse.
func fromLocalOf(t table.Type) func(local int64) int64 {
	if t.Kind == table.Date {
		return func(local int64) int64 { return table.FloorDiv(local, table.MicrosPerDay) }
	}
	return t.Zone.Instant
}

func toLocal(t table.Type, value int64) int64   { return localOf(t)(value) }
func fromLocal(t table.Type, local int64) int64 { return fromLocalOf(t)(local) }

func resolveExtract(call *expr.Expr) (*expr.Expr, error) {
	written, _ := call.Args[0].Value.(string)
	part, source := strings.ToLower(written), call.Args[1]
	if !slices.Contains([]string{"year", "quarter", "month", "day", "hour", "minute"}, part) {
		return nil, fault.Unsupported("function.extractPart", "part", part)
	}
	meaning, err := expand(call, datePart(part, source))
	if err != nil {
		return nil, err
	}
	return Replaceable("extract("+written+" FROM "+source.SQL()+")", meaning), nil
}

// datePart calls the function of that name, or its like for an interval.
func datePart(name string, source *expr.Expr) *expr.Expr {
	if _, isUnit := table.UnitNamed(name); isUnit && source.Type.IsInterval() {
		return expr.Apply(extractFromInterval+name+"s", source)
	}
	return expr.Apply(name, source)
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

func addMonths(days, months int64) int64 {
	year, month, day := table.DateOf(days)
	months += int64(month - 1)
	years := table.FloorDiv(months, 12)
	year, month = year+int(years), int(months-12*years)+1
	days, _ = table.Days(year, month, min(day, table.MonthLength(year, month)))
	return days
}
