package frame

import (
	"fmt"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Call is what a frame does.
type Call interface {
	// Expressions lists those that were written in the call.
	Expressions() []*expr.Expr
}

// bare is a call without expressions.
type bare struct{}

func (bare) Expressions() []*expr.Expr { return nil }

// The calls without inputs.
type (
	// Read scans a table that the front end has at hand.
	Read struct {
		bare
		Table *Table
	}
	// Range is spark.range.
	Range struct {
		bare
		Table  *Table
		Series Series
	}
	// Relation names a table or a view of the catalog, or a query of a WITH clause.
	Relation struct {
		bare
		Path []string
		// Version is the clause, such as VERSION AS OF, that asks for an earlier state of the table.
		Version string
	}
	// InlineTable is VALUES, with any names for its columns.
	InlineTable struct {
		Rows  [][]*expr.Expr
		Names []string
	}
	// OneRow stands for a missing FROM.
	OneRow struct{ bare }
	// TableFunction is a call such as range(3) or explode(a) in a FROM.
	TableFunction struct{ Function *expr.Expr }
	// CommandResult is what a statement such as SET has answered.
	CommandResult struct {
		bare
		Schema table.Schema
		Rows   table.Batch
	}
)

// The calls on one input.
type (
	// Alias names a table.
	Alias struct {
		bare
		Name string
	}
	// ToDF renames all columns by their places.
	ToDF struct {
		bare
		Names []string
	}
	// Hint asks for a join strategy or a partitioning.
	Hint struct {
		Name       string
		Parameters []*expr.Expr
	}
	// Select projects.
	Select struct{ List []*expr.Expr }
	// Where filters.
	Where struct{ Condition *expr.Expr }
	// WithColumns puts each alias in place of every column of its name, or else at the end.
	WithColumns struct{ Aliases []*expr.Expr }
	// Rename renames every column called From[i] to To[i]. Each pair sees the work of those before it.
	Rename struct {
		bare
		From, To []string
	}
	// Drop removes every column of each name, and each particular column. There need be none.
	Drop struct {
		Names   []string
		Columns []*expr.Expr
	}
	// FillNa puts Values[i] in place of NULL and NaN in Columns[i].
	FillNa struct{ Columns, Values []*expr.Expr }
	// FillAll puts one value in each column that it suits, among those named or else all.
	FillAll struct {
		bare
		Value *expr.Expr
		Among []*expr.Expr
	}
	// DropNa keeps the rows with at least that many values that are neither NULL nor NaN, or if Least is nil with all.
	// Nil Columns means every column.
	DropNa struct {
		Columns []*expr.Expr
		Least   *int
	}
	// Replace swaps Old[i] for New[i] in each column that they suit, among those named or else all.
	Replace struct {
		bare
		Old, New, Among []*expr.Expr
	}
	// Distinct is SQL's DISTINCT.
	Distinct struct{ bare }
	// DropDuplicates keeps one row for each value of the named columns. Nil means every column.
	DropDuplicates struct {
		bare
		Names []string
	}
	// Aggregate groups by Keys. A key may be a call of rollup, cube or GroupingSets.
	Aggregate struct{ Keys, Results []*expr.Expr }
	// Having filters the groups of the Aggregate that is its input.
	Having struct{ Condition *expr.Expr }
	// CountBy is groupBy(keys).count().
	CountBy struct{ Keys []*expr.Expr }
	// Pivot computes each aggregate once for each of the Values of Column.
	Pivot struct {
		Keys, Values, Aggregates []*expr.Expr
		Column                   *expr.Expr
	}
	// LateralView adds the rows of a generator, as the table Name.
	LateralView struct {
		Generator *expr.Expr
		Outer     bool
		Name      string
		Columns   []string
	}
	// Sort orders all rows, or each partition.
	Sort struct {
		Keys             []*expr.Expr
		WithinPartitions bool
	}
	// Limit keeps the first rows.
	Limit struct{ Count *expr.Expr }
	// Offset skips the first rows.
	Offset struct{ Count *expr.Expr }
	// Repartition shuffles by Keys, or evenly. A Count of 0 leaves the number of partitions to the settings.
	Repartition struct {
		Count int
		Keys  []*expr.Expr
	}
	// Coalesce merges partitions without a shuffle.
	Coalesce struct {
		bare
		Count int
	}
	// Sample keeps rows by chance.
	Sample struct {
		bare
		Sampling
	}
	// Checkpoint reads, in place of its input, the Table that the input gave when it ran.
	Checkpoint struct {
		bare
		Table *Table
	}
	// Subquery is one use of its input within an expression. The analyzer makes it, so that the use has an id.
	Subquery struct {
		bare
		Form expr.Form
	}
	// WithIndex numbers the rows in a column called Name.
	WithIndex struct {
		Method, Name string
		OrderBy      []*expr.Expr
	}
)

// The calls on several inputs.
type (
	// Join has at most one of Using, Natural and Condition. How is any of Spark's spellings.
	Join struct {
		How       string
		Using     []string
		Natural   bool
		Condition *expr.Expr
	}
	// LateralJoin is a join whose second input may use the columns of its first.
	LateralJoin struct {
		How       string
		Condition *expr.Expr
	}
	// SetOperation matches columns by their places. All keeps duplicates.
	SetOperation struct {
		bare
		Operator SetOperator
		All      bool
		// Flattens makes one union of a chain, as the DataFrame API does.
		Flattens bool
	}
	// UnionByName may fill the columns and fields that one input lacks with NULL.
	UnionByName struct {
		bare
		AllowsMissing bool
	}
	// With has an Alias as an input for each query that it names, and then the query that uses them.
	With struct {
		bare
		// MaxLevels is nil unless it is RECURSIVE. It then has each query's own limit on its rounds, or 0.
		MaxLevels []int
	}
	// Exclude is an anti join on Keys that is written in SQL, in a Form, with a select list.
	Exclude struct {
		Form string
		Keys []string
		List []*expr.Expr
	}
	// CheckSameCount gives its first input, if the second has as many rows.
	CheckSameCount struct{ bare }
)

// Sampling keeps a row if the number that is drawn for it lies from Lower up to Upper. WithReplacement, Upper is how
// often a row comes on average.
type Sampling struct {
	Lower, Upper    float64
	WithReplacement bool
	Seed            int64
}

// Arguments is what follows the operator's name in a plan.
func (s Sampling) Arguments() string {
	return fmt.Sprintf("%s, %s, %t, %d",
		table.Format(table.DoubleType, s.Lower), table.Format(table.DoubleType, s.Upper), s.WithReplacement, s.Seed)
}

// SetOperator has the name that plans print.
type SetOperator string

// The set operators.
const (
	Union     SetOperator = "Union"
	Intersect SetOperator = "Intersect"
	Except    SetOperator = "Except"
)

// GroupingSets names the call for GROUPING SETS among an Aggregate's keys. Each argument is a struct of keys.
const GroupingSets = "groupingsets"

// The forms of an Exclude.
const (
	NotIn     = "not_in"
	NotExists = "not_exists"
)

// The methods of WithIndex.
const (
	RowNumber    = "row_number"
	MonotonicID  = "monotonically_increasing_id"
	ZipWithIndex = "zipWithIndex"
)
