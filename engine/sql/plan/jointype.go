package plan

import (
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/sql/expr"
)

// Side is an input of a join, and indexes its children.
type Side int

// The sides.
const (
	Left Side = iota
	Right
)

// Sides lists both.
var Sides = [2]Side{Left, Right}

// Other is the opposite side.
func (s Side) Other() Side { return 1 - s }

func (s Side) String() string { return [...]string{"left", "right"}[s] }

// JoinType has the name that plans print.
type JoinType string

// The join types.
const (
	Inner      JoinType = "Inner"
	Cross      JoinType = "Cross"
	LeftOuter  JoinType = "LeftOuter"
	RightOuter JoinType = "RightOuter"
	FullOuter  JoinType = "FullOuter"
	LeftSemi   JoinType = "LeftSemi"
	LeftAnti   JoinType = "LeftAnti"
	// Existence keeps every left row once, with a column that says whether it has a match. It runs IN and EXISTS.
	Existence JoinType = "ExistenceJoin"
	// LeftSingle is a left join that fails if a row has two partners. It runs scalar subqueries.
	LeftSingle JoinType = "LeftSingle"
)

var spellings = map[string]JoinType{
	"inner": Inner, "cross": Cross, "left": LeftOuter, "leftouter": LeftOuter,
	"right": RightOuter, "rightouter": RightOuter, "outer": FullOuter, "full": FullOuter, "fullouter": FullOuter,
	"semi": LeftSemi, "leftsemi": LeftSemi, "anti": LeftAnti, "leftanti": LeftAnti,
}

// Spelling is how Spark reads a join type: in lower case, without underscores.
func Spelling(how string) string { return strings.ReplaceAll(strings.ToLower(how), "_", "") }

// ParseJoinType accepts Spark's spellings.
func ParseJoinType(how string) (JoinType, error) {
	if t, ok := spellings[Spelling(how)]; ok {
		return t, nil
	}
	return "", fault.New("UNSUPPORTED_JOIN_TYPE", "plan.unknownJoinType", "type", how)
}

// Words names the type in a sentence, with its article.
func (t JoinType) Words() message.Message { return message.New("plan.joinType", "type", t) }

// IsInner is true of inner and cross joins.
func (t JoinType) IsInner() bool { return t == Inner || t == Cross }

// IsSemiOrAnti is true of the joins that only filter their left side.
func (t JoinType) IsSemiOrAnti() bool { return t == LeftSemi || t == LeftAnti }

// IsExistence is true of the joins that only ask whether a left row has a match, and output no right column.
func (t JoinType) IsExistence() bool { return t.IsSemiOrAnti() || t == Existence }

// Label is the type in a plan, given the column of an Existence join.
func (t JoinType) Label(exists []*expr.Expr) string {
	if t == Existence {
		return string(t) + "(" + exists[0].String() + ")"
	}
	return string(t)
}

// KeepsUnmatched tells whether a side's rows come out even with no partner.
func (t JoinType) KeepsUnmatched(side Side) bool {
	if side == Left {
		return t == LeftOuter || t == FullOuter || t == LeftAnti || t == Existence || t == LeftSingle
	}
	return t == RightOuter || t == FullOuter
}

// Pads tells whether a side's columns may be filled with NULLs.
func (t JoinType) Pads(side Side) bool { return !t.IsExistence() && t.KeepsUnmatched(side.Other()) }

// CanBroadcast tells whether a hash join may copy that side to every task.
// No task would know that a copied row is unmatched in all the others.
func (t JoinType) CanBroadcast(side Side) bool { return t.CanBuild(side) && !t.KeepsUnmatched(side) }

// CanBuild tells whether a shuffled hash join may build its table from that side.
func (t JoinType) CanBuild(side Side) bool {
	return side == Right || !t.IsExistence() && t != LeftSingle
}

// IntactSides lists those whose columns come out, and are never padded.
func (t JoinType) IntactSides() (sides []Side) {
	for _, side := range Sides {
		if t.IsIntact(side) {
			sides = append(sides, side)
		}
	}
	return sides
}

// IsIntact tells whether a side is one of those.
func (t JoinType) IsIntact(side Side) bool {
	return !t.Pads(side) && (side == Left || !t.IsExistence())
}
