package table

// StoredBytes is the size of rows that are kept column by column, without compression.
func (b Batch) StoredBytes() (bytes int64) {
	for _, column := range b.Columns {
		if column.Type.Storage() == Texts {
			offsets := column.Offsets()
			bytes += int64(4*b.Rows) + int64(offsets[b.Rows]-offsets[0])
		} else {
			bytes += int64(b.Rows * column.Type.Width())
		}
	}
	return bytes
}

// EstimatedPart describes the file that some rows would make.
func EstimatedPart(path string, rows Batch) Part {
	const footerBytesPerColumn = 250
	return Part{Path: path, Bytes: int64(footerBytesPerColumn*len(rows.Columns)) + rows.StoredBytes(), Rows: rows.Rows}
}

// EstimatedFile describes rows as one file that was never written.
func EstimatedFile(name, format string, rows Batch) File {
	return File{Name: name, Format: format, Parts: []Part{EstimatedPart("", rows)}, IsEstimated: true}
}
