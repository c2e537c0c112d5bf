package table

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Units of timestamps. The session's zone is always UTC.
const (
	MicrosPerSecond = 1_000_000
	SecondsPerDay   = 86_400
	MicrosPerDay    = MicrosPerSecond * SecondsPerDay
)

// FloorDiv rounds towards the past.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// Days counts from 1970 to a date, if it exists.
func Days(year, month, day int) (int64, bool) {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	_, gotMonth, gotDay := date.Date()
	return date.Unix() / SecondsPerDay, int(gotMonth) == month && gotDay == day
}

// TimeOf is the instant of a date or a timestamp.
func TimeOf(t Type, value int64) time.Time {
	if t.Kind == Date {
		return time.Unix(value*SecondsPerDay, 0).UTC()
	}
	return time.UnixMicro(value).UTC()
}

// cutNumber reads between least and most digits.
func cutNumber(text string, least, most int) (number int, rest string, ok bool) {
	count := leadingDigits(text)
	if count < least || count > most {
		return 0, text, false
	}
	for _, digit := range []byte(text[:count]) {
		number = number*10 + int(digit-'0')
	}
	return number, text[count:], true
}

// cutDate reads a year, and perhaps a month and a day. Only a whole date may go on, after a space or T.
func cutDate(text string, yearDigits int) (days int64, rest string, ok bool) {
	negative, text := cutSign(text)
	year, text, ok := cutNumber(text, 4, yearDigits)
	monthAndDay := [2]int{1, 1}
	for i := 0; i < 2 && ok && text != ""; i++ {
		if text[0] != '-' {
			return 0, "", false
		}
		monthAndDay[i], text, ok = cutNumber(text[1:], 1, 2)
	}
	if !ok || text != "" && text[0] != ' ' && text[0] != 'T' {
		return 0, "", false
	}
	if negative {
		year = -year
	}
	days, ok = Days(year, monthAndDay[0], monthAndDay[1])
	return days, text, ok
}

// ParseDate reads a date as Spark's cast does.
func ParseDate(text string) (int64, bool) {
	days, _, ok := cutDate(TrimControls(text), 7)
	return days, ok && days == int64(int32(days))
}

// ParseTimestamp reads a timestamp as Spark's cast does. A bare time falls on today.
func ParseTimestamp(text string) (int64, error) {
	trimmed := TrimControls(text)
	days, clock, ok := cutDate(trimmed, 6)
	hour := leadingDigits(trimmed)
	if strings.HasPrefix(text, "T") || hour > 0 && strings.HasPrefix(trimmed[hour:], ":") {
		days, clock, ok = time.Now().Unix()/SecondsPerDay, "T"+strings.TrimPrefix(trimmed, "T"), true
	}
	if !ok || max(days, -days) >= math.MaxInt64/MicrosPerDay {
		return 0, ErrMalformed
	}
	if clock == "" {
		return days * MicrosPerDay, nil
	}
	micros, err := parseClock(clock[1:])
	return days*MicrosPerDay + micros, err
}

func parseClock(text string) (int64, error) {
	var micros int64
	for i, unit := range [...]struct{ limit, seconds int }{{24, 3600}, {60, 60}, {60, 1}} {
		number, rest, ok := cutNumber(text, 1, 2)
		if !ok || number >= unit.limit || i < 2 && rest != "" && rest[0] != ':' {
			return 0, ErrMalformed
		}
		micros += int64(number*unit.seconds) * MicrosPerSecond
		if text = rest; text == "" {
			return micros, nil
		}
		if i < 2 {
			text = text[1:]
		}
	}
	if text[0] == '.' {
		digits := leadingDigits(text[1:])
		fraction, _, _ := cutNumber((text[1:1+digits] + "000000")[:6], 6, 6)
		micros, text = micros+int64(fraction), text[1+digits:]
	}
	offset, err := parseZone(trimLikeJava(text))
	return micros - int64(offset)*MicrosPerSecond, err
}

// parseZone gives the seconds east of UTC.
func parseZone(zone string) (int, error) {
	if zone == "Z" || zone == "Etc/UTC" {
		return 0, nil
	}
	offset := zone
	for _, prefix := range []string{"UTC", "GMT", "UT"} {
		if rest, found := strings.CutPrefix(zone, prefix); found {
			offset = rest
			break
		}
	}
	negative, digits := cutSign(offset)
	switch {
	case offset == "":
		return 0, nil
	case digits == offset && len(zone) > 2 && zone[0] >= 'A' && zone[0] <= 'Z':
		return 0, ErrNamedZone
	case digits == offset:
		return 0, ErrMalformed
	}
	parts := strings.Split(digits, ":")
	if len(parts) == 1 && (len(digits) == 4 || len(digits) == 6) {
		parts = []string{digits[:2], digits[2:4], (digits + "00")[4:6]}
	}
	seconds := 0
	for i, part := range parts {
		number, rest, ok := cutNumber(part, 1, 2)
		if !ok || rest != "" || i > 2 || number > 59 {
			return 0, ErrMalformed
		}
		seconds += number * [...]int{3600, 60, 1}[i]
	}
	if seconds > 18*3600 {
		return 0, ErrMalformed
	}
	if negative {
		seconds = -seconds
	}
	return seconds, nil
}

func formatTemporal(t Type, value int64) string {
	instant := TimeOf(t, value)
	layout := "2006-01-02 15:04:05.999999"
	if t.Kind == Date {
		layout = time.DateOnly
	}
	if instant.Year() > 9999 {
		return fmt.Sprint("+", instant.Format(layout))
	}
	return instant.Format(layout)
}
