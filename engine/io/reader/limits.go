package reader

import "joinlab/engine/data/fault"

// The limits of one table. They keep its reading within the 4 GB that a worker can address.
const (
	MaxBytes   = 512 << 20
	MaxRows    = 20_000_000
	MaxColumns = 2_000
	MaxCells   = 120_000_000
	// maxNesting bounds the depth of JSON and Python values.
	maxNesting = 100
)

// CheckSize refuses a table that is past a limit.
func CheckSize(rows, columns int) error {
	switch {
	case columns > MaxColumns:
		return fault.New(fault.LimitExceeded, "reader.tooManyColumns", "limit", MaxColumns)
	case rows > MaxRows:
		return fault.New(fault.LimitExceeded, "reader.tooManyRows", "limit", MaxRows)
	case rows*columns > MaxCells:
		return fault.New(fault.LimitExceeded, "reader.tooManyCells", "limit", MaxCells)
	}
	return nil
}
