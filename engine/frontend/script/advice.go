package script

import (
	"slices"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// advice is a finding with the first of its remedies that suits a script.
type advice struct {
	*finding.Finding
	Suggestion *suggestion `json:"suggestion,omitempty"`
}

// suggestion is for the reader to apply. The script is never edited.
type suggestion struct {
	Label message.Message `json:"label"`
	// Code takes the place of the call of join, or in SQL of its ON clause. It is empty if no one line can say it.
	Code string `json:"code,omitempty"`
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
		if advised[i].Finding = one; len(one.Offers) > 0 {
			advised[i].Suggestion = a.suggest(one.Offers[0])
		}
	}
	return advised
}

func (a adviser) suggest(offer finding.Offer) *suggestion {
	s := &suggestion{Label: offer.Label}
	if !frame.Is[frame.Join](a.origin) {
		return s
	}
	// df["k"] reads best, but F.expr can only reach a table by an alias.
	for _, usesAliases := range []bool{false, true} {
		if line := a.newLine(usesAliases); line.apply(offer.Remedy) {
			if s.Code = line.code(); s.Code != "" {
				s.RemovesLine = line.removes
				break
			}
		}
	}
	return s
}

// apply reports whether the change can be made in the call of join alone.
func (l *joinLine) apply(change remedy.Remedy) bool {
	switch r := change.(type) {
	case remedy.Rekey:
		return l.rekey(r)
	case remedy.TryCast:
		return l.tryCast(r.Cast)
	case remedy.MatchNulls:
		return l.setKeys(remedy.Templates{}, "<=>")
	case remedy.JoinOn:
		if l.call.Using = r.Names; l.node.Type == plan.Cross {
			l.call.How = "inner"
		}
	case remedy.Deduplicate:
		l.then(r.Side, frame.DropDuplicates{Names: r.Keys})
	case remedy.DropNulls:
		l.then(r.Side, frame.DropNa{Columns: expr.Map(r.Keys, func(key string) *expr.Expr { return expr.Named(key) })})
	case remedy.FilterFirst:
		return l.filterFirst(r)
	case remedy.ChangeType:
		l.call.How = r.How
	case remedy.AntiJoin:
		// Spark has no right anti join.
		l.call.How, l.removes = "left_anti", r.Filter.Line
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

// rekey changes the keys of a join by names before the join, unless that must not show in the result.
func (l *joinLine) rekey(r remedy.Rekey) bool {
	if l.call.Using == nil || r.IsLossy {
		return l.setKeys(r.Templates, "")
	}
	for _, side := range plan.Sides {
		for key, name := range l.study.KeyColumns(side) {
			if r.Templates[side][key] == "" {
				continue
			}
			value, err := parser.Expression(r.Templates.Apply(side, key, pyspark.SQLName(name)), "")
			if err != nil {
				return false
			}
			l.sides[side] = l.sides[side].WithColumn(name, value)
		}
	}
	return true
}

func (l *joinLine) tryCast(cast *expr.Expr) bool {
	for key, equality := range l.study.Keys {
		if side := slices.Index(equality.Operands[:], cast); side >= 0 {
			l.uncast[side] = key
			return l.setKeys(remedy.OneKey(plan.Side(side), key, "try_cast(? AS "+cast.Type.String()+")"), "")
		}
	}
	return false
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
	l.removes = origin.Line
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
