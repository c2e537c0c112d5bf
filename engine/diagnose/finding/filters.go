package finding

import (
	"slices"
	"strings"

	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// laterFilter is a filter after the join, and its ANDed terms in the join's own columns.
type laterFilter struct {
	*plan.Filter
	step  int
	terms []*expr.Expr
}

func (x *exam) laterFilters() (filters []laterFilter) {
	for i, node := range x.Later {
		node, isFilter := node.(*plan.Filter)
		if !isFilter {
			continue
		}
		if step := laterStep(node.Origin().Field); step >= 0 {
			filters = append(filters, laterFilter{node, step, x.AtJoin(node.Condition, i).Conjuncts()})
		}
	}
	return filters
}

// rejectsPadding tells whether a term fails every row in which a side is padded.
func (x *exam) rejectsPadding(side plan.Side, term *expr.Expr) bool {
	padded := term.Up(func(part *expr.Expr) *expr.Expr {
		if part.Kind == expr.Column && x.Owns(side, part) || part.Strict() && slices.ContainsFunc(part.Args, (*expr.Expr).IsNull) {
			return expr.NewLiteral(part.Type, nil)
		}
		return part
	})
	if !padded.Constant() || !term.Has(expr.Column) {
		return false
	}
	verdict, err := function.Fold(padded)
	return err == nil && !verdict.IsBool(true)
}

func (x *exam) rejects(side plan.Side, f laterFilter) bool {
	return slices.ContainsFunc(f.terms, func(term *expr.Expr) bool { return x.rejectsPadding(side, term) })
}

func (x *exam) paddingSurvives(side plan.Side) bool {
	return !slices.ContainsFunc(x.laterFilters(), func(f laterFilter) bool { return x.rejects(side, f) })
}

// undoneOuterJoin leaves dropna alone, which says what it means.
func (x *exam) undoneOuterJoin() {
	for _, side := range plan.Sides {
		kept := side.Other()
		if x.Type.IsExistence() || !x.KeepsUnmatched(kept) || x.Unmatched(kept) == 0 {
			continue
		}
		filters := x.laterFilters()
		at := slices.IndexFunc(filters, func(f laterFilter) bool { return frame.Is[frame.Where](f.Origin()) && x.rejects(side, f) })
		if at < 0 {
			continue
		}
		f, rows := filters[at], x.where(kept, func(row int) bool { return x.Matches[kept][row] == 0 })
		narrower := either(x.Type == plan.FullOuter, side.String(), "inner")
		x.report("filter-undoes-outer", warning, "A filter undoes the outer join", "%s no match, and the filter %s is never true of the NULLs that pad %s. So this gives the rows of %s %s join.",
			x.rowsOf(kept, len(rows), "has", "have"), lineage.Text(f.Origin().Call.Expressions()[0]), either(len(rows) == 1, "it", "them"), either(narrower == "inner", "an", "a"), narrower)
		x.show(kept, rows)
		asksForMatch := len(f.terms) == 1 && f.terms[0].Is("isnotnull")
		if readsOneSide := x.Owns(side, f.Condition); readsOneSide && !asksForMatch && x.Written.Join.Position == "" {
			x.offer("Filter "+x.Name(side)+" before the join", func(s *scenario.Scenario) {
				addStep(s, side, s.Steps[f.step])
				s.Steps = slices.Delete(s.Steps, f.step, f.step+1)
			})
		}
		x.offer("Make it "+either(narrower == "inner", "an ", "a ")+narrower+" join", func(s *scenario.Scenario) { s.Join.How = &narrower })
	}
}

// couldBeAnti fires for an outer join that keeps only its padded rows.
func (x *exam) couldBeAnti() {
	base, other := x.Base(), x.Base().Other()
	report := func() {
		x.report("could-be-anti", tip, "This is an anti join", "The outer join builds %s, only to keep the %s of %s without a match. An anti join says so, and builds no others.",
			rowCount(x.Pairs+x.Unmatched(base)), rowCount(x.Unmatched(base)), x.Name(base))
	}
	if x.Type == plan.LeftAnti && x.Join.Type != x.Type {
		report()
		x.offer("Use an anti join", func(s *scenario.Scenario) { s.Join.Via = "" })
	}
	if x.Type != plan.LeftOuter && x.Type != plan.RightOuter {
		return
	}
	for _, f := range x.laterFilters() {
		at := slices.IndexFunc(f.terms, func(term *expr.Expr) bool { return term.Is("isnull") && x.isSetInEveryMatch(other, term.Args[0]) })
		if at < 0 {
			continue
		}
		report()
		x.show(base, x.where(base, func(row int) bool { return x.Matches[base][row] == 0 }))
		if written := f.Origin().Call.Expressions()[0].Unaliased().Conjuncts(); len(written) == len(f.terms) {
			rest := expr.Map(slices.Delete(written, at, at+1), func(term *expr.Expr) string { return term.Source })
			x.offer("Use an anti join", func(s *scenario.Scenario) {
				s.Join.How, s.Steps[f.step].Where = new(base.String()+"_anti"), new(strings.Join(rest, " AND "))
				if len(rest) == 0 {
					s.Steps = slices.Delete(s.Steps, f.step, f.step+1)
				}
			})
		}
		return
	}
}

// isSetInEveryMatch tells whether a column of a side is NULL only as padding, going by the rows at hand.
func (x *exam) isSetInEveryMatch(side plan.Side, column *expr.Expr) bool {
	if column.Kind != expr.Column || !x.Owns(side, column) {
		return false
	}
	values, err := x.Sides[side].Eval(column)
	return err == nil && x.where(side, func(row int) bool { return values.Columns[0].IsNull(row) && x.Matches[side][row] > 0 }) == nil
}
