package api

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/reader"
	"joinlab/engine/sql/expr"
)

// textFile is a file of text that holds more than blank lines.
type textFile struct {
	path, text string
	// place is among all the files.
	place int
}

// readTexts reads several files as one text, so that every row has a say in the types.
func readTexts(
	payload []byte, name string, files []datasource.Stored, options reader.Options,
) (read *reader.Table, err error) {
	var texts []textFile
	for place, file := range files {
		content := file.Content(payload)
		text := unsafe.String(unsafe.SliceData(content), len(content))
		if strings.TrimLeft(text, " \r\n"+datasource.ByteOrderMark) != "" {
			texts = append(texts, textFile{file.Path, text, place})
		}
	}
	switch len(texts) {
	case 0:
		return nil, fault.New(fault.MalformedInput, "reader.empty")
	case 1:
		read, err = reader.Read(texts[0].text, options)
		err = inFile(texts[0].path, err)
		if err == nil && options.Header == nil && mayLackHeader(cmp.Or(texts[0].path, name), read) {
			read.Notes = append(read.Notes, message.New("load.headerInPartFile"))
		}
	default:
		read, err = readTogether(texts, options)
	}
	if err != nil {
		return nil, err
	}
	read.Spark.Parts = expr.Map(files, func(file datasource.Stored) table.Part { return file.Part(0, []uint32{}) })
	if read.Obstacle == "" && option(read, "multiLine") != true && findLines(read, payload, files) {
		return read, nil
	}
	if option(read, "multiLine") != true {
		obstruct(read, "the lines of this file")
	}
	read.Spark.Parts = expr.Map(files, func(file datasource.Stored) table.Part { return file.Part(0, nil) })
	return read, countRows(read, texts, options)
}

func option(read *reader.Table, name string) any {
	for _, given := range read.Spark.Options {
		if given.Name == name {
			return given.Value
		}
	}
	return nil
}

// findLines gives each part the offsets of its rows, and tells whether each line is one row.
func findLines(read *reader.Table, payload []byte, files []datasource.Stored) bool {
	if known := read.Lines; len(files) == 1 && known.Starts != nil {
		starts := datasource.AppendLineStartsFrom(known.Starts, files[0].Content(payload), known.End)
		read.Spark.Parts[0] = files[0].Part(len(starts), starts)
		return len(starts) == read.Rows.Rows
	}
	starts, rows := make([]uint32, 0, read.Rows.Rows+len(files)), 0
	for i, file := range files {
		lines := datasource.AppendLineStarts(starts, file.Content(payload))
		if starts = lines[len(lines):]; option(read, "header") == true && len(lines) > 0 {
			lines = lines[1:]
		}
		read.Spark.Parts[i], rows = file.Part(len(lines), lines), rows+len(lines)
	}
	return rows == read.Rows.Rows
}

// countRows reads each file alone, to learn which rows are whose where the lines do not tell.
func countRows(read *reader.Table, texts []textFile, options reader.Options) error {
	if len(texts) == 1 {
		read.Spark.Parts[texts[0].place].Rows = read.Rows.Rows
		return nil
	}
	options.Header, options.Types, options.Dates = read.Header, nil, nil
	total := 0
	for _, file := range texts {
		// The whole was read, so a file that fails alone has no cells, or the sum shows that something is amiss.
		if alone, err := reader.Read(file.text, options); err == nil {
			read.Spark.Parts[file.place].Rows, total = alone.Rows.Rows, total+alone.Rows.Rows
		}
	}
	if total != read.Rows.Rows {
		return datasource.Misfit(texts[0].path, texts[1].path, "load.moreThanRows")
	}
	return nil
}

func readTogether(texts []textFile, options reader.Options) (*reader.Table, error) {
	// A file of one line says little of its form.
	first := texts[max(0, slices.IndexFunc(texts, func(file textFile) bool {
		return strings.ContainsAny(strings.TrimSpace(file.text), "\r\n")
	}))]
	guessing := reader.Options{Header: options.Header, Progress: options.Progress}
	sample, err := reader.Read(first.text, guessing)
	if err != nil {
		return nil, inFile(first.path, err)
	}
	form := formOf(sample)
	for _, file := range texts {
		if opening(file) == opening(first) {
			continue
		}
		if other, err := reader.Read(file.text, guessing); err == nil && formOf(other) != form {
			return nil, datasource.Misfit(first.path, file.path, "load.otherFormat",
				"first", sample.Format.Name(), "second", other.Format.Name())
		}
	}
	bodies := expr.Map(texts, body)
	var joined string
	switch form {
	case reader.JSONLines:
		joined = joinLines(bodies)
	case reader.JSON:
		joined = joinArrays(bodies)
	case reader.CSV:
		if options.Header, err = dropHeaders(bodies, texts, sample, options.Header); err != nil {
			return nil, err
		}
		joined = joinLines(bodies)
	default:
		return nil, datasource.Misfit(texts[0].path, texts[1].path, "load.oneFileAtATime", "format", form.Name())
	}
	read, err := reader.Read(joined, options)
	if err != nil {
		return nil, blame(texts, options, err)
	}
	isMarked := func(file textFile) bool { return strings.HasPrefix(file.text, datasource.ByteOrderMark) }
	if option(read, "multiLine") == true && slices.ContainsFunc(texts, isMarked) {
		obstruct(read, "what stands before the first row")
	}
	return read, nil
}

// formOf takes all delimited text as one form, since a short file can hide its delimiter.
func formOf(read *reader.Table) reader.Format {
	if read.Spark.Format == "csv" {
		return reader.CSV
	}
	return read.Format
}

func body(file textFile) string {
	return strings.TrimLeft(strings.TrimPrefix(file.text, datasource.ByteOrderMark), "\r\n")
}

// opening is the bracket with which JSON begins, and 0 for other text.
func opening(file textFile) byte {
	if first := strings.TrimLeft(body(file), " \r\n"); first != "" && (first[0] == '{' || first[0] == '[') {
		return first[0]
	}
	return 0
}

func joinLines(bodies []string) string {
	var pieces []string
	lineEnd := "\n"
	for _, text := range bodies {
		if first := strings.IndexByte(text, '\n'); first > 0 && text[first-1] == '\r' {
			lineEnd = "\r\n"
		}
		if pieces = append(pieces, text); text != "" && !strings.ContainsAny(text[len(text)-1:], "\r\n") {
			pieces = append(pieces, lineEnd)
		}
	}
	return strings.Join(pieces, "")
}

func joinArrays(bodies []string) string {
	rows := expr.Map(bodies, func(text string) string {
		return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "["), "]"))
	})
	return "[" + strings.Join(slices.DeleteFunc(rows, func(text string) bool { return text == "" }), ",\n") + "]"
}

// blame finds the file behind a failure of the whole, whose line numbers would mean nothing.
func blame(texts []textFile, options reader.Options, err error) error {
	if fault.From(err).Condition == fault.LimitExceeded {
		return err
	}
	for _, file := range texts {
		if _, own := reader.Read(file.text, options); own != nil {
			return inFile(file.path, own)
		}
	}
	return err
}
