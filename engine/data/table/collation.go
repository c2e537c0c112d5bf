package table

import (
	"slices"
	"strings"
	"unicode"
)

// Collation says which strings are equal, by Spark's name for it. The empty one is UTF8_BINARY.
type Collation string

// Indeterminate is the collation of a value that was made from strings of two others.
const Indeterminate Collation = "null"

// FindCollation takes a name in any case. Those of ICU are UNICODE or a language, with options.
func FindCollation(name string) (_ Collation, ok bool) {
	parts := strings.Split(strings.TrimPrefix(strings.ToUpper(name), "SYSTEM.BUILTIN."), "_")
	suffix := ""
	for _, option := range []string{"RTRIM", "AI", "AS", "CI", "CS", "AI", "AS"} {
		if last := len(parts) - 1; last > 0 && parts[last] == option {
			if parts = parts[:last]; option[1] != 'S' {
				suffix = "_" + option + suffix
			}
		}
	}
	switch base := strings.Join(parts, "_"); {
	case base == "UTF8_BINARY" && suffix == "":
		return "", true
	case base == "UTF8_BINARY" || base == "UTF8_LCASE":
		return Collation(base + suffix), suffix == "" || suffix == "_RTRIM"
	case base == "UNICODE":
		return Collation(base + suffix), true
	}
	parts[0] = strings.ToLower(parts[0])
	return Collation(strings.Join(parts, "_") + suffix), len(parts[0]) == 2 && len(parts) <= 3
}

// String is the name, also of the default.
func (c Collation) String() string {
	if c == "" {
		return "UTF8_BINARY"
	}
	return string(c)
}

// IsComparable is false of ICU's collations, whose tables the engine lacks.
func (c Collation) IsComparable() bool { return c == "" || strings.HasPrefix(string(c), "UTF8_") }

// Key has the same bytes for equal strings, and sorts as they do.
func (c Collation) Key(text string) string {
	if strings.HasSuffix(string(c), "_RTRIM") {
		text = strings.TrimRight(text, " ")
	}
	if !strings.HasPrefix(string(c), "UTF8_LCASE") {
		return text
	}
	return strings.Map(func(letter rune) rune {
		if letter == 'ς' {
			return 'σ'
		}
		return unicode.ToLower(letter)
	}, strings.ReplaceAll(text, "İ", "i\u0307"))
}

func hasCollation(t Type) bool { return t.Collation != "" }

// IsCollated tells whether equal values of the type may differ in their bytes.
func (t Type) IsCollated() bool { return t.Holds(hasCollation) }

// Key is Collation.Key for each string within a value, so that Compare is right about it.
func (t Type) Key(value any) any {
	switch v := value.(type) {
	case string:
		if t.Collation != "" {
			return t.Collation.Key(v)
		}
	case []any:
		parts := slices.Clone(v)
		for i, part := range v {
			parts[i] = t.Fields[min(i, len(t.Fields)-1)].Type.Key(part)
		}
		return parts
	}
	return value
}

// Collated is the column with each string replaced by its key. Comparing, sorting and hashing all go by it.
func (c *Column) Collated() *Column {
	if !c.Type.IsCollated() {
		return c
	}
	if c.keys.Load() == nil {
		keys := NewBuilder(c.Type.Collate(""), c.Len())
		for row := range c.Len() {
			keys.Append(c.Type.Key(c.Value(row)))
		}
		c.keys.Store(keys.Finish())
	}
	return c.keys.Load()
}

// CollatedAll is Collated for each of several columns.
func CollatedAll(columns []*Column) []*Column {
	return Batch{Columns: columns}.mapColumns(0, (*Column).Collated).Columns
}

// Collate gives a collation to every string within the type.
func (t Type) Collate(collation Collation) Type {
	if t.Fields = slices.Clone(t.Fields); t.Kind == String {
		t.Collation = collation
	}
	for i, field := range t.Fields {
		t.Fields[i].Type = field.Type.Collate(collation)
	}
	return t
}
