package script

import (
	"encoding/json"
	"strings"
	"unicode/utf16"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// SQLJob is a script of SQL statements, which needs no Python.
type SQLJob struct {
	Code string
	prepare
	addTables
}

// SQLEnding is how far it came.
type SQLEnding struct {
	Stdout string       `json:"stdout"`
	Error  *fault.Error `json:"error,omitempty"`
	// Line is that of the Error.
	Line  int `json:"line,omitempty"`
	Needs any `json:"needs"`
	Joins any `json:"joins"`
}

// Survey lists what a job needs.
func (s *Session) Survey(job SQLJob) (any, error) {
	if err := s.take(job); err != nil {
		return nil, err
	}
	return listNeeds{}.answer(&request{Session: s})
}

// take gives the session a job's parameters and tables.
func (s *Session) take(job SQLJob) error {
	seen := survey{Statements: []parser.Piece{{Text: job.Code, Line: 1}}}
	for _, step := range []action{job.prepare, job.addTables, seen} {
		if _, err := step.answer(&request{Session: s}); err != nil {
			return err
		}
	}
	return nil
}

// What show() prints by default, and the most that all statements may.
const shownRows, shownWidth, maxPrinted = 20, 20, 2_000_000

// RunSQL runs each statement until one fails, and prints the result of each query.
func (s *Session) RunSQL(job SQLJob) (ending SQLEnding, err error) {
	if err := s.take(job); err != nil {
		return ending, err
	}
	var printed strings.Builder
	for _, piece := range parser.Split(job.Code, 1) {
		text, err := s.runStatement(piece)
		if printed.WriteString(text); err == nil && printed.Len() > maxPrinted {
			err = fault.New(fault.LimitExceeded, "steps.tooMuchOutput", "limit", maxPrinted)
		}
		if err != nil {
			ending.Error = fault.From(err)
			ending.Line = lineWithin(piece, ending.Error.Place)
			break
		}
	}
	ending.Stdout = printed.String()
	ending.Joins, _ = listJoins{WithLast: ending.Error != nil}.answer(&request{Session: s})
	ending.Needs, err = listNeeds{}.answer(&request{Session: s})
	return ending, err
}

func (s *Session) runStatement(piece parser.Piece) (string, error) {
	message, _ := json.Marshal(map[string]any{
		"op": "sql", "line": piece.Line, "args": map[string]any{"text": piece.Text, "firstLine": piece.Line},
	})
	id, err := s.Answer(message)
	if err != nil {
		return "", err
	}
	result := s.dataFrames[id.(int)]
	isSetting := frame.Is[frame.CommandResult](result.Frame) && strings.EqualFold(strings.Fields(piece.Text)[0], "set")
	if isSetting || len(result.plan.Output()) == 0 {
		return "", nil
	}
	shown := show{Rows: shownRows, Truncate: shownWidth}
	if output := result.plan.Output(); frame.Is[frame.CommandResult](result.Frame) && output[0].Name == "plan" {
		e, err := s.Execute(result.plan, s.Settings, 1)
		if err != nil {
			return "", err
		}
		return *e.Rows.Row(0)[0] + "\n", nil
	}
	text, err := shown.answer(&request{Session: s, line: piece.Line, inputs: []*dataFrame{result}})
	if err != nil {
		return "", err
	}
	return text.(string) + "\n", nil
}

// lineWithin is the statement's first unless the place lies in it.
func lineWithin(piece parser.Piece, place fault.Place) int {
	line, units := piece.Line, 0
	for _, r := range piece.Text {
		if units += utf16.RuneLen(r); units > place.Start || place.Field != "sql" {
			break
		} else if r == '\n' {
			line++
		}
	}
	return line
}
