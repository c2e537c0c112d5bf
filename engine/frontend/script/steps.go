package script

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/steps"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// stepSummary is a step, without its rows. A count is null where it is not known.
type stepSummary struct {
	ID       int                `json:"id"`
	Line     int                `json:"line"`
	Op       steps.Op           `json:"op"`
	Name     string             `json:"name,omitempty"`
	Variable string             `json:"variable,omitempty"`
	Detail   string             `json:"detail,omitempty"`
	Inputs   []int              `json:"inputs"`
	Lookups  []int              `json:"lookups"`
	RowsIn   []*int             `json:"rowsIn"`
	RowsOut  *int               `json:"rowsOut"`
	Schema   table.Schema       `json:"schema"`
	Ledger   *lineage.Ledger    `json:"ledger,omitempty"`
	Findings []*finding.Finding `json:"findings"`
	Joins    []joinSummary      `json:"joins"`
	Note     message.Message    `json:"note,omitzero"`
	// Failure belongs to a join that could not be analysed.
	Failure *fault.Error `json:"failure,omitempty"`
}

// counting counts the job's steps when they are first asked about.
func counting(r *request, answer func(*steps.Graph) (any, error)) (any, error) {
	return alone(r.Session, func(w *cluster.Worker) (any, error) {
		if r.job.graph == nil {
			r.job.graph = steps.New(w, r.Session.Session, r.job.roots(), r.namesOf)
		}
		r.job.graph.Worker = w
		return answer(r.job.graph)
	})
}

func (s *Session) namesOf(join *plan.Join) [2]string {
	named := *s.recordOf(join.Origin())
	named.node = join
	return named.tableNames()
}

// recordAt gives the index of a join's record within a DataFrame.
func (s *Session) recordAt(join *plan.Join, root *steps.Root) int {
	at := slices.IndexFunc(s.joins, func(record *joinRecord) bool {
		return record.origin == join.Origin() && record.acted == root.Plan
	})
	if at < 0 {
		record := *s.recordOf(join.Origin())
		record.node, record.acted, record.Snapshot, record.failure = join, root.Plan, root.Snapshot, root.Failure
		record.isOfStep = true
		at, s.joins = len(s.joins), append(s.joins, &record)
	}
	return at
}

// joinOf prefers the DataFrame that the join was examined in. If that fails, the step's own may well run.
func (s *Session) joinOf(step *steps.Step, at steps.Examined) int {
	if at.Root.Failure != nil {
		return s.recordAt(at.Join, step.DataFrame())
	}
	return s.recordAt(at.Join, at.Root)
}

// stepFinding is a finding, and the index of the join whose study gives it.
type stepFinding struct {
	*finding.Finding
	join int
}

func (s *Session) stepFindings(step *steps.Step) (all []stepFinding) {
	for _, at := range step.Joins {
		index := s.joinOf(step, at)
		for _, found := range s.mistakesAt(s.joins[index]) {
			all = append(all, stepFinding{found, index})
		}
	}
	for _, found := range step.Findings {
		switch {
		case found.Severity == "error":
			all = append(all, stepFinding{found.Finding, s.recordAt(found.Join, found.Root)})
		case step.Op == steps.Filter:
			all = append(all, stepFinding{found.Finding, s.recordAt(found.Join, step.DataFrame())})
		default:
			all = append(all, stepFinding{found.Finding, s.joinOf(step, found.Examined)})
		}
	}
	return all
}

// failedJoins has the indexes of those that could not be analysed. Their steps come after all others.
func (s *Session) failedJoins() (indexes []int) {
	for index, record := range s.joins {
		if record.node == nil && record.failure != nil && len(indexes) < MaxListed {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func idOf(step *steps.Step) int { return step.ID }

func (s *Session) summarise(step *steps.Step) stepSummary {
	return stepSummary{
		ID: step.ID, Line: step.Origin.Line, Op: step.Op, Variable: step.Variable,
		Detail: stepDetail(step, s.namesOf), Inputs: listOf(step.Inputs, idOf), Lookups: listOf(step.Lookups, idOf),
		RowsIn: listOf(step.Inputs, (*steps.Step).Count), RowsOut: step.Count(),
		Schema: listOf(step.DataFrame().Plan.Output(), (*expr.Expr).Field), Ledger: step.Ledger, Note: step.Note,
		Findings: listOf(s.stepFindings(step), func(found stepFinding) *finding.Finding { return found.Finding }),
		Joins:    listOf(step.Joins, func(at steps.Examined) joinSummary { return s.summary(s.joinOf(step, at)) }),
	}
}

// listOf is never null in JSON.
func listOf[From, To any](list []From, change func(From) To) []To {
	return append([]To{}, expr.Map(list, change)...)
}

type listSteps struct{}

func (listSteps) answer(r *request) (any, error) {
	return counting(r, func(g *steps.Graph) (any, error) {
		summaries := listOf(g.Steps, r.summarise)
		for id, name := range stepNames(g.Steps) {
			summaries[id].Name = name
		}
		for _, index := range r.failedJoins() {
			record := r.joins[index]
			var inputs []*steps.Step
			for _, input := range record.origin.Inputs {
				if step := g.StepOf(r.Analyzed(input)); step != nil {
					inputs = append(inputs, step)
				}
			}
			summaries = append(summaries, stepSummary{
				ID: len(summaries), Line: record.origin.Line, Op: steps.Join, Name: nameOf(record.input(plan.Right)),
				Inputs: listOf(inputs, idOf), Lookups: []int{}, RowsIn: listOf(inputs, (*steps.Step).Count),
				Schema: table.Schema{}, Findings: append([]*finding.Finding{}, r.mistakesAt(record)...),
				Joins: []joinSummary{r.summary(index)}, Failure: fault.From(record.failure),
			})
		}
		return summaries, nil
	})
}

// aboutStep is what the requests about one step share.
type aboutStep struct{ Step int }

func (a aboutStep) counting(r *request, answer func(*steps.Graph, *steps.Step) (any, error)) (any, error) {
	return counting(r, func(g *steps.Graph) (any, error) {
		step, err := g.Step(a.Step)
		if err != nil {
			return nil, err
		}
		return answer(g, step)
	})
}

// stepAdvice is a step's finding with its suggestions, which change the Join.
type stepAdvice struct {
	advice
	Join joinSummary `json:"join"`
}

type adviseStep struct{ aboutStep }

func (a adviseStep) answer(r *request) (any, error) {
	return counting(r, func(g *steps.Graph) (any, error) {
		var found []stepFinding
		if failed, at := r.failedJoins(), a.Step-len(g.Steps); at >= 0 && at < len(failed) {
			for _, one := range r.mistakesAt(r.joins[failed[at]]) {
				found = append(found, stepFinding{one, failed[at]})
			}
		} else if step, err := g.Step(a.Step); err != nil {
			return nil, err
		} else {
			found = r.stepFindings(step)
		}
		advised := []stepAdvice{}
		for from, to := 0, 0; from < len(found); from = to {
			for to < len(found) && found[to].join == found[from].join {
				to++
			}
			more, err := r.adviseOn(found[from:to])
			if err != nil {
				return nil, err
			}
			advised = append(advised, more...)
		}
		return advised, nil
	})
}

// adviseOn finds the same findings again in a full study of their join, which their remedies are tried on.
func (r *request) adviseOn(found []stepFinding) (advised []stepAdvice, err error) {
	_, err = aboutJoin{found[0].join}.inspecting(r, func(_ *cluster.Worker, in *inspection) (any, error) {
		studied := r.findingsOf(in)
		for _, one := range found {
			given := advice{Finding: one.Finding}
			if at := slices.IndexFunc(studied, func(other *finding.Finding) bool { return other.ID == one.ID }); at >= 0 {
				given = adviser{r.Session, in}.advise(studied[at : at+1])[0]
				studied = slices.Delete(studied, at, at+1)
			}
			advised = append(advised, stepAdvice{given, r.summary(one.join)})
		}
		return nil, nil
	})
	return advised, err
}

type stepRows struct {
	aboutStep
	steps.RowQuery
}

func (s stepRows) answer(r *request) (any, error) {
	return s.counting(r, func(g *steps.Graph, step *steps.Step) (any, error) { return g.Rows(step, s.RowQuery) })
}

type stepDifference struct {
	aboutStep
	Target diagnose.Target
}

func (s stepDifference) answer(r *request) (any, error) {
	return s.counting(r, func(g *steps.Graph, step *steps.Step) (any, error) {
		found, err := g.Rows(step, steps.RowQuery{Window: query.Window{Limit: new(0)}})
		if limit := diagnose.RowsToCompare(found.RowCount); err == nil && limit > 0 {
			found, err = g.Rows(step, steps.RowQuery{Window: query.Window{Limit: &limit}})
		}
		if err != nil {
			return nil, err
		}
		cells := expr.Map(found.Rows, func(row steps.Row) []*string { return row.Cells })
		return s.Target.Against(found.Schema, found.RowCount, cells)
	})
}

type stepUnmatched struct{ aboutStep }

func (s stepUnmatched) answer(r *request) (any, error) {
	return s.counting(r, func(g *steps.Graph, step *steps.Step) (any, error) { return g.Unmatched(step) })
}

type followRow struct {
	aboutStep
	Row int
}

func (f followRow) answer(r *request) (any, error) {
	return f.counting(r, func(g *steps.Graph, step *steps.Step) (any, error) { return g.Follow(step, f.Row) })
}

type followTotal struct {
	aboutStep
	Column int
}

func (f followTotal) answer(r *request) (any, error) {
	return f.counting(r, func(g *steps.Graph, step *steps.Step) (any, error) { return g.Totals(step, f.Column) })
}

// stepRun is a run of the DataFrame that a join was examined in, or of any other step's own.
type stepRun struct {
	*joinRun
	// Partitions has the rows in each, after a step that is no join.
	Partitions []int `json:"partitions"`
}

type runStep struct{ aboutStep }

func (a runStep) answer(r *request) (any, error) {
	return a.counting(r, func(g *steps.Graph, step *steps.Step) (any, error) {
		if len(step.Joins) > 0 {
			return aboutJoin{r.joinOf(step, step.Joins[0])}.inspecting(r, func(_ *cluster.Worker, in *inspection) (any, error) {
				if in.run == nil {
					return nil, cmp.Or(in.runErr, in.studyErr)
				}
				return stepRun{in.report(), []int{}}, nil
			})
		}
		own := step.DataFrame()
		defer r.Return(own.Snapshot)()
		q, result, err := r.Rerun(g.Worker, own.Plan, 0)
		if err != nil {
			return nil, err
		}
		report := query.Report{Query: q, Result: result}
		return stepRun{&joinRun{report.Plan(), report.Adaptive(), result.Stages}, result.Partitions()}, nil
	})
}
