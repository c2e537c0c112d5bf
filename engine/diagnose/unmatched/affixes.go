package unmatched

import (
	"cmp"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/queries"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/sql/plan"
)

// learnAffixes executes the queries from "strays" to "carried", and runs "affixes".
func (r *Recovery) learnAffixes() (learnt []spelling.Cleaning) {
	var carried [][]any
	for _, key := range r.keys {
		for _, side := range plan.Sides {
			carried = append(carried, key.carried(side)...)
		}
	}
	if carried == nil {
		return nil
	}
	number, truth := table.Field{Type: table.IntType}, table.Field{Type: table.BooleanType}
	rows := table.BatchOf(table.Schema{number, number, number, truth, {Type: table.StringType}, truth, truth}, carried)
	r.names = r.decide("affixes", "carried", "side place strays is_prefix affix is_mended is_word", rows).
		Columns[0].Strings().At(0)
	for _, name := range strings.Split(r.names, "\t") {
		if cause, affix, isOne := strings.Cut(name, " "); isOne {
			learnt = append(learnt, spelling.Affix(spelling.Cause(cause), affix))
		}
	}
	return learnt
}

// carried has a row for each affix of each stray. It is nil if the loss of none of them would mend a key.
func (k *textKey) carried(side plan.Side) (rows [][]any) {
	strays, stems := k.strays(side), map[string]bool{}
	eachStem := func(key string, visit func(start, stop int, folded []byte)) {
		prefixEnds, suffixStarts := spelling.Cuts(key)
		for _, start := range append(prefixEnds, 0) {
			for _, stop := range append(suffixStarts, len(key)) {
				if start < stop && len(prefixEnds)+len(suffixStarts) > 0 {
					visit(start, stop, k.folder.Fold(key[start:stop]))
				}
			}
		}
	}
	for _, key := range strays {
		eachStem(key, func(_, _ int, folded []byte) { stems[string(folded)] = false })
	}
	if !k.findStems(side.Other(), stems) {
		return nil
	}
	for _, key := range strays {
		from, to := 0, 0
		eachStem(key, func(start, stop int, folded []byte) {
			if (stop-start > to-from || stop-start == to-from && start > from) && stems[string(folded)] {
				from, to = start, stop
			}
		})
		add := func(isPrefix bool, affix string, isMended bool) {
			rows = append(rows, []any{
				int64(side), int64(k.place), int64(len(strays)), isPrefix, affix, isMended,
				!strings.ContainsAny(key[from:to], "0123456789"),
			})
		}
		prefixEnds, suffixStarts := spelling.Cuts(key)
		for _, end := range prefixEnds {
			add(true, key[:end], end == from)
		}
		for _, start := range suffixStarts {
			add(false, key[start:], start == to)
		}
	}
	if !slices.ContainsFunc(rows, func(row []any) bool { return row[5].(bool) }) {
		return nil
	}
	return rows
}

// findStems marks those that a side has, and reports whether there are any.
func (k *textKey) findStems(side plan.Side, stems map[string]bool) (hasAny bool) {
	if len(stems) == 0 {
		return false
	}
	wanted, texts := newFilter(16*len(stems)), table.NewBuilder(table.StringType, len(stems))
	for stem := range stems {
		texts.AppendString(stem)
	}
	wanted.add(table.QuickHash(texts.Finish()))
	for own, hashes := range k.hashes() {
		for _, i := range wanted.find(hashes) {
			row := int(k.distinct[own][i])
			folded := k.folder.Fold(k.text(plan.Side(own), row))
			_, isStem := stems[string(folded)]
			if isStem && (own == int(side) || k.isPlain && k.study.Sizes[side][k.study.Groups[own][row]] > 0) {
				stems[string(folded)], hasAny = true, true
			}
		}
	}
	return hasAny
}

// strays has those with the least hashes, which does not depend on the order of the rows.
func (k *textKey) strays(side plan.Side) (keys []string) {
	if k.texts[side] == nil {
		return nil
	}
	rows := k.unequal[side]
	if valid := k.texts[side].Valid(); valid != nil {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return !valid.Has(int(row)) })
	}
	texts := k.texts[side].Take(rows)
	hashes := table.Hash([]*table.Column{texts}, len(rows))
	// Only a sample is sorted. Its bound doubles until it has enough.
	var firsts []int32
	for bound := 2 * queries.MostStrays << 32 / int64(len(rows)+1); ; bound *= 2 {
		rows = lineage.Marked(len(hashes), func(i int) bool { return int64(hashes[i]^1<<31) <= bound })
		if _, firsts = table.Group(lineage.Alone(texts.Take(rows))); len(firsts) >= queries.MostStrays || bound >= 1<<32 {
			break
		}
	}
	ordered := table.Sorted(firsts, func(a, b int32) int {
		a, b = rows[a], rows[b]
		byText := strings.Compare(texts.Strings().At(int(a)), texts.Strings().At(int(b)))
		return cmp.Or(int(int32(hashes[a]))-int(int32(hashes[b])), byText)
	})
	for _, first := range ordered[:min(len(ordered), queries.MostStrays)] {
		key, _ := k.cleanings.Clean(texts.Strings().At(int(rows[first])), spelling.BeforeAffixes)
		keys = append(keys, key)
	}
	return slices.DeleteFunc(slices.Compact(table.Ascending(keys)), spelling.IsPlaceholder)
}
