package script

import (
	"fmt"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/session"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

type show struct {
	Rows, Truncate int
	Vertical       bool
}

func (s show) answer(r *request) (any, error) {
	count := min(max(s.Rows, 0), session.MaxCollected)
	// As in Spark, one more row tells whether any were left out.
	e, err := r.actOn(frame.Limit{Count: expr.Integer(int64(count + 1))})
	if err != nil {
		return nil, err
	}
	rows, more := e.Rows.Slice(0, min(count, e.Rows.Rows)), e.Rows.Rows > count
	schema := e.Schema().In(r.Settings.Zone)
	if s.Vertical {
		return showVertically(schema, rows, s.Truncate, more), nil
	}
	return table.Show(schema, rows, s.Truncate, more), nil
}

func showVertically(schema table.Schema, rows table.Batch, truncate int, more bool) string {
	if rows.Rows == 0 && !more {
		return "(0 rows)"
	}
	const narrowest = 3
	nameWidth, cellWidth := narrowest, narrowest
	names, cells := make([]string, len(schema)), make([][]string, rows.Rows)
	for i, field := range schema {
		names[i] = table.ShowCell(table.StringType, field.Name, 0)
		nameWidth = max(nameWidth, table.DisplayWidth(names[i]))
		for row := range cells {
			cells[row] = append(cells[row], table.ShowCell(field.Type, rows.Columns[i].Value(row), truncate))
			cellWidth = max(cellWidth, table.DisplayWidth(cells[row][i]))
		}
	}
	pad := func(text, filler string, width int) string {
		return text + strings.Repeat(filler, max(0, width-table.DisplayWidth(text)))
	}
	var out strings.Builder
	for row, line := range cells {
		out.WriteString(pad(fmt.Sprint("-RECORD ", row), "-", nameWidth+cellWidth+len("  |  ")) + "\n")
		for i, cell := range line {
			out.WriteString(" " + pad(names[i], " ", nameWidth) + " | " + pad(cell, " ", cellWidth) + " \n")
		}
	}
	switch {
	case rows.Rows == 0:
		out.WriteString("(0 rows)")
	case more:
		out.WriteString("only showing top " + table.Count(rows.Rows, "row"))
	}
	return out.String()
}
