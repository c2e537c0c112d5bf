package function

import (
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	Define("trunc", Definition{
		Traits: expr.Traits{Strict: true, Nullable: always}, Takes: types(date, text), Gives: date,
		Kernel: truncating(1, func(_ *table.Zone, unit string) truncation { return dateTruncation(unit) }),
	})
	Define("date_trunc", Definition{
		Traits: zoned(partial), Takes: types(text, timestamp), Gives: timestamp, Kernel: truncating(0, timeTruncation),
	})
}

// A truncation goes back to the start of some unit. It is nil for a unit that is not known, which gives NULL.
type truncation func(time int64) int64

// truncating takes the unit from one of two arguments, and looks it up only once if it is a literal.
func truncating(place int, truncationTo func(zone *table.Zone, unit string) truncation) Kernel {
	general := RowByRow(func(call *expr.Expr, v []any) (any, error) {
		if truncate := truncationTo(call.Zone, strings.ToLower(v[place].(string))); truncate != nil {
			return truncate(v[1-place].(int64)), nil
		}
		return nil, nil
	})
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		unit, _ := call.Args[place].Value.(string)
		if truncate := truncationTo(call.Zone, strings.ToLower(unit)); truncate != nil {
			return eachInteger(func(time, _ int64) int64 { return truncate(time) })(call, args[1-place:][:1], rows)
		}
		return general(call, args, rows)
	}
}

var truncatedMonths = map[string]int{"year": 12, "yyyy": 12, "yy": 12, "quarter": 3, "month": 1, "mon": 1, "mm": 1}

func dateTruncation(unit string) truncation {
	if months := truncatedMonths[unit]; months > 0 {
		return func(days int64) int64 {
			year, month, _ := table.DateOf(days)
			days, _ = table.Days(year, month-int(uint(month-1)%uint(months)), 1)
			return days
		}
	} else if unit == "week" {
		return func(days int64) int64 { return days - int64(weekday(days)) }
	}
	return nil
}

func timeTruncation(zone *table.Zone, unit string) truncation {
	if truncateDate := dateTruncation(unit); truncateDate != nil {
		return func(instant int64) int64 {
			days, _ := table.SplitDay(zone.Local(instant))
			return zone.Instant(truncateDate(days) * table.MicrosPerDay)
		}
	} else if unit == "dd" {
		unit = "day"
	}
	if _, size, ok := TimeUnit(unit); ok {
		return func(instant int64) int64 { return zone.Moved(instant, table.FloorDiv(zone.Local(instant), size)*size) }
	}
	return nil
}
