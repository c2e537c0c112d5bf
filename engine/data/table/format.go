package table

import (
	"fmt"
	"strconv"
	"strings"
)

// Format writes a value as Spark's cast to string does.
func Format(t Type, value any) string { return style{null: "null"}.format(t, value) }

// FormatScientific is Format with ANSI off, where a decimal below 10^-6 gets an exponent, as in Java.
func FormatScientific(t Type, value any) string {
	return style{null: "null", isScientific: true}.format(t, value)
}

// Display writes a value as show() does.
func Display(t Type, value any) string { return style{null: "NULL", showsBytes: true}.format(t, value) }

type style struct {
	null                     string
	isScientific, showsBytes bool
}

func (s style) format(t Type, value any) string {
	switch v := value.(type) {
	case string:
		if t.Kind == Binary && s.showsBytes {
			return fmt.Sprintf("[% X]", v)
		}
		return v
	case bool:
		return strconv.FormatBool(v)
	case int64:
		if t.IsTemporal() {
			return string(AppendTemporal(make([]byte, 0, 32), t, v))
		} else if t.IsInterval() {
			return formatInterval(t, v)
		}
		return strconv.FormatInt(v, 10)
	case float64:
		return formatFloating(v, 8*t.Width())
	case Int128:
		if s.isScientific {
			return formatScientific(v, t.Scale)
		}
		return formatDecimal(v, t.Scale)
	case []any:
		parts := make([]string, len(v))
		for i, part := range v {
			if entry, ok := part.([]any); ok && t.Kind == Map {
				fields := t.Element().Type.Fields
				parts[i] = s.format(fields[0].Type, entry[0]) + " -> " + s.format(fields[1].Type, entry[1])
				continue
			}
			parts[i] = s.format(t.Fields[min(i, len(t.Fields)-1)].Type, part)
		}
		if t.Kind == Struct || t.Kind == Map {
			return "{" + strings.Join(parts, ", ") + "}"
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return s.null
}
