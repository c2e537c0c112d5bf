package reader

import (
	"bytes"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// foretellingShare is the share of a table from which its full size is estimated, to reserve memory.
const foretellingShare = 0.02

// converter collects a column's cells as values of one type.
type converter interface {
	// add gives the place of the first cell that does not fit, or -1. After a misfit the converter is spent.
	add(text string, cells []cell) (misfit int)
	// reserve makes room for that many times what it holds.
	reserve(factor float64)
	// finish gives nil if the cells can be read in several ways, or prove to be text after all.
	finish(c *column) *table.Column
}

// column infers a type from every row, though mostly in one scan.
//
// It has a list of candidates, narrowest first, and collects values with the first that has not failed. If that
// one fails after the first chunk, the rest of the scan only rules out more candidates, and another scan follows.
type column struct {
	name string
	// dictated says that the options name its type, or how to read it.
	dictated bool
	habit    numberHabit
	// style is that of the numbers which are being finished.
	style      numberStyle
	candidates []func() converter
	current    converter
	// late says that the current converter has missed some rows.
	late     bool
	reserved bool
	rows     int
	// valid has the rows that are not NULL in any type, and filled those that are not blank either.
	valid, filled table.Bitmap
	hasValues     bool
	// misfit is the cell that went furthest before it ruled out a candidate, and misfitRow its row from 1.
	misfit    string
	misfitRow int

	values *table.Column
	remarks
}

// remarks are what a converter has to say about the column that it finished.
type remarks struct {
	// guess is a phrase such as "decimal commas", and ambiguity says why the column stayed text.
	guess, ambiguity message.Message
	dateOrders       []string
	// unusual says that Spark's readers would not take the values, and datePattern what they need for dates.
	unusual     bool
	datePattern string
	doubt
}

// isGuessed tells whether a cell that spells a number may yet be something else.
func (c *column) isGuessed() bool { return !c.dictated && !c.habit.typed }

func convert(from source, found *shape, header bool, options Options) ([]*column, error) {
	columns := make([]*column, found.width)
	for i, name := range uniqueNames(givenNames(found, header), found.positional) {
		_, dictated := options.Types[name]
		way := options.ReadAs[name]
		columns[i] = &column{
			name: name, dictated: dictated || way != "" && !way.countsTime(), habit: found.numbers, style: decimalPoint,
			candidates: candidatesFor(name, found.numbers, options),
		}
	}
	reported := 0.0
	for pending := true; pending; {
		for _, c := range columns {
			c.begin()
		}
		err := from.scan(header, func(part chunk) {
			for i, c := range columns {
				c.add(part.text, part.columns[i], part.done)
			}
			if options.Progress != nil && part.done >= reported+0.02 {
				reported = part.done
				options.Progress(part.done)
			}
		})
		if err != nil {
			return nil, err
		}
		pending = false
		for _, c := range columns {
			if c.end(); len(c.candidates) == 0 {
				return nil, c.misfitError(options)
			}
			pending = pending || c.values == nil
		}
	}
	return columns, nil
}

func (c *column) begin() {
	if c.values == nil {
		c.current, c.late, c.reserved = c.candidates[0](), false, false
		c.rows, c.valid, c.filled = 0, nil, nil
	}
}

func (c *column) add(text string, cells []cell, done float64) {
	if c.current == nil {
		return
	}
	for misfit := c.current.add(text, cells); misfit >= 0; misfit = c.current.add(text, cells) {
		if row := c.rows + misfit + 1; row > c.misfitRow {
			c.misfit, c.misfitRow = cells[misfit].value(text), row
		}
		c.candidates, c.late = c.candidates[1:], c.rows > 0
		if len(c.candidates) == 0 || c.late && len(c.candidates) == 1 {
			c.current = nil
			return
		}
		c.current = c.candidates[0]()
	}
	if !c.reserved && done >= foretellingShare && done < 1 {
		c.reserved = true
		c.current.reserve(1.05 / done)
	}
	c.markNulls(cells)
}

func (c *column) markNulls(cells []cell) {
	more := bytes.Repeat([]byte{0xff}, (c.rows+len(cells)+7)/8-len(c.valid))
	c.valid, c.filled = append(c.valid, more...), append(c.filled, more...)
	missing := 0
	for i := skipFilled(cells); i < len(cells); i++ {
		if cells[i].missing() {
			missing++
			c.filled.Clear(c.rows+i, 0)
			if cells[i].kind == null {
				c.valid.Clear(c.rows+i, 0)
			}
		}
	}
	c.rows, c.hasValues = c.rows+len(cells), c.hasValues || missing < len(cells)
}

// skipFilled steps over cells that are not missing, 8 at a time. It may stop early.
func skipFilled(cells []cell) (at int) {
	for ; at+8 <= len(cells); at += 8 {
		// A kind below bare wraps around, which sets the high bit.
		c := (*[8]cell)(cells[at:])
		first := (c[0].kind - bare) | (c[1].kind - bare) | (c[2].kind - bare) | (c[3].kind - bare)
		if first|(c[4].kind-bare)|(c[5].kind-bare)|(c[6].kind-bare)|(c[7].kind-bare) >= 0x80 {
			break
		}
	}
	return at
}

func (c *column) end() {
	switch {
	case c.current == nil || c.late:
	case !c.hasValues && !c.dictated:
		c.values = table.NewStrings(table.Strings{Offsets: make([]int32, c.rows+1)}, c.valid)
	default:
		if c.values = c.current.finish(c); c.values == nil {
			c.candidates = c.candidates[max(1, len(c.candidates)-1):]
		} else if !c.isText() && string(c.valid) != string(c.filled) {
			c.guess, c.unusual = message.New("reader.guess.emptyAsNull"), true
		}
	}
	c.current = nil
}

// candidatesFor lists what a column may be. Unless the options name its type, the last is text.
func candidatesFor(name string, habit numberHabit, options Options) []func() converter {
	if chosen := options.ReadAs[name].candidates(name, options); chosen != nil {
		return chosen
	}
	wanted, isWanted := options.Types[name]
	order, hasOrder := options.Dates[name]
	newDates := func() converter { return newDateConverter(order, wanted) }
	switch {
	case isWanted && wanted.Kind == table.String:
		return []func() converter{newTextConverter}
	case hasOrder && (!isWanted || wanted.IsTemporal()):
		return []func() converter{newDates}
	case !isWanted:
		return append(numberCandidates(habit), newBooleanConverter, newDates, newTextConverter)
	}
	newCast := casting(wanted)
	if wanted.IsTemporal() {
		return []func() converter{newDates, newCast}
	}
	var candidates []func() converter
	for _, style := range habit.styles() {
		candidates = append(candidates, style.reading(newCast))
	}
	return append(candidates, newCast)
}

// misfitError names the cell that keeps a column from being read as the options ask.
func (c *column) misfitError(options Options) error {
	wanted := message.New("reader.wanted.date", "order", options.Dates[c.name])
	if t, found := options.Types[c.name]; found {
		wanted = message.New("reader.wanted.type", "type", t)
	} else if way := options.ReadAs[c.name]; way != "" && !way.countsTime() {
		wanted = message.New("reader.wanted.number")
	}
	return fault.New(fault.MalformedInput, "reader.misfit",
		"row", max(1, c.misfitRow), "value", excerpt(c.misfit), "column", c.name, "wanted", wanted)
}
