package function

import (
	"cmp"
	"math"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Moving dates and timestamps by intervals, and measuring between them.

// TimeAdd and TimeDifference are what + and - become on dates and timestamps. No query can write their names.
const TimeAdd, TimeDifference = "time-add", "time-difference"

func init() {
	withZone := expr.Traits{Strict: true, Zoned: true, Nullable: nullableIfTried}
	Define(TimeAdd, Definition{
		Traits: printed(withZone, between("+", "", "")), Least: 2, Most: 2, Kernel: addIntervals,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			call.Type = call.Args[0].Type
			return call, nil
		},
	})
	Define(TimeDifference, Definition{
		Traits: printed(withZone, between("-", "(", ")")), Least: 2, Most: 2,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			if call.Type = table.IntervalType(table.Day, table.Second); call.Args[0].Type.Kind == table.Date {
				call.Type.End = table.Day
			}
			return call, nil
		},
		// As in Spark, this is the difference of the clocks: a day on which they change still has 24 hours.
		Kernel: func(call *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
			local := localOf(typeOf(call, 0))
			return onIntegers(call, args, func(end, start int64) int64 { return local(end) - local(start) })
		},
	})
	Define("timestampadd", Definition{
		Traits: zoned(strict), Least: 3, Most: 3, Resolve: resolveWithUnit, Kernel: RowByRow(timestampAdd),
	})
	Define("timestampdiff", Definition{
		Traits: zoned(strict), Takes: types(text, timestamp, timestamp), Gives: long, Resolve: resolveWithUnit,
		Kernel: RowByRow(timestampDiff),
	})
}

// resolveDateArithmetic is Spark's ResolveBinaryArithmetic. It gives nil where the usual rules apply.
func resolveDateArithmetic(call *expr.Expr) (*expr.Expr, error) {
	for i, arg := range call.Args {
		// A NULL is an interval if it is added to a time, and otherwise another time.
		if other := call.Args[1-i].Type; arg.Type.Kind == table.Null && other.IsTemporal() && call.Is("+", "-") {
			if call.Is("+") {
				other = table.IntervalType(table.Day, table.Second)
			}
			call.Args[i] = Coerce(arg, other, call.Mode)
		}
	}
	a, b := call.Args[0].Type, call.Args[1].Type
	if call.Is("+") && !b.IsInterval() && (a.IsInterval() || b.Kind == table.Date && a.Kind != table.Date) ||
		call.Is("*") && b.IsInterval() && !a.IsInterval() {
		call.Args[0], call.Args[1], a, b = call.Args[1], call.Args[0], b, a
	}
	var err error
	switch {
	case call.Is("div") && (a.IsInterval() || a.Kind == table.Null && b.IsInterval()):
		call.Type = long
		return call, matchOperands(call)
	case call.Is("*", "/") && a.IsInterval():
		err = expectNumber(call, 1)
	case !call.Is("+", "-"):
		return nil, nil
	case a.IsInterval() && b.IsInterval() && a.Kind != b.Kind && (call.Is("+") || b.Kind == table.DayTime):
		return nil, WrongInput(call, 0, message.Verbatim(timestamp.SQL()))
	case b.IsInterval() && (a.IsInterval() || a.Kind == table.Null), a.IsInterval() && b.Kind == table.Null:
		err = matchOperands(call)
	case b.IsInterval():
		return addInterval(call)
	case call.Is("-") && (b.IsTemporal() || a.Kind == table.Timestamp || a.Kind == table.TimestampNTZ ||
		a.Kind == table.Date && b.Kind == table.String):
		return subtractTimes(call)
	case a.Kind == table.Date:
		return expand(call, expr.Apply(map[string]string{"+": "date_add", "-": "date_sub"}[call.Name], call.Args...))
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return expand(call, expr.Apply(intervalArithmetic+call.Name, call.Args...))
}

func subtractTimes(call *expr.Expr) (*expr.Expr, error) {
	a, b := call.Args[0].Type, call.Args[1].Type
	common := table.Type{Kind: table.Date}
	switch {
	case a.Kind == table.TimestampNTZ || b.Kind == table.TimestampNTZ:
		common = localTime
	case a.Kind == table.Timestamp || b.Kind == table.Timestamp:
		common = timestamp
	case b.Kind == table.String && call.Mode == expr.Legacy:
		return expand(call, expr.Apply("date_sub", call.Args...))
	}
	if call.Mode == expr.Legacy && common.Kind != table.Date && (a.Kind == table.String || b.Kind == table.String) {
		return nil, WrongInput(call, int(table.Bit(b.Kind == table.String)), message.Verbatim(common.SQL()))
	}
	if err := cmp.Or(Expect(call, 0, common), Expect(call, 1, common)); err != nil {
		return nil, err
	}
	return expand(call, expr.Apply(TimeDifference, call.Args...))
}

func addInterval(call *expr.Expr) (*expr.Expr, error) {
	base, amount := call.Args[0], call.Args[1]
	name := base.SQL() + " " + call.Name + " " + amount.SQL()
	byDays := base.Type.Kind == table.Date && amount.Type.End == table.Day
	if byDays {
		amount = expr.Apply(extractFromInterval+"days", amount)
	}
	if call.Is("-") {
		amount = expr.Apply("negative", amount)
	}
	switch isMonths := call.Args[1].Type.Kind == table.YearMonth; {
	case byDays:
		return expand(call, expr.Apply("date_add", base, amount))
	case isMonths && !base.Type.IsTemporal():
		return nil, Mismatch("BINARY_OP_DIFF_TYPES", call, "function.operandsDiffer",
			"left", base.Type.SQL(), "right", call.Args[1].Type.SQL())
	case !isMonths:
		if err := expectTime(call, 0); err != nil {
			return nil, err
		}
	}
	moved, err := expand(call, expr.Apply(TimeAdd, call.Args[0], amount))
	if err != nil {
		return nil, err
	}
	if base.Type.Kind == table.String {
		moved = Coerce(moved, text, call.Mode)
	}
	named := Replaceable(name, moved)
	named.Shown = moved.String()
	return named, nil
}

// move adds months or microseconds. Months and whole days go by the calendar, and the rest by elapsed time.
func move(t table.Type, value, amount int64, isMonths bool) int64 {
	if !isMonths && t.Zone == nil && t.Kind != table.Date {
		return value + amount
	}
	local := toLocal(t, value)
	days, rest := amount/table.MicrosPerDay, amount%table.MicrosPerDay
	if isMonths {
		today := fromLocal(date, local)
		days, rest = addMonths(today, amount)-today, 0
	}
	if t.Kind == table.Date {
		return value + days
	}
	return t.Zone.Moved(value, local+days*table.MicrosPerDay) + rest
}

func addIntervals(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	times, amounts, out := Int64s(args[0]), Int64s(args[1]), make([]int64, rows)
	t, valid, isMonths := typeOf(call, 0), table.ValidInAll(args...), args[1].Type.Kind == table.YearMonth
	for row := range out {
		if !valid.Has(row) {
			continue
		}
		if out[row] = move(t, times[row], amounts[row], isMonths); overflows(times[row], amounts[row], out[row]) {
			if valid.Clear(row, rows); call.Mode != expr.Try {
				return nil, errTimeOverflow(call)
			}
		}
	}
	return integerColumn(t, out, valid), nil
}

// overflows tells whether a move ended far on the wrong side of its start.
func overflows(start, amount, end int64) bool {
	distance := float64(end) - float64(start)
	return math.Abs(distance) > table.MicrosPerDay && distance > 0 != (amount > 0)
}

func errTimeOverflow(call *expr.Expr) error {
	return fault.New("DATETIME_OVERFLOW", "function.intervalOverflow", "call", call.SQL())
}

func unitOf(call *expr.Expr) (_ table.Unit, size int64, ok bool) {
	name, _ := call.Args[0].Value.(string)
	return TimeUnit(strings.ToLower(name))
}

func resolveWithUnit(call *expr.Expr) (*expr.Expr, error) {
	if _, _, ok := unitOf(call); !ok {
		return nil, fault.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "function.unknownIntervalUnit",
			"unit", call.Args[0].SQL())
	}
	if call.Is("timestampdiff") {
		return call, nil
	}
	err := cmp.Or(Expect(call, 1, long), expectTime(call, 2))
	call.Type = call.Args[2].Type
	return call, err
}

func timestampAdd(call *expr.Expr, v []any) (any, error) {
	unit, size, _ := unitOf(call)
	count, start := v[1].(int64), v[2].(int64)
	end := start + count*size
	if unit <= table.Day {
		end = move(typeOf(call, 2), start, count*size, unit < table.Day)
	}
	if count*size/size != count || overflows(start, count, end) {
		return nil, errTimeOverflow(call)
	}
	return end, nil
}

// timestampDiff counts whole units between what the clocks show.
func timestampDiff(call *expr.Expr, v []any) (any, error) {
	unit, size, _ := unitOf(call)
	start, end := call.Zone.Local(v[1].(int64)), call.Zone.Local(v[2].(int64))
	if unit >= table.Day {
		return (end - start) / size, nil
	}
	days := fromLocal(date, start) + (end-start)/table.MicrosPerDay
	place := func(days int64) int64 {
		year, month, day := table.TimeOf(date, days).Date()
		return int64(32*(12*year+int(month)) + day)
	}
	return (place(days) - place(fromLocal(date, start))) / 32 / size, nil
}

// resolveTimeSequence takes dates or timestamps, and an interval, which is a day if it is left out.
func resolveTimeSequence(call *expr.Expr, common table.Type) (*expr.Expr, error) {
	if len(call.Args) > 2 && !call.Args[2].Type.IsInterval() {
		return nil, Mismatch("SEQUENCE_WRONG_INPUT_TYPES", call, "function.wrongArgument",
			"place", 3, "wanted", message.Verbatim("INTERVAL"), "type", call.Args[2].Type.SQL())
	}
	call.Args[0], call.Args[1] = Coerce(call.Args[0], common, call.Mode), Coerce(call.Args[1], common, call.Mode)
	call.Type = table.ArrayType(common, false)
	return call, nil
}

// timeSequence counts each step from the start, so that a series of months keeps to the end of the month.
func timeSequence(call *expr.Expr, v []any) (any, error) {
	t, start, stop := typeOf(call, 0), v[0].(int64), v[1].(int64)
	step, isMonths := int64(1-2*table.Bit(stop < start))*table.MicrosPerDay, false
	if len(v) > 2 {
		step, isMonths = v[2].(int64), call.Args[2].Type.Kind == table.YearMonth
	}
	switch {
	case t.Kind == table.Date && !isMonths && step%table.MicrosPerDay != 0:
		return nil, fault.Unsupported("function.sequenceType")
	case start == stop:
		return []any{start}, nil
	case step == 0 || step > 0 != (stop > start):
		return nil, errBoundaries(start, stop, step)
	}
	var times []any
	days, rest := step/table.MicrosPerDay*table.MicrosPerDay, step%table.MicrosPerDay
	if isMonths {
		days, rest = step, 0
	}
	if steps := (float64(stop) - float64(start)) / float64(step); !isMonths && steps >= MaxElements {
		return nil, errTooLong
	}
	for i := int64(0); i < MaxElements; i++ {
		next := move(t, start, i*days, isMonths) + i*rest
		if next != stop && next > stop == (step > 0) {
			return times, nil
		}
		times = append(times, next)
	}
	return nil, errTooLong
}
