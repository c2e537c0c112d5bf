package function

import (
	"strconv"
	"strings"
	"time"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// datePattern is a pattern such as dd/MM/yyyy.
type datePattern []dateField

// dateField is a letter repeated count times, or else literal text.
type dateField struct {
	letter  byte
	count   int
	literal string
}

// longestRun is how often each supported letter may repeat.
var longestRun = map[byte]int{'y': 6, 'M': 4, 'd': 2, 'D': 3, 'H': 2, 'h': 2, 'm': 2, 's': 2, 'S': 9, 'a': 1, 'E': 4}

func compileDatePattern(written string) (pattern datePattern, err error) {
	for rest := written; rest != ""; {
		first := rest[0]
		run := len(rest) - len(strings.TrimLeft(rest, rest[:1]))
		switch {
		case strings.HasPrefix(rest, "''"):
			pattern, rest = append(pattern, dateField{literal: "'"}), rest[2:]
		case first == '\'' && strings.Contains(rest[1:], "'"):
			quoted, after, _ := strings.Cut(rest[1:], "'")
			pattern, rest = append(pattern, dateField{literal: quoted}), after
		case run > 0 && run <= longestRun[first]:
			pattern, rest = append(pattern, dateField{letter: first, count: run}), rest[run:]
		case first|0x20 >= 'a' && first|0x20 <= 'z' || strings.IndexByte("'[]{}#", first) >= 0:
			return nil, fault.Unsupported("function.datePatternPart", "part", rest[:run], "pattern", written)
		default:
			pattern, rest = append(pattern, dateField{literal: rest[:1]}), rest[1:]
		}
	}
	return pattern, nil
}

func (f dateField) isName() bool {
	return f.letter == 'a' || f.letter == 'E' || f.letter == 'M' && f.count > 2
}

// spelled cuts the name of a month or a day to three letters, unless the field has four.
func (f dateField) spelled(name string) string {
	if f.count < 4 {
		return name[:3]
	}
	return name
}

// appendTo writes what the calendar and the clock show, given in microseconds.
func (p datePattern) appendTo(out []byte, local int64) []byte {
	days, clock := table.SplitDay(local)
	year, month, day := table.DateOf(days)
	seconds := int(clock / table.MicrosPerSecond)
	for i := range p {
		switch field := &p[i]; field.letter {
		case 0:
			out = table.AppendText(out, field.literal)
		case 'y':
			out = appendYear(out, year, field.count)
		case 'M':
			if field.isName() {
				out = append(out, field.spelled(time.Month(month).String())...)
			} else {
				out = table.AppendPadded(out, month, field.count)
			}
		case 'd':
			out = table.AppendPadded(out, day, field.count)
		case 'D':
			out = table.AppendPadded(out, dayOfYear(days), field.count)
		case 'E':
			out = append(out, field.spelled(time.Weekday(weekday(days+1)).String())...)
		case 'H':
			out = table.AppendPadded(out, seconds/3600, field.count)
		case 'h':
			out = table.AppendPadded(out, (seconds/3600+11)%12+1, field.count)
		case 'a':
			out = append(out, "AP"[seconds/(12*3600)], 'M')
		case 'm':
			out = table.AppendPadded(out, seconds/60%60, field.count)
		case 's':
			out = table.AppendPadded(out, seconds%60, field.count)
		default: // S
			out = table.AppendPadded(out, int(clock%table.MicrosPerSecond)*1000, 9)[:len(out)+field.count]
		}
	}
	return out
}

// appendYear marks, as Java does, a year that is longer than a field of four letters or more.
func appendYear(out []byte, year, width int) []byte {
	if width == 2 {
		return table.AppendPadded(out, max(year, -year)%100, 2)
	} else if width >= 4 && year > 9999 && len(strconv.Itoa(year)) > width {
		out = append(out, '+')
	}
	return table.AppendPadded(out, year, width)
}

func (p datePattern) checkParses() error {
	for i, field := range p {
		isOpenEnded := field.count == 1 && !field.isName() && i+1 < len(p) && p[i+1].letter != 0 && !p[i+1].isName()
		if field.letter == 'E' || field.letter == 'D' || isOpenEnded {
			return fault.Unsupported("function.datePatternLetter", "letter", string(field.letter))
		}
	}
	return nil
}

// parse is strict: every field must have its width and be in range, and nothing may be left over.
func (p datePattern) parse(rest string) (int64, bool) {
	year, month, day, hour, halfHour, halves, minute, second, micros := 1970, 1, 1, -1, 12, 0, 0, 0, 0
	for i := range p {
		value, length := p[i].read(rest)
		if length < 0 {
			return 0, false
		}
		switch rest = rest[length:]; p[i].letter {
		case 'y':
			year = value
		case 'M':
			month = value
		case 'd':
			day = value
		case 'H':
			hour = value
		case 'h':
			halfHour = value
		case 'a':
			halves = value
		case 'm':
			minute = value
		case 's':
			second = value
		case 'S':
			micros = value
		}
	}
	if hour < 0 {
		hour = halfHour%12 + 12*halves
	}
	days, ok := table.Days(year, month, day)
	seconds := days*table.SecondsPerDay + int64(hour*3600+minute*60+second)
	inRange := hour < 24 && halfHour >= 1 && halfHour <= 12 && minute < 60 && second < 60
	return seconds*table.MicrosPerSecond + int64(micros), ok && inRange && rest == ""
}

func beginsWith(text, word string) bool {
	return len(text) >= len(word) && (text[:len(word)] == word || strings.EqualFold(text[:len(word)], word))
}

// read gives a field's value and length, which is -1 if the text does not fit.
func (f *dateField) read(rest string) (value, length int) {
	switch {
	case f.letter == 0 && (len(f.literal) == 1 && rest != "" && rest[0] == f.literal[0] || beginsWith(rest, f.literal)):
		return 0, len(f.literal)
	case f.letter == 'a' && (beginsWith(rest, "am") || beginsWith(rest, "pm")):
		return int(table.Bit(beginsWith(rest, "pm"))), 2
	case f.letter == 0 || f.letter == 'a':
		return 0, -1
	case f.letter == 'M' && f.count > 2:
		for month := time.January; month <= time.December; month++ {
			if name := f.spelled(month.String()); beginsWith(rest, name) {
				return int(month), len(name)
			}
		}
		return 0, -1
	}
	return f.readNumber(rest)
}

func (f *dateField) readNumber(rest string) (value, length int) {
	const mostDigits, microDigits = 18, 6
	most := f.count
	if most == 1 {
		most = mostDigits
	}
	for most = min(most, len(rest)); length < most && rest[length]-'0' <= 9; length++ {
		value = 10*value + int(rest[length]-'0')
	}
	switch {
	case length == 0 || length < f.count && f.letter != 'S':
		return 0, -1
	case f.letter == 'S':
		value, _ = strconv.Atoi((rest[:length] + "00000")[:microDigits])
	case f.letter == 'y' && f.count == 2:
		value += 2000
	}
	return value, length
}
