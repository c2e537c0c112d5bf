package scenario

import (
	"maps"
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

const conditionField = "join.condition"

// rewrite changes parts of an expression's text.
func rewrite(text, field string, change func(part *expr.Expr) string) string {
	parsed, err := parser.Expression(text, field)
	if err != nil {
		return text
	}
	return parser.Rewrite(parsed, change)
}

func (s *Scenario) rewriteCondition(change func(part *expr.Expr) string) {
	s.Join.Condition = new(rewrite(*s.Join.Condition, conditionField, change))
}

// rekey changes keys within a condition. A join by names gets a step before it, which keeps the result's columns,
// unless the change must not show there.
func (f fixer) rekey(s *Scenario, r remedy.Rekey) {
	switch {
	case s.Join.Condition != nil:
		s.rewriteCondition(func(part *expr.Expr) string {
			for i, key := range f.Keys {
				for side, operand := range key.Operands {
					if operand.Place == part.Place && r.Templates[side][i] != "" {
						return r.Templates.Apply(plan.Side(side), i, part.Source)
					}
				}
			}
			return ""
		})
	case r.IsLossy && s.Join.Via == "":
		f.spellOut(s, r.Templates, " = ")
	default:
		for _, side := range plan.Sides {
			for _, i := range slices.Sorted(maps.Keys(r.Templates[side])) {
				name := expr.Columns(f.Keys[i].Operands[side])[0].Name
				s.addStep(side, Step{WithColumn: &WithColumn{name, r.Templates.Apply(side, i, pyspark.SQLName(name))}})
			}
		}
	}
}

// matchNulls makes every key null-safe.
func (f fixer) matchNulls(s *Scenario) {
	if s.Join.Condition == nil {
		f.spellOut(s, remedy.Templates{}, " <=> ")
		return
	}
	s.rewriteCondition(func(part *expr.Expr) string {
		isKey := func(key plan.Equality) bool {
			place := part.Args[0].Place
			return key.Operands[plan.Left].Place == place || key.Operands[plan.Right].Place == place
		}
		if part.Is("=") && slices.ContainsFunc(f.Keys, isKey) {
			return part.Args[0].Source + " <=> " + part.Args[1].Source
		}
		return ""
	})
}

// spellOut turns a join by names into a condition, and a select of the same columns.
func (f fixer) spellOut(s *Scenario, templates remedy.Templates, operator string) {
	var terms, list []string
	names := [2][]string{f.KeyColumns(plan.Left), f.KeyColumns(plan.Right)}
	for i, name := range names[plan.Left] {
		var keys [2]string
		for _, side := range plan.Sides {
			keys[side] = templates.Apply(side, i, sparksql.Qualified(f.Name(side), names[side][i]))
		}
		shown := sparksql.Qualified(f.Name(f.Base()), names[f.Base()][i])
		if f.Type == plan.FullOuter {
			shown = "coalesce(" + strings.Join(keys[:], ", ") + ") AS " + pyspark.SQLName(name)
		}
		terms, list = append(terms, strings.Join(keys[:], operator)), append(list, shown)
	}
	for _, side := range plan.Sides {
		for _, column := range f.Sides[side].Refs {
			if f.Returns(side) && f.KeyOf(side, column) < 0 {
				list = append(list, sparksql.Qualified(f.Name(side), column.Name))
			}
		}
	}
	s.Join.On, s.Join.Via, s.Join.Condition = nil, "", new(strings.Join(terms, " AND "))
	s.Steps = append([]Step{{Select: list}}, s.Steps...)
}
