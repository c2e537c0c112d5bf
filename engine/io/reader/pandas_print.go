package reader

import (
	"slices"
	"strings"
)

// printedFrame is what pandas prints for a DataFrame. A wide one is wrapped into several blocks, and dots stand
// for the rows and columns that a large one leaves out:
//
//	    id  ...  name
//	0    7  ...   Ann
//	..  ..  ...   ...
//	99  12  ...  None
//
//	[100 rows x 9 columns]
type printedFrame struct {
	document
	index, columns []printedColumn
	// rowsCut says that rows are missing after the first beforeCut.
	rowsCut, columnsCut bool
	beforeCut           int
	// size is the footer without its brackets, and end the place after the frame.
	size string
	end  int
}

type printedColumn struct {
	name  string
	cells []string
}

var pandasNulls = []string{"NaN", "nan", "None", "NaT", "<NA>"}

// isPrompt tells the code that is copied along with its output.
func isPrompt(line string) bool {
	line = strings.TrimSpace(line)
	return slices.ContainsFunc([]string{">>>", "In [", "Out[", "print(", "display("}, func(start string) bool {
		return strings.HasPrefix(line, start)
	})
}

func isSizeFooter(line string) bool {
	return strings.HasPrefix(line, "[") && strings.HasSuffix(line, " columns]") && strings.Contains(line, " rows ")
}

// skipBlank gives the start of the next line that holds more than a margin.
func skipBlank(text string, at int) int {
	for at < len(text) {
		line, next := cutLine(text, at)
		if stripMargin(line) != "" {
			break
		}
		at = next
	}
	return at
}

// blockAt gives up to that many lines, as far as the next empty one, and the place after them.
func blockAt(text string, at, most int) (lines []string, end int) {
	for at < len(text) && len(lines) < most {
		line, next := cutLine(text, at)
		if content := stripMargin(line); content == "" || isPrompt(line) || isSizeFooter(content) {
			break
		}
		lines, at = append(lines, line), next
	}
	return lines, at
}

func findPrintedFrame(doc document) (frame printedFrame, found bool) {
	at := skipBlank(doc.text, doc.start)
	for range maxTitleLines {
		line, next := cutLine(doc.text, at)
		if !isPrompt(line) {
			break
		}
		at = skipBlank(doc.text, next)
	}
	frame.document = doc
	// The first lines are enough to rule out text that pandas did not print.
	head, end := blockAt(doc.text, at, maxTitleLines)
	if found = frame.addEmpty(head); !found {
		if _, found = layOut(head, false); !found {
			return frame, false
		}
		if end, found = frame.addBlocks(at); !found {
			return frame, false
		}
	}
	frame.end = end
	if line, next := cutLine(doc.text, skipBlank(doc.text, end)); isSizeFooter(stripMargin(line)) {
		frame.size, frame.end = strings.Trim(stripMargin(line), "[]"), next
	}
	return frame, true
}

// addEmpty reads the names of a frame without rows.
func (f *printedFrame) addEmpty(lines []string) bool {
	if len(lines) != 3 || stripMargin(lines[0]) != "Empty DataFrame" {
		return false
	}
	names, found := strings.CutPrefix(stripMargin(lines[1]), "Columns: [")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "]"), ", ") {
		f.columns = append(f.columns, printedColumn{name: name})
	}
	return found
}

// addBlocks reads a block, and those into which it is wrapped for as long as they have its rows.
func (f *printedFrame) addBlocks(at int) (end int, found bool) {
	for isWrapped := true; isWrapped; found = true {
		lines, after := blockAt(f.text, skipBlank(f.text, at), MaxRows)
		block, ok := layOut(lines, found)
		if !ok || found && len(block.columns[0].cells) != len(f.columns[0].cells) {
			f.columnsCut = true
			break
		}
		if !found {
			f.index, f.rowsCut, f.beforeCut = block.index, block.rowsCut, block.beforeCut
		}
		f.columns, at, isWrapped = append(f.columns, block.columns...), after, block.isWrapped
	}
	return at, found
}

// hasRowNumbers tells the index that pandas makes up from one that was chosen, and that may be a key.
func (f printedFrame) hasRowNumbers() bool {
	if len(f.index) != 1 || f.index[0].name != "" {
		return false
	}
	labels := f.index[0].cells
	if f.rowsCut {
		labels = labels[:f.beforeCut]
	}
	return countsRows(labels)
}

func (f printedFrame) read(result *Table) (source, error) {
	result.Format = PandasOutput
	result.obstruct(string(result.Format))
	columns := slices.DeleteFunc(f.columns, func(c printedColumn) bool { return c.name == "..." })
	f.columnsCut = f.columnsCut || len(columns) < len(f.columns)
	if len(f.index) > 0 && !f.hasRowNumbers() {
		if f.index[0].name == "" {
			f.index[0].name = indexName
			result.noteIndexKept()
		}
		columns = slices.Concat(f.index, columns)
	}
	cells, cut := &sheet{}, cutCells{longest: leastCutByPandas}
	var rounded []string
	for i, c := range columns {
		cells.names, cells.rows = append(cells.names, strings.Clone(c.name)), 0
		for _, value := range c.cells {
			if !slices.Contains(pandasNulls, value) {
				cells.set(i, value, bare)
			}
			cut.consider(c.name, value)
			if err := cells.endRow(); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(c.cells, mayBeRounded) {
			rounded = append(rounded, c.name)
		}
	}
	f.noteLosses(result, cut.columns(), rounded)
	rest := skipBlank(f.text, f.end)
	if next, _ := cutLine(f.text, rest); next != "" && !isPrompt(next) {
		result.noteStop(f.document, rest)
	}
	return cells, nil
}

// By default pandas cuts text to 49 characters, and rounds numbers to 6 decimals.
const leastCutByPandas, pandasDecimals = 49, 6

func mayBeRounded(text string) bool {
	n, ok := scanNumber(text)
	return ok && n.fraction == pandasDecimals
}

func (f printedFrame) noteLosses(result *Table, cut, rounded []string) {
	if f.rowsCut || f.columnsCut {
		result.note("reader.pandas.partsMissing",
			"lacksRows", f.rowsCut, "lacksColumns", f.columnsCut, "hasSize", f.size != "", "size", f.size)
	}
	if cut != nil {
		result.note("reader.pandas.cut", "columns", listed(cut))
	}
	if rounded != nil {
		result.note("reader.pandas.rounded", "columns", listed(rounded), "decimals", pandasDecimals)
	}
}
