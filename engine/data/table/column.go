package table

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/decimal128"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// Int128 is a decimal without its point.
type Int128 = decimal128.Num

// Storage is how a type lies in memory. Types share storage, so that they share kernels.
type Storage uint8

// The storages.
const (
	Int8s    Storage = iota // boolean as 0 or 1, void
	Int32s                  // tinyint, smallint, int, date as days since 1970, an interval of months
	Int64s                  // bigint, timestamps as microseconds since 1970, an interval of microseconds
	Float64s                // float, double
	Int128s                 // decimal
	Texts
	Lists
	Structs
)

var storages = [...]Storage{
	Null: Int8s, Boolean: Int8s, Byte: Int32s, Short: Int32s, Int: Int32s, Date: Int32s,
	Long: Int64s, Timestamp: Int64s, TimestampNTZ: Int64s, DayTime: Int64s, YearMonth: Int32s, Binary: Texts,
	Float: Float64s, Double: Float64s, Decimal: Int128s, String: Texts, Array: Lists, Map: Lists, Struct: Structs,
}

// Storage tells how the type lies in memory.
func (t Type) Storage() Storage { return storages[t.Kind] }

// width is the bytes of one value, or 0 where they vary.
func (s Storage) width() int { return [...]int{1, 4, 8, 8, 16, 0, 0, 0}[s] }

// Fixed is an element of a fixed-width storage.
type Fixed interface {
	int8 | int32 | int64 | float64 | Int128
}

// Column is an immutable Arrow array with its Spark type. What a NULL's slot holds is undefined.
type Column struct {
	Type Type
	data *array.Data
	// buffers views those of the array, at hand for loops. The first is nil unless some row is NULL.
	buffers [3][]byte
	// children holds an array's elements, or a struct's fields.
	children []*Column
	// paddedWords is worked out on first need.
	paddedWords int
	// keys is what Collated gives, once it has been asked.
	keys atomic.Pointer[Column]
}

func newColumn(t Type, rows int, valid Bitmap, children []*Column, buffers ...[]byte) *Column {
	nulls := valid.nulls(rows)
	c, wrapped := &Column{Type: t, children: children}, make([]*memory.Buffer, 1, 3)
	if nulls > 0 {
		c.buffers[0], wrapped[0] = valid, memory.NewBufferBytes(valid)
	}
	if t.Storage() == Texts {
		buffers[1] = withRoom(buffers[1])
	}
	copy(c.buffers[1:], buffers)
	for _, buffer := range buffers {
		wrapped = append(wrapped, memory.NewBufferBytes(buffer))
	}
	var childData []arrow.ArrayData
	for _, child := range children {
		childData = append(childData, child.data)
	}
	c.data = array.NewData(t.arrow(), rows, wrapped, childData, nulls, 0)
	return c
}

func (t Type) arrow() arrow.DataType {
	switch t.Storage() {
	case Int8s:
		return arrow.PrimitiveTypes.Int8
	case Int32s:
		return arrow.PrimitiveTypes.Int32
	case Int64s:
		return arrow.PrimitiveTypes.Int64
	case Float64s:
		return arrow.PrimitiveTypes.Float64
	case Int128s:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case Texts:
		return arrow.BinaryTypes.String
	case Lists:
		return arrow.ListOf(t.Element().Type.arrow())
	default: // Structs
		fields := make([]arrow.Field, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = arrow.Field{Name: field.Name, Type: field.Type.arrow(), Nullable: field.Nullable}
		}
		return arrow.StructOf(fields...)
	}
}

// Reinterpret views a slice's memory as elements of another type.
func Reinterpret[To, From any](values []From) []To {
	var from From
	var to To
	length := len(values) * int(unsafe.Sizeof(from)) / int(unsafe.Sizeof(to))
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), length)
}

// NewColumn wraps values of a fixed-width type, without a copy.
func NewColumn[T Fixed](t Type, values []T, valid Bitmap) *Column {
	return newColumn(t, len(values), valid, nil, Reinterpret[byte](values))
}

// NewStrings wraps text, without a copy.
func NewStrings(text Strings, valid Bitmap) *Column { return newTexts(StringType, text, valid) }

func newTexts(t Type, text Strings, valid Bitmap) *Column {
	return newColumn(t, len(text.Offsets)-1, valid, nil, Reinterpret[byte](text.Offsets), text.Bytes)
}

// NewArrays wraps arrays: row i holds the elements from offsets[i] up to offsets[i+1].
func NewArrays(t Type, offsets []int32, elements *Column, valid Bitmap) *Column {
	return newColumn(t, len(offsets)-1, valid, []*Column{elements}, Reinterpret[byte](offsets))
}

// NewStructs wraps columns as the fields of one.
func NewStructs(t Type, rows int, fields []*Column, valid Bitmap) *Column {
	return newColumn(t, rows, valid, fields)
}

// Constant repeats one value.
func Constant(t Type, value any, rows int) *Column {
	builder := NewBuilder(t, 1)
	builder.Append(value)
	one := builder.Finish()
	switch storage := t.Storage(); {
	case rows == 1:
		return one
	case value == nil || t.IsNested():
		return one.Take(make([]int32, rows))
	case storage == Texts:
		text := Strings{Sequence(0, rows+1), slices.Repeat(one.buffer(2), rows)}
		for row, length := 0, int32(len(one.buffer(2))); row <= rows && length != 1; row++ {
			text.Offsets[row] *= length
		}
		return newTexts(t, text, nil)
	case storage == Int8s:
		return NewColumn(t, slices.Repeat(Values[int8](one), rows), nil)
	case storage == Int32s:
		return NewColumn(t, slices.Repeat(Values[int32](one), rows), nil)
	}
	return newColumn(t, rows, nil, nil, Reinterpret[byte](slices.Repeat(Values[int64](one), rows)))
}

// Len is the number of rows.
func (c *Column) Len() int { return c.data.Len() }

// Valid is the validity bitmap, which is nil unless some row is NULL.
func (c *Column) Valid() Bitmap {
	return c.buffers[0]
}

// IsNull tells whether a row is NULL.
func (c *Column) IsNull(row int) bool { return !c.Valid().Has(row) }

func (c *Column) buffer(i int) []byte { return c.buffers[i] }

// Values is the flat slice of a fixed-width column. T must be the type's storage.
func Values[T Fixed](c *Column) []T { return Reinterpret[T](c.buffer(1)) }

// Offsets bounds each row of a string or array column. The first need not be 0.
func (c *Column) Offsets() []int32 { return Reinterpret[int32](c.buffer(1)) }

// Child is an array column's elements, or a struct column's field.
func (c *Column) Child(i int) *Column { return c.children[i] }

// Children lists a struct column's fields.
func (c *Column) Children() []*Column { return slices.Clone(c.children) }

// Strings is the flat form of a string column.
type Strings struct {
	Offsets []int32
	Bytes   []byte
}

// Strings views a string column.
func (c *Column) Strings() Strings { return Strings{c.Offsets(), c.buffer(2)} }

// At is one row's text, without a copy.
func (s Strings) At(row int) string {
	text := s.Bytes[s.Offsets[row]:s.Offsets[row+1]]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// PaddedWords counts the 8-byte words of a string column in which each value is padded to whole words.
func (c *Column) PaddedWords() int {
	if c.paddedWords > 0 {
		return c.paddedWords
	}
	offsets, words := c.Offsets(), 0
	for ; len(offsets) > 4; offsets = offsets[4:] {
		a, b, c, d, e := int(offsets[0]), int(offsets[1]), int(offsets[2]), int(offsets[3]), int(offsets[4])
		words += (b-a+7)>>3 + (c-b+7)>>3 + (d-c+7)>>3 + (e-d+7)>>3
	}
	for i, end := range offsets[1:] {
		words += int(end-offsets[i]+7) >> 3
	}
	c.paddedWords = words
	return words
}

// Relabel gives the same memory another type of the same storage, and another validity.
func (c *Column) Relabel(t Type, valid Bitmap) *Column {
	var buffers [][]byte
	for _, buffer := range c.data.Buffers()[1:] {
		buffers = append(buffers, buffer.Bytes())
	}
	return newColumn(t, c.Len(), valid, c.children, buffers...)
}

// Value is one row: nil, bool, int64 (dates and timestamps too), float64, Int128, string or []any.
func (c *Column) Value(row int) any {
	if c.IsNull(row) {
		return nil
	}
	switch c.Type.Storage() {
	case Int8s:
		return Values[int8](c)[row] != 0
	case Int32s:
		return int64(Values[int32](c)[row])
	case Int64s:
		return Values[int64](c)[row]
	case Float64s:
		return Values[float64](c)[row]
	case Int128s:
		return Values[Int128](c)[row]
	case Texts:
		return c.Strings().At(row)
	case Lists:
		values := []any{}
		for i := c.Offsets()[row]; i < c.Offsets()[row+1]; i++ {
			values = append(values, c.children[0].Value(int(i)))
		}
		return values
	default: // Structs
		values := make([]any, len(c.children))
		for i, field := range c.children {
			values[i] = field.Value(row)
		}
		return values
	}
}
