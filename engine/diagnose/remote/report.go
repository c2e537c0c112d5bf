package remote

import (
	"encoding/json"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/unmatched"
	"joinlab/engine/sql/plan"
)

const reportStart, reportVersion = `{"joinlab":`, 1

var joinTypes = []plan.JoinType{
	plan.Inner, plan.Cross, plan.LeftOuter, plan.RightOuter, plan.FullOuter, plan.LeftSemi, plan.LeftAnti,
	plan.Existence, plan.LeftSingle,
}

// header is what the function is told of its join, and prints again, so that its report stands alone.
type header struct {
	Version int           `json:"joinlab"`
	Names   [2]string     `json:"names"`
	Type    plan.JoinType `json:"type"`
	Swapped bool          `json:"swapped,omitempty"`
	IsNotIn bool          `json:"notIn,omitempty"`
	IsCross bool          `json:"cross,omitempty"`
}

func headerOf(s *lineage.Study) header {
	return header{reportVersion, s.Names, s.Type, s.Swapped, s.IsNotIn(), s.Join.Condition == nil}
}

// Side is what was counted of one table.
type Side struct {
	Rows int `json:"rows"`
	// Nulls have a NULL key that matches nothing.
	Nulls   int      `json:"nulls"`
	HotKeys []HotKey `json:"hotKeys"`
}

// HotKey is one of the commonest. It has its value only if that was asked for.
type HotKey struct {
	Rows   int    `json:"rows"`
	IsNull bool   `json:"isNull"`
	Key    string `json:"key,omitempty"`
}

type printed struct {
	header
	Sides []struct {
		Side
		Pairs, MostPartners int
		// Unmatched is by cause. Tabs separate the differences of a spelling.
		Unmatched map[string]int
	}
}

// Report is a report, in the shape of the usual diagnosis.
type Report struct {
	Names     [2]string         `json:"names"`
	Sides     [2]Side           `json:"sides"`
	Ledger    lineage.Ledger    `json:"ledger"`
	Unmatched unmatched.Account `json:"unmatched"`
	Findings  []Finding         `json:"findings"`

	tally lineage.Tally
}

// IsReport tells whether a text has one, perhaps among other output.
func IsReport(text string) bool { return strings.Contains(text, reportStart) }

// Read takes the last report in a text.
func Read(text string) (*Report, error) {
	var p printed
	err := json.NewDecoder(strings.NewReader(text[max(0, strings.LastIndex(text, reportStart)):])).Decode(&p)
	if err == nil && p.Version > reportVersion {
		return nil, fault.New(fault.MalformedInput, "remote.newer")
	}
	damaged := fault.New(fault.MalformedInput, "remote.damaged")
	if err != nil || !slices.Contains(joinTypes, p.Type) || len(p.Sides) != 2 || p.Sides[0].Pairs != p.Sides[1].Pairs {
		return nil, damaged
	}
	r := &Report{Names: p.Names, Findings: []Finding{}}
	r.tally = lineage.Tally{Type: p.Type, Swapped: p.Swapped, IsNotIn: p.IsNotIn, IsCross: p.IsCross,
		Pairs: p.Sides[0].Pairs}
	var groups [2][]*unmatched.Group
	for side, counted := range p.Sides {
		r.Sides[side], r.tally.Rows[side], r.tally.HasSeveral[side] = counted.Side, counted.Rows, counted.MostPartners > 1
		groups[side] = []*unmatched.Group{}
		for _, cause := range table.SortedKeys(counted.Unmatched) {
			rows := counted.Unmatched[cause]
			if r.tally.Unmatched[side] += rows; rows <= 0 || rows > counted.Rows {
				return nil, damaged
			}
			groups[side] = append(groups[side], unmatched.Counted(strings.Split(cause, "\t"), rows))
		}
		matched := counted.Rows - r.tally.Unmatched[side]
		if min(matched, counted.Nulls, counted.Rows-counted.Nulls, counted.Pairs-matched) < 0 {
			return nil, damaged
		}
		groups[side] = table.Sorted(groups[side], func(a, b *unmatched.Group) int { return b.Rows - a.Rows })
	}
	if base := r.tally.Base(); p.IsNotIn && r.Sides[base.Other()].Nulls > 0 {
		r.tally.Undecided = r.tally.Unmatched[base]
	} else if p.IsNotIn && r.Sides[base.Other()].Rows > 0 {
		r.tally.Undecided = r.Sides[base].Nulls
	}
	r.Unmatched.Left, r.Unmatched.Right, r.Ledger = groups[plan.Left], groups[plan.Right], r.tally.Ledger()
	r.check()
	return r, nil
}
