// Package unmatched gives each row without a partner its cause, and finds the cleaning that recovers all that can be.
package unmatched

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/exec"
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

// Explain takes a study that has been matched.
func Explain(s *lineage.Study) *Account {
	a := &Account{Recovery: recoverKeys(s)}
	a.Left, a.Right = a.groups(plan.Left), a.groups(plan.Right)
	return a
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

func (a *Account) groups(side plan.Side) []*Group {
	s, list, byCause := a.study, []*Group{}, map[string]*Group{}
	isNull := s.HasNullKey(side)
	for row, matches := range s.Matches[side] {
		if matches > 0 {
			continue
		}
		cause, needs := a.causeOf(side, row, isNull)
		if byCause[cause] == nil {
			byCause[cause] = &Group{Cause: cause, Label: label(cause, needs), IsRecoverable: needs != nil}
			list = append(list, byCause[cause])
		}
		byCause[cause].Members = append(byCause[cause].Members, int32(row))
	}
	for _, group := range list {
		if group.Rows, group.Examples = len(group.Members), a.examples(side, group); group.Cause == Absent {
			group.Pattern = patternOf(s, side, group.Members)
		}
	}
	return table.Sorted(list, func(x, y *Group) int { return y.Rows - x.Rows })
}

func (a *Account) causeOf(side plan.Side, row int, isNull func(int) bool) (cause string, needs []spelling.Cleaning) {
	switch s := a.study; {
	case s.Candidates(side, row) > 0:
		return Condition, nil
	case isNull(row):
		return Null, nil
	case s.HasPlaceholder(side, row):
		return Placeholder, nil
	case a.IsRecovered(side, row) && a.needs(side, row) != nil:
		needs = a.needs(side, row)
		return strings.Join(expr.Map(needs, spelling.Cleaning.Name), "+"), needs
	case a.Twin(side, row) != table.NoRow:
		return Ambiguous, nil
	}
	return Absent, nil
}

// Counted is a group of which only the size is known. It takes its cause, or the names of its cleanings.
func Counted(names []string, rows int) *Group {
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
	_, firsts := exec.Group(a.written[side].Take(rows))
	for _, first := range firsts[:min(len(firsts), listed)] {
		example := Example{Key: a.Quote(side, int(rows[first]))}
		if twin := a.Twin(side, int(rows[first])); twin != table.NoRow && group.Cause != Placeholder {
			example.Other = a.Quote(side.Other(), int(twin))
		}
		examples = append(examples, example)
	}
	return examples
}
