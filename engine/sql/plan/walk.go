package plan

import (
	"slices"

	"joinlab/engine/sql/expr"
)

// WithChildren copies a node, unless its children are these.
func WithChildren(node Node, children ...Node) Node {
	if slices.Equal(children, node.Children()) {
		return node
	}
	changed := copyOf(node)
	changed.setChildren(children)
	return changed
}

// MapChildren changes each child.
func MapChildren(node Node, change func(Node) Node) Node {
	if children, isChanged := mapped(node.Children(), change); isChanged {
		return WithChildren(node, children...)
	}
	return node
}

// mapped copies a list only if an element changes, as few do in one pass of a rule.
func mapped[T comparable](list []T, change func(T) T) (_ []T, isChanged bool) {
	for i, element := range list {
		if changed := change(element); changed != element {
			if !isChanged {
				list, isChanged = slices.Clone(list), true
			}
			list[i] = changed
		}
	}
	return list, isChanged
}

// Up rewrites a plan from its leaves.
func Up(node Node, rule func(Node) Node) Node {
	return rule(MapChildren(node, func(child Node) Node { return Up(child, rule) }))
}

// Down rewrites a plan from its root.
func Down(node Node, rule func(Node) Node) Node {
	return MapChildren(rule(node), func(child Node) Node { return Down(child, rule) })
}

// Find gives the topmost node that passes a test, or nil. It does not look into subqueries.
func Find(node Node, test func(Node) bool) Node {
	if test(node) {
		return node
	}
	for _, child := range node.Children() {
		if found := Find(child, test); found != nil {
			return found
		}
	}
	return nil
}

// First gives the topmost node of a type, or nil.
func First[N Node](root Node) N {
	found, _ := Find(root, Is[N]).(N)
	return found
}

// Visit calls a function on every node, parents first, and on those of subqueries too.
func Visit(root Node, visit func(Node)) {
	visit(root)
	for _, subquery := range Subqueries(root) {
		Visit(Of(subquery), visit)
	}
	for _, child := range root.Children() {
		Visit(child, visit)
	}
}

// Expressions lists what a node computes from its children's columns. The list must not be changed.
func Expressions(node Node) []*expr.Expr {
	h := node.head()
	if h.expressions == nil {
		h.expressions = new(slices.Clip(expr.Read(node.slots, false)))
	}
	return *h.expressions
}

// Computes tells whether a test holds for any part of any expression of a plan, outside its subqueries.
func Computes(root Node, test func(*expr.Expr) bool) bool {
	return Find(root, func(node Node) bool { return expr.AnyIn(Expressions(node), test) }) != nil
}

// IsDeterministic tells whether a node's own expressions are.
func IsDeterministic(node Node) bool { return expr.All(Expressions(node), (*expr.Expr).Deterministic) }

// MapExpressions changes each of a node's Expressions. If none changes, it gives the node itself.
func MapExpressions(node Node, change func(*expr.Expr) *expr.Expr) Node {
	return mapSlots(node, false, change)
}

func mapSlots(node Node, withOwn bool, change func(*expr.Expr) *expr.Expr) Node {
	before := Expressions(node)
	if withOwn {
		before = expr.Read(node.slots, true)
	}
	after, isChanged := mapped(before, change)
	if !isChanged {
		return node
	}
	changed := copyOf(node)
	expr.Write(changed.slots, withOwn, after)
	return changed
}

// ReplaceParts swaps the outermost parts of a node's expressions for which a rule gives a replacement.
func ReplaceParts(node Node, rule func(*expr.Expr) *expr.Expr) Node {
	return MapExpressions(node, func(e *expr.Expr) *expr.Expr { return e.Replace(rule) })
}

// Of gives the plan of an analysed subquery.
func Of(subquery *expr.Expr) Node { return subquery.Query.Plan.(Node) }

// Subqueries lists those in a node's own expressions.
func Subqueries(node Node) []*expr.Expr {
	h := node.head()
	if h.subqueries == nil {
		h.subqueries = new(slices.Clip(expr.Parts(Expressions(node), expr.OfKind(expr.Subquery))))
	}
	return *h.subqueries
}

// MapSubqueries changes each subquery in a node's own expressions.
func MapSubqueries(node Node, change func(subquery *expr.Expr) *expr.Expr) Node {
	if Subqueries(node) == nil {
		return node
	}
	return MapExpressions(node, func(e *expr.Expr) *expr.Expr {
		if !e.Has(expr.Subquery) {
			return e
		}
		return e.Up(func(part *expr.Expr) *expr.Expr {
			if part.Kind != expr.Subquery {
				return part
			}
			return change(part)
		})
	})
}

// WithSubqueries extends a rewrite of a whole plan to the plans of its subqueries, innermost first.
func WithSubqueries(rewrite func(Node) Node) func(Node) Node {
	var extended func(Node) Node
	extended = func(root Node) Node {
		return rewrite(Up(root, func(node Node) Node {
			return MapSubqueries(node, func(e *expr.Expr) *expr.Expr { return e.WithPlan(extended(Of(e))) })
		}))
	}
	return extended
}

// OuterReferences lists the columns of the enclosing query that a subquery's plan reads, as often as it does.
func OuterReferences(root Node) []*expr.Expr {
	if Is[*CTERelationRef](root) {
		// Its query is counted where it is defined.
		return nil
	}
	own := expr.Map(expr.Parts(Expressions(root), expr.OfKind(expr.Outer)), func(e *expr.Expr) *expr.Expr {
		return e.WithKind(expr.Column)
	})
	return append(own, slices.Concat(expr.Map(root.Children(), OuterReferences)...)...)
}

// OuterColumns lists each of them once.
func OuterColumns(root Node) []*expr.Expr { return expr.Columns(OuterReferences(root)...) }

// IsCorrelated tells whether a subquery's plan reads the enclosing query.
func IsCorrelated(root Node) bool { return Computes(root, expr.OfKind(expr.Outer)) }
