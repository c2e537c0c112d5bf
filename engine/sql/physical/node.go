// Package physical chooses how a logical plan runs, and prints it as explain() does. Each operator is a type, named
// as in Spark less the Exec.
package physical

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
	"joinlab/engine/sql/tree"
)

// Node is an operator. It is immutable, and a changed copy keeps its ID.
//
// Leaf and Unary supply the usual answers. An operator overrides those in which it differs.
//
//sumtype:decl
type Node interface {
	ID() int
	// Logical is the node that this one carries out, or prepares for.
	Logical() plan.Node
	Children() []Node
	Output() []*expr.Expr
	// Describe gives the two parts of the node's line in explain(). The detail starts with any space between them.
	Describe() (name, detail string)

	head() *Head
	setChildren(children []Node)
	clone() Node
	slots(s *expr.Slots)
	// partitionings lists every partitioning that the output has. Several are Spark's PartitioningCollection, and none
	// is its UnknownPartitioning.
	partitionings() []Partitioning
	// orderings lists every order that the rows within each partition are known to be in.
	orderings() [][]*expr.Expr
	supportsCodegen() bool
}

// Head is what every node has.
type Head struct {
	id      int
	logical plan.Node
}

func (h *Head) ID() int                     { return h.id }
func (h *Head) Logical() plan.Node          { return h.logical }
func (h *Head) head() *Head                 { return h }
func (*Head) slots(*expr.Slots)             {}
func (*Head) partitionings() []Partitioning { return nil }
func (*Head) orderings() [][]*expr.Expr     { return nil }
func (*Head) supportsCodegen() bool         { return true }

// Leaf is a node that makes its own rows.
type Leaf struct{ Head }

func (*Leaf) Children() []Node   { return nil }
func (*Leaf) setChildren([]Node) {}

// Unary is a node with one input, whose columns and partitions it keeps unless it says otherwise.
type Unary struct {
	Head
	Child Node
}

// Over starts a node above another.
func Over(child Node) Unary { return Unary{Child: child} }

func (u *Unary) Children() []Node              { return []Node{u.Child} }
func (u *Unary) setChildren(children []Node)   { u.Child = children[0] }
func (u *Unary) Output() []*expr.Expr          { return u.Child.Output() }
func (u *Unary) partitionings() []Partitioning { return u.Child.partitionings() }

// Is tells whether a node is of that type.
func Is[N Node](node Node) bool {
	_, is := node.(N)
	return is
}

// Edit changes a copy.
func Edit[N Node](node N, change func(N)) N {
	edited := node.clone().(N)
	change(edited)
	return edited
}

// InPlaceOf gives a new node the id and the logical node of the one that it replaces.
func InPlaceOf(old, node Node) Node {
	*node.head() = *old.head()
	return node
}

// WithChildren copies a node, unless its children are these.
func WithChildren(node Node, children ...Node) Node {
	if slices.Equal(children, node.Children()) {
		return node
	}
	return Edit(node, func(changed Node) { changed.setChildren(children) })
}

// MapChildren changes each child.
func MapChildren(node Node, change func(Node) Node) Node {
	return WithChildren(node, expr.Map(node.Children(), change)...)
}

// Up rewrites a plan from its leaves.
func Up(node Node, rule func(Node) Node) Node {
	return rule(MapChildren(node, func(child Node) Node { return Up(child, rule) }))
}

// Replace swaps the node of an id for another, within a plan.
func Replace(root Node, id int, replacement Node) Node {
	if root.ID() == id {
		return replacement
	}
	return MapChildren(root, func(child Node) Node { return Replace(child, id, replacement) })
}

// Collect lists the nodes of a type, from the top. It does not look into subqueries.
func Collect[N Node](root Node) []N { return collect[N](root, Node.Children) }

// CollectShown is Collect for the nodes that Spark shows.
func CollectShown[N Node](root Node) []N { return collect[N](root, Shown) }

func collect[N Node](root Node, children func(Node) []Node) (found []N) {
	var visit func(node Node)
	visit = func(node Node) {
		if typed, is := node.(N); is {
			found = append(found, typed)
		}
		for _, child := range children(node) {
			visit(child)
		}
	}
	visit(root)
	return found
}

// Shown lists the children that Spark shows. What lies under an RDD, or under an exchange that is reused, is hidden.
func Shown(node Node) []Node {
	if Is[*ZipWithIndex](node) || Reused(node) != nil {
		return nil
	}
	return node.Children()
}

// Expressions lists what a node computes from its children's columns.
func Expressions(node Node) []*expr.Expr { return expr.Read(node.slots, false) }

func mapSlots(node Node, withOwn bool, change func(*expr.Expr) *expr.Expr) Node {
	before := expr.Read(node.slots, withOwn)
	if after := expr.Map(before, change); !slices.Equal(before, after) {
		return Edit(node, func(changed Node) { expr.Write(changed.slots, withOwn, after) })
	}
	return node
}

// TableOf is the one input that everything below a node reads, or nil.
func TableOf(node Node) (only *frame.Table) {
	switch leaf := node.Logical().(type) {
	case *plan.Scan:
		only = leaf.Table
	case *plan.Range:
		only = leaf.Table
	default:
	}
	for i, child := range node.Children() {
		if input := TableOf(child); i == 0 || input == only {
			only = input
		} else {
			return nil
		}
	}
	return only
}

// spaced is the detail of a line whose arguments follow the name after a space.
func spaced(arguments ...string) string { return tree.Words("", arguments...) }
