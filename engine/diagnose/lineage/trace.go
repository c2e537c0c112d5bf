package lineage

import (
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// trace relates the inputs to the real result.
type trace struct {
	// joins leads from each input to the join's rows, and later from those to the result.
	joins [2]*hop
	later trail
	// survives marks the join's rows that lead to the result.
	survives []bool
	// behind has the result's rows of each figure that was asked for.
	behind map[Kind][]int32
}

// trace is nil for a join with too many rows.
func (s *Study) trace() (_ *trace, err error) {
	if s.traced != nil || s.actual == nil || IsTooLarge(s.Ledger().Joined, len(s.Join.Output())) {
		return s.traced, nil
	}
	t, joined := &trace{behind: map[Kind][]int32{}}, Rows{Refs: s.Join.Output()}
	rows := s.joinedRows()
	for _, side := range []plan.Side{s.JoinSide(plan.Left), s.JoinSide(plan.Right)} {
		t.joins[side], joined.Rows = taking(rows[side], s.Size(side), message.Message{}), len(rows[side])
		if side == s.JoinSide(plan.Left) || !s.Join.Type.IsExistence() {
			joined.Batch = joined.Beside(s.Sides[side].Take(rows[side]).Columns...)
		}
	}
	if s.Type == plan.Existence {
		joined.Batch = joined.Beside(s.hasMatch(rows[s.Base()]))
	}
	cluster.Checkpoint(s.Request)
	var complete bool
	t.later, complete, err = replay{study: s, Rows: joined}.reconcile(s.later, *s.actual)
	if err == nil && !complete && slices.ContainsFunc(s.later, func(step passage) bool { return step.byPlacement }) {
		t.later, _, err = replay{study: s, Rows: joined, unsure: expr.Set{}}.reconcile(s.later, *s.actual)
	}
	if err != nil {
		return nil, err
	}
	t.survives = t.later.spread(slices.Repeat([]bool{true}, s.actual.Rows), backward)
	s.traced = t
	return t, nil
}

// hasMatch is the column that an existence join adds.
func (s *Study) hasMatch(rows []int32) *table.Column {
	exists := table.NewBuilder(table.BooleanType, len(rows))
	for _, row := range rows {
		exists.Append(s.Matches[s.Base()][row] > 0)
	}
	return exists.Finish()
}

// joinedRows lists each side's row for each row of the join. The matches of a row of the base side are adjacent.
func (s *Study) joinedRows() (rows [2][]int32) {
	count := s.Ledger().Joined
	rows = [2][]int32{make([]int32, 0, count), make([]int32, 0, count)}
	noPartner := []int32{table.NoRow}
	for _, side := range []plan.Side{s.Base(), s.Base().Other()} {
		for row := range int32(s.Size(side)) {
			kind, partners := s.kindOf(side, row), noPartner
			if !s.keeps(side, kind) || kind == Matched && side != s.Base() {
				continue
			} else if kind == Matched && !s.Type.IsExistence() {
				partners = s.Partners(side, row)
			}
			for _, partner := range partners {
				rows[side], rows[side.Other()] = append(rows[side], row), append(rows[side.Other()], partner)
			}
		}
	}
	return rows
}

// resultsOf lists the result's rows behind a figure of the ledger.
func (s *Study) resultsOf(t *trace, kind Kind) []int32 {
	if rows, known := t.behind[kind]; known {
		return rows
	}
	base := s.Base()
	rows, marks := t.joins[base].ends[0], make([]bool, len(t.survives))
	for i, row := range rows {
		switch {
		case row == table.NoRow:
			marks[i] = kind == alone[base.Other()]
		case i > 0 && rows[i-1] == row && s.Join.Condition != nil:
			marks[i] = kind == Extra
		default:
			marks[i] = kind == s.kindOf(base, row)
		}
	}
	marks = t.later.spread(marks, forward)
	t.behind[kind] = Marked(len(marks), func(row int) bool { return marks[row] })
	return t.behind[kind]
}

// TracedRow is a row of the result, with the rows of the tables that it came from.
type TracedRow struct {
	Row      int32     `json:"row"`
	Cells    []*string `json:"cells"`
	Left     []int32   `json:"left"`
	Right    []int32   `json:"right"`
	Padded   []int     `json:"padded"`
	Invented bool      `json:"invented,omitempty"`
}

// Lineage is some rows of the result, out of RowCount.
type Lineage struct {
	RowCount int         `json:"rowCount"`
	Rows     []TracedRow `json:"rows"`
}

// Window picks the rows from one up to another out of a count.
type Window func(count int) (from, to int)

// Lineage traces a window of the result's rows or, if a kind is given, of those behind that figure.
func (s *Study) Lineage(only Kind, window Window) (Lineage, error) {
	if only == "" {
		if _, err := s.wholeTrace(); err != nil {
			return Lineage{}, err
		}
		return s.LineageOf(table.Sequence(window(s.actual.Rows)))
	}
	rows, err := s.ResultsOf(only)
	if err != nil {
		return Lineage{}, err
	}
	from, to := window(len(rows))
	answer, err := s.LineageOf(rows[from:to])
	answer.RowCount = len(rows)
	return answer, err
}

// wholeTrace fails for a join that is too large to trace.
func (s *Study) wholeTrace() (*trace, error) {
	t, err := s.trace()
	if err == nil && t == nil {
		err = tooLarge("")
	}
	return t, err
}

// ResultsOf lists the result's rows behind a figure of the ledger.
func (s *Study) ResultsOf(kind Kind) ([]int32, error) {
	t, err := s.wholeTrace()
	if err != nil {
		return nil, err
	}
	return s.resultsOf(t, kind), nil
}

// within leaves out the numbers that are no row of a table.
func within(rows []int32, count int) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return row < 0 || int(row) >= count })
}

// LineageOf traces some rows of the result.
func (s *Study) LineageOf(rows []int32) (Lineage, error) {
	t, err := s.wholeTrace()
	if err != nil {
		return Lineage{}, err
	}
	rows = within(rows, s.actual.Rows)
	answer := Lineage{RowCount: s.actual.Rows, Rows: []TracedRow{}}
	cells, copied := function.Cells(s.actual.Take(rows), expr.ModeOf(s.Settings)), s.CopiedColumns()
	for i, row := range rows {
		joined, _ := t.later.walk([]int32{row}, backward)
		traced := TracedRow{Row: row, Cells: cells[i], Padded: []int{}}
		traced.Invented = len(joined) == 0 && s.isInvented(t, row)
		for side, sources := range []*[]int32{&traced.Left, &traced.Right} {
			inputs := t.joins[side].cross(joined, backward)
			reached, _ := s.Sides[side].trail.walk(inputs, backward)
			*sources = listed(reached)
			for place, column := range copied {
				isPadded := len(inputs) == 0 && len(joined) > 0 && cells[i][place] == nil
				if isPadded && column != nil && s.Owns(plan.Side(side), column) {
					traced.Padded = append(traced.Padded, place)
				}
			}
		}
		answer.Rows = append(answer.Rows, traced)
	}
	return answer, nil
}

func (s *Study) isInvented(t *trace, row int32) bool {
	return s.MayInvent && t.later[len(t.later)-1].ends[0][row] == table.NoRow
}

// Invented gives the false rows of the textbook salting recipe. It needs Collect.
func (s *Study) Invented() (Rows, error) {
	t, err := s.trace()
	if t == nil {
		return Rows{}, err
	}
	rows := Marked(s.actual.Rows, func(row int) bool { return s.isInvented(t, int32(row)) })
	return Rows{s.Output(), *s.actual}.Only(rows), nil
}

// Owns tells whether an expression reads some of a side's columns, and no others.
func (s *Study) Owns(side plan.Side, e *expr.Expr) bool {
	return plan.OutputSet(s.Join.Sides[s.JoinSide(side)]).Feeds(e)
}

// AtJoin rewrites an expression over the output of the first later operators, as one over the join's columns.
// It stops early where the expression has no column that comes from there.
func (s *Study) AtJoin(e *expr.Expr, operators int) *expr.Expr {
	for _, step := range slices.Backward(s.later[:operators]) {
		if plan.Is[*plan.Join](step.Node) && !e.Any(func(part *expr.Expr) bool {
			return part.Kind == expr.Column && plan.OutputSet(step.input).Has(part)
		}) {
			break
		}
		// Deeper than this, an expression could double in size at every step.
		if size := 0; !plan.Is[*plan.Project](step.Node) && !plan.Is[*plan.Aggregate](step.Node) ||
			e.Any(func(*expr.Expr) bool { size++; return size > 200 }) {
			continue
		}
		list := plan.Expressions(step.Node)
		e = e.Replace(func(part *expr.Expr) *expr.Expr {
			for i := 0; i < len(list) && part.Kind == expr.Column; i++ {
				if list[i].Kind == expr.Alias && list[i].ID == part.ID {
					return list[i].Args[0]
				}
			}
			return nil
		})
	}
	return e
}

// Output lists the result's columns.
func (s *Study) Output() []*expr.Expr { return s.top().Output() }

// CopiedColumns has, for each column of the result, the column that it merely copies, or else nil.
func (s *Study) CopiedColumns() []*expr.Expr {
	if s.copied == nil {
		s.copied = expr.Map(s.Output(), func(column *expr.Expr) *expr.Expr {
			if origin := s.AtJoin(column, len(s.Later)); origin.Kind == expr.Column {
				return origin
			}
			return nil
		})
	}
	return s.copied
}
