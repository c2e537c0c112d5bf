package function

import (
	"math"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

var datePartFunctions = map[string]string{
	"y": "year", "years": "year", "mon": "month", "months": "month",
	"week": "weekofyear", "w": "weekofyear", "weeks": "weekofyear",
	"d": "day", "days": "day", "dow": "dayofweek", "dayofweek": "dayofweek", "doy": "dayofyear",
	"h": "hour", "hours": "hour",
	"m": "minute", "min": "minute", "minutes": "minute",
}

func init() {
	Define("months_between", Definition{
		Traits: zoned(strict), Takes: types(timestamp, timestamp, boolean), Defaults: []*expr.Expr{expr.Bool(true)},
		Gives: double, Kernel: RowByRow(monthsBetween),
	})
	Define("next_day", Definition{Traits: partial, Takes: types(date, text), Gives: date, Kernel: RowByRow(nextDay)})
	Define("make_date", Definition{
		Traits: expr.Traits{
			Strict:   true,
			Nullable: func(call *expr.Expr) bool { return call.Mode != expr.ANSI || anyNullable(call) },
		},
		Takes: types(integer, integer, integer), Gives: date, Kernel: RowByRow(makeDate),
	})
	Define("dateadd", Definition{Least: 2, Most: 2, Resolve: func(call *expr.Expr) (*expr.Expr, error) {
		call.Name = "date_add"
		return Resolve(call, call.Mode)
	}})
	Define("date_part datepart", Definition{Least: 2, Most: 2, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		part, _ := args[0].Value.(string)
		if name, ok := datePartFunctions[strings.ToLower(part)]; ok {
			return datePart(name, args[1])
		}
		return expr.Apply("extract", expr.Text(strings.ToLower(part)), args[1])
	})})
	defineSimple("dayname", types(date), text, func(v []any) any { return table.TimeOf(date, v[0].(int64)).Format("Mon") })
	defineSimple("monthname", types(date), text, func(v []any) any {
		return table.TimeOf(date, v[0].(int64)).Format("Jan")
	})
	Define("unix_date", Definition{
		Traits: strict, Takes: types(date), Gives: integer, Resolve: uncast,
		Kernel: eachInteger(func(days, _ int64) int64 { return days }),
	})
	defineSimple("date_from_unix_date", types(integer), date, func(v []any) any { return v[0] })
	for unit, micros := range map[string]int64{"seconds": table.MicrosPerSecond, "millis": 1000, "micros": 1} {
		Define("unix_"+unit, Definition{
			Traits: strict, Takes: types(timestamp), Gives: long, Resolve: uncast,
			Kernel: eachInteger(func(instant, _ int64) int64 { return table.FloorDiv(instant, micros) }),
		})
		Define("timestamp_"+unit, Definition{
			Traits: strict, Least: 1, Most: 1, Gives: timestamp, Resolve: onWholeNumber,
			Kernel: RowByRow(func(call *expr.Expr, v []any) (any, error) {
				if count := v[0].(int64); max(count, -count) <= math.MaxInt64/micros {
					return count * micros, nil
				}
				return nil, fault.Unsupported("function.numberTooLarge", "function", call.Name)
			}),
		})
	}
}

func onWholeNumber(call *expr.Expr) (*expr.Expr, error) {
	if !call.Args[0].Type.IsIntegral() {
		return nil, fault.Unsupported("function.notWholeNumber", "function", call.Name)
	}
	return call, nil
}

// monthsBetween counts whole months between the same or the last days of two months,
// and otherwise takes a month as 31 days.
func monthsBetween(call *expr.Expr, v []any) (any, error) {
	t := typeOf(call, 0)
	a, b := placeInMonth(t.Zone, v[0].(int64)), placeInMonth(t.Zone, v[1].(int64))
	months := float64(a.month - b.month)
	if a.day == b.day || a.isLastDay && b.isLastDay {
		return months, nil
	}
	months += float64(int64(a.day-b.day)*table.SecondsPerDay+a.seconds-b.seconds) / (31 * table.SecondsPerDay)
	if v[2] == true {
		return math.Floor(float64(months*1e8)+0.5) / 1e8, nil
	}
	return months, nil
}

// inMonth counts months from the year 0. Its seconds are those since midnight, which on a day when the clocks change
// are not what they show.
type inMonth struct {
	month, day int
	isLastDay  bool
	seconds    int64
}

func placeInMonth(zone *table.Zone, instant int64) inMonth {
	days, _ := table.SplitDay(zone.Local(instant))
	year, month, day := table.DateOf(days)
	seconds := (instant - zone.Instant(days*table.MicrosPerDay)) / table.MicrosPerSecond
	return inMonth{12*year + month, day, day == table.MonthLength(year, month), seconds}
}

func nextDay(call *expr.Expr, v []any) (any, error) {
	day, written := v[0].(int64), strings.ToLower(v[1].(string))
	for ahead := int64(1); ahead <= 7; ahead++ {
		name := strings.ToLower(table.TimeOf(date, day+ahead).Weekday().String())
		if slices.Contains([]string{name, name[:2], name[:3]}, written) {
			return day + ahead, nil
		}
	}
	return Raise(call, "ILLEGAL_DAY_OF_WEEK", "function.notDayOfWeek", "value", v[1])
}

func makeDate(call *expr.Expr, v []any) (any, error) {
	if days, ok := table.Days(int(v[0].(int64)), int(v[1].(int64)), int(v[2].(int64))); ok {
		return days, nil
	}
	return Raise(call, "DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "function.noSuchDate",
		"day", v[2], "month", v[1], "year", v[0])
}
