package script

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// createDataFrame takes a list's rows, or those of an RDD with the size of each of its partitions.
type createDataFrame struct {
	Schema wireType
	Rows   [][]any
	Sizes  []int
}

func (c createDataFrame) open(*request) (*frame.Frame, error) {
	t, err := c.Schema.decode()
	for i := 0; i < len(c.Rows) && err == nil; i++ {
		_, err = decodeValue(t, c.Rows[i])
	}
	if err != nil {
		return nil, err
	}
	input := &frame.Table{Source: &table.Source{Schema: t.Fields, Held: table.BatchOf(t.Fields, c.Rows)}}
	if c.Sizes != nil {
		input.Bounds = table.BoundsOf(c.Sizes)
	}
	return frame.New(frame.Read{Table: input}), nil
}

type series struct {
	frame.Series
	Partitions *int
}

func (s series) open(r *request) (*frame.Frame, error) {
	input := &frame.Table{Partitions: *cmp.Or(s.Partitions, &r.Settings.Parallelism)}
	return frame.New(frame.Range{Table: input, Series: s.Series}), nil
}

type namedTable struct{ Name string }

func (t namedTable) open(*request) (*frame.Frame, error) {
	path, err := namePath(t.Name)
	return frame.New(frame.Relation{Path: path}), err
}

func namePath(name string) ([]string, error) {
	e, err := parser.ColumnName(name)
	switch {
	case err != nil:
		return nil, err
	case e.Kind == expr.Star:
		return nil, fault.New("PARSE_SYNTAX_ERROR", "script.invalidTableName", "name", name)
	}
	return e.Path, nil
}

// statement takes the Values of parameters, with their Names unless they go by position.
type statement struct {
	Text   string
	Names  []string
	Values []column
}

func (s statement) open(r *request) (*frame.Frame, error) {
	values, used := r.columns(s.Values), 0
	if r.err != nil {
		return nil, r.err
	}
	known := len(r.Frames())
	f, err := r.SQL(s.Text, func(name string) (*expr.Expr, error) {
		at := slices.Index(s.Names, name)
		if name == "" && len(s.Names) == 0 {
			at, used = used, used+1
		}
		if at < 0 || at >= len(values) {
			return nil, fault.New("UNBOUND_SQL_PARAMETER", "script.unboundParameter", "name", name)
		}
		return values[at], nil
	}, r.line)
	if err != nil {
		r.noteFailedStatement(r.Frames()[known:], err)
	}
	return f, err
}
