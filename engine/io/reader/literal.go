package reader

import (
	"slices"
	"strings"
)

// literal is a table written as JSON, as JSON Lines or in Python.
type literal struct {
	sheet
	lexer lexer
	// places gives the column of each key.
	places map[string]int
	// firstWidth counts the cells of the first row, and scalars says that rows are single values.
	firstWidth int
	scalars    bool
	// sparkReads is "" unless the text is a form of JSON that Spark takes for rows.
	sparkReads string
}

func (t *literal) shape() *shape {
	found := t.sheet.shape()
	found.numbers.typed = true
	return found
}

func readLiteral(doc document, start int, result *Table) (source, error) {
	t := &literal{lexer: lexer{document: doc, at: start}, places: map[string]int{}}
	l := &t.lexer
	inCode := strings.TrimSpace(doc.text[doc.start:start]) != ""
	var err error
	isList := l.peek() == '[' && !t.isArrayLines()
	if result.Format = JSON; isList {
		t.sparkReads, err = "array", l.each(t.readRow)
	} else if err = t.readObjects(inCode, result); t.sparkReads != "" {
		result.Format = JSONLines
	}
	if err != nil {
		return nil, err
	}
	// Code may follow Python's data, but more data may not.
	codeFollows := (inCode || l.notJSON && isList) && closerOf(l.peek()) == 0
	if l.accept(';'); l.peek() != 0 && !codeFollows {
		return nil, l.unexpected("reader.wanted.end")
	}
	if l.notJSON = l.notJSON || inCode; l.notJSON {
		result.Format = Python
	}
	if t.positional = t.names == nil; t.positional {
		t.names = findNames(doc, start, l.at, len(t.columns))
		t.sparkReads = ""
	}
	return t, nil
}

// isArrayLines tells JSON Lines whose rows are arrays from one array of rows.
func (t *literal) isArrayLines() bool {
	probe := t.lexer
	if probe.accept('['); closerOf(probe.peek()) != 0 {
		return false
	}
	probe = t.lexer
	_, err := probe.arguments(0, false)
	return err == nil && probe.peek() == '['
}

// readObjects reads JSON Lines, or a lone object that holds the rows or the columns.
func (t *literal) readObjects(inCode bool, result *Table) error {
	l := &t.lexer
	if probe := *l; probe.peek() == '{' {
		if _, err := probe.arguments(0, false); err == nil && (inCode || probe.peek() == 0) {
			if read, err := t.readWrapped(result); read || err != nil {
				l.at = probe.at
				return err
			}
		}
	}
	t.sparkReads = "lines"
	for closerOf(l.peek()) != 0 {
		start := l.at
		if err := t.readRow(); err != nil {
			return err
		}
		if line, _ := cutLine(l.text, start); strings.TrimSpace(line) != l.text[start:l.at] {
			t.sparkReads = ""
		}
		l.accept(',')
	}
	return nil
}

// readWrapped reads {"data": [{...}, ...]}, {"id": [...], "name": [...]} and the forms of pandas.
func (t *literal) readWrapped(result *Table) (read bool, err error) {
	l := &t.lexer
	members := l.from(l.at).members()
	if read, err = t.readPandas(members, result); read {
		return true, err
	}
	var lists, records []member
	for _, m := range members {
		if m.opener == '[' && l.from(m.at+1).peek() == '{' {
			records = append(records, m)
		} else if m.opener == '[' {
			lists = append(lists, m)
		}
	}
	if len(records) == 1 {
		result.note("reader.rowsUnderKey", "key", excerpt(records[0].name))
		l.at = records[0].at
		return true, l.each(t.readRow)
	}
	if len(lists) < len(members) {
		return false, nil
	}
	for i, list := range lists {
		expected := t.rows
		t.names, t.rows, l.at = append(t.names, strings.Clone(list.name)), 0, list.at
		if err = l.each(func() error { return t.readScalarRow(i) }); err == nil && i > 0 && t.rows != expected {
			err = l.malformed(list.at, "reader.raggedColumn",
				"column", excerpt(list.name), "values", t.rows, "first", expected)
		}
		if err != nil {
			break
		}
	}
	return true, err
}

// placeOf gives the column of a key, which it adds if need be.
func (t *literal) placeOf(name string) int {
	if _, known := t.places[name]; !known {
		t.places[name], t.names = len(t.names), append(t.names, strings.Clone(name))
	}
	return t.places[name]
}

func (t *literal) readCell(column int) error {
	value, k, err := t.lexer.value(1)
	if t.set(column, value, k); err != nil {
		return err
	}
	return CheckSize(t.rows, len(t.columns))
}

func (t *literal) readScalarRow(column int) error {
	if err := t.readCell(column); err != nil {
		return err
	}
	return t.endRow()
}

func (t *literal) readRow() error {
	l := &t.lexer
	if !l.acceptRow() && closerOf(l.peek()) == 0 {
		if t.rows > 0 && !t.scalars {
			return l.unfinished("reader.wanted.row")
		}
		t.names, t.scalars = []string{"value"}, true
		return t.readScalarRow(0)
	}
	start, place, isObject := l.at, 0, l.peek() == '{'
	err := l.each(func() error {
		name, named := l.key()
		if !named && (isObject || t.names != nil) || named && t.names == nil && len(t.columns) > 0 {
			return l.unfinished("reader.wanted.likeRow")
		}
		if place++; !named {
			return t.readCell(place - 1)
		}
		if place <= len(t.names) && t.names[place-1] == name {
			return t.readCell(place - 1)
		}
		return t.readCell(t.placeOf(name))
	})
	if t.rows == 0 {
		t.firstWidth = place
	}
	if err == nil && t.names == nil && place != t.firstWidth {
		err = l.malformed(start, "reader.raggedRow", "cells", place, "first", t.firstWidth)
	}
	if err != nil {
		return err
	}
	return t.endRow()
}

func (t *literal) explain(result *Table, columns []*column) {
	result.obstructIf(t.lexer.notJSON || t.sparkReads == "" || t.scalars, "this form of "+string(result.Format))
	if result.Spark.Format = "json"; t.sparkReads == "array" {
		result.option("multiLine", true)
	}
	var flattened []string
	for i, cells := range t.columns {
		if len(columns) != len(t.columns) || !columns[i].isText() {
			continue
		}
		if slices.ContainsFunc(cells, func(c cell) bool { return c.kind == nested }) {
			flattened = append(flattened, columns[i].name)
		}
		mixed := slices.ContainsFunc(cells, func(c cell) bool { return c.kind != null && c.kind != textual })
		result.obstructIf(mixed, "the values of "+excerpt(columns[i].name)+" as text")
	}
	if flattened != nil {
		result.note("reader.nestedAsText", "columns", listed(flattened))
	}
	result.instructTypes(columns)
}
