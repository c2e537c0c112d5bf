package api

import (
	"encoding/json"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/plan"
)

// aboutRows asks for a window of rows, out of all or of those behind a figure of the ledger.
type aboutRows struct {
	aboutScenario
	Side string
	Only lineage.Kind
}

// study keeps its work beside the latest run. Only the leader's can answer.
func (s *Service) study(c *call, text json.RawMessage) (*lineage.Study, error) {
	o, err := s.outcome(c, text)
	if err == nil && s.latest.study == nil {
		s.latest.study, err = lineage.New(s.session(c), o.Scenario, o)
	}
	if err == nil {
		s.latest.study.Request = c.Link
	}
	return s.latest.study, err
}

// tracing gives the leader a study that has the real result, and the others nil.
func (s *Service) tracing(c *call, text json.RawMessage) (*lineage.Study, error) {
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
	return study.Lineage(request.Only, request.bounds)
}

func (s *Service) fates(c *call, request aboutRows) (any, error) {
	if request.Side != "left" && request.Side != "right" {
		return nil, fault.New(fault.InvalidScenario, "The side is left or right.")
	}
	study, err := s.tracing(c, request.Scenario)
	if study == nil {
		return nil, err
	}
	return study.Fates(plan.Side(table.Bit(request.Side == "right")), request.Only, request.bounds)
}

type diagnosis struct {
	Ledger    *lineage.Ledger    `json:"ledger,omitempty"`
	Glance    []lineage.Glance   `json:"glance"`
	Findings  []*finding.Finding `json:"findings"`
	Audit     []finding.Verdict  `json:"audit"`
	SQL       string             `json:"sql,omitempty"`
	Unchecked string             `json:"unchecked,omitempty"`
}

// diagnose does all that takes every worker first. What is left is the leader's alone.
func (s *Service) diagnose(c *call, request aboutRows) (any, error) {
	written, err := scenario.Decode(request.Scenario)
	if err != nil {
		return nil, err
	}
	o, err := s.outcome(c, request.Scenario)
	if err != nil {
		return s.diagnoseFailure(c, finding.Subject{Written: written, Loaded: s.loaded, Failure: fault.From(err)}), nil
	}
	study, err := s.study(c, request.Scenario)
	if err == nil && written.Salt != nil && written.Salt.Textbook {
		err = study.Collect(c.Worker)
	}
	audit := finding.CountAudit(s.session(c), o)
	if !c.Leads() {
		return nil, nil
	} else if err == nil {
		err = study.Match()
	}
	d := diagnosis{Glance: []lineage.Glance{}, Findings: []*finding.Finding{}, Audit: audit.Verdicts(nil), SQL: o.SQL()}
	switch {
	case err == nil:
		d.Ledger, d.Glance, d.Audit = new(study.Ledger()), study.Glance(), audit.Verdicts(study)
		d.Findings = finding.Find(finding.Subject{Written: written, Loaded: s.loaded, Study: study})
	case fault.From(err).Condition == fault.LimitExceeded:
		d.Unchecked, err = fault.From(err).Message, nil
	}
	return d, err
}

func (s *Service) diagnoseFailure(c *call, subject finding.Subject) diagnosis {
	if finding.NeedsStudy(subject.Failure) {
		if study, err := lineage.New(s.session(c), subject.Written, nil); err == nil && c.Leads() && study.Match() == nil {
			subject.Study = study
		}
	}
	d := diagnosis{Glance: []lineage.Glance{}, Findings: finding.Find(subject), Audit: []finding.Verdict{}}
	if program, err := scenario.Build(subject.Written, s.loaded); err == nil {
		d.SQL = program.SQL()
	}
	return d
}
