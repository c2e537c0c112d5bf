package unmatched

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/queries"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Recovery is the cleaning that finds the most rows a partner, and merges no keys that the table being looked up keeps
// apart. It executes the queries of diagnosis.sql that have texts, and keeps their answers for each row.
type Recovery struct {
	study *lineage.Study
	// written has the keys before any cast.
	written [2]table.Batch
	keys    []*textKey
	// unequal lists the rows that have no equal key.
	unequal [2][]int32
	// isPlain is set if keys are equal just where their texts are. Then distinct has one row of each, and else all rows.
	isPlain  bool
	distinct [2][]int32

	cleanings spelling.List
	folder    *spelling.Folder
	// names has those of the affixes.
	names string
	// twins has a row of the other side for each row, or NoRow. It is nil if no cleaning helps, and so is recovered.
	twins     [2][]int32
	recovered [2][]bool
}

// Recover takes a study that has been matched.
func Recover(s *lineage.Study) *Recovery {
	r := &Recovery{study: s, written: [2]table.Batch{s.WrittenKeys(plan.Left), s.WrittenKeys(plan.Right)}, isPlain: true}
	for place := range s.Keys {
		if key := r.newTextKey(place); key != nil {
			r.keys = append(r.keys, key)
		}
	}
	if r.keys == nil || !r.listRows() {
		return r
	}
	r.use(nil)
	if affixes := r.learnAffixes(); affixes != nil {
		r.use(affixes)
	}
	if !r.choose(r.findTwins()) {
		return r
	}
	m := r.meet()
	if r.makeExceptions(m) {
		m = r.meet()
	}
	for _, side := range plan.Sides {
		r.recovered[side] = make([]bool, s.Size(side))
		for i, row := range m.rows[side] {
			r.recovered[side][row] = s.Candidates(side, int(row)) == 0 && m.Candidates(side, i) > 0
		}
	}
	return r
}

// listRows reports whether any row has no equal key.
func (r *Recovery) listRows() bool {
	s := r.study
	for _, side := range plan.Sides {
		if r.unequal[side] = s.WithoutPartner(side); s.Residual != nil {
			hasEqual := func(row int32) bool { return r.hasEqual(side, int(row)) }
			r.unequal[side] = slices.DeleteFunc(slices.Clone(r.unequal[side]), hasEqual)
		}
		if r.distinct[side] = s.NewKeys[side]; !r.isPlain {
			r.distinct[side] = table.Sequence(0, s.Size(side))
		}
	}
	return len(r.unequal[plan.Left])+len(r.unequal[plan.Right]) > 0
}

// hasEqual tells of a row without a partner whether the other side has its key.
func (r *Recovery) hasEqual(side plan.Side, row int) bool {
	return r.study.Residual != nil && r.study.Candidates(side, row) > 0
}

// use has every key try all cleanings.
func (r *Recovery) use(affixes []spelling.Cleaning) {
	r.cleanings, r.folder = spelling.Cleanings(affixes), spelling.NewFolder(affixes)
	for _, key := range r.keys {
		key.inUse, key.hashed = spelling.Every, nil
	}
}

func (r *Recovery) decide(query, view, columns string, rows table.Batch) table.Batch {
	values := map[string]*expr.Expr{"key_values": expr.Bool(true), "names": expr.Text(r.names)}
	if query == "used" {
		values["looked_up_rows"] = expr.Integer(int64(r.study.Size(r.study.LookedUp())))
	}
	input := queries.View{Name: view, Columns: columns, Rows: rows}
	return queries.Decide(r.study.Request, query, len(r.keys), values, input)
}

// Twin is a row of the other side that spells a row's key otherwise, or NoRow.
func (r *Recovery) Twin(side plan.Side, row int) int32 {
	if r.twins[side] == nil {
		return table.NoRow
	}
	return r.twins[side][row]
}

// HasTwins tells whether any row has one.
func (r *Recovery) HasTwins() bool { return r.twins[plan.Left] != nil }

// IsRecovered tells whether a row that has no equal key gets one by the cleaning.
func (r *Recovery) IsRecovered(side plan.Side, row int) bool {
	return r.recovered[side] != nil && r.recovered[side][row]
}

// needs gives the cleanings in use without which a row would not meet its twin, and whether those are all it needs.
func (r *Recovery) needs(side plan.Side, row int) (needs spelling.Choice, suffice bool) {
	suffice = r.Twin(side, row) != table.NoRow
	for i := 0; i < len(r.keys) && r.HasTwins(); i++ {
		own, inUse := r.keys[i].needed[side][row], r.keys[i].inUse
		needs, suffice = needs|own&inUse, suffice && own&^inUse == 0
	}
	return needs, suffice
}

// Cleanings lists all that are in use.
func (r *Recovery) Cleanings() (cleanings []spelling.Cleaning) {
	for _, key := range r.keys {
		cleanings = append(cleanings, r.cleanings.Pick(key.inUse)...)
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
