package scenario

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/frame"
)

// Verdict is how one assertion of the audit ends.
type Verdict struct {
	Name   message.Message `json:"name"`
	Passed bool            `json:"passed"`
	Detail message.Message `json:"detail"`
}

// tallies are the counts that a scenario's assertions compare.
type tallies []tally

type tally struct {
	Assertion
	counted, expected int
	err               error
}

// countAudit runs the assertions' frames on all workers, but for those of the fan-out, which may be too large to build.
func (s Runner) countAudit(o *Outcome) (audit tallies) {
	for _, assertion := range o.Assertions {
		t := tally{Assertion: assertion}
		count := func(f *frame.Frame) int {
			if f == o.Program.Result {
				return o.RowCount
			} else if f == nil || t.err != nil || t.Kind == NoFanOut {
				return 0
			}
			result, err := s.Execute(o.Program, f.Select())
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

// verdicts takes the fan-out from a study, or leaves it out if there is none.
func (audit tallies) verdicts(study *lineage.Study) []Verdict {
	verdicts := []Verdict{}
	for _, t := range audit {
		var detail message.Message
		switch {
		case t.err != nil:
			detail = message.New("audit.uncounted", "problem", fault.From(t.err).Text)
		case t.Kind == NoFanOut && study == nil:
			continue
		case t.Kind == NoFanOut:
			t.counted, t.expected = study.Pairs, study.Size(t.Side)-study.Unmatched(t.Side)
			detail = message.New("audit.pairs", "pairs", t.counted, "rows", t.expected)
		case t.Kind == NoNullKeys:
			detail = message.New("audit.nullKeys", "rows", t.counted)
		default:
			detail = message.New("audit.missing", "rows", max(0, t.expected-t.counted))
		}
		holds := t.counted == t.expected || t.Operator == ">=" && t.counted > t.expected
		name := message.New("audit.claim", "kind", t.Kind, "table", t.Table)
		verdicts = append(verdicts, Verdict{name, t.err == nil && holds, detail})
	}
	return verdicts
}
