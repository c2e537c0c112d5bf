package api

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/reader"
)

// dropHeaders checks that CSV files have the same columns. If they begin with a header, it leaves only the first's.
// The sample is one of them, read alone.
func dropHeaders(bodies []string, texts []textFile, sample *reader.Table, header *bool) (*bool, error) {
	separator, _ := option(sample, "sep").(string)
	firstRows, rests := make([][]string, len(bodies)), make([]string, len(bodies))
	for i, text := range bodies {
		firstRows[i], rests[i] = cutRow(text, cmp.Or(separator, ",")[0], option(sample, "escape") != `"`)
	}
	isGuess := header == nil
	if isGuess {
		header = new(haveHeaders(firstRows, texts, sample))
	}
	for i, row := range firstRows[1:] {
		switch first, second := texts[0].path, texts[i+1].path; {
		case *header && !slices.EqualFunc(firstRows[0], row, strings.EqualFold):
			return nil, otherColumns(first, second, firstRows[0], row, isGuess)
		case len(row) != len(firstRows[0]):
			return nil, datasource.Misfit(first, second, "load.otherWidth",
				"first", len(firstRows[0]), "second", len(row))
		case !*header && isGuess && isHeaderOver(row, sample):
			return nil, datasource.Misfit(first, second, "load.onlySecondHasHeader")
		case *header:
			bodies[i+1] = rests[i+1]
		}
	}
	return header, nil
}

// haveHeaders trusts the sample's guess, except for Spark's own part files with only text in them. Spark writes no
// header by default, so those have one only if most of them begin with the same row.
func haveHeaders(firstRows [][]string, texts []textFile, sample *reader.Table) bool {
	if !mayLackHeader(texts[0].path, sample) {
		return *sample.Header
	}
	alike := 0
	for _, row := range firstRows {
		alike += int(table.Bit(slices.Equal(row, firstRows[0])))
	}
	return 2*alike > len(firstRows)
}

func mayLackHeader(file string, read *reader.Table) bool {
	return read.Header != nil && *read.Header && strings.HasPrefix(path.Base(file), "part-") && isAllText(read)
}

func isAllText(read *reader.Table) bool {
	return !slices.ContainsFunc(read.Schema, func(field table.Field) bool { return field.Type.Kind != table.String })
}

// isHeaderOver tells whether a row has words wherever the sample has numbers or dates.
func isHeaderOver(row []string, sample *reader.Table) bool {
	for i, field := range sample.Schema[:min(len(row), len(sample.Schema))] {
		_, err := table.Parse(field.Type, row[i])
		isWord := err != nil && row[i] != "" && unicode.IsLetter([]rune(row[i])[0]) &&
			!strings.EqualFold(row[i], "null")
		if field.Type.Kind != table.String && !isWord {
			return false
		}
	}
	return !isAllText(sample)
}

// cutRow gives the cells of the first row, without their quotes and padding, and the text after it.
func cutRow(text string, separator byte, backslashEscapes bool) (cells []string, rest string) {
	start, isQuoted := 0, false
	for at := 0; ; at++ {
		switch atEnd := at >= len(text); {
		case atEnd || !isQuoted && (text[at] == separator || text[at] == '\n' || text[at] == '\r'):
			cells = append(cells, strings.Trim(text[start:min(at, len(text))], `" `))
			if start = at + 1; atEnd {
				return cells, ""
			} else if text[at] != separator {
				return cells, strings.TrimPrefix(strings.TrimPrefix(text[at:], "\r"), "\n")
			}
		case isQuoted && (backslashEscapes && text[at] == '\\' || strings.HasPrefix(text[at:], `""`)):
			at++
		case text[at] == '"':
			isQuoted = !isQuoted && strings.TrimSpace(text[start:at]) == ""
		}
	}
}
