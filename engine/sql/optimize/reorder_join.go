package optimize

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// reorderJoin joins next, in a run of inner joins, the first table that has a condition with those so far. That keeps
// FROM a, b, c from pairing every row of a with every row of b.
//
//	SELECT * FROM a, b, c WHERE a.k = c.k AND b.k = c.k   =>   (a JOIN c ON a.k = c.k) JOIN b ON b.k = c.k
func reorderJoin(node plan.Node) plan.Node {
	tables, terms := flattenJoins(node, nil)
	if len(tables) < 3 || len(terms) == 0 {
		return node
	}
	joined := tables[0].rows
	for tables = tables[1:]; len(tables) > 0; {
		next := max(0, slices.IndexFunc(tables, func(t joinedTable) bool { return links(terms, joined, t.rows) }))
		isOutside := outsideOf(joined, tables[next].rows)
		var own []*expr.Expr
		own, terms = expr.Split(terms, func(term *expr.Expr) bool {
			return !term.Any(isOutside) && canEvaluateWithinJoin(term)
		})
		join := plan.WithChildren(tables[next].join, joined, tables[next].rows).(*plan.Join)
		if !isChainOf(join.Condition, own) {
			join = join.WithCondition(function.And(own...))
		}
		joined, tables = join, slices.Delete(tables, next, next+1)
	}
	if joined = plan.Filtered(joined, terms...); slices.EqualFunc(joined.Output(), node.Output(), sameID) {
		return joined
	}
	return plan.NewProject(joined, node.Output())
}

// joinedTable is one input of a run of joins, and the join that brought it in.
type joinedTable struct {
	rows plan.Node
	join *plan.Join
}

func flattenJoins(node plan.Node, above *plan.Join) (tables []joinedTable, terms []*expr.Expr) {
	switch node := node.(type) {
	case *plan.Join:
		if isReorderable(node) {
			tables, terms = flattenJoins(node.Left(), node)
			return append(tables, joinedTable{node.Right(), node}), append(terms, node.Condition.Conjuncts()...)
		}
	case *plan.Filter:
		if join, isJoin := node.Child.(*plan.Join); isJoin && isReorderable(join) {
			tables, terms = flattenJoins(join, nil)
			return tables, append(terms, node.Condition.Conjuncts()...)
		}
	default:
	}
	return []joinedTable{{node, above}}, nil
}

func isReorderable(join *plan.Join) bool { return join.Type.IsInner() && join.Hints == [2]string{} }

// links tells whether some term needs both plans, and nothing else.
func links(terms []*expr.Expr, left, right plan.Node) bool {
	ofLeft, ofRight := plan.OutputSet(left), plan.OutputSet(right)
	isOutside := outsideOf(left, right)
	return slices.ContainsFunc(terms, func(term *expr.Expr) bool {
		return !term.Any(isOutside) && !ofLeft.Feeds(term) && !ofRight.Feeds(term)
	})
}

func outsideOf(left, right plan.Node) func(*expr.Expr) bool {
	ofLeft, ofRight := plan.OutputSet(left), plan.OutputSet(right)
	return func(e *expr.Expr) bool { return isColumn(e) && !ofLeft.Has(e) && !ofRight.Has(e) }
}

// isChainOf tells whether a condition is just what function.And makes of some terms.
func isChainOf(condition *expr.Expr, terms []*expr.Expr) bool {
	last := len(terms) - 1
	if last < 1 || condition == nil {
		return last < 0 && condition == nil || last == 0 && condition == terms[0]
	}
	return condition.Is("and") && condition.Args[1] == terms[last] && isChainOf(condition.Args[0], terms[:last])
}
