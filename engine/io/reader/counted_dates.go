package reader

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// A spreadsheet counts days, and pandas' JSON milliseconds. Without its format, such a date looks like any number.

const (
	// The serial of 1970-01-01, in a workbook that counts from 1900 and in one that counts from 1904.
	serialOf1970, serialOf1970From1904 = 25_569, 24_107
	// Numbers are suspected of being dates only from 1927 to 2100.
	leastSerial, greatestSerial = 10_000, 73_050
	greatestMillis              = 4.1e12
	// leastMillis is in April 1970. Some date of a column must lie further from 1970 than that.
	leastMillis = 1e10
	// The days from 1970 to 0001-01-01 and to 10000-01-01.
	firstDay, afterLastDay = -719_162, 2_932_897
)

var dateWords = strings.Fields(`date dates day dt dob at on time timestamp ts when month week period start end since
	until due born birthday created updated modified opened closed ordered shipped hired joined expires expiry deadline
	datum tag fecha data jour дата تاريخ التاريخ 日期 日付`)

// namesDate tells whether some word of a name, as in order_date or createdAt, speaks of a date.
func namesDate(name string) bool {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return slices.ContainsFunc(strings.Fields(spaced.String()), func(word string) bool {
		return slices.Contains(dateWords, word) || strings.HasSuffix(word, "date") || strings.HasSuffix(word, "datum")
	})
}

func isLikelySerial(number float64) bool { return number >= leastSerial && number <= greatestSerial }

// doubtCountedDates finds a column of numbers that are likely dates, or of dates among which some are serials.
func doubtCountedDates(c *column) doubt {
	way, example := AsSerialDate, ""
	switch isNamed := namesDate(c.name); {
	case c.isText():
		example = serialAmongDates(c, isNamed)
	case isNamed && c.allNumbers(isLikelySerial):
		example = c.firstValue()
	case (isNamed || c.habit.typed) && c.holdsMillis(isNamed):
		way, example = AsEpochMillis, c.firstValue()
	}
	if example == "" {
		return doubt{}
	}
	return doubt{message.New("reader.mayBeDates", "column", c.name, "way", way), example, []Way{way}}
}

func (c *column) holdsMillis(isNamed bool) bool {
	isLarge := false
	return c.values.Type.Kind == table.Long && c.allNumbers(func(number float64) bool {
		isLarge = isLarge || math.Abs(number) > leastMillis
		return math.Abs(number) < greatestMillis && (isNamed || int64(number)%1000 == 0)
	}) && isLarge
}

func serialAmongDates(c *column, isNamed bool) (example string) {
	hasDates := false
	for row, cells := 0, c.values.Strings(); row < c.values.Len(); row++ {
		text := cells.At(row)
		if number, ok := parseCount(text); ok && isLikelySerial(number) {
			example = cmp.Or(example, text)
		} else if _, isDate := splitDate(text); isDate {
			hasDates = true
		} else if !c.isMissing(row) {
			return ""
		}
	}
	if !hasDates && !isNamed {
		return ""
	}
	return example
}

// parseCount reads a plain number, with a point or a comma before its fraction.
func parseCount(text string) (float64, bool) {
	text = strings.Replace(text, ",", ".", 1)
	if _, ok := scanNumber(text); !ok {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// countedDates reads numbers as dates, and leaves the dates that are written out to a dateConverter.
type countedDates struct {
	*dateConverter
	way      Way
	date1904 bool
	// micros has each row's instant, or notCounted.
	micros []int64
	others []cell
}

const notCounted = math.MinInt64

func newCountedDates(way Way, order string, wanted table.Type, date1904 bool) converter {
	return &countedDates{dateConverter: newDateConverter(order, wanted), way: way, date1904: date1904}
}

// instant gives microseconds since 1970.
func (t *countedDates) instant(count float64) (micros int64, ok bool) {
	const millisPerDay = table.MicrosPerDay / 1000
	millis := count
	if t.way == AsSerialDate {
		days := count - serialOf1970
		if t.date1904 {
			days = count - serialOf1970From1904
		} else if count < 60 {
			days++ // spreadsheets count a 29 February 1900
		}
		// A serial with eight decimals, as text often has, is exact only to the second.
		millis = math.Round(days*millisPerDay/1000) * 1000
	}
	return int64(millis) * 1000, millis >= firstDay*millisPerDay && millis < afterLastDay*millisPerDay
}

func (t *countedDates) add(text string, cells []cell) int {
	t.others = append(t.others[:0], cells...)
	for i, c := range cells {
		micros := int64(notCounted)
		if count, ok := parseCount(c.raw(text)); ok {
			if micros, ok = t.instant(count); !ok {
				return i
			}
			if t.others[i] = (cell{}); micros%table.MicrosPerDay != 0 && t.wanted != table.Date {
				t.wanted = table.Timestamp
			}
		}
		t.micros = append(t.micros, micros)
	}
	return t.dateConverter.add(text, t.others)
}

func (t *countedDates) finish(c *column) *table.Column {
	values := t.dateConverter.finish(c)
	if values == nil {
		return nil
	}
	for row, micros := range t.micros {
		switch {
		case micros == notCounted:
		case values.Type.Kind == table.Date:
			table.Values[int32](values)[row] = int32((micros-firstDay*table.MicrosPerDay)/table.MicrosPerDay + firstDay)
		default:
			table.Values[int64](values)[row] = micros
		}
	}
	c.guess, c.unusual = message.New("reader.guess.numbersAsDates"), true
	return values
}
