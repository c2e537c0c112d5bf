// Package table is the data model: Spark's types, columns on Arrow arrays, and values as text.
package table

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type without its parameters. The numeric kinds are in Spark's order of widening.
type Kind uint8

// The kinds. Null is the type of a bare NULL.
const (
	Null Kind = iota
	Boolean
	Byte
	Short
	Int
	Long
	Float
	Double
	Decimal
	String
	Binary
	Date
	TimestampNTZ
	Timestamp
	YearMonth
	DayTime
	Array
	Map
	Struct
)

// MaxPrecision is the most digits that a decimal has.
const MaxPrecision = 38

// Type is a Spark data type. Compare types with Equal.
type Type struct {
	Kind Kind
	// Start and End are the units of an interval.
	Start, End Unit
	Collation  Collation
	// IsPadded and Length tell CHAR(n) and VARCHAR(n) from other strings. As in Spark, only a table's column keeps them.
	IsPadded bool
	Length   int32
	// Zone is where a timestamp is read and shown. It is no part of the value, and nil means UTC.
	Zone             *Zone
	Precision, Scale int
	// Fields holds a struct's fields, or the one element of an array or a map.
	Fields Schema
}

// The types without parameters.
var (
	NullType         = Type{Kind: Null}
	BooleanType      = Type{Kind: Boolean}
	ByteType         = Type{Kind: Byte}
	ShortType        = Type{Kind: Short}
	IntType          = Type{Kind: Int}
	LongType         = Type{Kind: Long}
	FloatType        = Type{Kind: Float}
	DoubleType       = Type{Kind: Double}
	StringType       = Type{Kind: String}
	DateType         = Type{Kind: Date}
	TimestampType    = Type{Kind: Timestamp}
	TimestampNTZType = Type{Kind: TimestampNTZ}
	BinaryType       = Type{Kind: Binary}
)

// DecimalType has that many digits, of which scale follow the point.
func DecimalType(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// ArrayType holds elements of one type.
func ArrayType(element Type, containsNull bool) Type {
	return Type{Kind: Array, Fields: Schema{{Name: "element", Type: element, Nullable: containsNull}}}
}

// MapType is stored as an array of entries, each a struct of a key and a value.
func MapType(key Type, value Field) Type {
	value.Name = "value"
	entry := Type{Kind: Struct, Fields: Schema{{Name: "key", Type: key}, value}}
	return Type{Kind: Map, Fields: Schema{{Name: "element", Type: entry}}}
}

// Element describes an array's elements, or a map's entries.
func (t Type) Element() Field { return t.Fields[0] }

// IsIntegral is true of tinyint, smallint, int and bigint.
func (t Type) IsIntegral() bool { return t.Kind >= Byte && t.Kind <= Long }

// IsFloating is true of float and double.
func (t Type) IsFloating() bool { return t.Kind == Float || t.Kind == Double }

// IsNumeric is true of every kind of number.
func (t Type) IsNumeric() bool { return t.Kind >= Byte && t.Kind <= Decimal }

// IsTemporal is true of date and both kinds of timestamp.
func (t Type) IsTemporal() bool { return t.Kind >= Date && t.Kind <= Timestamp }

// IsInterval is true of both kinds of interval.
func (t Type) IsInterval() bool { return t.Kind == YearMonth || t.Kind == DayTime }

// Holds tells whether the type, or any within it, passes a test.
func (t Type) Holds(test func(Type) bool) bool {
	for _, field := range t.Fields {
		if field.Type.Holds(test) {
			return true
		}
	}
	return test(t)
}

// IsNested is true of arrays, maps and structs.
func (t Type) IsNested() bool { return t.Kind >= Array }

// Equal ignores the names and nullability of nested fields, and zones and lengths.
func (t Type) Equal(other Type) bool {
	return t.Kind == other.Kind && t.Precision == other.Precision && t.Scale == other.Scale &&
		t.Start == other.Start && t.End == other.End && t.Collation == other.Collation &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Type.Equal(b.Type) })
}

// Bounds gives the smallest and largest value of an integral type.
func (t Type) Bounds() (low, high int64) {
	low = -1 << (8<<(t.Kind-Byte) - 1)
	return low, ^low
}

var kinds = [...]struct {
	ddl, tree string
	width     int
}{
	Null: {"void", "void", 1}, Boolean: {"boolean", "boolean", 1},
	Byte: {"tinyint", "byte", 1}, Short: {"smallint", "short", 2},
	Int: {"int", "integer", 4}, Long: {"bigint", "long", 8},
	Float: {"float", "float", 4}, Double: {"double", "double", 8}, Decimal: {"decimal", "decimal", 8},
	String: {"string", "string", 20}, Date: {"date", "date", 4}, Timestamp: {"timestamp", "timestamp", 8},
	TimestampNTZ: {"timestamp_ntz", "timestamp_ntz", 8}, Binary: {"binary", "binary", 100},
	YearMonth: {"interval", "interval", 4}, DayTime: {"interval", "interval", 8},
	Array: {"array", "array", 0}, Map: {"map", "map", 0}, Struct: {"struct", "struct", 0},
}

// KindNamed finds a kind by its lower-case name in DDL or in printSchema.
func KindNamed(name string) (Kind, bool) {
	for kind, names := range kinds {
		if names.ddl == name || names.tree == name {
			return Kind(kind), true
		}
	}
	return Null, false
}

// String is the type in DDL.
func (t Type) String() string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case String:
		if t.Collation != "" {
			return "string collate " + string(t.Collation)
		}
		return "string"
	case YearMonth, DayTime:
		return "interval " + t.units()
	case Map:
		entry := t.Element().Type.Fields
		return "map<" + entry[0].Type.String() + "," + entry[1].Type.String() + ">"
	case Array:
		return "array<" + t.Element().Type.String() + ">"
	case Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = field.Name + ":" + field.Type.String()
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	default:
		return kinds[t.Kind].ddl
	}
}

// SQL is the type as Spark's messages spell it.
func (t Type) SQL() string { return strings.ToUpper(t.String()) }

// MarshalText writes the DDL.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Width is the bytes that Spark's planner assumes for a value.
func (t Type) Width() int {
	if t.Kind == Decimal && t.Precision > 18 {
		return 16
	}
	width := kinds[t.Kind].width
	for _, field := range t.Fields {
		width += field.Type.Width()
	}
	return width
}

// Field is a named column.
type Field struct {
	Name     string `json:"name"`
	Type     Type   `json:"type"`
	Nullable bool   `json:"nullable"`
}

// Schema lists columns. Names may repeat.
type Schema []Field

// Types lists the columns' types.
func (s Schema) Types() []Type {
	types := make([]Type, len(s))
	for i, field := range s {
		types[i] = field.Type
	}
	return types
}

// AsNullable lets all that a type holds be NULL, but for the keys of maps. Spark reads any file so.
func (t Type) AsNullable() Type {
	if t.Kind == Map {
		entry := t.Element().Type.AsNullable().Fields
		return MapType(entry[0].Type, entry[1])
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type, t.Fields[i].Nullable = field.Type.AsNullable(), true
	}
	return t
}
