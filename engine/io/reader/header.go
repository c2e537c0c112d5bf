package reader

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/table"
)

// decideHeader takes the first row as the header unless it fits every column's type and some column is not text.
// It also gives the columns, if it had to infer them.
func (t *Table) decideHeader(from source, found *shape, options Options) (header bool, columns []*column, err error) {
	switch {
	case found.names != nil:
		return false, nil, nil
	case options.Header != nil:
		return *options.Header, nil, nil
	case !found.positional && !hasValue(found.text, found.first):
		return true, nil, nil
	case found.positional && hasValue(found.text, found.first):
		return false, nil, nil
	}
	below, err := convert(from, found, true, options.guessing())
	if err != nil {
		return false, nil, err
	}
	if namesPeriodsOf(below, found) {
		t.note("reader.yearsAsHeader")
		return true, below, nil
	}
	all, err := convert(from, found, false, options.guessing())
	if err != nil {
		return false, nil, err
	}
	typed := false
	for i := range all {
		if all[i].isText() && !below[i].isText() {
			return true, nil, nil
		}
		typed = typed || !all[i].isText()
	}
	if typed || found.positional {
		return false, all, nil
	}
	return true, nil, nil
}

// period reads a year, or a month such as 202401. It gives 0 for anything else.
func period(text string) int {
	number, _ := strconv.Atoi(strings.TrimSpace(text))
	year, month := number, 1
	if number > 9999 {
		year, month = number/100, number%100
	}
	if year < 1800 || year > 2100 || month < 1 || month > 12 {
		return 0
	}
	return number
}

// periodColumns gives the places of a row's values, if they are all periods and in order, as in country,2022,2023.
func periodColumns(text string, row []cell) (places []int) {
	var periods []int
	for i, c := range row {
		if isValue(text, c) {
			places, periods = append(places, i), append(periods, period(c.raw(text)))
		}
	}
	if len(periods) > 1 && periods[0] > periods[len(periods)-1] {
		slices.Reverse(periods)
	}
	if slices.Contains(periods, 0) || !slices.IsSorted(periods) || len(slices.Compact(periods)) < len(places) {
		return nil
	}
	return places
}

// mayBeNames tells whether a row has no values but periods.
func mayBeNames(text string, row []cell) bool {
	return !hasValue(text, row) || len(periodColumns(text, row)) > 1
}

// namesPeriodsOf tells years that name columns from the first row of columns that hold years or amounts like them.
func namesPeriodsOf(below []*column, found *shape) bool {
	places := periodColumns(found.text, found.first)
	cells, periods, sameSize := 0, 0, 0
	for _, place := range places {
		name := strings.TrimSpace(found.first[place].raw(found.text))
		for row := range min(below[place].values.Len(), sampleRecords) {
			if text := below[place].textAt(row); text != "" {
				cells, periods = cells+1, periods+min(1, period(text))
				sameSize += int(table.Bit(len(text) == len(name)))
			}
		}
	}
	if len(places) == 1 {
		// One number is weak evidence, so nothing below it may look like it.
		return places[0] > 0 && cells > 1 && sameSize == 0
	}
	return 2*periods < cells
}
