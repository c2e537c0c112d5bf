package plan

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/tree"
)

// Text is a plan as explain(True) prints it.
func Text(root Node) string { return Lines(root, Node.Describe).String() }

// SameText tells whether two plans print alike. It looks at no part that they share.
func SameText(a, b Node) bool {
	return a == b || slices.EqualFunc(a.Children(), b.Children(), SameText) && a.Describe() == b.Describe() &&
		slices.EqualFunc(expr.Map(Subqueries(a), Of), expr.Map(Subqueries(b), Of), SameText)
}

// Lines draws a plan with the given line for each operator.
func Lines(node Node, describe func(Node) string) tree.Line {
	draw := func(node Node) tree.Line { return Lines(node, describe) }
	line := tree.Line{Text: describe(node), Inner: expr.Map(expr.Map(Subqueries(node), Of), draw)}
	switch node := node.(type) {
	case *ZipWithIndex, *CTERelationRef:
		// Spark takes these for tables, and does not show what they are made from.
	case *InMemoryRelation:
		line.Inner = []tree.Line{node.Cache.Lines()}
	default:
		line.Children = expr.Map(node.Children(), draw)
	}
	return line
}

// SchemaLine is the line above an analysed plan.
func SchemaLine(root Node) string {
	describe := func(c *expr.Expr) string { return c.Name + ": " + c.Type.String() }
	return expr.Shorten(expr.Map(root.Output(), describe), ", ")
}

func optional(e *expr.Expr) string {
	if e == nil {
		return ""
	}
	return e.String()
}
