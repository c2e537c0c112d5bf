package reader

import (
	"strconv"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

func (t *Table) note(id string, args ...any) {
	t.Notes = append(t.Notes, message.New(id, args...))
}

func (t *Table) noteEmptyRows(count int, kept bool) {
	if t.EmptyRows = count; count > 0 && kept {
		t.note("reader.keptEmptyRows", "rows", count)
	} else if count > 0 {
		t.note("reader.skippedEmptyRows", "rows", count)
	}
}

// noteCutByShow names the columns whose cells show() cut short, and reads its footer.
func (t *Table) noteCutByShow(columns []string, footer string, rows int) {
	if columns != nil {
		t.note("reader.cutByShow", "columns", listed(columns))
	}
	if strings.Contains(footer, "only showing top") {
		t.note("reader.onlyTopRows", "rows", rows)
	}
}

func (t *Table) noteStop(doc document, at int) {
	t.note("reader.gridBreaksOff", "line", lineAt(doc.text, at))
}

// excerpt quotes the start of some text.
func excerpt(text string) string {
	const most = 40
	if letters := []rune(text[:min(len(text), 4*most+4)]); len(letters) > most {
		text = string(letters[:most]) + "…"
	}
	return strconv.Quote(text)
}

func listed(names []string) message.Message { return message.Few(names, 4) }

// describe says what was guessed about each column, and why one that looks typed is text.
func (t *Table) describe(columns []*column, options Options) {
	var guesses []message.Message
	guessed := map[string][]string{}
	for _, c := range columns {
		t.offerOthers(c, options)
		switch {
		case !c.guess.IsZero():
			key := c.guess.String()
			if guessed[key] == nil {
				guesses = append(guesses, c.guess)
			}
			guessed[key] = append(guessed[key], c.name)
		case c.dictated || !c.isText() || !c.remark.IsZero():
		case c.dateOrders != nil:
			t.DateOffers = append(t.DateOffers, DateOffer{c.name, strings.Clone(dateExample(c.values)), c.dateOrders})
			t.note("reader.ambiguousDates", "column", c.name)
		case !c.ambiguity.IsZero():
			t.Notes = append(t.Notes, c.ambiguity)
		case isMostlyValues(c.values):
			t.explainText(c)
		}
	}
	for _, guess := range guesses {
		t.note("reader.guessed", "guess", guess, "columns", listed(guessed[guess.String()]))
	}
}

// dateExample prefers a date whose readings differ.
func dateExample(column *table.Column) (example string) {
	for row := range column.Len() {
		if date, ok := splitDate(column.Strings().At(row)); ok {
			if example = column.Strings().At(row); date.numbers[0] != date.numbers[1] {
				break
			}
		}
	}
	return example
}

// isMostlyValues tells whether at least half of a text column's first cells look like numbers or dates.
func isMostlyValues(column *table.Column) bool {
	values, cells := 0, 0
	for row := range min(column.Len(), sampleRecords) {
		if text := column.Strings().At(row); text != "" {
			if cells++; spellsValue(text) || countDigits(text) == len(text) {
				values++
			}
		}
	}
	return values > 0 && 2*values >= cells
}

// explainText names the first cell that is no value, since one such keeps a whole column text.
func (t *Table) explainText(c *column) {
	for row := range c.values.Len() {
		text := c.values.Strings().At(row)
		if !c.values.IsNull(row) && (!spellsValue(text) || strings.TrimSpace(text) != text) {
			t.note("reader.textBecauseOf", "column", c.name, "value", excerpt(text), "row", row+1)
			return
		}
	}
	t.note("reader.noOneType", "column", c.name)
}

func spellsValue(text string) bool { return isValue(text, cell{0, uint32(len(text)), bare}) }
