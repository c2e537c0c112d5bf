package physical

import (
	"fmt"
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Strategy is a join operator, by the name that Spark prints.
type Strategy string

// The strategies.
const (
	SortMergeJoin     Strategy = "SortMergeJoin"
	ShuffledHashJoin  Strategy = "ShuffledHashJoin"
	BroadcastHashJoin Strategy = "BroadcastHashJoin"
	NestedLoopJoin    Strategy = "BroadcastNestedLoopJoin"
	CartesianProduct  Strategy = "CartesianProduct"
)

// Join is any of the five join operators. They differ only in how they find the pairs.
type Join struct {
	Head
	Sides    [2]Node
	Strategy Strategy
	Type     plan.JoinType
	// Keys are those of a merge or a hash join, and Condition what is left to test on each pair.
	Keys      [2][]*expr.Expr
	Condition *expr.Expr
	// Exists has the one column that an existence join adds.
	Exists            []*expr.Expr
	Build             plan.Side
	NullAware, Skewed bool
}

// Plan is the logical join.
func (j *Join) Plan() *plan.Join { return j.Logical().(*plan.Join) }

// IsShuffled tells whether both inputs must be partitioned alike.
func (j *Join) IsShuffled() bool {
	return j.Strategy == SortMergeJoin || j.Strategy == ShuffledHashJoin
}

// IsBroadcast tells whether one input is copied to every task of the other.
func (j *Join) IsBroadcast() bool {
	return j.Strategy == BroadcastHashJoin || j.Strategy == NestedLoopJoin
}

// Streamed is the input of a hash or nested-loop join that is not built.
func (j *Join) Streamed() Node { return j.Sides[j.Build.Other()] }

// RevisitsBuild tells whether a join outputs rows of its built side on their own, once all pairs are known.
func (j *Join) RevisitsBuild() bool {
	return j.Type.KeepsUnmatched(j.Build) || j.Type.IsExistence() && j.Build == plan.Left
}

func (j *Join) clone() Node                 { return new(*j) }
func (j *Join) Children() []Node            { return j.Sides[:] }
func (j *Join) setChildren(children []Node) { j.Sides = [2]Node(children) }

func (j *Join) slots(s *expr.Slots) {
	s.List(&j.Keys[plan.Left])
	s.List(&j.Keys[plan.Right])
	s.One(&j.Condition)
	s.Own(&j.Exists)
}

func (j *Join) Output() []*expr.Expr {
	return slices.Concat(plan.JoinOutput(j.Type, j.Sides[plan.Left].Output(), j.Sides[plan.Right].Output()), j.Exists)
}

func (j *Join) supportsCodegen() bool {
	isPlainLoop := j.Strategy == NestedLoopJoin && !j.RevisitsBuild() && j.Type != plan.Existence
	return isPlainLoop || j.Strategy == BroadcastHashJoin || j.IsShuffled()
}

func (j *Join) partitionings() (known []Partitioning) {
	switch {
	case j.IsShuffled() && !j.Skewed:
		for _, side := range j.Type.IntactSides() {
			known = append(known, j.Sides[side].partitionings()...)
		}
	case j.IsBroadcast() && !j.RevisitsBuild():
		known = j.Streamed().partitionings()
		for _, p := range known {
			// After an inner join each key of the built side equals its partner, and so hashes as that does.
			if p.Scheme == Hash && j.Type.IsInner() && len(known) < mostAliases {
				keys := expr.Map(p.Keys, func(key *expr.Expr) *expr.Expr {
					return key.ReplaceSame(j.Keys[j.Build.Other()], j.Keys[j.Build])
				})
				if !sameList(keys, p.Keys) {
					known = append(slices.Clip(known), Partitioning{Hash, p.Count, keys})
				}
			}
		}
	}
	return known
}

func (j *Join) orderings() (known [][]*expr.Expr) {
	if j.Strategy != SortMergeJoin {
		if j.Strategy == CartesianProduct || j.RevisitsBuild() {
			return nil
		}
		return j.Streamed().orderings()
	}
	for _, side := range j.Type.IntactSides() {
		// A side that is sorted by the keys may know them under other names too.
		keys, below := ascending(j.Keys[side]), j.Sides[side].orderings()
		if known = append(known, keys); anyStartsWith(below, keys) {
			for _, order := range below {
				known = append(known, order[:min(len(order), len(keys))])
			}
		}
	}
	return known[:min(len(known), mostAliases*mostAliases)]
}

func (j *Join) buildSide() string { return [...]string{"BuildLeft", "BuildRight"}[j.Build] }

func (j *Join) Describe() (name, detail string) {
	left, right, t := expr.Bracketed(j.Keys[plan.Left]), expr.Bracketed(j.Keys[plan.Right]), j.Type.Label(j.Exists)
	condition := ""
	if name = string(j.Strategy); j.Condition != nil {
		if condition = j.Condition.String(); j.Condition.Kind == expr.Column {
			condition += ": boolean"
		}
	}
	switch j.Strategy {
	case SortMergeJoin:
		detail = spaced(left, right, t, condition)
	case ShuffledHashJoin:
		detail = spaced(left, right, t, j.buildSide(), condition)
	case BroadcastHashJoin:
		detail = spaced(left, right, t, j.buildSide(), condition, fmt.Sprint(j.NullAware))
	case NestedLoopJoin:
		detail = spaced(j.buildSide(), t, condition)
	case CartesianProduct:
		detail = spaced(condition)
	}
	if j.Skewed {
		detail = "(skew=true)" + detail
	}
	return name, detail
}

// summary is the line in the tree of a formatted plan.
func (j *Join) summary() string {
	switch j.Strategy {
	case SortMergeJoin:
		return string(j.Strategy) + " " + j.Type.Label(j.Exists)
	case CartesianProduct:
		return string(j.Strategy) + " Inner"
	default:
		return string(j.Strategy) + " " + j.Type.Label(j.Exists) + " " + j.buildSide()
	}
}

func (j *Join) fields() (fields []string) {
	if j.Keys[plan.Left] != nil {
		fields = []string{listField("Left keys", j.Keys[plan.Left]), listField("Right keys", j.Keys[plan.Right])}
	}
	t, condition := j.Type.Label(j.Exists), "None"
	if j.Strategy == CartesianProduct {
		t = "Inner"
	}
	if j.Condition != nil {
		condition = j.Condition.String()
	}
	return append(fields, "Join type: "+t, "Join condition: "+condition)
}
