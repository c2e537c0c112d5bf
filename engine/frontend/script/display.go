package script

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// The most that is kept for the page.
const (
	displayedRows  = 1000
	displayedCells = 100_000
	maxDisplays    = 100
)

// grid is the first rows of a DataFrame that a notebook would show.
type grid struct {
	Line   int          `json:"line"`
	Schema table.Schema `json:"schema"`
	Rows   [][]*string  `json:"rows"`
	More   bool         `json:"more"`
	// After counts the characters that the script had printed.
	After int `json:"after"`
}

type display struct{ After int }

func (d display) answer(r *request) (any, error) {
	columns := len(r.input().Output())
	if columns == 0 {
		return nil, nil
	}
	count := min(displayedRows, displayedCells/columns)
	e, err := r.actOn(frame.Limit{Count: expr.Integer(int64(count + 1))})
	if err == nil && len(r.grids) < maxDisplays {
		rows := append([][]*string{}, e.Rows.Slice(0, min(count, e.Rows.Rows)).Cells()...)
		r.grids = append(r.grids, grid{r.line, e.Schema(), rows, e.Rows.Rows > count, d.After})
	}
	return nil, err
}

type listDisplays struct{}

func (listDisplays) answer(r *request) (any, error) { return append([]grid{}, r.grids...), nil }
