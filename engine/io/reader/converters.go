package reader

import (
	"slices"
	"strings"
	"unsafe"

	"joinlab/engine/data/table"
)

func grown[T any](values []T, factor float64) []T {
	return slices.Grow(values, int(float64(len(values))*(factor-1)))
}

// extend grows a slice by that many zeros, and gives the new part.
func extend[T any](values *[]T, count int) []T {
	used := len(*values)
	*values = slices.Grow(*values, count)[:used+count]
	return (*values)[used:]
}

type textConverter struct{ table.Strings }

func newTextConverter() converter { return &textConverter{table.Strings{Offsets: []int32{0}}} }

func (t *textConverter) add(text string, cells []cell) int {
	bytes, offsets := t.Bytes, extend(&t.Offsets, len(cells))
	for i, c := range cells {
		start, size, used := int(c.start), int(c.end-c.start), len(bytes)
		if size <= 16 && !c.hasEscapes() && start+16 <= len(text) && used+16 <= cap(bytes) {
			// Under WebAssembly, moving two 8-byte words costs less than a call to copy.
			room := (*[2]uint64)(unsafe.Pointer(&bytes[:used+16][used]))
			room[0] = wordAt(text, start)
			room[1] = wordAt(text, start+8)
			bytes = bytes[:used+size]
		} else {
			bytes = append(bytes, c.value(text)...)
		}
		offsets[i] = int32(len(bytes))
	}
	t.Bytes = bytes
	return -1
}

func (t *textConverter) reserve(factor float64) {
	t.Bytes, t.Offsets = grown(t.Bytes, factor), grown(t.Offsets, factor)
}

func (t *textConverter) finish(c *column) *table.Column { return table.NewStrings(t.Strings, c.valid) }

type booleanConverter struct{ values []int8 }

func newBooleanConverter() converter { return &booleanConverter{} }

// parseBoolean takes fewer spellings than Spark's cast, for which "NO" and "y" are booleans too.
func parseBoolean(text string) (value, ok bool) {
	if text == "true" || text == "false" {
		return text == "true", true
	}
	value = strings.EqualFold(text, "true")
	return value, value || len(text) == 5 && strings.EqualFold(text, "false")
}

func (b *booleanConverter) add(text string, cells []cell) int {
	for i, c := range cells {
		value, ok := parseBoolean(c.raw(text))
		if !c.missing() && (!ok || c.kind > quoted) {
			return i
		}
		b.values = append(b.values, table.Bit(value))
	}
	return -1
}

func (b *booleanConverter) reserve(factor float64) { b.values = grown(b.values, factor) }

func (b *booleanConverter) finish(c *column) *table.Column {
	return table.NewColumn(table.BooleanType, b.values, c.filled)
}

// castConverter reads a type that the user named, as Spark's cast does.
type castConverter struct {
	to      table.Type
	builder *table.Builder
	unusual bool
}

func casting(to table.Type) func() converter {
	return func() converter { return &castConverter{to: to, builder: table.NewBuilder(to, 0)} }
}

func (t *castConverter) add(text string, cells []cell) int {
	for i, c := range cells {
		if c.missing() {
			t.builder.Append(nil)
			continue
		}
		value, err := table.Parse(t.to, c.raw(text))
		if err != nil {
			return i
		}
		// Spark's readers are stricter than its cast.
		_, isPlain := scanNumber(c.raw(text))
		t.unusual = t.unusual || !isPlain || !t.to.IsNumeric() || c.kind == textual
		t.builder.Append(value)
	}
	return -1
}

func (*castConverter) reserve(float64) {}

func (t *castConverter) finish(c *column) *table.Column {
	c.unusual = t.unusual
	return t.builder.Finish()
}
