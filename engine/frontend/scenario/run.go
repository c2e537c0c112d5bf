package scenario

import (
	"strconv"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Runner is one worker's part in answering about scenarios.
type Runner struct {
	*cluster.Worker
	Loaded Loaded
}

// Outcome is a scenario that has run.
type Outcome struct {
	*Program
	*query.Query
	// Result holds only the first rows if there is an Explosion.
	Result    *exec.Result
	RowCount  int
	Explosion *Explosion
}

// Explosion describes a result too large to build.
type Explosion struct {
	Keys []GuiltyKey `json:"keys"`
}

// GuiltyKey is a key with many rows on both sides.
type GuiltyKey struct {
	Key       []*string `json:"key"`
	LeftRows  int       `json:"leftRows"`
	RightRows int       `json:"rightRows"`
}

// previewRows is how many rows of an explosion can be read.
const previewRows = 10_000

// Run builds and runs a scenario. A failure carries its code, if that can be printed.
func (s Runner) Run(written Scenario) (*Outcome, error) {
	program, err := Build(written, s.Loaded)
	if err != nil {
		return nil, err
	}
	outcome, err := s.run(program)
	if err != nil {
		failure, script := *fault.From(err), program.Script()
		failure.PySpark, failure.SetupLines = script.Text, script.Setup
		return nil, &failure
	}
	return outcome, nil
}

func (s Runner) run(program *Program) (_ *Outcome, err error) {
	o := &Outcome{Program: program}
	if o.Query, err = query.Of(program.Analyzer, program.Result); err != nil {
		return nil, err
	}
	if program.Scenario.Join.CheckCounts && program.Scenario.Join.Position != "" {
		if err := s.checkCounts(program); err != nil {
			return nil, err
		}
	}
	focus := program.Main().ID
	o.Result, err = o.Run(s.Worker, exec.Options{Focus: focus, Wary: true})
	if err != nil && fault.From(err).Condition == exec.FanOut {
		if err = s.foresee(o); err == nil && o.Explosion == nil {
			o.Result, err = o.Run(s.Worker, exec.Options{Focus: focus})
		}
	}
	if err == nil && o.Explosion == nil {
		o.RowCount = o.Result.RowCount()
	}
	return o, err
}

// Execute runs any frame of a program.
func (s Runner) Execute(program *Program, f *frame.Frame) (*exec.Result, error) {
	analyzed, err := program.Analyzer.Analyze(f)
	if err != nil {
		return nil, err
	}
	return query.Execute(s.Worker, program.Analyzer, analyzed)
}

func (s Runner) countInputs(program *Program) ([]int, error) {
	return expr.TryMap(program.Inputs[:], func(input *frame.Frame) (int, error) {
		result, err := s.Execute(program, input.Select())
		if err != nil {
			return 0, err
		}
		return result.RowCount(), nil
	})
}

func (s Runner) checkCounts(program *Program) error {
	counts, err := s.countInputs(program)
	if err == nil && counts[plan.Left] != counts[plan.Right] {
		err = fault.New("ValueError", "scenario.countsDiffer", "left", counts[plan.Left], "right", counts[plan.Right])
		return fault.In(err, "join.checkCounts")
	}
	return err
}

// foresee counts the join's rows from its keys. Past the limits, the outcome becomes an explosion or an error.
func (s Runner) foresee(o *Outcome) error {
	// A sort-merge join that is not split has all rows of a key in one place.
	program, err := Build(o.Scenario.Plain().With(conf.ThresholdKey, "-1").With(conf.AdaptiveKey, "false"), s.Loaded)
	if err != nil {
		return err
	}
	q, err := query.Of(program.Analyzer, program.Result)
	if err != nil {
		return err
	}
	preview, err := q.Run(s.Worker, exec.Options{Focus: program.Main().ID, Census: previewRows})
	if err != nil {
		return err
	}
	census, explosion := preview.Census, &Explosion{Keys: []GuiltyKey{}}
	for _, count := range census.Keys {
		left, right := count.Rows[o.JoinSide(plan.Left)], count.Rows[o.JoinSide(plan.Right)]
		explosion.Keys = append(explosion.Keys, GuiltyKey{count.Key, left, right})
	}
	switch join := mainJoinOf(q.Optimized); {
	case join == nil || join.Type.IsExistence():
	case !census.Tested && census.Rows > exec.MaxRows && onlyProjects(q.Optimized, join):
		o.Result, o.RowCount, o.Explosion = preview, census.Rows, explosion
	case census.Pairs > exec.MaxPairs:
		return fault.In(exec.TooManyPairs(explosion.blame(census.Pairs)), "join")
	}
	return nil
}

// onlyProjects tells whether each row of a join gives just one row of the result.
func onlyProjects(node, join plan.Node) bool {
	return node == join || plan.Is[*plan.Project](node) && onlyProjects(node.Children()[0], join)
}

func (e *Explosion) blame(pairs int) message.Message {
	if len(e.Keys) == 0 {
		return message.Verbatim(strconv.Itoa(pairs))
	}
	worst := e.Keys[0]
	cells := expr.Map(worst.Key, func(cell *string) string {
		if cell == nil {
			return "NULL"
		}
		return *cell
	})
	return message.New("scenario.guiltyKey",
		"pairs", pairs, "key", cells, "left", worst.LeftRows, "right", worst.RightRows)
}

// Rows gives the leader some rows of the result.
func (o *Outcome) Rows(w *cluster.Worker, from, to int) (table.Batch, error) {
	if o.Explosion != nil {
		to = min(to, previewRows)
	}
	return o.Result.Collect(w, from, to)
}

// Cells writes rows as Spark's cast to string does under the scenario's settings.
func (o *Outcome) Cells(rows table.Batch) [][]*string {
	return function.Cells(rows, expr.ModeOf(o.Settings))
}

// Origins names, for each column of the result, the one table that it is made from, or else "".
func (o *Outcome) Origins() []string {
	// The plan has been optimised already, so nothing here can fail.
	subject, _ := o.Subject()
	join, above, _ := subject.Locate()
	sides := map[int]string{}
	for side, child := range join.Sides {
		for _, column := range child.Output() {
			sides[column.ID] = o.JoinSide(plan.Side(side)).String()
		}
	}
	for _, node := range above {
		for id, value := range expr.Definitions(plan.Expressions(node)) {
			if sources := expr.Columns(value); len(sources) == 1 {
				sides[id] = sides[sources[0].ID]
			}
		}
	}
	sideOf := func(column *expr.Expr) string { return sides[column.ID] }
	return append([]string{}, expr.Map(o.Analyzed.Output(), sideOf)...)
}
