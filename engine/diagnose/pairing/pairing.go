// Package pairing shows which rows a join by position pairs, and how the methods compare.
package pairing

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Pairing is both tables with their indexes.
type Pairing struct {
	Left       Table   `json:"left"`
	Right      Table   `json:"right"`
	Determined bool    `json:"determined"`
	Methods    []Score `json:"methods"`
}

// Table is one input after its steps.
type Table struct {
	Schema     table.Schema `json:"schema"`
	RowCount   int          `json:"rowCount"`
	Partitions []int        `json:"partitions"`
	Rows       []Row        `json:"rows"`
}

// Row is one row and what becomes of it.
type Row struct {
	Cells     []*string `json:"cells"`
	Partition int       `json:"partition"`
	Offset    int       `json:"offset"`
	Index     string    `json:"index"`
	Partner   *int      `json:"partner"`
	Fate      string    `json:"fate"`
	Cause     string    `json:"cause,omitempty"`
}

// input is one table's rows, counted from 0 in order of partition.
type input struct {
	*scenario.Table
	result *exec.Result
	schema table.Schema
	// starts has each partition's first row, then the row count.
	starts []int
	// order lists the rows by the table's orderBy, and ranks is its inverse. Only the leader has them.
	order, ranks []int32
	hasTies      bool
}

func (in input) rows() int { return in.starts[len(in.starts)-1] }

func (in input) locate(row int) (partition, offset int) {
	partition = sort.SearchInts(in.starts, row+1) - 1
	return partition, row - in.starts[partition]
}

// index is the value that a method gives a row.
func (in input) index(method string, row int) int {
	switch partition, offset := in.locate(row); {
	case method == frame.MonotonicID:
		return partition<<function.IDOffsetBits + offset
	case method == frame.ZipWithIndex:
		return row
	case in.ranks != nil:
		return int(in.ranks[row]) + 1
	}
	return row + 1
}

// rowWith is the inverse of index.
func (in input) rowWith(method string, index int) (row int, found bool) {
	if method == frame.MonotonicID {
		partition := index >> function.IDOffsetBits
		if partition+1 >= len(in.starts) {
			return 0, false
		}
		row = in.starts[partition] + index - partition<<function.IDOffsetBits
		return row, row < in.starts[partition+1]
	}
	row = index - int(table.Bit(method == frame.RowNumber))
	if found = row < in.rows(); found && method == frame.RowNumber && in.order != nil {
		row = int(in.order[row])
	}
	return row, found
}

// Explain lists some rows of each table, and scores the methods.
func Explain(s scenario.Runner, program *scenario.Program, window func(rows int) (from, to int)) (*Pairing, error) {
	method := program.Scenario.Join.Position
	if method == "" {
		return nil, fault.New(fault.InvalidScenario, "This join is not by position.")
	}
	analyzed, err := program.Analyzer.Analyze(program.Joined)
	if err != nil {
		return nil, err
	}
	inputs, err := expr.TryMap(plan.Sides[:], func(side plan.Side) (input, error) { return readInput(s, program, side) })
	if err != nil {
		return nil, err
	}
	p := &Pairing{Determined: true}
	for _, side := range plan.Sides {
		in, t := inputs[side], []*Table{&p.Left, &p.Right}[side]
		from, to := window(in.rows())
		rows, err := in.result.Collect(s.Worker, from, to)
		if err != nil {
			return nil, err
		}
		*t = Table{in.schema, in.rows(), in.result.Partitions(), []Row{}}
		j := judge{method, in, inputs[side.Other()], scenario.MainJoin(analyzed).Type.KeepsUnmatched(program.JoinSide(side))}
		for i, cells := range function.Cells(rows, expr.ModeOf(program.Settings)) {
			t.Rows = append(t.Rows, j.row(from+i, cells))
		}
		isOrdered := method == frame.RowNumber && len(in.OrderBy) > 0
		p.Determined = p.Determined && (isOrdered && !in.hasTies || !isOrdered && !program.Shuffles(side))
	}
	p.Methods, err = scoreMethods(s, program.Scenario, inputs)
	return p, err
}

func readInput(s scenario.Runner, program *scenario.Program, side plan.Side) (in input, err error) {
	in = input{Table: program.Scenario.Table(side), starts: []int{0}}
	if in.result, err = s.Execute(program, program.Inputs[side]); err != nil {
		return in, err
	}
	in.schema = expr.Schema(in.result.Final.Output())
	for _, rows := range in.result.Partitions() {
		in.starts = append(in.starts, in.rows()+rows)
	}
	if len(in.OrderBy) == 0 || program.Scenario.Join.Position != frame.RowNumber {
		return in, nil
	}
	columns := expr.Map(in.OrderBy, func(name string) *expr.Expr { return expr.Named(name) })
	result, err := s.Execute(program, program.Inputs[side].Select(columns...))
	if err != nil {
		return in, err
	}
	keys, err := result.Collect(s.Worker, 0, in.rows())
	if err != nil || !s.Leads() {
		return in, err
	}
	in.order, in.ranks = exec.SortedRows(keys, columns), make([]int32, keys.Rows)
	for rank, row := range in.order {
		in.ranks[row] = int32(rank)
	}
	_, distinct := exec.Group(keys)
	in.hasTies = len(distinct) < keys.Rows
	return in, nil
}

// judge says what becomes of one table's rows.
type judge struct {
	method         string
	own, other     input
	keepsUnmatched bool
}

func (j judge) row(number int, cells []*string) Row {
	index := j.own.index(j.method, number)
	row := Row{Cells: cells, Index: strconv.Itoa(index), Fate: "paired"}
	row.Partition, row.Offset = j.own.locate(number)
	partner, found := j.other.rowWith(j.method, index)
	switch {
	case !found:
		row.Fate, row.Cause = []string{"lost", "padded"}[table.Bit(j.keepsUnmatched)], j.whyAlone(row)
		return row
	case partner == number:
	case j.method == frame.MonotonicID:
		row.Fate = "mispaired"
		row.Cause = fmt.Sprintf("Row %d gets row %d of %s: both are at offset %d of partition %d, and the partitions before it differ in length.", number+1, partner+1, j.other.Name, row.Offset, row.Partition)
	default:
		row.Fate = "mispaired"
		row.Cause = fmt.Sprintf("Row %d gets row %d of %s: both come in place %d when ordered by %s.", number+1, partner+1, j.other.Name, index, strings.Join(slices.Concat(j.own.OrderBy, j.other.OrderBy), " and "))
	}
	row.Partner = &partner
	return row
}

func (j judge) whyAlone(row Row) string {
	switch partitions := len(j.other.starts) - 1; {
	case j.method != frame.MonotonicID:
		return fmt.Sprintf("%s has only %s.", j.other.Name, table.Count(j.other.rows(), "row"))
	case row.Partition >= partitions:
		return fmt.Sprintf("%s has no partition %d.", j.other.Name, row.Partition)
	}
	rows := j.other.starts[row.Partition+1] - j.other.starts[row.Partition]
	return fmt.Sprintf("Partition %d of %s has only %s.", row.Partition, j.other.Name, table.Count(rows, "row"))
}
