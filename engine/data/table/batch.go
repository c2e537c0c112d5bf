package table

import "github.com/apache/arrow/go/v15/arrow/bitutil"

// Batch is columns of equal length. It may have rows and no columns.
type Batch struct {
	Columns []*Column
	Rows    int
}

// Empty has the given columns and no rows.
func Empty(types []Type) Batch { return Concat(types, nil) }

// BatchOfColumn has one column.
func BatchOfColumn(c *Column) Batch { return Batch{[]*Column{c}, c.Len()} }

// Take copies the given rows, in that order. NoRow yields a row of NULLs.
func (b Batch) Take(rows []int32) Batch {
	present := validUnlessMissing(rows)
	return b.mapColumns(len(rows), func(c *Column) *Column { return c.take(rows, present) })
}

// TakeRead is Take, but leaves the unread columns blank. They keep their type and their PaddedWords.
func (b Batch) TakeRead(rows []int32, unread []bool) Batch {
	present, taken := validUnlessMissing(rows), Batch{make([]*Column, len(b.Columns)), len(rows)}
	for i, column := range b.Columns {
		if unread[i] && !column.Type.IsNested() {
			taken.Columns[i] = column.blank(rows)
		} else {
			taken.Columns[i] = column.take(rows, present)
		}
	}
	return taken
}

// Slice views the rows from one up to another.
func (b Batch) Slice(from, to int) Batch {
	return b.mapColumns(to-from, func(c *Column) *Column { return c.Slice(from, to) })
}

func (b Batch) mapColumns(rows int, change func(*Column) *Column) Batch {
	columns := make([]*Column, len(b.Columns))
	for i, column := range b.Columns {
		columns[i] = change(column)
	}
	return Batch{columns, rows}
}

// Pick keeps the columns at the given places.
func (b Batch) Pick(places []int) Batch {
	columns := make([]*Column, len(places))
	for i, place := range places {
		columns[i] = b.Columns[place]
	}
	return Batch{columns, b.Rows}
}

// Beside adds columns on the right.
func (b Batch) Beside(columns ...*Column) Batch {
	return Batch{append(b.Columns[:len(b.Columns):len(b.Columns)], columns...), b.Rows}
}

// Types lists the columns' types.
func (b Batch) Types() []Type {
	types := make([]Type, len(b.Columns))
	for i, column := range b.Columns {
		types[i] = column.Type
	}
	return types
}

// Row is one row as text.
func (b Batch) Row(row int) []*string {
	cells := make([]*string, len(b.Columns))
	for i, column := range b.Columns {
		if value := column.Value(row); value != nil {
			cells[i] = new(Format(column.Type, value))
		}
	}
	return cells
}

// Cells is every row as text.
func (b Batch) Cells() [][]*string {
	rows := make([][]*string, b.Rows)
	for i := range rows {
		rows[i] = b.Row(i)
	}
	return rows
}

// Slice views the rows from one up to another. Only the validity bitmap is copied.
func (c *Column) Slice(from, to int) *Column {
	if from == 0 && to == c.Len() {
		return c
	}
	var valid Bitmap
	if source := c.Valid(); source != nil {
		valid = make(Bitmap, (to-from+7)/8)
		bitutil.CopyBitmap(source, from, to-from, valid, 0)
	}
	switch storage := c.Type.Storage(); storage {
	case Texts:
		return newTexts(c.Type, Strings{c.Offsets()[from : to+1], c.buffer(2)}, valid)
	case Lists:
		return NewArrays(c.Type, c.Offsets()[from:to+1], c.children[0], valid)
	case Structs:
		return NewStructs(c.Type, to-from, Batch{Columns: c.children}.Slice(from, to).Columns, valid)
	default:
		return newColumn(c.Type, to-from, valid, nil, c.buffer(1)[from*storage.width():to*storage.width()])
	}
}

// Sequence lists the row numbers from one up to another.
func Sequence(from, to int) []int32 { return Number(Uncleared[int32](to-from), from) }

// Number fills a list with the row numbers from one on.
func Number(rows []int32, from int) []int32 {
	eights := Reinterpret[[8]int32](rows)
	for i := range eights {
		r, n := &eights[i], int32(from+8*i)
		r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7] = n, n+1, n+2, n+3, n+4, n+5, n+6, n+7
	}
	for i := 8 * len(eights); i < len(rows); i++ {
		rows[i] = int32(from + i)
	}
	return rows
}

// BatchOf takes rows of values in the form that columns give.
func BatchOf(schema Schema, rows [][]any) Batch {
	batch := Batch{Rows: len(rows)}
	for i, field := range schema {
		column := NewBuilder(field.Type, len(rows))
		for _, row := range rows {
			column.Append(row[i])
		}
		batch.Columns = append(batch.Columns, column.Finish())
	}
	return batch
}

// BoundsOf gives where each of several runs of rows starts, and then where the last ends.
func BoundsOf(sizes []int) []int {
	bounds := []int{0}
	for i, size := range sizes {
		bounds = append(bounds, bounds[i]+size)
	}
	return bounds
}
