package scenario

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/pairing"
	"joinlab/engine/diagnose/proof"
	"joinlab/engine/diagnose/skew"
	"joinlab/engine/diagnose/unmatched"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/frame"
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
	Ledger    *lineage.Ledger    `json:"ledger,omitempty"`
	Glance    []lineage.Glance   `json:"glance"`
	Findings  []Finding          `json:"findings"`
	Audit     []Verdict          `json:"audit"`
	SQL       string             `json:"sql,omitempty"`
	Unchecked message.Message    `json:"unchecked,omitzero"`
	Unmatched *unmatched.Account `json:"unmatched,omitempty"`
	// IsPartial is set if what takes further runs of the join was left out: the fixes, and the other ANSI mode.
	IsPartial bool `json:"partial,omitempty"`
}

// Studied is a study, and what has been worked out from it.
type Studied struct {
	*lineage.Study
	account *unmatched.Account
}

// Account explains the rows without a partner.
func (s *Studied) Account() *unmatched.Account {
	if s.account == nil {
		s.account = unmatched.Explain(unmatched.Recover(s.Study))
	}
	return s.account
}

// manyRows is where a reader would notice the wait for the proofs.
const manyRows = 50_000

// Diagnose explains a scenario that ran, given its study or else why there is none. It does all that takes every
// worker first. What is left is the leader's alone. MayBePartial lets it answer sooner on many rows.
func (s Runner) Diagnose(o *Outcome, studied *Studied, err error, mayBePartial bool) (*Diagnosis, error) {
	if err == nil && studied.MayInvent {
		err = studied.Collect(s.Worker)
	}
	audit := s.countAudit(o)
	if !s.Leads() {
		return nil, nil
	} else if err == nil {
		err = studied.Match()
	}
	d := &Diagnosis{Glance: []lineage.Glance{}, Findings: []Finding{}, Audit: audit.verdicts(nil), SQL: o.SQL()}
	switch {
	case err == nil:
		study := studied.Study
		d.Ledger, d.Glance, d.Audit = new(study.Ledger()), study.Glance(), audit.verdicts(study)
		d.Unmatched = studied.Account()
		subject := finding.Subject{Study: study, Account: d.Unmatched}
		if salt := o.Scenario.Salt; salt != nil {
			subject.Salted = new(sideNamed(salt.Side))
		}
		isQuick := mayBePartial && max(o.RowCount, study.Size(plan.Left), study.Size(plan.Right)) > manyRows
		d.Findings, err = s.examine(o.Written, subject, isQuick)
		hasOffers := func(f Finding) bool { return f.Offers != nil }
		d.IsPartial = isQuick && (o.readsANSI() || slices.ContainsFunc(d.Findings, hasOffers))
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
	if finding.NeedsStudy(failure) {
		if study, err := s.Study(written, nil); err == nil && s.Leads() && study.Match() == nil {
			found, _ := s.examine(written, finding.Subject{Study: study, Failure: failure}, false)
			d.Findings = append(d.Findings, found...)
		}
		return d
	}
	how, _ := written.Join.Spelled()
	t, _ := plan.ParseJoinType(how)
	found := finding.Explain(finding.Mistake{
		Analyzer: program.Analyzer, Failure: failure, Result: program.Result, Inputs: program.Inputs,
		Names: program.names(), Type: t, Using: program.Scenario.Join.On,
	})
	// There are no rows to keep, so a fix need only run. Every worker is still here for that.
	f := fixer{written: written, loaded: s.Loaded}
	d.Findings = f.withFixes(found, func(fixed Scenario, _ proof.Fault) (proof.Effect, error) {
		o, err := s.Run(fixed)
		if err != nil {
			return proof.Effect{}, err
		}
		return proof.Mended(o.RowCount), nil
	})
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

// Pairing shows which rows a join by position pairs and, if asked to, how each method does.
func (s Runner) Pairing(program *Program, window lineage.Window, scoresMethods bool) (*pairing.Pairing, error) {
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
	by := func(method string) Scenario {
		other := written
		other.Join.Position = method
		return other
	}
	if len(written.Left.Steps)+len(written.Right.Steps) > 0 {
		subject.Study = func() (*lineage.Study, error) { return s.Study(by(frame.ZipWithIndex), nil) }
	}
	if scoresMethods {
		subject.RunBy = func(method string) (*diagnose.Run, error) {
			o, err := s.Run(by(method))
			if err != nil {
				return nil, err
			}
			return o.Ran(), nil
		}
	}
	return pairing.Explain(s.Worker, subject, window)
}

// SourcesWithCause lists the rows of a side's table that have no partner for that reason.
func (s *Studied) SourcesWithCause(side plan.Side, cause string) []int32 {
	return s.SourcesBehind(side, s.Account().Of(side, cause))
}
