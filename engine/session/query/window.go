package query

const defaultLimit = 1000

// Window asks for some adjacent rows.
type Window struct {
	Offset int
	Limit  *int
}

// Bounds fits the window to a table of that many rows.
func (w Window) Bounds(rows int) (from, to int) {
	from, limit := min(max(0, w.Offset), rows), defaultLimit
	if w.Limit != nil {
		limit = max(0, *w.Limit)
	}
	return from, from + min(limit, rows-from)
}
