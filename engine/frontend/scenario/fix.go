package scenario

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// fixer turns remedies into edits of a scenario. The study is nil if the scenario cannot be analysed.
type fixer struct {
	written Scenario
	loaded  Loaded
	*lineage.Study
}

// changed reports whether a scenario can say the change, and be planned.
func (f fixer) changed(change remedy.Remedy) (Scenario, bool) {
	s := f.written
	s.Steps = slices.Clone(s.Steps)
	s.Left.Steps, s.Right.Steps = slices.Clone(s.Left.Steps), slices.Clone(s.Right.Steps)
	ok := f.apply(&s, change)
	return s, ok && f.canPlan(s)
}

func (f fixer) canPlan(s Scenario) bool {
	program, err := Build(s, f.loaded)
	if err == nil {
		_, err = query.Of(program.Analyzer, program.Result)
	}
	return err == nil
}

// apply reports whether a scenario can say the change.
func (f fixer) apply(s *Scenario, change remedy.Remedy) bool {
	switch r := change.(type) {
	case remedy.Rekey:
		f.rekey(s, r)
	case remedy.MatchNulls:
		f.matchNulls(s)
	case remedy.JoinOn:
		if s.Join.joinOn(r.Names); f.Type == plan.Cross {
			s.Join.How = new("inner")
		}
	case remedy.Deduplicate:
		s.addStep(r.Side, Step{Distinct: r.Keys == nil, DropDuplicates: r.Keys})
	case remedy.Filter:
		s.addStep(r.Side, Step{Where: &r.Condition})
	case remedy.KeepFirst:
		s.addStep(r.Side, Step{WithColumn: &WithColumn{r.Number, r.Numbering()}})
		s.addStep(r.Side, Step{Where: new(r.Condition())})
		s.addStep(r.Side, Step{Drop: []string{r.Number}})
	case remedy.DropNulls:
		s.addStep(r.Side, Step{DropNa: r.Keys})
	case remedy.FilterFirst:
		step := laterStep(r.Filter.Origin().Field)
		s.addStep(r.Side, s.Steps[step])
		s.Steps = slices.Delete(s.Steps, step, step+1)
	case remedy.ChangeType:
		s.Join.How = &r.How
	case remedy.AntiJoin:
		s.useAntiJoin(r)
	case remedy.NotExists:
		s.Join.Via = frame.NotExists
	case remedy.SetHints:
		for side, hint := range r.Hints {
			if t := s.Table(plan.Side(side)); plan.HintNamed(t.Hint) != hint {
				t.Hint = hint
			}
		}
	case remedy.Salt:
		return s.addSalt(r)
	case remedy.SafeSalt:
		s.Salt = &Salt{Side: s.Salt.Side, Buckets: s.Salt.Buckets, HotKeys: s.Salt.HotKeys}
	case remedy.RenameKeys:
		for side, renames := range r.Renames {
			for i, from := range renames.From {
				s.addStep(plan.Side(side), Step{Rename: &Rename{From: from, To: renames.To[i]}})
			}
		}
	case remedy.IgnoreCase:
		*s = s.With(conf.CaseKey, "false")
	case remedy.Qualify:
		f.qualify(s, r)
	case remedy.SelectColumns:
		s.Steps = append(s.Steps, Step{Select: expr.Map(r.List, s.selected)})
	case remedy.SelectTwin:
		return s.selectTwin(r)
	case remedy.KeepSurplus:
		if s.Join.How, s.Join.CheckCounts = &r.How, false; s.Join.Position == frame.MonotonicID {
			s.Join.Position = frame.ZipWithIndex
		}
	case remedy.ZipWithIndex:
		s.Join.Position, s.Left.OrderBy, s.Right.OrderBy = frame.ZipWithIndex, nil, nil
	case remedy.OrderBy:
		s.Table(r.Side).OrderBy = r.Columns
	case remedy.RemoveRepartition:
		return s.Table(r.Side).removeRepartitions()
	case remedy.RenameClashes:
		s.Join.RenameClashes = true
		return !f.written.Join.RenameClashes
	}
	return true
}

func (s *Scenario) addStep(side plan.Side, step Step) {
	s.Table(side).Steps = append(s.Table(side).Steps, step)
}

// laterStep is the number of the step after the join that a field names, or -1.
func laterStep(field string) int {
	if number, err := strconv.Atoi(strings.TrimPrefix(field, "steps.")); err == nil {
		return number
	}
	return -1
}

func (s *Scenario) useAntiJoin(r remedy.AntiJoin) {
	if r.Filter == nil {
		s.Join.Via = ""
		return
	}
	step, rest := laterStep(r.Filter.Field), expr.Map(r.Rest, func(term *expr.Expr) string { return term.Source })
	s.Join.How, s.Steps[step].Where = new(r.Side.String()+"_anti"), new(strings.Join(rest, " AND "))
	if len(rest) == 0 {
		s.Steps = slices.Delete(s.Steps, step, step+1)
	}
}

// addSalt declines where the scenario already salts as much.
func (s *Scenario) addSalt(r remedy.Salt) bool {
	old := s.Salt
	s.Salt = &Salt{Side: r.Side.String(), Buckets: r.Buckets, HotKeys: expr.Map(r.HotKeys, Scalars)}
	isSalted := old != nil && old.Side == s.Salt.Side && old.Buckets >= r.Buckets &&
		(old.HotKeys == nil || reflect.DeepEqual(old.HotKeys, s.Salt.HotKeys))
	return s.Join.Via == "" && !isSalted
}

// Scalars is a row of cells as a scenario has it.
func Scalars(cells []*string) []*Scalar {
	return expr.Map(cells, func(cell *string) *Scalar { return (*Scalar)(cell) })
}

// removeRepartitions declines if another step would still shuffle the table.
func (t *Table) removeRepartitions() bool {
	before := len(t.Steps)
	t.Steps = slices.DeleteFunc(t.Steps, func(step Step) bool { return step.Repartition != nil })
	merges := func(step Step) bool { return step.Distinct || step.DropDuplicates != nil || step.CountBy != nil }
	return len(t.Steps) < before && !slices.ContainsFunc(t.Steps, merges)
}
