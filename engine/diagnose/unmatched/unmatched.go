// Package unmatched gives each row without a partner its cause, and finds the cleaning that recovers all that can be.
package unmatched

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// The causes that no cleaning mends. Any other is one or more of spelling's, joined by "+".
const (
	Null        = "null"
	Placeholder = "placeholder"
	// Ambiguous is a key that the table being looked up has in several spellings, none of them its own.
	Ambiguous = "ambiguous"
	// Condition is a row that the rest of the condition rules out.
	Condition = "condition"
	Absent    = "absent"
)

// Group is the rows of one table that have the same cause.
type Group struct {
	Cause string          `json:"cause"`
	Rows  int             `json:"rows"`
	Label message.Message `json:"label"`
	// IsRecoverable is set if the cleaning finds them a partner.
	IsRecoverable bool      `json:"recoverable"`
	Examples      []Example `json:"examples"`
	// Pattern is what absent rows have in common.
	Pattern message.Message `json:"pattern,omitzero"`

	Members []int32 `json:"-"`
}

// Example is a key, and how the other table spells it.
type Example struct {
	Key   string `json:"key"`
	Other string `json:"other,omitempty"`
}

// Account is all rows without a partner.
type Account struct {
	// Left and Right have the largest group first.
	Left  []*Group `json:"left"`
	Right []*Group `json:"right"`

	*Recovery `json:"-"`
}

// Explain executes the query "facts", and runs "causes".
func Explain(r *Recovery) *Account {
	s, a := r.study, &Account{Left: []*Group{}, Right: []*Group{}, Recovery: r}
	rows := slices.Concat(s.WithoutPartner(plan.Left), s.WithoutPartner(plan.Right))
	facts := append(r.facts(plan.Left), r.facts(plan.Right)...)
	kinds, firsts := table.Group(lineage.Alone(table.NewColumn(table.LongType, facts, nil)))
	groups := a.groupsOf(expr.Map(firsts, func(first int32) int64 { return facts[first] }))
	for i, kind := range kinds {
		groups[kind].Members = append(groups[kind].Members, rows[i])
	}
	for side, list := range []*[]*Group{&a.Left, &a.Right} {
		for _, group := range *list {
			if group.Rows, group.Examples = len(group.Members), a.examples(plan.Side(side), group); group.Cause == Absent {
				group.Pattern = patternOf(s, plan.Side(side), group.Members)
			}
		}
		*list = LargestFirst(*list)
	}
	return a
}

// The facts about a row are bits of one number, with the cleanings that it needs above them.
const (
	isRight = 1 << iota
	hasTwin
	isRecovered
	isPlaceholder
	isNull
	hasEqual
	factBits = iota
)

// facts has those of each row without a partner.
func (r *Recovery) facts(side plan.Side) []int64 {
	s, rows := r.study, r.study.WithoutPartner(side)
	facts := slices.Repeat([]int64{int64(side) * isRight}, len(rows))
	note := func(fact int64, isPossible bool, holds func(side plan.Side, row int) bool) {
		for i := 0; i < len(rows) && isPossible; i++ {
			if holds(side, int(rows[i])) {
				facts[i] |= fact
			}
		}
	}
	hasNullKey := s.HasNullKey(side)
	note(hasEqual, s.Residual != nil, r.hasEqual)
	note(isNull, s.Comparable[side] != nil, func(_ plan.Side, row int) bool { return hasNullKey(row) })
	note(isPlaceholder, r.keys != nil, s.HasPlaceholder)
	note(isRecovered, r.HasTwins(), r.IsRecovered)
	for i := 0; i < len(rows) && r.HasTwins(); i++ {
		needs, suffice := r.needs(side, int(rows[i]))
		facts[i] |= int64(needs)<<factBits | hasTwin*int64(table.Bit(suffice))
	}
	return facts
}

// groupsOf gives a group to each of the distinct facts. Those of the same cause and side share it.
func (a *Account) groupsOf(facts []int64) (groups []*Group) {
	if len(facts) == 0 {
		return nil
	}
	rows := expr.Map(facts, func(packed int64) []any {
		has := func(fact int64) bool { return packed&fact != 0 }
		return []any{packed >> factBits, has(hasEqual), has(isNull), has(isPlaceholder), has(isRecovered), has(hasTwin)}
	})
	schema := append(table.Schema{{Type: table.IntType}}, slices.Repeat(table.Schema{{Type: table.BooleanType}}, 5)...)
	causes := a.decide("causes", "facts", "needs has_equal is_null is_placeholder is_recovered has_twin",
		table.BatchOf(schema, rows)).Columns[len(schema)].Strings()
	for i, packed := range facts {
		list, group := []*[]*Group{&a.Left, &a.Right}[packed&isRight], Counted(causes.At(i), 0)
		if at := slices.IndexFunc(*list, func(other *Group) bool { return other.Cause == group.Cause }); at >= 0 {
			group = (*list)[at]
		} else {
			*list = append(*list, group)
		}
		groups = append(groups, group)
	}
	return groups
}

// LargestFirst orders groups.
func LargestFirst(groups []*Group) []*Group {
	return table.Sorted(groups, func(x, y *Group) int { return y.Rows - x.Rows })
}

// Of gives a side's rows of one cause.
func (a *Account) Of(side plan.Side, cause string) []int32 {
	for _, group := range [][]*Group{a.Left, a.Right}[side] {
		if group.Cause == cause {
			return group.Members
		}
	}
	return nil
}

// Counted is a group of which only the size is known. It takes a cause as the query "causes" writes it.
func Counted(cause string, rows int) *Group {
	names := strings.Split(cause, "\t")
	group := &Group{Cause: strings.Join(names, "+"), Rows: rows, Examples: []Example{}}
	var needs []spelling.Cleaning
	if !slices.Contains([]string{Null, Placeholder, Ambiguous, Condition, Absent}, group.Cause) {
		needs = expr.Map(names, func(name string) spelling.Cleaning {
			cause, affix, _ := strings.Cut(name, " ")
			return spelling.Cleaning{Cause: spelling.Cause(cause), Affix: affix}
		})
	}
	group.Label, group.IsRecoverable = label(group.Cause, needs), needs != nil
	return group
}

func label(cause string, needs []spelling.Cleaning) message.Message {
	if needs == nil {
		return message.New("unmatched.cause", "cause", cause)
	}
	return Words(needs)
}

// Words names the differences that some cleanings remove.
func Words(cleanings []spelling.Cleaning) message.Message {
	return message.And(expr.Map(distinctCauses(cleanings), func(c spelling.Cleaning) message.Message {
		return message.New("unmatched.spelling", "cause", c.Cause, "affix", c.Affix)
	}))
}

// distinctCauses keeps the first cleaning of each cause and affix.
func distinctCauses(cleanings []spelling.Cleaning) (firsts []spelling.Cleaning) {
	for _, c := range cleanings {
		if !slices.ContainsFunc(firsts, func(first spelling.Cleaning) bool {
			return first.Cause == c.Cause && first.Affix == c.Affix
		}) {
			firsts = append(firsts, c)
		}
	}
	return firsts
}

func (a *Account) examples(side plan.Side, group *Group) []Example {
	const looked, listed = 100, 3
	examples := []Example{}
	if a.study.Keys == nil || group.Cause == Null {
		return examples
	}
	rows := group.Members[:min(len(group.Members), looked)]
	_, firsts := table.Group(a.written[side].Take(rows))
	for _, first := range firsts[:min(len(firsts), listed)] {
		example := Example{Key: a.Quote(side, int(rows[first]))}
		if twin := a.Twin(side, int(rows[first])); twin != table.NoRow && group.Cause != Placeholder {
			example.Other = a.Quote(side.Other(), int(twin))
		}
		examples = append(examples, example)
	}
	return examples
}
