package fault

// This file serves the callers that still pass English to New and Unsupported, or use Error.Message.

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/message"
)

type unconverted struct {
	// Message is Text as a string. If it is changed, it is sent in place of Text.
	Message string `json:"-"`
}

func isEnglish(id string) bool {
	return strings.ContainsAny(id, " %") || !strings.Contains(id, ".") || id[0] < 'a'
}

func idOrEnglish(id string, args []any) message.Message {
	if isEnglish(id) {
		return message.Verbatim(fmt.Sprintf(id, slices.Clone(args)...))
	}
	return message.New(id, args...)
}

func unsupportedInEnglish(format string, args []any) *Error {
	return Of(NotSupported, message.Verbatim(idOrEnglish(format, args).String()+" is not supported in the playground."))
}

func (e *Error) withMessage() *Error {
	e.Message = e.Text.String()
	return e
}

func (e *Error) currentText() message.Message {
	if e.Message != "" && e.Message != e.Text.String() {
		return message.Verbatim(e.Message)
	}
	return e.Text
}

type plainError Error

// MarshalJSON sends a changed Message.
func (e Error) MarshalJSON() ([]byte, error) {
	e.Text = e.currentText()
	return json.Marshal(plainError(e))
}

// UnmarshalJSON fills in Message.
func (e *Error) UnmarshalJSON(text []byte) error {
	err := json.Unmarshal(text, (*plainError)(e))
	e.Message = e.Text.String()
	return err
}
