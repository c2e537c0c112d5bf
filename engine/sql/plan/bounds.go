package plan

import (
	"math"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// What a plan alone says of its rows, whatever the tables hold.

// Unbounded is the MaxRows of a node that may have any number.
var Unbounded = math.Inf(1)

// MaxRows is the most rows that a node can have.
func MaxRows(node Node) float64 {
	switch node := node.(type) {
	case *OneRowRelation:
		return 1
	case *LocalRelation:
		return float64(node.Rows.Rows)
	case *Range:
		return float64(node.Series.Len())
	case *GlobalLimit:
		return float64(node.Count)
	case *Offset:
		return max(0, MaxRows(node.Child)-float64(node.Count))
	case *Aggregate:
		if len(node.Keys) == 0 {
			return 1
		}
		return MaxRows(node.Child)
	case *Project, *Filter, *Sort, *Repartition, *Window, *WindowGroupLimit, *Distinct, *Deduplicate, *SubqueryAlias,
		*CTERelationRef:
		return MaxRows(node.Children()[0])
	case *Sample:
		if !node.WithReplacement {
			return MaxRows(node.Child)
		}
	case *Union:
		return table.Sum(expr.Map(node.Inputs, MaxRows))
	case *SetOperation:
		if node.Operator == frame.Intersect {
			return min(MaxRows(node.Left()), MaxRows(node.Right()))
		}
	case *Join:
		return maxJoinRows(node)
	default:
	}
	return Unbounded
}

func maxJoinRows(join *Join) float64 {
	left := MaxRows(join.Left())
	switch {
	case join.Type.IsSemiOrAnti() || join.Type == LeftSingle:
		return left
	case join.Type == Existence || left == Unbounded:
		return Unbounded
	}
	most := [2]float64{left, MaxRows(join.Right())}
	if most[Right] == Unbounded {
		return Unbounded
	}
	alone := 0.0
	for _, side := range Sides {
		if join.Type.KeepsUnmatched(side) {
			alone += most[side]
		}
	}
	return max(most[Left]*most[Right], alone)
}

// MaxRowsPerPartition is the most rows that one of a node's partitions can have.
func MaxRowsPerPartition(node Node) float64 {
	switch node := node.(type) {
	case *LocalLimit:
		return float64(node.Count)
	case *Project, *Filter:
		return MaxRowsPerPartition(node.Children()[0])
	case *Union:
		return table.Sum(expr.Map(node.Inputs, MaxRowsPerPartition))
	case *Range:
		if node.HasSplits {
			return math.Ceil(MaxRows(node) / float64(node.Table.Partitions))
		}
	default:
	}
	return MaxRows(node)
}

// IsUniqueOnKeys tells whether a side of a join is known to hold each key at most once.
func (j *Join) IsUniqueOnKeys(side Side) bool {
	if j.uniqueSides[side] == nil {
		keys, _ := j.Keys()
		j.uniqueSides[side] = new(keys[side] != nil && IsUniqueOn(j.Sides[side], keys[side]))
	}
	return *j.uniqueSides[side]
}

// IsUniqueOn tells whether no two rows agree on all the given expressions. Spark knows this as distinctKeys.
func IsUniqueOn(node Node, keys []*expr.Expr) bool {
	switch node := node.(type) {
	case *Aggregate:
		below := expr.SubstituteAll(keys, expr.Definitions(node.Results))
		isGrouped := len(node.Keys) > 0 && expr.All(node.Keys, func(key *expr.Expr) bool { return key.In(below) })
		return isGrouped || len(node.Keys) > 0 && IsUniqueOn(node.Child, below)
	case *Project:
		return IsUniqueOn(node.Child, expr.SubstituteAll(keys, expr.Definitions(node.List)))
	case *GlobalLimit:
		isAllColumns := expr.All(node.Output(), func(column *expr.Expr) bool { return column.In(keys) })
		return node.Count <= 1 && isAllColumns || IsUniqueOn(node.Child, keys)
	case *Filter, *Sort, *Repartition, *LocalLimit, *Offset, *Window:
		return IsUniqueOn(node.Children()[0], keys)
	case *Join:
		return slices.ContainsFunc(Sides[:], func(side Side) bool {
			return node.keepsRowsOnce(side) && IsUniqueOn(node.Sides[side], keys)
		})
	default:
		return false
	}
}

// keepsRowsOnce tells whether each row of a side comes out at most once, and never padded.
func (j *Join) keepsRowsOnce(side Side) bool {
	if j.Type.IsExistence() {
		return side == Left
	}
	return !j.Type.Pads(side) && j.IsUniqueOnKeys(side.Other())
}
