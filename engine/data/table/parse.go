package table

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Why text is not a value.
var (
	ErrMalformed = errors.New("malformed")
	ErrTooLarge  = errors.New("too many digits")
)

// Parse reads text as Spark's cast from string does with ANSI on.
func Parse(t Type, text string) (any, error) {
	var value any
	ok := false
	switch t.Kind {
	case String, Binary:
		return text, nil
	case Boolean:
		value, ok = ParseBoolean(text)
	case Byte, Short, Int, Long:
		value, ok = ParseInteger(text, t)
	case Float, Double:
		value, ok = ParseFloating(text, t)
	case Date:
		value, ok = ParseDate(text)
	case Timestamp, TimestampNTZ:
		return parseTimestamp(t, text, FindZone)
	case YearMonth, DayTime:
		return parseInterval(t, text)
	case Decimal:
		if unscaled, scale, isNumber := SplitDecimal(trimLikeJava(text)); isNumber {
			if value, ok = FitDecimal(unscaled, scale, t); !ok {
				return nil, ErrTooLarge
			}
		}
	case Null, Array, Map, Struct: // No text casts to these.
	}
	if !ok {
		return nil, ErrMalformed
	}
	return value, nil
}

// TrimControls strips the spaces and ASCII control characters that most casts ignore.
func TrimControls(text string) string {
	for text != "" && (text[0] <= ' ' || text[0] == 0x7f) {
		text = text[1:]
	}
	for last := len(text) - 1; last >= 0 && (text[last] <= ' ' || text[last] == 0x7f); last-- {
		text = text[:last]
	}
	return text
}

func trimLikeJava(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

func cutSign(text string) (negative bool, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func leadingDigits(text string) int {
	count := 0
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return count
}

func allDigits(text string) bool { return leadingDigits(text) == len(text) }

// ParseBoolean accepts Spark's spellings of true and false.
func ParseBoolean(text string) (value, ok bool) {
	switch strings.ToLower(TrimControls(text)) {
	case "t", "true", "y", "yes", "1":
		return true, true
	case "f", "false", "n", "no", "0":
		return false, true
	}
	return false, false
}

// ParseInteger accepts a sign and digits that fit the type.
func ParseInteger(text string, t Type) (int64, bool) {
	number, err := strconv.ParseInt(TrimControls(text), 10, 8*t.Width())
	return number, err == nil
}

// ParseTruncating also accepts a fraction and cuts it off, as Spark does with ANSI off.
func ParseTruncating(text string, t Type) (int64, bool) {
	whole, fraction, hasPoint := strings.Cut(TrimControls(text), ".")
	_, digits := cutSign(whole)
	if !allDigits(digits) || !allDigits(fraction) {
		return 0, false
	}
	if hasPoint && digits == "" {
		return 0, true
	}
	return ParseInteger(whole, t)
}

// ParseFloating accepts what Java does, and Spark's names for infinity and NaN.
func ParseFloating(text string, t Type) (float64, bool) {
	text = trimLikeJava(text)
	negative, unsigned := cutSign(text)
	if unsigned == "" {
		return 0, false
	}
	if unsigned[0] > '9' {
		switch name := strings.ToLower(unsigned); {
		case unsigned == "NaN" || name == "nan" && unsigned == text:
			return math.NaN(), true
		case name != "inf" && name != "infinity":
			return 0, false
		case negative:
			return math.Inf(-1), true
		}
		return math.Inf(1), true
	}
	if last := text[len(text)-1] | 0x20; last == 'd' || last == 'f' {
		text = text[:len(text)-1]
	}
	number, err := strconv.ParseFloat(text, 8*t.Width())
	return number, (err == nil || errors.Is(err, strconv.ErrRange)) && strings.IndexByte(text, '_') < 0
}
