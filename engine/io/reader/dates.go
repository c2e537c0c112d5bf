package reader

import (
	"strings"

	"joinlab/engine/data/table"
)

// dateOrder says which of a date's three numbers is the year, the month and the day.
type dateOrder struct {
	name             string
	year, month, day int
}

var dateOrders = [...]dateOrder{{"ymd", 0, 1, 2}, {"dmy", 2, 1, 0}, {"mdy", 2, 0, 1}}

// A set of orders has a bit for each of dateOrders.
const (
	yearFirst = 1 << iota
	dayFirst
	monthFirst
	anyOrder = yearFirst | dayFirst | monthFirst
)

// calendarDate is a date's numbers as they were written, before their order is known.
type calendarDate struct {
	numbers   [3]int16
	shortYear bool
}

// writtenDate adds what its spelling says.
type writtenDate struct {
	calendarDate
	// orders are those that its form allows.
	orders    uint8
	separator byte
	// clock is the text after the date.
	clock string
}

var monthNames = strings.Fields("january february march april may june july august september october november december")

// cutDatePart reads a number or the name of a month. A name has no digits.
func cutDatePart(text string) (value int16, digits int, rest string) {
	for digits < len(text) && digits < 5 && text[digits]-'0' <= 9 {
		value = value*10 + int16(text[digits]-'0')
		digits++
	}
	if digits > 0 {
		return value, digits, text[digits:]
	}
	letters := 0
	for letters < len(text) && text[letters]|0x20-'a' < 26 {
		letters++
	}
	for month, name := range monthNames {
		if (letters == 3 || letters == len(name)) && strings.EqualFold(text[:letters], name[:letters]) {
			return int16(month + 1), 0, text[letters:]
		}
	}
	return 0, -1, text
}

// splitDate reads 2024-01-31, 31/1/24, 31.01.2024, 31 Jan 2024, Jan 31, 2024 and their like.
func splitDate(text string) (date writtenDate, ok bool) {
	var digits [3]int
	var separators [2]byte
	for i := range digits {
		date.numbers[i], digits[i], text = cutDatePart(text)
		if digits[i] < 0 || digits[i] == 3 || digits[i] > 4 || i < 2 && text == "" {
			return date, false
		}
		if i < 2 {
			if digits[0] == 0 && strings.HasPrefix(text, ", ") {
				text = text[1:]
			}
			separators[i], text = text[0], text[1:]
		}
	}
	named, separator := digits[0] == 0 || digits[1] == 0, separators[0]
	switch {
	case separator != separators[1], digits[1] == 4, digits[2] == 0, digits[0]+digits[1] == 0, digits[0]+digits[2] == 8:
		return date, false
	case separator != '-' && separator != '/' && separator != '.' && (separator != ' ' || !named):
		return date, false
	case digits[0] == 4:
		date.orders = yearFirst
	case digits[2] == 1:
		return date, false
	case digits[0] == 2 && digits[2] == 2:
		date.orders = anyOrder
	default:
		date.orders = dayFirst | monthFirst
	}
	if digits[0] == 0 {
		date.orders &= monthFirst
	} else if digits[1] == 0 {
		date.orders &^= monthFirst
	}
	if date.shortYear, date.clock = digits[0] != 4 && digits[2] != 4, text; !named {
		date.separator = separator
	}
	return date, text == "" || (text[0] == ' ' || text[0] == 'T') && strings.Contains(text, ":")
}

// monthDays is by the month's number, in a year that is no leap year.
var monthDays = [...]uint64{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// isoDates reads the cells that start as 2024-01-31 does, and leaves the year 0 for the others.
// It tells whether each is missing, or is such a date and no more.
func isoDates(text string, cells []cell, dates []calendarDate) (areAll bool) {
	areAll = true
	for i := range dates[:len(cells)] {
		c := &cells[i]
		if c.missing() {
			continue
		} else if c.end-c.start < 10 || int(c.end) > len(text) {
			areAll = false
			continue
		}
		first, last := wordAt(text, int(c.start)), wordAt(text, int(c.start)+2)
		word := first&0xffffffff | first>>8&0xffff_00000000 | last&0xffff0000_00000000
		pairs := word & (lowBits * 0x0f) * (10<<8 + 1) >> 8
		year, month, day := pairs&0xff*100+pairs>>16&0xff, pairs>>32&0xff, pairs>>48&0xff

		if first&0xff0000ff_00000000 != 0x2d00002d_00000000 || leadingDigits(word) < 8 || year == 0 || month > 12 ||
			day-1 >= monthDays[month] && (month != 2 || day != 29 || year%4 != 0 || year%100 == 0) {
			areAll = false
			continue
		}
		numbers := &dates[i].numbers
		numbers[0], numbers[1], numbers[2], areAll = int16(year), int16(month), int16(day), areAll && c.end-c.start == 10
	}
	return areAll
}

// yearOf makes years of two digits run from 1969 to 2068, as POSIX does.
func (o *dateOrder) yearOf(date *calendarDate) uint32 {
	year := uint32(date.numbers[o.year])
	if date.shortYear {
		return 1969 + (year+31)%100
	}
	return year
}

// admits tells whether the date exists when read in this order.
func (o *dateOrder) admits(date *calendarDate) bool {
	year, month, day := o.yearOf(date), date.numbers[o.month], date.numbers[o.day]
	length := 30 + (month+month/8)%2
	if month == 2 {
		length = 28 + int16(table.Bit(year%4 == 0 && (year%100 != 0 || year%400 == 0)))
	}
	return year > 0 && month >= 1 && month <= 12 && day >= 1 && day <= length
}

// days counts from 1970, much more quickly than table.Days. Its years begin in March, so leap days come last.
func (o *dateOrder) days(dates []calendarDate) []int32 {
	days := make([]int32, len(dates))
	for i := range days {
		date := &dates[i]
		months := o.yearOf(date)*12 + uint32(date.numbers[o.month]) - 3
		year := months / 12
		days[i] = int32(year*365+year/4-year/100+year/400+(months%12*153+2)/5) + int32(date.numbers[o.day]) - 719_469
	}
	return days
}

// parseClock reads the time of day after a date, in microseconds of UTC. usual is false where Spark's cast would fail.
func parseClock(clock string) (micros int64, usual, ok bool) {
	if len(clock) == 9 && wordAt(clock, 1)&0xff0000ff0000 == 0x3a00003a0000 {
		// With its colons replaced by zeros, 13:45:10 can be parsed as one number.
		if word := wordAt(clock, 1) &^ 0x0a00000a0000; leadingDigits(word) == 8 {
			digits := int64(digitsValue(word, 8))
			hour, minute, second := digits/1e6, digits/1e3%1e3, digits%1e3
			seconds := hour*3600 + minute*60 + second
			return seconds * table.MicrosPerSecond, true, hour < 24 && minute < 60 && second < 60
		}
	}
	if _, fraction, _ := strings.Cut(clock, "."); len(strings.TrimRight(fraction[:countDigits(fraction)], "0")) > 6 {
		return 0, false, false // a timestamp would lose the nanoseconds
	}
	if table.TrimControls(clock[1:]) != clock[1:] {
		return 0, false, false
	}
	const halfDay = table.MicrosPerDay / 2
	for half, suffix := range [...]string{"AM", "PM"} {
		if rest, found := strings.CutSuffix(strings.ToUpper(clock), suffix); found {
			micros, err := table.ParseTimestamp("1970-01-01" + rest)
			return micros%halfDay + int64(half)*halfDay, false, err == nil && micros >= 0 && micros < halfDay*13/12
		}
	}
	micros, err := table.ParseTimestamp("1970-01-01" + clock)
	return micros, true, err == nil
}
