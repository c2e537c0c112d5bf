// Package message holds what the engine says to people: an id with named arguments, which web/messages words.
package message

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Message is an entry of the catalogue, with a value for each of its placeholders. The zero Message says nothing.
type Message struct {
	ID string
	// Args holds only string, float64, bool, Message and []any of these.
	Args map[string]any
}

// New takes the id, then names and values in turn. The id and the names must be literals, so that a test can hold
// them against the catalogue.
//
// A value is text, a number, a bool, a Message, or a slice of these, which is worded with commas. An error or a
// fmt.Stringer counts as its text.
func New(id string, args ...any) Message {
	m := Message{ID: id, Args: make(map[string]any, len(args)/2)}
	for i := 0; i < len(args); i += 2 {
		m.Args[args[i].(string)] = argument(args[i+1])
	}
	return m
}

const verbatimID = "verbatim"

// Verbatim is text that needs no wording: a name, or what the host or a library said.
func Verbatim(text string) Message {
	return Message{ID: verbatimID, Args: map[string]any{"text": strings.Clone(text)}}
}

// IsZero tells whether the message says nothing.
func (m Message) IsZero() bool { return m.ID == "" }

// Equal tells whether two messages have the same id and arguments.
func (m Message) Equal(other Message) bool { return reflect.DeepEqual(m, other) }

// String is for tests and logs: reader.longRow(cells=3, first=2).
func (m Message) String() string {
	switch {
	case m.ID == verbatimID:
		return describe(m.Args["text"])
	case len(m.Args) == 0:
		return m.ID
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(m.Args)) {
		pairs = append(pairs, name+"="+describe(m.Args[name]))
	}
	return m.ID + "(" + strings.Join(pairs, ", ") + ")"
}

func describe(value any) string {
	if number, isNumber := value.(float64); isNumber && number == math.Trunc(number) {
		return fmt.Sprintf("%.0f", number)
	}
	return fmt.Sprint(value)
}

// argument gives a value the form that it has after a trip through JSON.
func argument(value any) any {
	switch value.(type) {
	case Message, bool:
		return value
	case error, fmt.Stringer:
		return fmt.Sprint(value)
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return v.Float()
	case v.Kind() == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = argument(v.Index(i).Interface())
		}
		return items
	}
	// This copies text too, which may be a view of a file that is about to be freed.
	return fmt.Sprint(value)
}
