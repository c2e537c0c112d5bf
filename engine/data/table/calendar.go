package table

import (
	"bytes"
	"math"
	"strings"
	"time"
)

// Units of timestamps.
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

// TimeOf is what the calendar and the clock show for a date or a timestamp, in the zone of its type.
func TimeOf(t Type, value int64) time.Time {
	if t.Kind == Date {
		return time.Unix(value*SecondsPerDay, 0).UTC()
	}
	return time.UnixMicro(t.Zone.Local(value)).UTC()
}

// cutNumber reads between least and most digits.
func cutNumber(text string, least, most int) (number int, rest string, ok bool) {
	count := 0
	for ; count < len(text) && text[count]-'0' <= 9; count++ {
		number = number*10 + int(text[count]-'0')
	}
	if count < least || count > most {
		return 0, text, false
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

// ParseTemporal reads a date or a timestamp as Spark's cast does.
func ParseTemporal(t Type, text string) (int64, bool) {
	if t.Kind == Date {
		return ParseDate(text)
	}
	micros, err := parseTimestamp(t, text, FindZone)
	return micros, err == nil
}

// ParseTimestamp reads a timestamp that is in UTC or has an offset. It takes no zone by the name of a place.
func ParseTimestamp(text string) (int64, error) {
	return parseTimestamp(TimestampType, text, fixedZone)
}

// parseTimestamp is Spark's cast. A bare time falls on today. Without a zone of its own, the type drops a written one.
func parseTimestamp(t Type, text string, find func(name string) *Zone) (int64, error) {
	trimmed := TrimControls(text)
	days, clock, ok := cutDate(trimmed, 6)
	hour := leadingDigits(trimmed)
	isToday := strings.HasPrefix(text, "T") || hour > 0 && strings.HasPrefix(trimmed[hour:], ":")
	if isToday {
		days, clock, ok = 0, "T"+strings.TrimPrefix(trimmed, "T"), t.Kind == Timestamp
	}
	micros, name, zone := int64(0), "", t.Zone
	if ok && clock != "" {
		micros, name, ok = cutClock(clock[1:])
	}
	if name != "" {
		zone = find(name)
		ok = ok && zone != nil
	}
	if !ok || max(days, -days) >= math.MaxInt64/MicrosPerDay {
		return 0, ErrMalformed
	}
	if isToday {
		days = FloorDiv(zone.Local(time.Now().UnixMicro()), MicrosPerDay)
	}
	if micros += days * MicrosPerDay; t.Kind == TimestampNTZ {
		return micros, nil
	}
	return zone.Instant(micros), nil
}

// cutClock reads a time of day, and leaves what should be a zone.
func cutClock(text string) (micros int64, zone string, ok bool) {
	for i, unit := range [...]struct{ limit, seconds int }{{24, 3600}, {60, 60}, {60, 1}} {
		number, rest, ok := cutNumber(text, 1, 2)
		if !ok || number >= unit.limit || i < 2 && rest != "" && rest[0] != ':' {
			return 0, "", false
		}
		micros += int64(number*unit.seconds) * MicrosPerSecond
		if text = rest; text == "" {
			return micros, "", true
		}
		if i < 2 {
			text = text[1:]
		}
	}
	fraction, text := cutFraction(text)
	return micros + fraction, trimLikeJava(text), true
}

// cutFraction reads the point and the decimals of a second, if there are any.
func cutFraction(text string) (micros int64, rest string) {
	if !strings.HasPrefix(text, ".") {
		return 0, text
	}
	digits := leadingDigits(text[1:])
	fraction, _, _ := cutNumber((text[1:1+digits] + "000000")[:6], 6, 6)
	return int64(fraction), text[1+digits:]
}

// AppendTemporal writes a date or a timestamp as Spark's cast to string does.
func AppendTemporal(out []byte, t Type, value int64) []byte {
	days, clock := value, int64(0)
	if t.Kind != Date {
		days, clock = SplitDay(t.Zone.Local(value))
	}
	year, month, day := DateOf(days)
	if year > 9999 {
		out = append(out, '+')
	}
	out = AppendPadded(out, year, 4)
	out = append(out, '-', tens(month), ones(month), '-', tens(day), ones(day))
	if t.Kind == Date {
		return out
	}
	seconds, fraction := int(clock/MicrosPerSecond), int(clock%MicrosPerSecond)
	hour, minute, second := seconds/3600, seconds/60%60, seconds%60
	out = append(out, ' ', tens(hour), ones(hour), ':', tens(minute), ones(minute), ':', tens(second), ones(second))
	if fraction == 0 {
		return out
	}
	return bytes.TrimRight(AppendPadded(append(out, '.'), fraction, 6), "0")
}

func tens(number int) byte { return '0' + byte(number)/10 }
func ones(number int) byte { return '0' + byte(number)%10 }
