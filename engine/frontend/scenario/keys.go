package scenario

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/keys"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/plan"
)

// withCondition writes keys that have other names in the right table as a condition.
func (s Scenario) withCondition() Scenario {
	if s.Join.RightOn == nil {
		return s
	}
	terms := make([]string, len(s.Join.On))
	for i, name := range s.Join.On {
		terms[i] = sparksql.Qualified(s.Left.Name, name) + " = " + sparksql.Qualified(s.Right.Name, s.Join.RightOn[i])
	}
	s.Join.On, s.Join.RightOn, s.Join.Condition = nil, nil, new(strings.Join(terms, " AND "))
	return s
}

// joinOn joins by names if the tables have the same.
func (j *Join) joinOn(names [2][]string) {
	if j.On, j.RightOn = names[plan.Left], names[plan.Right]; slices.Equal(j.On, j.RightOn) {
		j.RightOn = nil
	}
}

// SuggestKeys looks at the scenario's tables after their steps. Only the leader has the answer.
func (s Runner) SuggestKeys(written Scenario) ([]keys.Suggestion, error) {
	program, err := Build(Scenario{Left: written.Left, Right: written.Right, Conf: written.Conf}.Plain(), s.Loaded)
	if err != nil {
		return nil, err
	}
	var tables [2]keys.Table
	for _, side := range plan.Sides {
		t := &tables[side]
		if source := program.Tables[side].FirstTable().Source; source != nil && source.File != nil {
			t.File = source.File.Name
		}
		input, err := program.Analyzer.Analyze(program.Inputs[side])
		if err != nil {
			return nil, err
		}
		t.Name, t.Refs = written.Table(side).Name, input.Output()
		if t.Batch, err = lineage.Bring(s.Worker, diagnose.Subject{Analyzer: program.Analyzer}, input, t.Name); err != nil {
			return nil, err
		}
	}
	if !s.Leads() {
		return nil, nil
	}
	return keys.Suggest(s.Link, tables), nil
}
