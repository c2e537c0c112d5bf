// Package fault holds the one error type that reaches users.
package fault

import (
	"errors"

	"joinlab/engine/data/message"
)

// Conditions of our own. All others are Spark's.
const (
	InvalidScenario = "INVALID_SCENARIO"
	MalformedInput  = "MALFORMED_INPUT"
	LimitExceeded   = "LIMIT_EXCEEDED"
	NotSupported    = "NOT_SUPPORTED_IN_PLAYGROUND"
	Cancelled       = "CANCELLED"
	Internal        = "INTERNAL_ERROR"
)

// Place is where a failure lies: a field of the scenario, and UTF-16 offsets into its text.
type Place struct {
	Field string `json:"field"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Error is a failure with Spark's condition name and a message.
type Error struct {
	Condition string          `json:"condition"`
	Text      message.Message `json:"message"`
	Place     Place           `json:"place,omitzero"`
	PySpark   string          `json:"pyspark,omitempty"`
	// SetupLines are the ranges of lines in PySpark that hold the imports, the settings and the two tables.
	SetupLines [][2]int `json:"setupLines,omitempty"`
	// Exception is the class that PySpark raises, where the condition does not settle it. Only scripts are told.
	Exception string `json:"-"`
}

func (e *Error) Error() string { return "[" + e.Condition + "] " + e.Text.String() }

// Of makes an error from a condition and a message.
func Of(condition string, text message.Message) *Error {
	return &Error{Condition: condition, Text: text}
}

// New makes an error from a condition, and an id and arguments as message.New takes them.
func New(condition, id string, args ...any) *Error {
	return Of(condition, message.New(id, args...))
}

// Unsupported refuses a feature of Spark that the engine lacks. The message names the feature, as the subject of
// "… is not supported in the playground."
func Unsupported(id string, args ...any) *Error {
	return New(NotSupported, "fault.unsupported", "feature", message.New(id, args...))
}

// Reworded is a copy of the error with another message, which usually has the old one as an argument.
func (e *Error) Reworded(id string, args ...any) *Error {
	reworded := *e
	reworded.Text = message.New(id, args...)
	return &reworded
}

// From gives any error a condition.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return Of(Internal, message.Verbatim(err.Error()))
}

// At gives an error a place, unless it has one: the innermost is the most exact.
func At(err error, place Place) error {
	if err == nil {
		return nil
	}
	placed := *From(err)
	if placed.Place == (Place{}) {
		placed.Place = place
	}
	return &placed
}

// In places an error in a whole field.
func In(err error, field string) error { return At(err, Place{Field: field}) }
