package jackson

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"
	"time"

	"joinlab/engine/data/table"
)

// Quote writes a text.
func Quote(text string) string {
	out := append(make([]byte, 0, len(text)+2), '"')
	for _, c := range []byte(text) {
		switch at := strings.IndexByte("\"\\\b\t\n\f\r", c); {
		case at >= 0:
			out = append(out, '\\', `"\btnfr`[at])
		case c < ' ':
			out = fmt.Appendf(out, `\u%04X`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// Compact writes a value without spaces, and each fraction as the double that it is.
func (v Value) Compact() string {
	parts := make([]string, len(v.Items))
	for i, item := range v.Items {
		if parts[i] = item.Compact(); v.Kind == Object {
			parts[i] = Quote(v.Keys[i]) + ":" + parts[i]
		}
	}
	switch v.Kind {
	case Object:
		return "{" + strings.Join(parts, ",") + "}"
	case Array:
		return "[" + strings.Join(parts, ",") + "]"
	case Text:
		return Quote(v.Text)
	case Fraction:
		number, _ := table.ParseFloating(v.Text, table.DoubleType)
		return Write(table.DoubleType, number)
	default:
		return v.Text
	}
}

// Scalar spells a value as Spark's JSON and CSV files have it, where a timestamp has only milliseconds.
func Scalar(t table.Type, value any) string {
	const layout = "2006-01-02T15:04:05.000"
	switch micros, _ := value.(int64); t.Kind {
	case table.Timestamp:
		offset, mark := int((t.Zone.Local(micros)-micros)/table.MicrosPerSecond), "Z07:00"
		if offset%60 != 0 {
			mark += ":00"
		}
		return time.UnixMicro(micros).In(time.FixedZone("", offset)).Format(layout + mark)
	case table.TimestampNTZ:
		return table.TimeOf(t, micros).Format(layout)
	case table.Binary:
		return table.Display(t, value)
	default:
		return table.Format(t, value)
	}
}

// Write is Spark's JacksonGenerator, which leaves out the fields that are NULL.
func Write(t table.Type, value any) string {
	items, _ := value.([]any)
	number, _ := value.(float64)
	var parts []string
	switch {
	case value == nil:
		return "null"
	case t.Kind == table.Binary:
		return Quote(base64.StdEncoding.EncodeToString([]byte(value.(string))))
	case t.Kind == table.Array:
		for _, item := range items {
			parts = append(parts, Write(t.Element().Type, item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case t.Kind == table.Map:
		entry := t.Element().Type.Fields
		for _, item := range items {
			pair := item.([]any)
			parts = append(parts, Quote(table.Format(entry[0].Type, pair[0]))+":"+Write(entry[1].Type, pair[1]))
		}
	case t.Kind == table.Struct:
		for i, item := range items {
			if item != nil {
				parts = append(parts, Quote(t.Fields[i].Name)+":"+Write(t.Fields[i].Type, item))
			}
		}
	case t.Kind == table.Boolean || t.IsNumeric() && !math.IsNaN(number) && !math.IsInf(number, 0):
		return Scalar(t, value)
	default:
		return Quote(Scalar(t, value))
	}
	return "{" + strings.Join(parts, ",") + "}"
}
