package reader

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// build turns found cells into named, typed columns.
func (t *Table) build(from source, options Options) error {
	found := from.shape()
	if found.width == 0 {
		return fault.New(fault.MalformedInput, "reader.noColumns")
	}
	if err := CheckSize(0, found.width); err != nil {
		return err
	}
	header, guessed, err := t.decideHeader(from, found, options)
	if err != nil {
		return err
	}
	columns, err := t.convertRecords(from, found, header, guessed, options)
	if err != nil {
		return err
	}
	if found.names == nil {
		if t.Header = &header; !header && !found.positional {
			t.note("reader.noHeader")
		}
	}
	columns = t.dropMargins(columns, found, header)
	for _, c := range columns {
		t.Schema = append(t.Schema, table.Field{Name: c.name, Type: c.values.Type, Nullable: true})
		t.Rows = table.Batch{Columns: append(t.Rows.Columns, c.values), Rows: c.values.Len()}
	}
	from.explain(t, columns)
	t.describe(columns, options)
	return nil
}

// convertRecords gives the columns without the rows that the options leave out. guessed is nil, or the columns as
// they are without any options.
func (t *Table) convertRecords(from source, found *shape, header bool, guessed []*column, options Options) (
	columns []*column, err error,
) {
	isDictated := len(options.Types)+len(options.Dates)+len(options.ReadAs) > 0
	if columns = guessed; options.LeaveOutTotals || options.LeaveOutUnits {
		// The rows to leave out need not fit the types that the options name, so they are looked for without those.
		if columns == nil {
			columns, err = convert(from, found, header, options.guessing())
		}
	} else if columns == nil || isDictated {
		columns, err = convert(from, found, header, options)
		isDictated = false
	}
	if err != nil {
		return nil, err
	}
	if leftOut := findOddRows(columns).report(t, options); leftOut != nil || isDictated {
		return convert(thinned{from, leftOut}, found, header, options)
	}
	return columns, nil
}

// givenNames are the names as the input has them. An absent one is empty.
func givenNames(found *shape, header bool) []string {
	names := make([]string, found.width)
	copy(names, found.names)
	if header {
		for i, c := range found.first {
			names[i] = strings.Clone(strings.TrimSpace(c.value(found.text)))
		}
	}
	return names
}

// uniqueNames fills and numbers names as Spark does for a CSV header.
func uniqueNames(given []string, positional bool) []string {
	uses := map[string]int{}
	for _, name := range given {
		uses[strings.ToLower(name)]++
	}
	names := slices.Clone(given)
	for i, name := range given {
		switch {
		case name == "" && positional:
			name = "_" + strconv.Itoa(i+1)
		case name == "":
			name = "_c" + strconv.Itoa(i)
		case uses[strings.ToLower(name)] > 1:
			name += strconv.Itoa(i)
		default:
			continue
		}
		for uses[strings.ToLower(name)] > 0 {
			name += "_"
		}
		uses[strings.ToLower(name)], names[i] = 1, name
	}
	return names
}

// dropMargins drops the columns with neither name nor values that a separator at either end of each line makes.
func (t *Table) dropMargins(columns []*column, found *shape, header bool) []*column {
	given := givenNames(found, header)
	isMargin := func(i int) bool { return given[i] == "" && !columns[i].hasValues && !found.positional }
	from, to := 0, len(columns)
	for to > from+1 && isMargin(to-1) {
		to--
	}
	for from < to-1 && isMargin(from) {
		from++
	}
	if dropped := len(columns) - (to - from); dropped > 0 {
		t.note("reader.skippedEmptyColumns", "columns", dropped)
		t.obstructIf(from > 0, "the empty first column")
	}
	var renamed []string
	for i := from; i < to; i++ {
		if given[i] != columns[i].name && (header || found.names != nil) {
			renamed = append(renamed, columns[i].name)
		}
	}
	if renamed != nil {
		t.note("reader.renamed", "names", listed(renamed))
		t.obstructIf(found.names != nil, "the column names")
	}
	return columns[from:to]
}
