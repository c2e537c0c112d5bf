package scenario

import (
	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/pairing"
	"joinlab/engine/diagnose/skew"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/plan"
)

// Subject is the program's own join, as diagnosis takes it.
func (p *Program) Subject() (diagnose.Subject, error) {
	analyzed, err := p.Analyzer.Analyze(p.Result)
	return diagnose.Subject{
		Analyzer: p.Analyzer, Plan: analyzed, JoinID: p.Main().ID, Names: p.names(), Swapped: p.Swapped,
	}, err
}

func (p *Program) names() [2]string { return [2]string{p.Scenario.Left.Name, p.Scenario.Right.Name} }

// Ran is the outcome as diagnosis takes it.
func (o *Outcome) Ran() *diagnose.Run {
	return &diagnose.Run{
		Query: o.Query, JoinID: o.Main().ID, Result: o.Result, RowCount: o.RowCount, IsPreview: o.Explosion != nil,
	}
}

// Study studies a scenario's join without its salt and hints. The outcome is nil if it failed.
func (s Runner) Study(written Scenario, o *Outcome) (*lineage.Study, error) {
	program, err := Build(written.Plain(), s.Loaded)
	if err != nil {
		return nil, err
	}
	subject := lineage.Subject{
		Sources: program.Tables, IsAnti: written.Join.Via != "", MayInvent: written.Salt != nil &&
			written.Salt.Textbook,
	}
	if subject.Subject, err = program.Subject(); err != nil {
		return nil, err
	}
	if o != nil {
		subject.Run = o.Ran()
	}
	return lineage.New(s.Worker, subject)
}

// Diagnosis is what there is to say of a scenario as a whole.
type Diagnosis struct {
	Ledger    *lineage.Ledger  `json:"ledger,omitempty"`
	Glance    []lineage.Glance `json:"glance"`
	Findings  []Finding        `json:"findings"`
	Audit     []Verdict        `json:"audit"`
	SQL       string           `json:"sql,omitempty"`
	Unchecked message.Message  `json:"unchecked,omitzero"`
}

// Diagnose explains a scenario that ran, given its study or else why there is none. It does all that takes every
// worker first. What is left is the leader's alone.
func (s Runner) Diagnose(o *Outcome, study *lineage.Study, err error) (*Diagnosis, error) {
	if err == nil && study.MayInvent {
		err = study.Collect(s.Worker)
	}
	audit := s.countAudit(o)
	if !s.Leads() {
		return nil, nil
	} else if err == nil {
		err = study.Match()
	}
	d := &Diagnosis{Glance: []lineage.Glance{}, Findings: []Finding{}, Audit: audit.verdicts(nil), SQL: o.SQL()}
	switch {
	case err == nil:
		d.Ledger, d.Glance, d.Audit = new(study.Ledger()), study.Glance(), audit.verdicts(study)
		subject := finding.Subject{Study: study}
		if salt := o.Scenario.Salt; salt != nil {
			subject.Salted = new(sideNamed(salt.Side))
		}
		d.Findings = fixer{o.Scenario, s.Loaded, study}.withFixes(finding.Find(subject))
	case fault.From(err).Condition == fault.LimitExceeded:
		d.Unchecked, err = fault.From(err).Text, nil
	}
	return d, err
}

func sideNamed(name string) plan.Side { return plan.Side(table.Bit(name == "right")) }

// DiagnoseFailure gives the findings that say why a scenario fails.
func (s Runner) DiagnoseFailure(written Scenario, failure *fault.Error) *Diagnosis {
	d := &Diagnosis{Glance: []lineage.Glance{}, Findings: []Finding{}, Audit: []Verdict{}}
	program, err := Build(written, s.Loaded)
	if err != nil {
		return d
	}
	d.SQL = program.SQL()
	f := fixer{written: written, loaded: s.Loaded}
	if !finding.NeedsStudy(failure) {
		how, _ := written.Join.Spelled()
		t, _ := plan.ParseJoinType(how)
		d.Findings = f.withFixes(finding.Explain(finding.Mistake{
			Analyzer: program.Analyzer, Failure: failure, Result: program.Result, Inputs: program.Inputs,
			Names: program.names(), Type: t, Using: written.Join.On,
		}))
	} else if f.Study, err = s.Study(written, nil); err == nil && s.Leads() && f.Match() == nil {
		d.Findings = f.withFixes(finding.Find(finding.Subject{Study: f.Study, Failure: failure}))
	}
	return d
}

// Flows shows how the rows of each table reach the join.
func (s Runner) Flows(program *Program) ([]skew.Flow, error) {
	subject, err := program.Subject()
	if err != nil {
		return nil, err
	}
	q, err := query.New(program.Analyzer, subject.Plan)
	if err != nil {
		return nil, err
	}
	return skew.Flows(s.Worker, subject, q)
}

// Pairing shows which rows a join by position pairs.
func (s Runner) Pairing(program *Program, window lineage.Window) (*pairing.Pairing, error) {
	written := program.Scenario.With(conf.AdaptiveKey, "false")
	if written.Join.Position == "" {
		return nil, fault.New(fault.InvalidScenario, "scenario.notByPosition")
	}
	// A mistake in a later step does not matter here.
	bare := *program
	bare.Result = program.Joined
	join, err := bare.Subject()
	if err != nil {
		return nil, err
	}
	subject := pairing.Subject{Subject: join, Method: written.Join.Position}
	for _, side := range plan.Sides {
		subject.Inputs[side] = program.Analyzer.Analyzed(program.Inputs[side])
		subject.OrderBy[side] = written.Table(side).OrderBy
	}
	written.Steps, written.Join.CheckCounts = nil, false
	subject.RunBy = func(method string) (*diagnose.Run, error) {
		written.Join.Position = method
		o, err := s.Run(written)
		if err != nil {
			return nil, err
		}
		return o.Ran(), nil
	}
	return pairing.Explain(s.Worker, subject, window)
}
