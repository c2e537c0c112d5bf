package function

import (
	"fmt"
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

func (f dateField) name(t time.Time) string {
	layouts := map[byte][2]string{'a': {"PM"}, 'E': {"Mon", "Monday"}, 'M': {"Jan", "January"}}
	return t.Format(layouts[f.letter][f.count/4])
}

func (p datePattern) format(t time.Time) string {
	numbers := map[byte]int{
		'y': t.Year(), 'M': int(t.Month()), 'd': t.Day(), 'D': t.YearDay(),
		'H': t.Hour(), 'h': (t.Hour()+11)%12 + 1, 'm': t.Minute(), 's': t.Second(),
	}
	var out strings.Builder
	for _, field := range p {
		switch {
		case field.letter == 0:
			out.WriteString(field.literal)
		case field.isName():
			out.WriteString(field.name(t))
		case field.letter == 'S':
			out.WriteString(fmt.Sprintf("%09d", t.Nanosecond())[:field.count])
		case field.letter == 'y' && field.count == 2:
			fmt.Fprintf(&out, "%02d", t.Year()%100)
		default:
			fmt.Fprintf(&out, "%0*d", field.count, numbers[field.letter])
		}
	}
	return out.String()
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
	read := map[byte]int{'y': 1970, 'M': 1, 'd': 1, 'h': 12}
	for _, field := range p {
		value, length := field.read(rest)
		if length < 0 {
			return 0, false
		}
		read[field.letter], rest = value, rest[length:]
	}
	hour, hasHour := read['H']
	if !hasHour {
		hour = read['h']%12 + 12*read['a']
	}
	days, ok := table.Days(read['y'], read['M'], read['d'])
	seconds := days*table.SecondsPerDay + int64(hour*3600+read['m']*60+read['s'])
	inRange := hour < 24 && read['h'] >= 1 && read['h'] <= 12 && read['m'] < 60 && read['s'] < 60
	return seconds*table.MicrosPerSecond + int64(read['S']), ok && inRange && rest == ""
}

// read gives a field's value and length, which is -1 if the text does not fit.
func (f dateField) read(rest string) (value, length int) {
	begins := func(word string) bool { return len(rest) >= len(word) && strings.EqualFold(rest[:len(word)], word) }
	switch {
	case f.letter == 0 && begins(f.literal):
		return 0, len(f.literal)
	case f.letter == 'a' && (begins("am") || begins("pm")):
		return int(table.Bit(begins("pm"))), 2
	case f.letter == 0 || f.letter == 'a':
		return 0, -1
	case f.isName():
		for month := 1; month <= 12; month++ {
			if name := f.name(time.Date(1970, time.Month(month), 1, 0, 0, 0, 0, time.UTC)); begins(name) {
				return month, len(name)
			}
		}
		return 0, -1
	}
	length = len(rest) - len(strings.TrimLeft(rest, "0123456789"))
	if f.count > 1 {
		length = min(length, f.count)
	}
	value, err := strconv.Atoi(rest[:length])
	switch {
	case err != nil || length < f.count && f.letter != 'S':
		return 0, -1
	case f.letter == 'S':
		value, _ = strconv.Atoi((rest[:length] + "00000")[:6])
	case f.letter == 'y' && f.count == 2:
		value += 2000
	}
	return value, length
}
