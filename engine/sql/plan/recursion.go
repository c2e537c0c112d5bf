package plan

import (
	"fmt"

	"joinlab/engine/sql/frame"
)

// UnionLoop is a query of WITH RECURSIVE: the rows of its Anchor, and then those that its Step makes of the last
// round's, until a round has none. Each round is planned when it runs, so to the plan around it the loop is a table.
type UnionLoop struct {
	Leaf
	ID           int
	Anchor, Step Node
	// Previous is the table that the Step scans for the last round's rows.
	Previous *frame.Table
	// MaxLevel is the most rounds. A Limit above 0 is enough rows.
	MaxLevel, Limit int
}

func (u *UnionLoop) clone() Node      { return new(*u) }
func (u *UnionLoop) Describe() string { return fmt.Sprint("UnionLoop ", u.ID) }
