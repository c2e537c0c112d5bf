package scenario

import (
	"errors"
	"strconv"
	"sync"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/proof"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Finding has those of its remedies that can be applied to the scenario. Fix is harmless.
type Finding struct {
	*finding.Finding
	Fix        *Fix  `json:"fix,omitempty"`
	OtherFixes []Fix `json:"otherFixes,omitempty"`
}

// Fix is the whole scenario, changed, and what that does to its rows.
type Fix struct {
	*proof.Proven
	Scenario Scenario `json:"scenario"`
}

// examine lists the findings about a study, and proves their fixes. The leader does so alone, on the tables that the
// study holds.
func (s Runner) examine(written Scenario, subject finding.Subject, isQuick bool) ([]Finding, error) {
	return cluster.Alone(s.Link, func(w *cluster.Worker) ([]Finding, error) {
		alone := Runner{w, s.wholeTables(written, subject.Study)}
		f := fixer{written, alone.Loaded, subject.Study}
		own := sync.OnceValues(func() (lineage.Rows, error) { return alone.allRows(written) })
		subject.Rerun = func(ansi bool) (lineage.Rows, error) {
			switch program, err := Build(written, alone.Loaded); {
			case err != nil || isQuick || !program.readsANSI() || !canHold(subject.Study):
				return lineage.Rows{}, nil
			case ansi == subject.Settings.ANSI:
				return own()
			}
			return alone.allRows(written.With(conf.ANSIKey, strconv.FormatBool(ansi)))
		}
		before := sync.OnceValue(func() *lineage.Study {
			if subject.Run != nil && canHold(subject.Study) {
				if rows, err := own(); err == nil {
					return subject.WithResult(&rows.Batch)
				}
			}
			return subject.WithResult(nil)
		})
		return f.withFixes(finding.Find(subject), func(fixed Scenario, isAtFault proof.Fault) (proof.Effect, error) {
			if isQuick {
				return proof.Effect{}, errors.ErrUnsupported
			}
			return proof.Compare(before(), isAtFault, alone.trial(fixed))
		}), nil
	})
}

func canHold(study *lineage.Study) bool {
	return !study.Run.IsPreview && !lineage.IsTooLarge(study.Run.RowCount, len(study.Output()))
}

// wholeTables gives the scenario's loaded tables as if they had never been dealt out.
func (s Runner) wholeTables(written Scenario, study *lineage.Study) Loaded {
	return func(ref string) (*table.Source, error) {
		share, err := s.Loaded(ref)
		if err != nil {
			return nil, err
		}
		whole := *share
		whole.Held = study.Source(plan.Side(table.Bit(written.Left.Ref != ref))).Batch
		whole.Starts = []int{0, whole.Held.Rows}
		return &whole, nil
	}
}

// allRows has no columns if the rows are too many to hold.
func (s Runner) allRows(written Scenario) (lineage.Rows, error) {
	o, err := s.Run(written)
	if err != nil {
		return lineage.Rows{}, err
	}
	return s.rowsOf(o)
}

func (s Runner) rowsOf(o *Outcome) (rows lineage.Rows, err error) {
	if output := o.Analyzed.Output(); o.Explosion == nil && !lineage.IsTooLarge(o.RowCount, len(output)) {
		rows.Refs = append([]*expr.Expr{}, output...)
		rows.Batch, err = o.Rows(s.Worker, 0, o.RowCount)
	}
	return rows, err
}

func (s Runner) trial(fixed Scenario) proof.Trial {
	var o *Outcome
	var held *table.Batch
	return proof.Trial{
		Rows: func() (_ *table.Batch, count int, err error) {
			if o, err = s.Run(fixed); err != nil {
				return nil, 0, err
			}
			rows, err := s.rowsOf(o)
			if rows.Refs != nil {
				held = &rows.Batch
			}
			return held, o.RowCount, err
		},
		Study: func() (*lineage.Study, error) {
			study, err := s.Study(fixed, o)
			if err == nil {
				err = study.Match()
			}
			if err != nil {
				return nil, err
			}
			return study.WithResult(held), nil
		},
	}
}

func (f fixer) withFixes(found []*finding.Finding, prove func(Scenario, proof.Fault) (proof.Effect, error)) []Finding {
	try := func(offer proof.Offer, proven *proof.Proven) (Fix, proof.Effect, bool) {
		s, ok := f.changed(offer.Remedy)
		if !ok {
			return Fix{}, proof.Effect{}, false
		}
		effect, err := prove(s, offer.Fault)
		return Fix{proven, s}, effect, err == nil
	}
	fixed := make([]Finding, len(found))
	for i, one := range found {
		fixed[i].Finding = one
		fixed[i].Fix, fixed[i].OtherFixes = proof.Choose(one.Offers, try)
	}
	return fixed
}
