package finding

import (
	"fmt"

	"joinlab/engine/data/fault"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/frame"
)

// Verdict is how one assertion of the audit ends.
type Verdict struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// Audit is the counts that a scenario's assertions compare.
type Audit []tally

type tally struct {
	scenario.Assertion
	counted, expected int
	err               error
}

// CountAudit runs the assertions' frames on all workers. It leaves out those of the fan-out, which may be too large to build.
func CountAudit(in scenario.Runner, o *scenario.Outcome) (audit Audit) {
	for _, assertion := range o.Assertions {
		t := tally{Assertion: assertion}
		count := func(f *frame.Frame) int {
			if f == o.Program.Result {
				return o.RowCount
			} else if f == nil || t.err != nil || t.Kind == scenario.NoFanOut {
				return 0
			}
			result, err := in.Execute(o.Program, f.Select())
			if t.err = err; err != nil {
				return 0
			}
			return result.RowCount()
		}
		t.counted, t.expected = count(t.Counted), count(t.Expected)
		audit = append(audit, t)
	}
	return audit
}

// Verdicts takes the fan-out from a study, or leaves it out if there is none.
func (audit Audit) Verdicts(study *lineage.Study) []Verdict {
	verdicts := []Verdict{}
	for _, t := range audit {
		var detail string
		switch {
		case t.err != nil:
			detail = "It cannot be counted. " + fault.From(t.err).Message
		case t.Kind == scenario.NoFanOut && study == nil:
			continue
		case t.Kind == scenario.NoFanOut:
			t.counted, t.expected = study.Pairs, study.Size(t.Side)-study.Unmatched(t.Side)
			detail = fmt.Sprintf("%s for %s", lineage.Count(t.counted, "pair"), lineage.Count(t.expected, "matched row"))
		case t.Kind == scenario.NoNullKeys:
			detail = rowCount(t.counted) + " with a NULL key"
		default:
			detail = rowCount(max(0, t.expected-t.counted)) + " missing"
		}
		verdicts = append(verdicts, Verdict{t.Claim, t.err == nil && (t.counted == t.expected || t.Operator == ">=" && t.counted > t.expected), detail})
	}
	return verdicts
}
