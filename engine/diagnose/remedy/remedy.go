// Package remedy is the changes that findings propose. Each front end applies them to its own kind of source.
package remedy

import (
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// Remedy is one change to a join, or to the calls next to it. Its sides are the reader's.
//
//sumtype:decl
type Remedy interface{ isRemedy() }

type kind struct{}

func (kind) isRemedy() {}

// Changes to one table, before the join.
type (
	// Deduplicate keeps one row for each value of the Keys or, with none, one of equal rows.
	Deduplicate struct {
		kind
		Side plan.Side
		Keys []string
	}
	// Filter keeps the rows that meet a Condition, which is SQL.
	Filter struct {
		kind
		Side      plan.Side
		Condition string
	}
	// DropNulls removes the rows with a NULL in any of the Keys.
	DropNulls struct {
		kind
		Side plan.Side
		Keys []string
	}
	// FilterFirst moves a later filter before the join.
	FilterFirst struct {
		kind
		Side   plan.Side
		Filter *plan.Filter
	}
)

// Changes to the join's type.
type (
	// ChangeType takes one of Spark's spellings. The later Filter gives the same rows under both.
	ChangeType struct {
		kind
		How    string
		Filter *plan.Filter
	}
	// AntiJoin keeps the rows of a side that have no match.
	AntiJoin struct {
		kind
		Side plan.Side
		// Filter is the later one that did so, and Rest its other terms as written. It is nil if it is the front end's
		// own.
		Filter *frame.Frame
		Rest   []*expr.Expr
	}
	// NotExists takes the place of NOT IN.
	NotExists struct{ kind }
)

// Changes to the plan, which leave the rows as they are.
type (
	// SetHints replaces the hints of both sides.
	SetHints struct {
		kind
		Hints [2]string
	}
	// Salt spreads a side's hot keys, or else all its keys, over buckets.
	Salt struct {
		kind
		Side    plan.Side
		Buckets int
		HotKeys [][]*string
	}
	// SafeSalt takes the place of the textbook recipe.
	SafeSalt struct{ kind }
)

// Changes to names.
type (
	// RenameKeys renames columns before the join.
	RenameKeys struct {
		kind
		Renames [2]frame.Rename
	}
	// IgnoreCase turns spark.sql.caseSensitive off.
	IgnoreCase struct{ kind }
	// Qualify puts a table's name before each of the Names. One that is compared with itself means one from each table.
	Qualify struct {
		kind
		Names     []string
		Preferred plan.Side
	}
	// SelectColumns ends the query with a select.
	SelectColumns struct {
		kind
		List []Selected
	}
	// SelectTwin replaces one item of a later select, under the same name.
	SelectTwin struct {
		kind
		Select *plan.Project
		Place  int
		SQL    string
	}
)

// Selected is a column of the result. It has a Side if its name alone is ambiguous, and may get a NewName.
type Selected struct {
	Column  *expr.Expr
	Side    *plan.Side
	NewName string
}

// Changes to a join by position.
type (
	// KeepSurplus changes the join's type, and no longer asks for equal counts. Monotonic ids, which leave gaps in
	// both tables, give way to zipWithIndex.
	KeepSurplus struct {
		kind
		How string
	}
	// ZipWithIndex numbers the rows by counting them.
	ZipWithIndex struct{ kind }
	// OrderBy replaces the ordering of row_number.
	OrderBy struct {
		kind
		Side    plan.Side
		Columns []string
	}
	// RemoveRepartition numbers a table's rows as they come.
	RemoveRepartition struct {
		kind
		Side plan.Side
	}
	// RenameClashes renames the right table's columns that the left has too.
	RenameClashes struct{ kind }
)
