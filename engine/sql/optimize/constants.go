package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// constantFolding evaluates whatever does not depend on a row. An error in a branch of a conditional is not raised
// here, since no row may ever take that branch.
//
//	x > 1 + 2   =>   x > 3
func (o *optimizer) constantFolding(node plan.Node) plan.Node {
	var fold func(e *expr.Expr, inBranch bool) *expr.Expr
	fold = func(e *expr.Expr, inBranch bool) *expr.Expr {
		if !e.Constant() {
			hasBranches := inBranch || e.Is("case", "if", "coalesce", "nanvl")
			return e.MapArgs(func(arg *expr.Expr) *expr.Expr { return fold(arg, hasBranches) })
		}
		literal, err := function.Fold(e)
		if err == nil {
			return literal
		}
		if !inBranch {
			o.fail(err)
		}
		return e
	}
	return plan.MapExpressions(node, func(e *expr.Expr) *expr.Expr { return fold(e, false) })
}

// constantPropagation uses a column's known value in the other comparisons of the same filter.
//
//	k = 5 AND x > k   =>   k = 5 AND x > 5
func constantPropagation(filter *plan.Filter) plan.Node {
	values, sources := map[int]*expr.Expr{}, map[int]*expr.Expr{}
	for _, term := range filter.Condition.Conjuncts() {
		for i := 0; i < 2 && term.Is("=", "<=>"); i++ {
			if column := term.Args[i]; isColumn(column) && !column.Type.IsCollated() && isLiteral(term.Args[1-i]) {
				values[column.ID], sources[column.ID] = term.Args[1-i], term
			}
		}
	}
	return plan.MapExpressions(filter, func(condition *expr.Expr) *expr.Expr {
		return condition.Replace(func(part *expr.Expr) *expr.Expr {
			switch {
			case part.Kind == expr.Subquery:
				return part
			case !part.IsComparison():
				return nil
			case slices.ContainsFunc(part.Args, func(arg *expr.Expr) bool {
				return isColumn(arg) && sources[arg.ID] != nil && sources[arg.ID].Same(part)
			}):
				return part
			}
			return part.Substitute(values)
		})
	})
}

// foldablePropagation puts a literal in place of each column that is an alias of one. It stops at the padded side of
// an outer join, where the column may be NULL instead.
//
//	Sort [one]                 =>   Sort [1]
//	+- Project [1 AS one]           +- Project [1 AS one]
func foldablePropagation(node plan.Node) plan.Node {
	if !passesFoldables(node) {
		return node
	}
	constants := map[int]*expr.Expr{}
	for _, child := range node.Children() {
		collectConstants(child, constants)
	}
	if len(constants) == 0 {
		return node
	}
	switch node := node.(type) {
	case *plan.Project:
		if list := substituteNamed(node.List, constants); !slices.Equal(list, node.List) {
			return node.WithList(list)
		}
		return node
	case *plan.Aggregate:
		keys, results := expr.SubstituteAll(node.Keys, constants), substituteNamed(node.Results, constants)
		if slices.Equal(keys, node.Keys) && slices.Equal(results, node.Results) {
			return node
		}
		return plan.NewAggregate(node.Child, keys, results)
	default:
		return plan.MapExpressions(node, func(e *expr.Expr) *expr.Expr { return e.Substitute(constants) })
	}
}

func passesFoldables(node plan.Node) bool {
	switch node.(type) {
	case *plan.Project, *plan.Filter, *plan.Aggregate, *plan.Window, *plan.GlobalLimit, *plan.LocalLimit, *plan.Offset,
		*plan.Generate, *plan.Repartition, *plan.Sort, *plan.Join:
		return true
	default:
		return false
	}
}

func collectConstants(node plan.Node, constants map[int]*expr.Expr) {
	var list []*expr.Expr
	switch node := node.(type) {
	case *plan.Project:
		list = node.List
	case *plan.Aggregate:
		list = node.Results
	case *plan.Join:
		for _, side := range node.Type.IntactSides() {
			collectConstants(node.Sides[side], constants)
		}
	default:
		if passesFoldables(node) {
			collectConstants(node.Children()[0], constants)
		}
	}
	for _, e := range list {
		if e.Kind == expr.Alias && isLiteral(e.Args[0]) {
			constants[e.ID] = e.Args[0]
		}
	}
}

// reorderAssociativeOperator gathers the constants of a sum or a product of integers, so that they can be folded.
//
//	(x + 1) + 2   =>   x + (1 + 2)
func reorderAssociativeOperator(e *expr.Expr) *expr.Expr {
	if !e.Is("+", "*") || !e.Type.IsIntegral() || !e.Deterministic() {
		return e
	}
	constants, others := expr.Split(e.Terms(e.Name), isLiteral)
	if len(constants) < 2 || others == nil {
		return e
	}
	chain := func(terms []*expr.Expr) *expr.Expr {
		result := terms[0]
		for _, term := range terms[1:] {
			result = e.WithArgs(result, term)
		}
		return result
	}
	return e.WithArgs(chain(others), chain(constants))
}
