// Package sqltest turns the SQL of a text case into an analysed plan, for the tests of the phases in engine/sql.
//
// The cases are in the format of github.com/cockroachdb/datadriven, whose -rewrite flag updates their expected text.
package sqltest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/session"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// tables are there in every case. They have no rows, but like any DataFrame from a Python list they are of unknown
// size to the planner. A case that needs rows or a size uses VALUES or range.
var tables = [][2]string{
	{"a", "k int, x int, s string"},
	{"b", "k int, y int"},
	{"c", "k int not null, d double, p boolean"},
}

// Query is the analysed query of a case, and the session that has its settings.
type Query struct {
	Session *session.Session
	Plan    plan.Node
}

// Analyze runs a case's input in a new session. Any statements before the query, such as SET, end their line with a
// semicolon. The error is that of the query itself.
//
// SQL has no dropDuplicates, so the argument dropDuplicates=(k, x) calls it on the query.
func Analyze(t *testing.T, d *datadriven.TestData) (Query, error) {
	t.Helper()
	s := session.New()
	// Cases only plan this Python UDF, and never call it.
	s.Functions["py"] = &function.PythonUDF{ID: 1, Name: "py", Gives: table.IntType}
	for _, definition := range tables {
		if err := addTable(s, definition[0], definition[1]); err != nil {
			d.Fatalf(t, "%v", err)
		}
	}
	statements := strings.Split(d.Input, ";\n")
	last := len(statements) - 1
	for _, statement := range statements[:last] {
		if _, err := s.SQL(statement, nil, 0); err != nil {
			d.Fatalf(t, "%v", err)
		}
	}
	f, err := s.SQL(statements[last], nil, 0)
	var keys []string
	if err == nil && d.MaybeScanArgs(t, "dropDuplicates", &keys) {
		deduplicated, err := s.Analyze(frame.New(frame.DropDuplicates{Names: keys}, f))
		return Query{s, deduplicated}, err
	}
	return Query{s, s.Analyzed(f)}, err
}

func addTable(s *session.Session, name, columns string) error {
	row, err := parser.ScriptType(columns, true)
	if err != nil {
		return err
	}
	source := &table.Source{Schema: row.Fields, Held: table.Empty(row.Fields.Types())}
	rows, err := s.Analyze(frame.New(frame.Read{Table: &frame.Table{Source: source}}))
	if err != nil {
		return err
	}
	return s.Catalog.AddTemporary(&analyze.Relation{Path: []string{name}, Plan: rows}, false)
}

// MustAnalyze is Analyze for a query that has to be valid.
func MustAnalyze(t *testing.T, d *datadriven.TestData) Query {
	t.Helper()
	q, err := Analyze(t, d)
	if err != nil {
		d.Fatalf(t, "%v", err)
	}
	return q
}

var ids = regexp.MustCompile(`#\d+L?|, \[plan_id=\d+\]`)

// WithoutIDs removes the ids of columns and exchanges from the text of a plan.
func WithoutIDs(text string) string { return ids.ReplaceAllString(text, "") }

// Failure is the expected text of an error: its condition, without the message, whose wording is free.
func Failure(err error) string { return "error: " + fault.From(err).Condition + "\n" }
