package script

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/proof"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// advice is a finding with those of its remedies that suit a script. Suggestion is harmless, if it has an effect.
type advice struct {
	*finding.Finding
	Suggestion       *suggestion  `json:"suggestion,omitempty"`
	OtherSuggestions []suggestion `json:"otherSuggestions,omitempty"`
}

// suggestion is a change to the script.
type suggestion struct {
	*proof.Proven
	// Code takes the place of the call of join, or in SQL of its ON clause. It is empty if that cannot say it.
	Code string `json:"code,omitempty"`
	// Imports are those that Code needs.
	Imports []string `json:"imports,omitempty"`
	// RemovesLine is that of a filter that Code makes needless.
	RemovesLine int `json:"removesLine,omitempty"`
}

// adviser turns remedies into code.
type adviser struct {
	*Session
	*inspection
}

func (a adviser) advise(found []*finding.Finding) []advice {
	advised := make([]advice, len(found))
	for i, one := range found {
		best, others := proof.Choose(one.Offers, a.suggest)
		// What takes more than a change to the join is only named, for the reader to write.
		if best == nil && others == nil && one.Offers != nil && !a.canApply(one.Offers[0].Remedy) {
			best = &suggestion{Proven: &proof.Proven{Label: one.Offers[0].Label}}
		}
		advised[i] = advice{one, best, others}
	}
	return advised
}

func (a adviser) canApply(change remedy.Remedy) bool {
	return frame.Is[frame.Join](a.origin) && a.newLine(true).change(change)
}

func (a adviser) suggest(offer proof.Offer, proven *proof.Proven) (suggestion, proof.Effect, bool) {
	s := suggestion{Proven: proven}
	if !a.canApply(offer.Remedy) {
		return s, proof.Effect{}, false
	}
	// df["k"] reads best, but F.expr can only reach a table by an alias.
	var line *joinLine
	for _, usesAliases := range []bool{false, true} {
		if line = a.newLine(usesAliases); line.change(offer.Remedy) {
			if s.Code, s.Imports = line.code(); s.Code != "" {
				break
			}
		}
	}
	if s.Code != "" && line.removesFilter {
		s.RemovesLine = line.filter.Line
	}
	effect, err := line.prove(offer.Fault)
	return s, effect, err == nil
}

// apply reports whether the change can be made in the call of join alone.
func (l *joinLine) apply(change remedy.Remedy) bool {
	switch r := change.(type) {
	case remedy.Rekey:
		return l.setKeys(r, "")
	case remedy.MatchNulls:
		return l.setKeys(remedy.Rekey{}, "<=>")
	case remedy.JoinOn:
		l.joinOn(r.Names)
	case remedy.Filter:
		return l.thenSQL(r.Side, r.Condition, where)
	case remedy.KeepFirst:
		number := func(value *expr.Expr) frame.Call {
			return frame.WithColumns{Aliases: []*expr.Expr{value.As(r.Number, 0)}}
		}
		ok := l.thenSQL(r.Side, r.Numbering(), number) && l.thenSQL(r.Side, r.Condition(), where)
		l.then(r.Side, frame.Drop{Names: []string{r.Number}})
		return ok
	case remedy.Deduplicate:
		l.then(r.Side, frame.DropDuplicates{Names: r.Keys})
	case remedy.DropNulls:
		l.then(r.Side, frame.DropNa{Columns: expr.Map(r.Keys, func(key string) *expr.Expr { return expr.Named(key) })})
	case remedy.FilterFirst:
		return l.filterFirst(r)
	case remedy.ChangeType:
		l.call.How, l.filter = r.How, r.Filter.Origin()
	case remedy.AntiJoin:
		// Spark has no right anti join.
		l.call.How, l.filter, l.removesFilter = "left_anti", r.Filter, true
		return r.Side == plan.Left && len(r.Rest) == 0
	case remedy.SetHints:
		return l.setHints(r.Hints)
	case remedy.RenameKeys:
		for side, renames := range r.Renames {
			for i, from := range renames.From {
				l.then(plan.Side(side), frame.Rename{From: []string{from}, To: []string{renames.To[i]}})
			}
		}
	case remedy.Salt, remedy.NotExists, remedy.IgnoreCase, remedy.Qualify, remedy.SelectColumns, remedy.SelectTwin:
		return false // These take several lines, or change others than the join's.
	case remedy.SafeSalt, remedy.KeepSurplus, remedy.ZipWithIndex, remedy.OrderBy, remedy.RemoveRepartition,
		remedy.RenameClashes:
		return false // These are about the form's recipes.
	}
	return true
}

func where(condition *expr.Expr) frame.Call { return frame.Where{Condition: condition} }

// thenSQL adds a call on an expression over one side's own columns.
func (l *joinLine) thenSQL(side plan.Side, text string, call func(*expr.Expr) frame.Call) bool {
	parsed, err := parser.Expression(text, "")
	if err == nil {
		l.then(side, call(parsed))
	}
	return err == nil
}

func (l *joinLine) joinOn(names [2][]string) {
	if l.node.Type == plan.Cross {
		l.call.How = "inner"
	}
	if slices.Equal(names[plan.Left], names[plan.Right]) && l.variables != nil {
		l.call.Using = names[plan.Left]
		return
	}
	terms := make([]string, len(names[plan.Left]))
	for side, input := range l.node.Sides {
		for i, name := range names[side] {
			at := slices.IndexFunc(input.Output(), func(column *expr.Expr) bool { return column.Name == name })
			terms[i] += []string{"", " = "}[side] + l.column(input.Output()[at])
		}
	}
	l.condition = strings.Join(terms, " AND ")
}

func (l *joinLine) filterFirst(r remedy.FilterFirst) bool {
	origin := r.Filter.Origin()
	filtered := l.Analyzed(origin)
	if filtered == nil {
		return false
	}
	bare := func(column *expr.Expr) string { return l.named(column, pyspark.SQLName(column.Name)) }
	condition := l.parse(sparksql.Expression(plan.First[*plan.Filter](filtered).Condition, bare))
	l.then(r.Side, frame.Where{Condition: condition})
	l.filter, l.removesFilter = origin, true
	return condition != nil
}

// setHints can only take away those that the call itself gives.
func (l *joinLine) setHints(hints [2]string) bool {
	for side, old := range l.run.Planned().Plan().Hints {
		if old == hints[side] {
			continue
		}
		given := len(l.wrapped[side])
		l.wrapped[side] = slices.DeleteFunc(l.wrapped[side], isCall[frame.Hint])
		if old != "" && len(l.wrapped[side]) == given {
			return false
		} else if hints[side] != "" {
			l.then(plan.Side(side), frame.Hint{Name: hints[side]})
		}
	}
	return true
}
