package unmatched

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Recovery is the cleaning that finds the most rows a partner, and merges no keys that the table being looked up keeps
// apart. It comes about in three phases:
//
//  1. All promising cleanings are tried at once, which gives a row its twin: the same key in the other table.
//  2. Each such pair does without one cleaning after another. Those that no pair needs are left out.
//  3. Keys that the cleaning would merge, and placeholders, become exceptions, which are compared as they stand.
//     If there are too many, the cleaning that is most to blame goes, and all starts over.
type Recovery struct {
	study *lineage.Study
	// written has the keys before any cast.
	written [2]table.Batch
	keys    []*textKey
	// twins has a row of the other side for each row, or NoRow. It is nil if no cleaning helps.
	twins [2][]int32
	// final groups the keys as the fix would.
	final *lineage.Grouping
}

// mostExceptions is how many a line of code can list and still be read.
const mostExceptions = 30

func recoverKeys(s *lineage.Study) *Recovery {
	r := &Recovery{study: s, written: [2]table.Batch{s.WrittenKeys(plan.Left), s.WrittenKeys(plan.Right)}}
	if s.Unmatched(plan.Left)+s.Unmatched(plan.Right) == 0 {
		return r
	}
	for place := range s.Keys {
		if key := r.newTextKey(place); key != nil {
			r.keys = append(r.keys, key)
		}
	}
	for r.findTwins() {
		cleaned := r.group()
		merged, mergers := r.findMerged(cleaned)
		if r.makeExceptions(cleaned, merged) && !r.isDistinguishing(mergers) {
			r.final = r.group()
			break
		}
		if !r.dropCulprit(mergers) {
			break
		}
	}
	return r
}

// group numbers the keys as they are after the cleanings in use.
func (r *Recovery) group() *lineage.Grouping {
	values := r.study.KeyValues
	for side := range values {
		values[side].Columns = slices.Clone(values[side].Columns)
		for _, key := range r.keys {
			values[side].Columns[key.place] = key.compared(plan.Side(side), nil, nil)
		}
	}
	return new(r.study.Group(values))
}

// findTwins does the first two phases, and reports whether any row has a twin.
func (r *Recovery) findTwins() bool {
	hasCleanings := false
	for _, key := range r.keys {
		key.inUse, key.exceptions, key.needed = key.allowed, nil, [2][]choice{}
		hasCleanings = hasCleanings || key.inUse != 0
	}
	if !hasCleanings {
		return false
	}
	s, cleaned := r.study, r.group()
	var pairs [2][2][]int32
	for _, side := range plan.Sides {
		pairs[side][side] = lineage.Marked(s.Size(side), func(row int) bool {
			return s.Candidates(side, row) == 0 && cleaned.Candidates(side, row) > 0
		})
		firsts := cleaned.Firsts(side.Other())
		for _, row := range pairs[side][side] {
			pairs[side][side.Other()] = append(pairs[side][side.Other()], firsts[cleaned.Groups[side][row]])
			if r.twins[side] == nil {
				r.twins[side] = slices.Repeat([]int32{table.NoRow}, s.Size(side))
			}
			r.twins[side][row] = firsts[cleaned.Groups[side][row]]
		}
	}
	for _, key := range r.keys {
		var inUse choice
		for side, rows := range pairs {
			key.needed[side] = make([]choice, s.Size(plan.Side(side)))
			for i, needs := range key.leastNeeded(plan.Sides, rows) {
				if row := int(rows[side][i]); !r.study.HasPlaceholder(plan.Side(side), row) {
					key.needed[side][row], inUse = needs, inUse|needs
				}
			}
		}
		key.inUse = inUse
	}
	return slices.ContainsFunc(r.keys, func(key *textKey) bool { return key.inUse != 0 })
}

// findMerged marks the cleaned keys that stand for several of the table being looked up. It lists two such rows each.
func (r *Recovery) findMerged(cleaned *lineage.Grouping) (merged []bool, mergers [2][]int32) {
	s, side := r.study, r.study.LookedUp()
	firsts := cleaned.Firsts(side)
	compare := table.NewRowComparer(r.written[side].Columns, r.written[side].Columns)
	merged = make([]bool, len(firsts))
	for row, group := range cleaned.Groups[side] {
		first := firsts[group]
		wereEqual := s.Comparable[side].Has(row) && s.Groups[side][row] == s.Groups[side][first]
		if !merged[group] && !wereEqual && cleaned.Comparable[side].Has(row) && compare(int32(row), first) != 0 {
			merged[group], mergers[0], mergers[1] = true, append(mergers[0], first), append(mergers[1], int32(row))
		}
	}
	return merged, mergers
}

// makeExceptions reports whether they are few enough.
func (r *Recovery) makeExceptions(cleaned *lineage.Grouping, merged []bool) bool {
	s, count := r.study, 0
	for _, side := range plan.Sides {
		for row, group := range cleaned.Groups[side] {
			if cleaned.Candidates(side, row) == s.Candidates(side, row) || !merged[group] && !r.study.HasPlaceholder(side, row) {
				continue
			}
			for _, key := range r.keys {
				if !merged[group] && !spelling.IsPlaceholder(key.text(side, row)) {
					continue
				}
				if count += key.except(side, row); count > mostExceptions {
					return false
				}
			}
		}
	}
	return true
}

// isDistinguishing tells whether so many keys merge that the difference must mean something, as case does in some ids.
func (r *Recovery) isDistinguishing(mergers [2][]int32) bool {
	return len(mergers[0]) > max(mostExceptions, r.study.Size(r.study.LookedUp())/100)
}

// dropCulprit forbids the cleaning that merges the most keys, and reports whether there was one.
func (r *Recovery) dropCulprit(mergers [2][]int32) bool {
	var worstKey *textKey
	var worst choice
	side, most := r.study.LookedUp(), 0
	for _, key := range r.keys {
		needed := key.leastNeeded([2]plan.Side{side, side}, mergers)
		for i := range key.cleanings {
			if count := len(lineage.Marked(len(needed), func(pair int) bool { return needed[pair].has(i) })); count > most {
				worstKey, worst, most = key, 1<<i, count
			}
		}
	}
	if worstKey != nil {
		worstKey.allowed &^= worst
	}
	return worstKey != nil
}

// Twin is a row of the other side that spells a row's key otherwise, or NoRow.
func (r *Recovery) Twin(side plan.Side, row int) int32 {
	if r.twins[side] == nil {
		return table.NoRow
	}
	return r.twins[side][row]
}

// IsRecovered tells whether a row that has no equal key gets one by the cleaning.
func (r *Recovery) IsRecovered(side plan.Side, row int) bool {
	return r.final != nil && r.study.Candidates(side, row) == 0 && r.final.Candidates(side, row) > 0
}

// needs lists the cleanings without which a row would not meet its twin, one for each cause.
func (r *Recovery) needs(side plan.Side, row int) (cleanings []spelling.Cleaning) {
	for _, key := range r.keys {
		cleanings = append(cleanings, key.pick(key.needed[side][row])...)
	}
	return distinctCauses(cleanings)
}

// Cleanings lists all that are in use.
func (r *Recovery) Cleanings() (cleanings []spelling.Cleaning) {
	for _, key := range r.keys {
		cleanings = append(cleanings, key.pick(key.inUse)...)
	}
	return cleanings
}

// Remedy is the cleaning as a change to the join.
func (r *Recovery) Remedy() (rekey remedy.Rekey) {
	for _, key := range r.keys {
		for _, side := range plan.Sides {
			if changes := key.changes(side); changes != nil {
				rekey.Keys = append(rekey.Keys, remedy.Key{
					Side: side, Place: key.place, DropsCast: key.casts[side] != nil, Changes: changes,
				})
			}
		}
	}
	return rekey
}

// Quote writes a row's key as its table has it.
func (r *Recovery) Quote(side plan.Side, row int) string {
	parts := expr.Map(r.written[side].Columns, func(column *table.Column) string { return lineage.Quote(column, row) })
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
