package scenario

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// qualify mends the field that fails now, round after round. Later steps may have made a name clear, so no others are
// touched.
func (f fixer) qualify(s *Scenario, r remedy.Qualify) {
	settings, _ := conf.Parse(s.Settings())
	isUnclear := func(part *expr.Expr) bool {
		return part.Kind == expr.Name && len(part.Path) == 1 &&
			slices.ContainsFunc(r.Names, func(name string) bool { return settings.SameName(name, part.Path[0]) })
	}
	of := func(side plan.Side, name *expr.Expr) string {
		return sparksql.Qualified(s.Table(side).Name, name.Path[0])
	}
	change := func(part *expr.Expr) string {
		switch {
		case (part.IsComparison() || part.Is("!=")) && len(part.Args) == 2 && expr.All(part.Args, isUnclear):
			return of(plan.Left, part.Args[0]) + " " + part.Name + " " + of(plan.Right, part.Args[1])
		case isUnclear(part):
			return of(r.Preferred, part)
		}
		return ""
	}
	for last, field := "", f.ambiguousField(*s); field != last; last, field = field, f.ambiguousField(*s) {
		if field == conditionField {
			s.rewriteCondition(change)
		} else if step := laterStep(field); step >= 0 {
			s.Steps[step] = s.Steps[step].rewritten(change)
		}
	}
}

// ambiguousField is where a scenario fails on an ambiguous name, or "".
func (f fixer) ambiguousField(s Scenario) string {
	program, err := Build(s, f.loaded)
	if err == nil {
		_, err = program.Analyzer.Analyze(program.Result)
	}
	if err == nil || fault.From(err).Condition != finding.Ambiguous {
		return ""
	}
	return fault.From(err).Place.Field
}

// rewritten changes parts of each expression of a step, and of each column name that may have a qualifier.
func (s Step) rewritten(change func(part *expr.Expr) string) Step {
	one := func(text string) string { return rewrite(text, "", change) }
	s.Select, s.DropNa, s.CountBy = expr.Map(s.Select, one), expr.Map(s.DropNa, one), expr.Map(s.CountBy, one)
	if s.Where != nil {
		s.Where = new(one(*s.Where))
	}
	if s.WithColumn != nil {
		s.WithColumn = &WithColumn{Name: s.WithColumn.Name, Expr: one(s.WithColumn.Expr)}
	}
	if values := s.FillNa; values != nil {
		s.FillNa = map[string]any{}
		for name, value := range values {
			s.FillNa[one(name)] = value
		}
	}
	return s
}

func (s *Scenario) selected(item remedy.Selected) string {
	text := pyspark.SQLName(item.Column.Name)
	if item.Side != nil {
		text = sparksql.Qualified(s.Table(*item.Side).Name, item.Column.Name)
	}
	if item.NewName != "" {
		text += " AS " + pyspark.SQLName(item.NewName)
	}
	return text
}

// selectTwin declines a step that is no select, or has a star.
func (s *Scenario) selectTwin(r remedy.SelectTwin) bool {
	step := laterStep(r.Select.Origin().Field)
	if step < 0 || len(s.Steps[step].Select) != len(r.Select.List) {
		return false
	}
	list, name := slices.Clone(s.Steps[step].Select), pyspark.SQLName(r.Select.List[r.Place].Name)
	if list[r.Place] = r.SQL; !strings.HasSuffix(r.SQL, "."+name) {
		list[r.Place] += " AS " + name
	}
	s.Steps[step].Select = list
	return true
}
