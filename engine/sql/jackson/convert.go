package jackson

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"

	"joinlab/engine/data/table"
)

// Converter gives values their types, as Spark's JacksonParser does in its permissive mode.
type Converter struct {
	// Temporal reads a date, a timestamp or an interval, and gives nil for one that does not fit.
	Temporal func(text string, t table.Type) (any, error)
	// KeepsSource gives a text column other values as they were written, and not compacted.
	KeepsSource bool
	// Err is the first error of Temporal.
	Err error
}

var specialNumbers = map[string]float64{
	"NaN": math.NaN(), "Infinity": math.Inf(1), "+Infinity": math.Inf(1), "+INF": math.Inf(1),
	"-Infinity": math.Inf(-1), "-INF": math.Inf(-1),
}

// Convert gives nil for a value that does not fit. A field that does not is NULL, but an element spoils its array.
func (c *Converter) Convert(v Value, t table.Type) any {
	isNumber := v.Kind == Whole || v.Kind == Fraction
	special, isSpecial := specialNumbers[v.Text]
	switch {
	case v.Kind == Null:
	case t.Kind == table.String && v.Kind == Text:
		return v.Text
	case t.Kind == table.String && c.KeepsSource:
		return v.Source
	case t.Kind == table.String:
		return v.Compact()
	case t.Kind == table.Struct && v.Kind == Object:
		return c.fields(v, t.Fields)
	case t.Kind == table.Array && v.Kind == Array, t.Kind == table.Map && v.Kind == Object:
		return c.elements(v, t)
	case t.IsFloating() && isSpecial:
		return special
	case t.Kind == table.Binary && v.Kind == Text:
		if bytes, err := base64.StdEncoding.DecodeString(v.Text); err == nil {
			return string(bytes)
		}
	case (t.IsTemporal() || t.IsInterval()) && v.Kind == Text:
		value, err := c.Temporal(v.Text, t)
		c.Err = cmp.Or(c.Err, err)
		return value
	case t.Kind == table.Timestamp && v.Kind == Whole:
		if seconds, fits := table.ParseInteger(v.Text, table.LongType); fits {
			return seconds * table.MicrosPerSecond
		}
	case t.Kind == table.Boolean && v.Kind == Boolean, t.IsIntegral() && v.Kind == Whole,
		t.IsFloating() && isNumber, t.Kind == table.Decimal && (isNumber || v.Kind == Text):
		if value, err := table.Parse(t, v.Text); err == nil {
			return value
		}
	}
	return nil
}

func (c *Converter) fields(object Value, schema table.Schema) []any {
	row := make([]any, len(schema))
	for i, key := range object.Keys {
		// Members mostly come in the order of the fields.
		at := i
		if at >= len(schema) || schema[at].Name != key {
			at = slices.IndexFunc(schema, func(field table.Field) bool { return field.Name == key })
		}
		if at >= 0 {
			row[at] = c.Convert(object.Items[i], schema[at].Type)
		}
	}
	return row
}

func (c *Converter) elements(v Value, t table.Type) any {
	element, list := t.Element().Type, make([]any, len(v.Items))
	if t.Kind == table.Map {
		element = element.Fields[1].Type
	}
	for i, item := range v.Items {
		if list[i] = c.Convert(item, element); list[i] == nil && item.Kind != Null {
			return nil
		}
		if t.Kind == table.Map {
			list[i] = []any{v.Keys[i], list[i]}
		}
	}
	return list
}

// Inference finds the type that some values have in common, as Spark's JsonInferSchema does.
type Inference struct {
	kind    Kind
	digits  int
	fields  map[string]*Inference
	element *Inference
}

// Add takes one more value into account.
func (n *Inference) Add(v Value) {
	switch {
	case v.Kind == Null || v.Kind == Text && v.Text == "":
		return
	case n.kind == Null, n.kind == Whole && v.Kind == Fraction:
		n.kind, n.fields, n.element = v.Kind, map[string]*Inference{}, &Inference{}
	case n.kind != v.Kind && (n.kind != Fraction || v.Kind != Whole):
		n.kind = Text
	}
	if n.kind == Whole {
		n.addWhole(v.Text)
	}
	for i := 0; i < len(v.Items) && n.kind == v.Kind; i++ {
		part := n.element
		if v.Kind == Object {
			if n.fields[v.Keys[i]] == nil {
				n.fields[v.Keys[i]] = &Inference{}
			}
			part = n.fields[v.Keys[i]]
		}
		part.Add(v.Items[i])
	}
}

// longDigits is the precision of the decimal that holds any bigint.
const longDigits = 20

// addWhole keeps digits negative for as long as every number is a bigint.
func (n *Inference) addWhole(text string) {
	_, isLong := table.ParseInteger(text, table.LongType)
	digits := len(text) - int(table.Bit(text[0] == '-'))
	switch {
	case isLong && n.digits <= 0:
		n.digits = -1
	case isLong:
		n.digits = max(n.digits, longDigits)
	case digits > table.MaxPrecision:
		n.kind = Fraction
	case n.digits < 0:
		n.digits = max(digits, longDigits)
	default:
		n.digits = max(digits, n.digits)
	}
}

// Type lists a struct's fields by name. It is false for a struct without any, which Spark leaves out.
func (n *Inference) Type() (table.Type, bool) {
	switch n.kind {
	case Boolean:
		return table.BooleanType, true
	case Whole:
		if n.digits > 0 {
			return table.DecimalType(n.digits, 0), true
		}
		return table.LongType, true
	case Fraction:
		return table.DoubleType, true
	case Array:
		element, exists := n.element.Type()
		return table.ArrayType(element, true), exists
	case Object:
		t := table.Type{Kind: table.Struct}
		for _, name := range table.SortedKeys(n.fields) {
			if own, exists := n.fields[name].Type(); exists && name != "" {
				t.Fields = append(t.Fields, table.Field{Name: name, Type: own, Nullable: true})
			}
		}
		return t, t.Fields != nil
	default:
		return table.StringType, true
	}
}
