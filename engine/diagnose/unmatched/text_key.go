package unmatched

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// choice has a bit for each of a key's cleanings.
type choice uint64

func (c choice) has(cleaning int) bool { return c&(1<<cleaning) != 0 }

// textKey is one key of the join that is text on at least one side.
type textKey struct {
	study *lineage.Study
	place int
	// texts is nil for a side of another type. Text that is then compared as that type has a cast.
	texts [2]*table.Column
	casts [2]*expr.Expr

	cleanings      []spelling.Cleaning
	allowed, inUse choice
	// needed has what each row needs to meet its twin.
	needed [2][]choice
	// exceptions are cleaned texts. A key that would become one of them stays as it is.
	exceptions []string
}

func (r *Recovery) newTextKey(place int) *textKey {
	k := &textKey{study: r.study, place: place}
	var texts []*table.Column
	for side, operand := range r.study.Keys[place].Operands {
		if column := r.written[side].Columns[place]; column.Type.Kind == table.String {
			if k.texts[side], texts = column, append(texts, column); operand.Kind == expr.Cast {
				k.casts[side] = operand
			}
		}
	}
	if texts == nil {
		return nil
	}
	before, after := spelling.Cleanings(texts...)
	k.cleanings = slices.Concat(before, k.learnAffixes(before), after)
	k.allowed = 1<<len(k.cleanings) - 1
	return k
}

// learnAffixes looks at some of each side's keys that the other lacks.
func (k *textKey) learnAffixes(first []spelling.Cleaning) (learnt []spelling.Cleaning) {
	var folder spelling.Folder
	for _, side := range plan.Sides {
		strays := k.strays(side, first)
		// The stems are few and the other table may be large, so it is read once, and kept nowhere.
		isKnown := map[string]bool{}
		for _, key := range strays {
			stems := spelling.Stems(key)
			for i := 0; i < len(stems) && len(stems) > 1; i++ {
				isKnown[string(folder.Fold(key[stems[i][0]:stems[i][1]]))] = false
			}
		}
		for row := 0; row < k.study.Size(side.Other()) && len(isKnown) > 0; row++ {
			folded := folder.Fold(k.text(side.Other(), row))
			if known, isStem := isKnown[string(folded)]; isStem && !known {
				isKnown[string(folded)] = true
			}
		}
		otherHas := func(stem string) bool { return isKnown[string(folder.Fold(stem))] }
		for _, affix := range spelling.LearnAffixes(strays, otherHas) {
			if !slices.ContainsFunc(learnt, func(c spelling.Cleaning) bool { return c.SQL("") == affix.SQL("") }) {
				learnt = append(learnt, affix)
			}
		}
	}
	return learnt
}

// strays has distinct keys of rows without a partner, from all over the table.
func (k *textKey) strays(side plan.Side, cleanings []spelling.Cleaning) []string {
	const most = 2000
	rows := lineage.Marked(k.study.Size(side), func(row int) bool {
		return k.texts[side] != nil && !k.texts[side].IsNull(row) && k.study.Candidates(side, row) == 0
	})
	keys := expr.Map(lineage.Spread(rows, most), func(row int32) string {
		return spelling.Clean(k.text(side, int(row)), cleanings)
	})
	return slices.DeleteFunc(slices.Compact(table.Ascending(keys)), spelling.IsPlaceholder)
}

// text writes a row's key of any type. NULL is empty.
func (k *textKey) text(side plan.Side, row int) string {
	switch texts, values := k.texts[side], k.study.KeyValues[side].Columns[k.place]; {
	case texts != nil && !texts.IsNull(row):
		return texts.Strings().At(row)
	case texts == nil && !values.IsNull(row):
		return table.Format(values.Type, values.Value(row))
	}
	return ""
}

func (k *textKey) pick(chosen choice) (picked []spelling.Cleaning) {
	for i, cleaning := range k.cleanings {
		if chosen.has(i) {
			picked = append(picked, cleaning)
		}
	}
	return picked
}

func (k *textKey) clean(text string, chosen choice) string {
	cleaned := text
	for i := range k.cleanings {
		if chosen.has(i) {
			cleaned = k.cleanings[i].Apply(cleaned)
		}
	}
	if slices.Contains(k.exceptions, cleaned) {
		return text
	}
	return cleaned
}

// compared gives the keys as the join would compare them: those of some rows, each after its own choice of cleanings,
// or with nil for both those of all rows after the cleanings in use.
func (k *textKey) compared(side plan.Side, rows []int32, choices []choice) *table.Column {
	cluster.Checkpoint(k.study.Request)
	column := k.texts[side]
	if column == nil {
		column = k.study.KeyValues[side].Columns[k.place]
	}
	if rows != nil {
		column = column.Take(rows)
	}
	if k.texts[side] == nil {
		return column
	}
	texts, out, chosen := column.Strings(), table.Strings{Offsets: make([]int32, 1, column.Len()+1)}, k.inUse
	for row := range column.Len() {
		if choices != nil {
			chosen = choices[row]
		}
		if !column.IsNull(row) {
			out.Bytes = append(out.Bytes, k.clean(texts.At(row), chosen)...)
		}
		out.Offsets = append(out.Offsets, int32(len(out.Bytes)))
	}
	return k.cast(side, table.NewStrings(out, column.Valid()))
}

func (k *textKey) cast(side plan.Side, texts *table.Column) *table.Column {
	if k.casts[side] == nil {
		return texts
	}
	input := expr.NewColumn(table.Field{Type: table.StringType, Nullable: true}, 0)
	cast := k.casts[side].WithArgs(input)
	cast.Mode = expr.Try
	// A try_cast never fails.
	values, _ := lineage.Rows{Refs: []*expr.Expr{input}, Batch: lineage.Alone(texts)}.Eval(cast)
	return values.Columns[0]
}

// leastNeeded takes pairs of rows that the cleanings in use make equal. Each pair does without every cleaning that it
// can, the harshest first.
func (k *textKey) leastNeeded(sides [2]plan.Side, rows [2][]int32) []choice {
	needed := slices.Repeat([]choice{k.inUse}, len(rows[0]))
	for i := len(k.cleanings) - 1; i >= 0 && len(needed) > 0; i-- {
		if !k.inUse.has(i) {
			continue
		}
		fewer := expr.Map(needed, func(c choice) choice { return c &^ (1 << i) })
		first, second := k.compared(sides[0], rows[0], fewer), k.compared(sides[1], rows[1], fewer)
		compare := table.NewComparer(first, second)
		for pair := range needed {
			isLost := first.IsNull(pair) && k.texts[sides[0]] != nil && !k.texts[sides[0]].IsNull(int(rows[0][pair]))
			if !isLost && compare(int32(pair), int32(pair)) == 0 {
				needed[pair] = fewer[pair]
			}
		}
	}
	return needed
}

// except has a row's key stay as it is, if cleaning would change it or its like. It counts the new exceptions.
func (k *textKey) except(side plan.Side, row int) int {
	if k.texts[side] == nil || k.texts[side].IsNull(row) || k.inUse == 0 {
		return 0
	}
	cleaned := spelling.Clean(k.text(side, row), k.pick(k.inUse))
	if slices.Contains(k.exceptions, cleaned) {
		return 0
	}
	k.exceptions = append(k.exceptions, cleaned)
	return 1
}

// changes has the SQL of the cleanings in use that do anything to a side.
func (k *textKey) changes(side plan.Side) (changes []remedy.Change) {
	if k.texts[side] == nil {
		return nil
	}
	cleanings := k.pick(k.inUse)
	isActive, hasException := make([]bool, len(cleanings)), false
	for row := range k.texts[side].Len() {
		written := k.text(side, row)
		text := written
		for i, cleaning := range cleanings {
			cleaned := cleaning.Apply(text)
			isActive[i], text = isActive[i] || cleaned != text, cleaned
		}
		hasException = hasException || text != written && slices.Contains(k.exceptions, text)
	}
	for i, cleaning := range cleanings {
		if isActive[i] {
			changes = append(changes, func(key, _ string) string { return cleaning.SQL(key) })
		}
	}
	if hasException {
		list := strings.Join(expr.Map(table.Ascending(k.exceptions), spelling.Literal), ", ")
		changes = append(changes, func(key, written string) string {
			return "CASE WHEN " + key + " IN (" + list + ") THEN " + written + " ELSE " + key + " END"
		})
	}
	if changes != nil && k.casts[side] != nil {
		changes = append(changes, remedy.TryCast(k.casts[side].Type))
	}
	return changes
}
