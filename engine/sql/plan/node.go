// Package plan is the resolved logical plan. Each operator is a type, under Catalyst's name.
package plan

import (
	"cmp"
	"slices"
	"unsafe"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// Node is an operator. It is immutable once it has been used: changes make copies.
//
// Leaf, Unary, Binary and Nary supply the methods on children. An operator adds the rest.
//
//sumtype:decl
type Node interface {
	expr.Plan
	Children() []Node
	// Origin is the call that this node came from.
	Origin() *frame.Frame
	// Output lists the node's columns.
	Output() []*expr.Expr
	// Describe is the node's line in explain().
	Describe() string

	head() *Head
	setChildren(children []Node)
	clone() Node
	// slots lists the fields that hold expressions.
	slots(s *expr.Slots)
}

// Head is what every node has.
type Head struct {
	origin *frame.Frame
	output []*expr.Expr
	// These too are nil until they have been asked for.
	outputSet                            expr.Set
	constraints, expressions, subqueries *[]*expr.Expr
	// uniqueSides belongs to a join. The other two are 0 until they have been asked for.
	uniqueSides         [2]*bool
	rowWidth, highestID int
	// isClaimed is set once all nodes from here down have an origin.
	isClaimed bool
}

func (h *Head) head() *Head { return h }

// IsPlan lets a node be a subquery.
func (*Head) IsPlan() {}

// Origin is the call that this node came from.
func (h *Head) Origin() *frame.Frame { return h.origin }

// remembered computes a node's output only once.
func (h *Head) remembered(compute func() []*expr.Expr) []*expr.Expr {
	if h.output == nil {
		h.output = slices.Clip(compute())
	}
	return h.output
}

// Constraints has the optimizer work out only once what is true of a node's rows.
func Constraints(node Node, compute func(Node) []*expr.Expr) []*expr.Expr {
	h := node.head()
	if h.constraints == nil {
		h.constraints = new(slices.Clip(compute(node)))
	}
	return *h.constraints
}

// Leaf is a node that makes its own rows.
type Leaf struct {
	Head
	Columns []*expr.Expr
}

func (*Leaf) Children() []Node       { return nil }
func (*Leaf) setChildren([]Node)     {}
func (l *Leaf) Output() []*expr.Expr { return slices.Clip(l.Columns) }
func (l *Leaf) slots(s *expr.Slots)  { s.Own(&l.Columns) }

// Unary is a node with one input, whose columns it passes on unless it says otherwise.
type Unary struct {
	Head
	Child Node
}

// Over starts a node above another.
func Over(child Node) Unary { return Unary{Child: child} }

func (u *Unary) Children() []Node            { return unsafe.Slice(&u.Child, 1) }
func (u *Unary) setChildren(children []Node) { u.Child = children[0] }
func (u *Unary) Output() []*expr.Expr        { return u.Child.Output() }

// Binary is a node with a left and a right input.
type Binary struct {
	Head
	Sides [2]Node
}

func (b *Binary) Left() Node                  { return b.Sides[Left] }
func (b *Binary) Right() Node                 { return b.Sides[Right] }
func (b *Binary) Children() []Node            { return b.Sides[:] }
func (b *Binary) setChildren(children []Node) { b.Sides = [2]Node(children) }

// Nary is a node with any number of inputs.
type Nary struct {
	Head
	Inputs []Node
}

func (n *Nary) Children() []Node            { return n.Inputs }
func (n *Nary) setChildren(children []Node) { n.Inputs = children }

// withoutExpressions is embedded by the operators that compute nothing.
type withoutExpressions struct{}

func (withoutExpressions) slots(*expr.Slots) {}

// Is tells whether a node is of that type.
func Is[N Node](node Node) bool {
	_, is := node.(N)
	return is
}

// Edit changes a copy.
func Edit[N Node](node N, change func(N)) N {
	edited := copyOf(node).(N)
	change(edited)
	// The change may have asked about the copy before it was done.
	*edited.head() = Head{origin: edited.Origin()}
	return edited
}

func copyOf(node Node) Node {
	copied := node.clone()
	*copied.head() = Head{origin: node.Origin()}
	return copied
}

// Claim gives an origin to the nodes at the top of a plan that have none yet.
func Claim(node Node, origin *frame.Frame) Node {
	if node.Origin() == nil && origin != nil {
		node.head().origin = origin
		for _, child := range node.Children() {
			Claim(child, origin)
		}
	}
	return node
}

// OutputSet is a node's Output as a set, which must not be changed.
func OutputSet(node Node) expr.Set {
	h := node.head()
	if h.outputSet == nil {
		h.outputSet = expr.IDs(node.Output())
	}
	return h.outputSet
}

// HighestID is above or at that of every column in a plan, with its subqueries.
func HighestID(node Node) int {
	h := node.head()
	if h.highestID == 0 {
		for _, column := range node.Output() {
			h.highestID = max(h.highestID, column.ID)
		}
		for _, part := range slices.Concat(node.Children(), expr.Map(Subqueries(node), Of)) {
			h.highestID = max(h.highestID, HighestID(part))
		}
	}
	return h.highestID
}

// Inputs lists the columns of all children.
func Inputs(node Node) []*expr.Expr { return slices.Concat(expr.Map(node.Children(), Node.Output)...) }

// ClaimAll gives an origin to every node of a plan that has none, wherever it lies.
func ClaimAll(root Node, origin *frame.Frame) Node {
	if h := root.head(); !h.isClaimed && origin != nil {
		h.origin, h.isClaimed = cmp.Or(h.origin, origin), true
		for _, child := range root.Children() {
			ClaimAll(child, origin)
		}
	}
	return root
}

// ComesFrom tells whether a node's origin is the frame of that id.
func ComesFrom(node Node, frameID int) bool {
	return frameID > 0 && node.Origin() != nil && node.Origin().ID == frameID
}
