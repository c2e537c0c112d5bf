package api

import (
	"bytes"
	"encoding/json"
	"time"

	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/frame"
)

// aboutScenario is the part that requests about a scenario share.
type aboutScenario struct {
	Scenario json.RawMessage
	query.Window
}

// latestRun is the last scenario that ran, whose rows can be read without running it again.
type latestRun struct {
	scenario json.RawMessage
	*scenario.Outcome
	// study explains its rows, once they have been asked about.
	study *scenario.Studied
	found foundRows
}

func (s *Service) runner(c *call) scenario.Runner {
	return scenario.Runner{Worker: c.Worker, Loaded: s.loaded}
}

// runAfresh lets go of the last result first, so that two are never held at once.
func (s *Service) runAfresh(c *call, text json.RawMessage) (*scenario.Outcome, error) {
	s.latest, s.sql = latestRun{}, nil
	written, err := scenario.Decode(text)
	if err != nil {
		return nil, err
	}
	outcome, err := s.runner(c).Run(written)
	if err == nil {
		s.latest = latestRun{scenario: text, Outcome: outcome}
	}
	return outcome, err
}

// outcome runs a scenario unless it was the last to run.
func (s *Service) outcome(c *call, text json.RawMessage) (*scenario.Outcome, error) {
	if s.latest.Outcome != nil && bytes.Equal(s.latest.scenario, text) {
		return s.latest.Outcome, nil
	}
	return s.runAfresh(c, text)
}

type runAnswer struct {
	rowsAnswer
	Origins      []string            `json:"origins"`
	Explain      string              `json:"explain"`
	Exchanges    [][]int             `json:"exchanges"`
	PySpark      string              `json:"pyspark"`
	JoinLines    frame.Lines         `json:"joinLines"`
	SetupLines   []frame.Lines       `json:"setupLines"`
	Show         string              `json:"show"`
	PrintSchema  string              `json:"printSchema"`
	Plan         query.Plan          `json:"plan"`
	Adaptive     *query.AdaptivePlan `json:"adaptive,omitempty"`
	Stages       []exec.Stage        `json:"stages"`
	Notes        []scenario.Note     `json:"notes"`
	Explosion    *scenario.Explosion `json:"explosion,omitempty"`
	Milliseconds float64             `json:"milliseconds"`
}

// What show() prints by default.
const shownRows, shownWidth = 20, 20

func (s *Service) run(c *call, request aboutScenario) (any, error) {
	began := time.Now()
	o, err := s.runAfresh(c, request.Scenario)
	if err != nil {
		return nil, err
	}
	_, wanted := request.Bounds(o.RowCount)
	rows, err := o.Rows(c.Worker, 0, max(wanted, shownRows))
	if err != nil || !c.Leads() {
		return nil, err
	}
	script, schema := o.Script(), o.Schema()
	report := query.Report{Query: o.Query, Lines: script.Lines}
	answer := runAnswer{
		rowsAnswer: rowsAnswer{schema, o.RowCount, o.Cells(rows.Slice(0, min(wanted, rows.Rows)))},
		Origins:    o.Origins(), PySpark: script.Text, Notes: o.AllNotes(), Explosion: o.Explosion,
		JoinLines: script.Lines[o.Main()], SetupLines: script.Setup, Stages: []exec.Stage{},
		Show:        table.Show(schema, rows.Slice(0, min(shownRows, rows.Rows)), shownWidth, o.RowCount > shownRows),
		PrintSchema: schema.Tree(), Milliseconds: float64(time.Since(began).Microseconds()) / 1000,
	}
	if o.Explosion == nil {
		report.Result, answer.Stages = o.Result, o.Result.Stages
	}
	answer.Plan, answer.Adaptive, answer.Exchanges = report.Plan(), report.Adaptive(), report.Exchanges()
	answer.Explain = answer.Plan.Explain
	return answer, nil
}

func (s *Service) resultRows(c *call, request aboutScenario) (any, error) {
	o, err := s.outcome(c, request.Scenario)
	if err != nil {
		return nil, err
	}
	from, to := request.Bounds(o.RowCount)
	rows, err := o.Rows(c.Worker, from, to)
	return rowsAnswer{o.Schema(), o.RowCount, o.Cells(rows)}, err
}

// program builds a scenario without running it.
func (s *Service) program(text json.RawMessage) (*scenario.Program, error) {
	written, err := scenario.Decode(text)
	if err != nil {
		return nil, err
	}
	return scenario.Build(written, s.loaded)
}
