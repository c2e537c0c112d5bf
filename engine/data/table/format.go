package table

import (
	"strconv"
	"strings"
)

// Format writes a value as Spark's cast to string does.
func Format(t Type, value any) string { return format(t, value, "null") }

// Display writes a value as show() does.
func Display(t Type, value any) string { return format(t, value, "NULL") }

func format(t Type, value any, null string) string {
	switch v := value.(type) {
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case int64:
		if t.IsTemporal() {
			return formatTemporal(t, v)
		}
		return strconv.FormatInt(v, 10)
	case float64:
		return formatFloating(v, 8*t.Width())
	case Int128:
		return formatDecimal(v, t.Scale)
	case []any:
		parts := make([]string, len(v))
		for i, part := range v {
			if entry, ok := part.([]any); ok && t.Kind == Map {
				fields := t.Element().Type.Fields
				parts[i] = format(fields[0].Type, entry[0], null) + " -> " + format(fields[1].Type, entry[1], null)
				continue
			}
			parts[i] = format(t.Fields[min(i, len(t.Fields)-1)].Type, part, null)
		}
		if t.Kind == Struct || t.Kind == Map {
			return "{" + strings.Join(parts, ", ") + "}"
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return null
}
