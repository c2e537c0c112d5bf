package reader

import (
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// Way is a way to read a column that its cells alone do not settle.
type Way string

// The ways that Options.ReadAs takes. The two for numbers also drop a currency sign or a unit.
const (
	AsText         Way = "text"
	AsDecimalPoint Way = "decimalPoint"
	AsDecimalComma Way = "decimalComma"
	AsSerialDate   Way = "serialDate"
	AsEpochMillis  Way = "epochMillis"
)

// Ways lists them all.
var Ways = []Way{AsText, AsDecimalPoint, AsDecimalComma, AsSerialDate, AsEpochMillis}

// Offer is a column that can be read in other ways than it was.
type Offer struct {
	Column  string   `json:"column"`
	Example string   `json:"example"`
	Choices []Choice `json:"choices"`
}

// Choice is one such way, and what it makes of the example.
type Choice struct {
	ReadAs Way    `json:"readAs"`
	Gives  string `json:"gives"`
}

// doubt is a reason for an offer. Its remark, if any, goes into the notes.
type doubt struct {
	remark  message.Message
	example string
	others  []Way
}

// offerOthers reports the doubt that arose on converting a column, or else one that its values raise.
func (t *Table) offerOthers(c *column, options Options) {
	if c.dictated || c.dateOrders != nil || options.ReadAs[c.name] != "" {
		return
	}
	for _, find := range []func(*column) doubt{doubtCountedDates, doubtAmounts} {
		if c.others == nil && c.hasValues {
			c.doubt = find(c)
		}
	}
	if c.others == nil {
		return
	}
	if !c.remark.IsZero() {
		t.Notes = append(t.Notes, c.remark)
	}
	offer := Offer{Column: c.name, Example: strings.Clone(c.example)}
	for _, way := range c.others {
		offer.Choices = append(offer.Choices, Choice{way, readExample(c.example, way, options)})
	}
	t.Offers = append(t.Offers, offer)
}

func readExample(example string, way Way, options Options) string {
	const name = "example"
	one := &sheet{names: []string{name}}
	one.set(0, example, bare)
	one.rows++
	options = Options{ReadAs: map[string]Way{name: way}, Date1904: options.Date1904}
	columns, err := convert(one, one.shape(), false, options)
	if err != nil {
		return example
	}
	return table.Format(columns[0].values.Type, columns[0].values.Value(0))
}

// candidates lists what a column may be when read in this way, or nil if the way cannot give the type that is wanted.
func (w Way) candidates(name string, options Options) (candidates []func() converter) {
	wanted, isWanted := options.Types[name]
	switch {
	case w == AsText && !isWanted:
		return []func() converter{newTextConverter}
	case w.countsTime() && (!isWanted || wanted.IsTemporal()):
		newDates := func() converter { return newCountedDates(w, options.Dates[name], wanted, options.Date1904) }
		if isWanted {
			return []func() converter{newDates, casting(wanted)}
		}
		return []func() converter{newDates, newTextConverter}
	case (w == AsDecimalPoint || w == AsDecimalComma) && (!isWanted || wanted.IsNumeric()):
		style, inners := decimalPoint, plainNumbers
		if w == AsDecimalComma {
			style = decimalComma
		}
		if isWanted {
			inners = []func() converter{casting(wanted)}
		}
		for _, inner := range inners {
			candidates = append(candidates, func() converter {
				return &amountConverter{converter: style.reading(inner)()}
			})
		}
	}
	return candidates
}

func (w Way) countsTime() bool { return w == AsSerialDate || w == AsEpochMillis }
