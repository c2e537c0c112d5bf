package reader

import (
	"slices"
	"strconv"
	"strings"
)

// Of the forms that pandas' to_json writes, "records" and "values" are plain lists of rows. The others are here.

// indexName is what reset_index calls an index without a name.
const indexName = "index"

// countsRows tells whether labels are 0, 1, 2 and so on, which says nothing that the order of the rows does not.
func countsRows(labels []string) bool {
	for row, label := range labels {
		if label != strconv.Itoa(row) {
			return false
		}
	}
	return true
}

func (t *Table) noteIndexKept() { t.note("reader.pandas.indexKept") }

// readPandas reads the members of a lone object, if they are in one of the forms.
func (t *literal) readPandas(members []member, result *Table) (read bool, err error) {
	columns, hasColumns := memberNamed(members, "columns")
	data, hasData := memberNamed(members, "data")
	schema, hasSchema := memberNamed(members, "schema")
	switch {
	case hasData && data.opener == '[' && hasSchema && schema.opener == '{':
		return t.readTableForm(schema, data)
	case hasData && data.opener == '[' && hasColumns && columns.opener == '[' && t.holdsLists(data):
		return true, t.readSplitForm(members, result)
	case len(members) > 0 && !slices.ContainsFunc(members, func(m member) bool { return m.opener != '{' }):
		return t.readNestedForm(members, result)
	}
	return false, nil
}

func (t *literal) holdsLists(list member) bool {
	inside := t.lexer.from(list.at + 1)
	return inside.peek() == '[' || inside.peek() == ']'
}

// readTableForm reads {"schema": {"fields": [{"name": "id"}, ...], "primaryKey": ["index"]}, "data": [{...}, ...]}.
func (t *literal) readTableForm(schema, data member) (read bool, err error) {
	parts := t.lexer.from(schema.at).members()
	fields, hasFields := memberNamed(parts, "fields")
	if !hasFields || fields.opener != '[' {
		return false, nil
	}
	for _, field := range t.lexer.from(fields.at).members() {
		if name, found := memberNamed(t.lexer.from(field.at).members(), "name"); found {
			t.placeOf(t.lexer.textOf(name))
		}
	}
	t.lexer.at = data.at
	if err = t.lexer.each(t.readRow); err != nil {
		return true, err
	}
	key, hasKey := memberNamed(parts, "primaryKey")
	if hasKey && len(t.names) > 1 && t.names[0] == indexName && slices.Equal(t.lexer.textsIn(key), t.names[:1]) {
		labels := make([]string, t.rows)
		for row, c := range t.shapedColumns()[0] {
			labels[row] = c.raw(view(t.text))
		}
		if countsRows(labels) {
			t.names, t.columns = t.names[1:], t.columns[1:]
		}
	}
	return true, nil
}

// readSplitForm reads {"columns": ["id", ...], "index": [0, ...], "data": [[...], ...]}.
func (t *literal) readSplitForm(members []member, result *Table) error {
	l := &t.lexer
	columns, _ := memberNamed(members, "columns")
	data, _ := memberNamed(members, "data")
	l.at = data.at
	if err := l.each(t.readRow); err != nil {
		return err
	}
	t.names = []string{}
	for _, column := range l.from(columns.at).members() {
		// Other programs describe each column in an object.
		if name, found := memberNamed(l.from(column.at).members(), "name"); found {
			column = name
		}
		t.names = append(t.names, strings.Clone(l.textOf(column)))
	}
	if t.rows > 0 && t.firstWidth != len(t.names) {
		return l.malformed(data.at, "reader.pandas.otherWidth", "cells", t.firstWidth, "columns", len(t.names))
	}
	index, hasIndex := memberNamed(members, "index")
	if !hasIndex || index.opener != '[' || countsRows(l.textsIn(index)) {
		return nil
	}
	width, rows := len(t.names), t.rows
	t.rows, l.at = 0, index.at
	if err := l.each(func() error { return t.readLabel(width) }); err != nil {
		return err
	}
	if t.rows != rows {
		return l.malformed(index.at, "reader.pandas.otherIndexLength", "labels", t.rows, "rows", rows)
	}
	t.putIndexFirst(width, result)
	return nil
}

// readLabel reads a row's label into a column, or that of a MultiIndex into one for each level.
func (t *literal) readLabel(column int) error {
	if t.lexer.peek() != '[' {
		return t.readScalarRow(column)
	}
	if err := t.lexer.each(func() error { column++; return t.readCell(column - 1) }); err != nil {
		return err
	}
	return t.endRow()
}

// putIndexFirst names the columns that follow the first so many, and moves them to the front.
func (t *literal) putIndexFirst(width int, result *Table) {
	names := []string{indexName}
	if levels := len(t.shapedColumns()) - width; levels != 1 {
		names = make([]string, levels)
		for level := range names {
			names[level] = "level_" + strconv.Itoa(level)
		}
	}
	t.names, t.columns = slices.Concat(names, t.names), slices.Concat(t.columns[width:], t.columns[:width])
	result.noteIndexKept()
}

// readNestedForm reads {"id": {"0": 7, ...}, ...}, which is pandas' default, and {"0": {"id": 7, ...}, ...}.
func (t *literal) readNestedForm(outer []member, result *Table) (read bool, err error) {
	l := &t.lexer
	inner := l.from(outer[0].at).members()
	outerKeys, innerKeys := namesOf(outer), namesOf(inner)
	// The values of a column are of one kind, and those of a row often are not.
	mixedWithin, mixedAcross, kinds := false, false, make([]byte, len(inner))
	for _, object := range outer {
		values, kind := l.from(object.at).members(), byte(0)
		if !slices.EqualFunc(values, innerKeys, func(m member, key string) bool { return m.name == key }) {
			return false, nil
		}
		for i, value := range values {
			mixedWithin = value.differsFrom(&kind) || mixedWithin
			mixedAcross = value.differsFrom(&kinds[i]) || mixedAcross
		}
	}
	var byRow bool
	switch outerCounts, innerCounts := allDigits(outerKeys), allDigits(innerKeys); {
	case len(outer) == 1 && !outerCounts && !innerCounts:
		return false, nil
	case countsRows(outerKeys) != countsRows(innerKeys):
		byRow = countsRows(outerKeys)
	case mixedWithin != mixedAcross:
		byRow = mixedWithin
	case outerCounts != innerCounts:
		byRow = outerCounts
	default:
		result.note("reader.pandas.outerKeys")
	}
	return true, t.readObjectsOf(outer, innerKeys, byRow, result)
}

func allDigits(keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return key == "" || countDigits(key) < len(key) })
}

// readObjectsOf reads objects that all have the same keys, as the rows or as the columns.
func (t *literal) readObjectsOf(outer []member, innerKeys []string, byRow bool, result *Table) error {
	l := &t.lexer
	names, labels := namesOf(outer), innerKeys
	if byRow {
		names, labels = labels, names
	}
	if err := CheckSize(len(labels), len(names)); err != nil {
		return err
	}
	for i, object := range outer {
		l.at = object.at
		place := 0
		err := l.each(func() error {
			l.key()
			row, column := place, i
			if place++; byRow {
				row, column = column, row
			}
			t.rows = row
			return t.readCell(column)
		})
		if err != nil {
			return err
		}
	}
	for _, name := range names {
		t.names = append(t.names, strings.Clone(name))
	}
	if t.rows = len(labels); countsRows(labels) {
		return nil
	}
	for row, label := range labels {
		// JSON keys are always quoted, so labels that were numbers must be inferred again.
		t.rows = row
		t.set(len(names), label, quoted)
	}
	t.rows = len(labels)
	t.putIndexFirst(len(names), result)
	return nil
}
