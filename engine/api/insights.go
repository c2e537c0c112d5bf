package api

import (
	"encoding/json"

	"joinlab/engine/data/fault"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/frontend/scenario"
)

// aboutRows asks for a window of rows, out of all or of those behind a figure of the ledger.
type aboutRows struct {
	aboutScenario
	Side string
	Only lineage.Kind
	// Cause asks for the rows that have no partner for that reason.
	Cause string
	// Rows asks for just these, in place of a window.
	Rows []int32
}

// study keeps its work beside the latest run. Only the leader's can answer.
func (s *Service) study(c *call, text json.RawMessage) (*scenario.Studied, error) {
	o, err := s.outcome(c, text)
	if err == nil && s.latest.study == nil {
		var study *lineage.Study
		if study, err = s.runner(c).Study(o.Scenario, o); err == nil {
			s.latest.study = &scenario.Studied{Study: study}
		}
	}
	if err == nil {
		s.latest.study.Request = c.Link
	}
	return s.latest.study, err
}

// tracing gives the leader a study that has the real result, and the others nil.
func (s *Service) tracing(c *call, text json.RawMessage) (*scenario.Studied, error) {
	study, err := s.study(c, text)
	if err == nil {
		err = study.Collect(c.Worker)
	}
	if err != nil || !c.Leads() {
		return nil, err
	}
	if err := study.Match(); err != nil {
		return nil, err
	}
	return study, nil
}

func (s *Service) lineage(c *call, request aboutRows) (any, error) {
	study, err := s.tracing(c, request.Scenario)
	if study == nil {
		return nil, err
	}
	if request.Rows != nil {
		return study.LineageOf(request.Rows)
	}
	return study.Lineage(request.Only, request.Bounds)
}

func (s *Service) fates(c *call, request aboutRows) (any, error) {
	side, err := diagnose.SideNamed(request.Side)
	if err != nil {
		return nil, err
	}
	study, err := s.tracing(c, request.Scenario)
	if study == nil {
		return nil, err
	}
	rows := request.Rows
	if request.Cause != "" {
		rows = study.SourcesWithCause(side, request.Cause)
	}
	if request.Cause != "" || rows != nil {
		return study.FatesAmong(side, rows, request.Bounds)
	}
	return study.Fates(side, request.Only, request.Bounds)
}

func (s *Service) diagnose(c *call, request struct {
	aboutScenario
	Quick bool
}) (any, error) {
	written, err := scenario.Decode(request.Scenario)
	if err != nil {
		return nil, err
	}
	o, err := s.outcome(c, request.Scenario)
	if err != nil {
		return s.runner(c).DiagnoseFailure(written, fault.From(err)), nil
	}
	study, err := s.study(c, request.Scenario)
	return s.runner(c).Diagnose(o, study, err, request.Quick)
}

func (s *Service) difference(c *call, request struct {
	Scenario json.RawMessage
	Target   diagnose.Target
}) (any, error) {
	o, err := s.outcome(c, request.Scenario)

	if err != nil {
		return nil, err
	}
	rows, err := o.Rows(c.Worker, 0, diagnose.RowsToCompare(o.RowCount))
	if err != nil || !c.Leads() {
		return nil, err
	}
	return request.Target.Against(o.Schema(), o.RowCount, o.Cells(rows))
}

func (s *Service) suggestKeys(c *call, request aboutScenario) (any, error) {
	written, err := scenario.Decode(request.Scenario)
	if err != nil {
		return nil, err
	}
	return s.runner(c).SuggestKeys(written)
}
