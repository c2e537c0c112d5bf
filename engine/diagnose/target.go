package diagnose

import (
	"encoding/json"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// MaxCompared is the most rows of a result that is held against a target.
const MaxCompared = 100_000

// RowsToCompare is how many rows of a result are worth fetching: all, or none if Against would refuse them.
func RowsToCompare(rowCount int) int { return rowCount * int(table.Bit(rowCount <= MaxCompared)) }

// mostListed is how many of the missing rows, and of the extra ones, a Difference lists.
const mostListed = 100

// Target is the result that an exercise asks for. Its cells are the texts that show() prints, or nil for NULL.
type Target struct {
	Columns []string
	Rows    [][]*string
}

// Surplus is the rows that one table has more often than another, as exceptAll gives them.
type Surplus struct {
	RowCount int         `json:"rowCount"`
	Rows     [][]*string `json:"rows"`
}

// Difference has its cells in the order of the target's columns. Rows are compared only once the columns agree.
type Difference struct {
	MissingColumns []string `json:"missingColumns"`
	ExtraColumns   []string `json:"extraColumns"`
	Missing        Surplus  `json:"missing"`
	Extra          Surplus  `json:"extra"`
}

// Against compares a result with the target. The order of rows and columns, and the case of names, do not count.
func (t Target) Against(schema table.Schema, rowCount int, rows [][]*string) (Difference, error) {
	if rowCount > len(rows) {
		return Difference{}, fault.New(fault.LimitExceeded, "diagnose.tooLargeForTarget", "rows", rowCount)
	}
	if at := slices.IndexFunc(t.Rows, func(row []*string) bool { return len(row) != len(t.Columns) }); at >= 0 {
		return Difference{}, fault.New(fault.InvalidScenario, "diagnose.raggedTarget", "row", at+1)
	}
	d := Difference{[]string{}, []string{}, Surplus{Rows: [][]*string{}}, Surplus{Rows: [][]*string{}}}
	var places []int
	for _, name := range t.Columns {
		place := 0
		for place < len(schema) && (!strings.EqualFold(schema[place].Name, name) || slices.Contains(places, place)) {
			place++
		}
		if places = append(places, place); place == len(schema) {
			d.MissingColumns = append(d.MissingColumns, name)
		}
	}
	for place, field := range schema {
		if !slices.Contains(places, place) {
			d.ExtraColumns = append(d.ExtraColumns, field.Name)
		}
	}
	if len(d.MissingColumns)+len(d.ExtraColumns) == 0 {
		rows = expr.Map(rows, func(row []*string) []*string {
			return expr.Map(places, func(place int) *string { return row[place] })
		})
		d.Missing, d.Extra = exceptAll(t.Rows, rows), exceptAll(rows, t.Rows)
	}
	return d, nil
}

func exceptAll(rows, others [][]*string) Surplus {
	keyOf := func(row []*string) string {
		text, _ := json.Marshal(row)
		return string(text)
	}
	unpaired := map[string]int{}
	for _, row := range others {
		unpaired[keyOf(row)]++
	}
	surplus := Surplus{Rows: [][]*string{}}
	for _, row := range rows {
		if key := keyOf(row); unpaired[key] > 0 {
			unpaired[key]--
		} else if surplus.RowCount++; surplus.RowCount <= mostListed {
			surplus.Rows = append(surplus.Rows, row)
		}
	}
	return surplus
}
