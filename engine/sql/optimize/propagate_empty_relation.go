package optimize

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// propagateEmptyRelation removes the operators whose answer follows from an empty input.
//
//	Join LeftOuter, (a.k = b.k)            Project [a.k, null AS k]
//	:- a                              =>   +- a
//	+- LocalRelation <empty>, [b.k]
func propagateEmptyRelation(node plan.Node) plan.Node {
	switch node := node.(type) {
	case *plan.Join:
		return simplifyEmptyJoin(node)
	case *plan.Union:
		return dropEmptyBranches(node)
	case *plan.Aggregate:
		if len(node.Keys) > 0 && plan.IsEmpty(node.Child) {
			return plan.Empty(node.Output())
		}
	case *plan.Project, *plan.Filter, *plan.Sort, *plan.GlobalLimit, *plan.LocalLimit, *plan.Offset, *plan.Repartition,
		*plan.Generate, *plan.Window, *plan.Expand, *plan.Sample:
		if plan.IsEmpty(node.Children()[0]) {
			return plan.Empty(node.Output())
		}
	default:
	}
	return node
}

func simplifyEmptyJoin(join *plan.Join) plan.Node {
	neverMatches := join.Condition != nil && join.Condition.IsBool(false)
	switch {
	case join.Type == plan.Existence:
		return join
	case !neverMatches && !plan.IsEmpty(join.Left()) && !plan.IsEmpty(join.Right()):
		return simplifyAlwaysMatching(join)
	}
	var kept []plan.Node
	for _, side := range plan.Sides {
		if join.Type.KeepsUnmatched(side) && !plan.IsEmpty(join.Sides[side]) {
			kept = append(kept, join.Sides[side])
		}
	}
	switch {
	case len(kept) == 0:
		return plan.Empty(join.Output())
	case len(kept) == 2:
		return join
	case join.Type == plan.LeftAnti:
		return kept[0]
	}
	return plan.NewProject(kept[0], Padded(join.Output(), kept[0].Output()))
}

// simplifyAlwaysMatching settles a semi or anti join with no condition, whose right side is known to have rows.
func simplifyAlwaysMatching(join *plan.Join) plan.Node {
	switch {
	case join.Condition != nil || !plan.Is[*plan.LocalRelation](join.Right()) || !join.Type.IsSemiOrAnti():
		return join
	case join.Type == plan.LeftSemi:
		return join.Left()
	}
	return plan.Empty(join.Output())
}

// Padded is a select list that gives the wanted columns, with NULL for those that are absent.
func Padded(wanted, present []*expr.Expr) []*expr.Expr {
	byID := expr.Pair(present, present)
	return expr.Map(wanted, func(column *expr.Expr) *expr.Expr {
		if found, ok := byID[column.ID]; ok {
			return found
		}
		return function.Coerce(expr.NewLiteral(table.NullType, nil), column.Type, expr.ANSI).As(column.Name, column.ID)
	})
}

func dropEmptyBranches(union *plan.Union) plan.Node {
	var rest plan.Node
	kept := slices.DeleteFunc(slices.Clone(union.Inputs), plan.IsEmpty)
	switch len(kept) {
	case len(union.Inputs):
		return union
	case 0:
		return plan.Empty(union.Output())
	case 1:
		rest = kept[0]
	default:
		rest = plan.WithChildren(union, kept...)
	}
	if kept[0] == union.Inputs[0] {
		return rest
	}
	return plan.NewProject(rest, substituteNamed(union.Output(), expr.Pair(union.Output(), rest.Output())))
}
