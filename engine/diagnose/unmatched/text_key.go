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

// textKey is one key of the join that is text on at least one side.
type textKey struct {
	*Recovery
	place int
	// texts is nil for a side of another type. Text that is then compared as that type has a cast.
	texts [2]*table.Column
	casts [2]*expr.Expr

	inUse spelling.Choice
	// needed has what each row needs to meet its twin.
	needed [2][]spelling.Choice
	// exceptions are cleaned texts. A key that would become one of them stays as it is.
	exceptions map[string]bool
	hashed     *[2][]uint32
	buffer     []byte
}

func (r *Recovery) newTextKey(place int) *textKey {
	k, isPlain := &textKey{Recovery: r, place: place, exceptions: map[string]bool{}}, true
	for side, operand := range r.study.Keys[place].Operands {
		if column := r.written[side].Columns[place]; column.Type.Kind == table.String {
			if k.texts[side] = column.Relabel(table.StringType, column.Valid()); operand.Kind == expr.Cast {
				k.casts[side] = operand
			}
		}
		isPlain = isPlain && k.texts[side] != nil && k.casts[side] == nil && operand.Type.Collation == ""
	}
	if k.texts == [2]*table.Column{} {
		return nil
	}
	r.isPlain = r.isPlain && isPlain
	return k
}

// hashes has those of the distinct rows' cleaned texts.
func (k *textKey) hashes() [2][]uint32 {
	// That many texts stay in the processor's cache until they are hashed.
	const chunkRows = 1 << 13
	if k.hashed == nil {
		var hashed [2][]uint32
		for _, side := range plan.Sides {
			hashed[side] = make([]uint32, 0, len(k.distinct[side]))
			for rows := range slices.Chunk(k.distinct[side], chunkRows) {
				cluster.Checkpoint(k.study.Request)
				hashed[side] = append(hashed[side], table.QuickHash(k.cleaned(side, rows))...)
			}
		}
		k.hashed = &hashed
	}
	return *k.hashed
}

func (k *textKey) cleaned(side plan.Side, rows []int32) *table.Column {
	if k.texts[side] != nil && k.inUse == spelling.Every {
		return k.folder.FoldAll(k.texts[side], rows)
	}
	texts := table.NewBuilder(table.StringType, len(rows))
	for _, row := range rows {
		texts.AppendString(string(k.clean(k.text(side, int(row)), k.inUse)))
	}
	return texts.Finish()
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

// clean gives bytes that hold until the next call.
func (k *textKey) clean(text string, chosen spelling.Choice) []byte {
	if chosen == spelling.Every {
		return k.folder.Fold(text)
	}
	if cleaned, _ := k.cleanings.Clean(text, chosen); !k.exceptions[cleaned] {
		text = cleaned
	}
	k.buffer = append(k.buffer[:0], text...)
	return k.buffer
}

// compared gives the keys of some rows as the join would compare them: each after its own choice of cleanings, or with
// nil after those in use.
func (k *textKey) compared(side plan.Side, rows []int32, choices []spelling.Choice) *table.Column {
	cluster.Checkpoint(k.study.Request)
	values := k.study.KeyValues[side].Columns[k.place]
	if k.texts[side] == nil {
		return values.Take(rows)
	}
	column := k.texts[side].Take(rows)
	texts, out, chosen := column.Strings(), table.Strings{Offsets: make([]int32, 1, column.Len()+1)}, k.inUse
	for row := range rows {
		if choices != nil {
			chosen = choices[row]
		}
		if !column.IsNull(row) {
			out.Bytes = append(out.Bytes, k.clean(texts.At(row), chosen)...)
		}
		out.Offsets = append(out.Offsets, int32(len(out.Bytes)))
	}
	column = k.cast(side, table.NewStrings(out, column.Valid()))
	return column.Relabel(values.Type, column.Valid())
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

// leastNeeded executes the function "needs". The second row of a pair may be NoRow.
func (k *textKey) leastNeeded(sides [2]plan.Side, rows [2][]int32) []spelling.Choice {
	// A pair can do without any cleaning that changes neither of its texts.
	needed := make([]spelling.Choice, len(rows[0]))
	for pair := range needed {
		for i := 0; i < len(sides) && rows[1][pair] != table.NoRow; i++ {
			if k.texts[sides[i]] != nil {
				_, changed := k.cleanings.Clean(k.text(sides[i], int(rows[i][pair])), spelling.Every)
				needed[pair] |= changed
			}
		}
	}
	// try gives the keys of the pairs that have some of the cleanings, with a choice of them.
	try := func(some spelling.Choice, kept spelling.Choice) (pairs []int32, values [2]*table.Column) {
		pairs = lineage.Marked(len(needed), func(pair int) bool { return needed[pair]&some != 0 })
		choices := expr.Map(pairs, func(pair int32) spelling.Choice { return needed[pair] & kept })
		for i, side := range sides {
			values[i] = k.compared(side, expr.Map(pairs, func(pair int32) int32 { return rows[i][pair] }), choices)
		}
		return pairs, values
	}
	if !k.isPlain || k.study.Keys[k.place].NullSafe {
		pairs, values := try(spelling.Every, spelling.Every)
		for i, pair := range pairs {
			if values[0].IsNull(i) {
				needed[pair] = 0
			}
		}
	}
	for harsh := (spelling.Every + 1) / 2; harsh > 0; harsh /= 2 {
		pairs, values := try(harsh, ^harsh)
		compare := table.NewComparer(values[0], values[1])
		for i, pair := range pairs {
			if !values[0].IsNull(i) && compare(int32(i), int32(i)) == 0 {
				needed[pair] &^= harsh
			}
		}
	}
	return needed
}

// changes has the SQL of the cleanings in use that do anything to a side.
func (k *textKey) changes(side plan.Side) (changes []remedy.Change) {
	if k.texts[side] == nil || k.inUse == 0 {
		return nil
	}
	var active spelling.Choice
	letters, hasException := map[string]bool{}, false
	for row := range k.texts[side].Len() {
		written := k.text(side, row)
		cleaned, changed := k.cleanings.Clean(written, k.inUse)
		if changed.Has(spelling.PlainForms) {
			accented, _ := k.cleanings.Clean(written, k.inUse&(1<<spelling.PlainForms-1))
			for letter := range strings.SplitSeq(accented, "") {
				letters[letter] = true
			}
		}
		active, hasException = active|changed, hasException || cleaned != written && k.exceptions[cleaned]
	}
	cleanings := slices.Clone(k.cleanings)
	cleanings[spelling.PlainForms].SQL = spelling.PlainFormsOf(strings.Join(table.SortedKeys(letters), ""))
	for _, cleaning := range cleanings.Pick(active) {
		changes = append(changes, func(key, _ string) string { return cleaning.SQL(key) })
	}
	if hasException {
		list := strings.Join(expr.Map(table.SortedKeys(k.exceptions), spelling.Literal), ", ")
		changes = append(changes, func(key, written string) string {
			return "CASE WHEN " + key + " IN (" + list + ") THEN " + written + " ELSE " + key + " END"
		})
	}
	if changes != nil && k.casts[side] != nil {
		changes = append(changes, remedy.TryCast(k.casts[side].Type))
	}
	return changes
}
