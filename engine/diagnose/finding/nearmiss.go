package finding

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/plan"
)

// A cleaning is one way to tidy a text key, in Go for measuring and in SQL for the fix.
type cleaning struct {
	words    message.Message
	template string
	apply    func(string) string
}

// cleanings are applied in this order, which promisingCleanings follows.
var cleanings = []cleaning{
	{message.New("nearMiss.noBreakSpaces"), `replace(?, '\u00A0', ' ')`, func(key string) string {
		return strings.ReplaceAll(key, "\u00a0", " ")
	}},
	{message.New("nearMiss.tabs"), `btrim(?, ' \t\r\n')`, func(key string) string {
		if trimmed := strings.Trim(key, " \t\r\n"); trimmed != strings.Trim(key, " ") {
			return trimmed
		}
		return key
	}},
	{message.Verbatim("trim"), "trim(?)", func(key string) string { return strings.Trim(key, " ") }},
	{message.Verbatim("lower"), "lower(?)", strings.ToLower},
	{message.New("nearMiss.zeros"), "regexp_replace(?, '^0+([0-9])', '$1')", func(key string) string {
		for len(key) > 1 && key[0] == '0' && key[1] >= '0' && key[1] <= '9' {
			key = key[1:]
		}
		return key
	}},
}

// cleaned is the keys after some cleanings.
type cleaned struct {
	lineage.Grouping
	templates remedy.Templates
	// used marks the cleanings that changed a key.
	used []bool
	// gained has the rows that had no equal key, and now have one.
	gained [2][]int32
}

func (c cleaned) gain() int { return len(c.gained[plan.Left]) + len(c.gained[plan.Right]) }

// promisingCleanings rules cleanings out by the bytes that occur in the keys, which spares most large
// tables a second grouping.
func (x *exam) promisingCleanings() []bool {
	var occurs [256]bool
	zeroFirst := false
	for _, column := range slices.Concat(x.KeyValues[plan.Left].Columns, x.KeyValues[plan.Right].Columns) {
		if column.Type.Kind != table.String {
			continue
		}
		texts := column.Strings()
		for row := range column.Len() {
			key := texts.At(row)
			zeroFirst = zeroFirst || len(key) > 1 && key[0] == '0'
			for i := range len(key) {
				occurs[key[i]] = true
			}
		}
	}
	mixesCase := slices.Contains(occurs[utf8.RuneSelf:], true)
	for letter := 'a'; letter <= 'z'; letter++ {
		mixesCase = mixesCase || occurs[letter] && occurs[letter-'a'+'A']
	}
	noBreak, tabs := occurs[0xA0], occurs['\t'] || occurs['\r'] || occurs['\n']
	spaces := noBreak || occurs[' ']
	return []bool{noBreak, tabs, spaces, mixesCase, zeroFirst || occurs['0'] && (spaces || tabs)}
}

func (x *exam) clean(chosen []bool) cleaned {
	c, keys := cleaned{used: make([]bool, len(cleanings)), templates: remedy.Templates{{}, {}}}, x.KeyValues
	if !slices.Contains(chosen, true) {
		return c
	}
	for side := range keys {
		keys[side].Columns = slices.Clone(keys[side].Columns)
		for i, column := range keys[side].Columns {
			if column.Type.Kind != table.String {
				continue
			}
			var changes []bool
			keys[side].Columns[i], changes = cleanColumn(column, chosen)
			for k, changed := range changes {
				if changed {
					inner := cmp.Or(c.templates[side][i], "?")
					c.used[k], c.templates[side][i] = true, strings.Replace(cleanings[k].template, "?", inner, 1)
				}
			}
		}
	}
	if slices.Contains(c.used, true) {
		c.Grouping = x.Group(keys)
		for _, side := range plan.Sides {
			c.gained[side] = x.where(side, func(row int) bool {
				return x.Candidates(side, row) == 0 && c.Candidates(side, row) > 0
			})
		}
	}
	return c
}

func cleanColumn(column *table.Column, chosen []bool) (_ *table.Column, changes []bool) {
	changes = make([]bool, len(cleanings))
	texts, out := column.Strings(), table.Strings{Offsets: make([]int32, 1, column.Len()+1)}
	for row := range column.Len() {
		key := texts.At(row)
		for k := 0; k < len(cleanings) && !column.IsNull(row); k++ {
			if before := key; chosen[k] {
				key = cleanings[k].apply(key)
				changes[k] = changes[k] || key != before
			}
		}
		out.Bytes = append(out.Bytes, key...)
		out.Offsets = append(out.Offsets, int32(len(out.Bytes)))
	}
	return table.NewStrings(out, column.Valid()), changes
}

// nearMisses tries all cleanings at once, and then does without each that gains nothing.
func (x *exam) nearMisses() {
	if x.Unmatched(plan.Left)+x.Unmatched(plan.Right) == 0 {
		return
	}
	best := x.clean(x.promisingCleanings())
	if best.gain() == 0 {
		return
	}
	for k := range cleanings {
		if fewer := slices.Clone(best.used); fewer[k] {
			fewer[k] = false
			if c := x.clean(fewer); c.gain() == best.gain() {
				best = c
			}
		}
	}
	side := x.Base()
	if best.gained[side] == nil {
		side = side.Other()
	}
	var words []message.Message
	for k, used := range best.used {
		if used {
			words = append(words, cleanings[k].words)
		}
	}
	rows, other := best.gained[side], side.Other()
	twin := slices.Index(best.Groups[other], best.Groups[side][rows[0]])
	x.report("near-miss", warning, "nearMiss.title")
	x.say("nearMiss.gain", "rows", len(rows), "table", x.Name(side), "keysSuffice", x.Residual == nil,
		"cleanings", diagnose.InWords(words))
	x.say("nearMiss.example", "table", x.Name(side), "key", x.Describe(side, int(rows[0]), side),
		"otherTable", x.Name(other), "otherKey", x.Describe(other, twin, other))
	x.show(side, rows)
	x.offer(remedy.Rekey{Templates: best.templates}, "nearMiss.clean")
}
