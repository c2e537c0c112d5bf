package analyze

import (
	"time"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Moment gives the values that differ from one run to the next. Only a session on one worker can have them, since all
// workers must plan alike.
type Moment struct {
	// Time stays the same throughout a script.
	Time time.Time
	// Seed gives another number each time.
	Seed func() int64
}

// valueOf gives nil for any other function.
func (m *Moment) valueOf(name string, zone *table.Zone) *expr.Expr {
	switch name {
	case "current_date", "curdate", "current_timestamp", "now", "localtimestamp":
		return function.Now(name, m.Time, zone)
	case "rand", "random":
		seeded := function.Call("rand", expr.Integer(m.Seed()))
		value := function.Replaceable(name+"()", seeded)
		value.Shown = seeded.String()
		return value
	}
	return nil
}
