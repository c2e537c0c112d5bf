package reader

import "joinlab/engine/data/table"

// The methods in this file need a column whose values have been converted.

func (c *column) isText() bool { return c.values.Type.Kind == table.String }

// isMissing tells whether a cell would be NULL among numbers or dates.
func (c *column) isMissing(row int) bool { return !c.filled.Has(row) }

// textAt is empty for NULL.
func (c *column) textAt(row int) string {
	if c.values.IsNull(row) {
		return ""
	}
	return table.Format(c.values.Type, c.values.Value(row))
}

func (c *column) firstValue() string {
	row := 0
	for c.isMissing(row) {
		row++
	}
	return c.textAt(row)
}

// numberAt is not ok for NULL, and in a column that is neither of bigint nor of double.
func (c *column) numberAt(row int) (number float64, ok bool) {
	switch c.values.Type.Kind {
	case table.Long:
		number, ok = float64(table.Values[int64](c.values)[row]), true
	case table.Double:
		number, ok = table.Values[float64](c.values)[row], true
	default:
		return 0, false
	}
	return number, ok && !c.isMissing(row)
}

// allNumbers tells whether every value of the column is a number that passes.
func (c *column) allNumbers(pass func(float64) bool) bool {
	for row := range c.values.Len() {
		if number, ok := c.numberAt(row); !c.isMissing(row) && (!ok || !pass(number)) {
			return false
		}
	}
	return true
}
