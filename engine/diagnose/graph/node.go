// Package graph diagnoses a plan that ran elsewhere, of which there is only its text, and perhaps its tasks' counts.
// Its findings say no more than those prove.
package graph

import (
	"slices"
	"strings"
)

// Node is an operator.
type Node struct {
	// Name is as it stands in the input, and Detail the rest of its line in explain's simple mode.
	Name, Detail string
	Children     []*Node
	// Inner has the plans of its subqueries, or of the cache that it reads.
	Inner []*Node
	// Rows and Bytes left it, if that is known.
	Rows, Bytes *int64
	// Metrics is nil for a plan that is only text.
	Metrics map[Metric]*Count
	// IsRepeat marks a node that stands elsewhere too, where its inputs are.
	IsRepeat bool
	// IsCutShort marks one whose details the text does not reach.
	IsCutShort bool

	parent *Node
}

// Is tells whether the name has one of the words, so that a vendor's PhotonSort counts as a Sort.
func (n *Node) Is(words ...string) bool {
	return n != nil && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(n.Name, word) })
}

// IsJoin holds for any vendor's join.
func (n *Node) IsJoin() bool {
	return n.Is("Join", "CartesianProduct") && !n.Is("Bridge", "Build", "Exchange", "Stage")
}

// isShuffle leaves out the reading end, which Photon shows apart.
func (n *Node) isShuffle() bool { return n.Is("Exchange") && !n.Is("Broadcast", "Reused", "Source") }

func (n *Node) isScan() bool { return n.Is("Scan") && len(n.Children) == 0 }

// isPlumbing is true of what only hands rows on: stages, readers of shuffles, and changes between rows and columns.
func (n *Node) isPlumbing() bool {
	return len(n.Children) == 1 && n.Is(
		"Stage", "ShuffleRead", "ExchangeSource", "Adapter", "AdaptiveSparkPlan", "ToRow", "ToColumnar", "Iterator",
		"CoalesceBatches", "ShuffleCoalesce", "ResizeBatches", "Reused",
	)
}

// keepsRows tells whether as many rows leave it as enter.
func (n *Node) keepsRows() bool {
	return n.isPlumbing() || len(n.Children) == 1 && n.Is("Project", "Sort", "Exchange") && !n.Is("Aggregate", "Take")
}

// Walk visits every node once, each before its inputs.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for i := 0; i < len(n.Children)+len(n.Inner) && !n.IsRepeat; i++ {
		if i < len(n.Children) {
			n.Children[i].Walk(visit)
		} else {
			n.Inner[i-len(n.Children)].Walk(visit)
		}
	}
}

// below goes down for as long as a test holds.
func (n *Node) below(passes func(*Node) bool) *Node {
	for len(n.Children) == 1 && passes(n) {
		n = n.Children[0]
	}
	return n
}

// above is the nearest operator over it that fails a test, or nil.
func (n *Node) above(passes func(*Node) bool) *Node {
	for n = n.parent; n != nil && passes(n); {
		n = n.parent
	}
	return n
}

// Field gives what follows "name: " in the detail of a scan, up to the next field.
func (n *Node) Field(name string) (value string, has bool) {
	_, rest, has := strings.Cut(" "+n.Detail, " "+name+": ")
	if !has {
		return "", false
	}
	return append(Split(rest), "")[0], true
}

// Split cuts a list at the commas outside brackets. Spark quotes no text in a plan, so brackets need not balance.
func Split(list string) (items []string) {
	depth, start := 0, 0
	for at := range len(list) {
		switch c := list[at]; {
		case c == '(' || c == '[' || c == '<' && at > 0 && list[at-1] >= 'a':
			depth++
		case c == ')' || c == ']' || c == '>' && at > 0 && !strings.ContainsRune(" =-<", rune(list[at-1])):
			depth = max(0, depth-1)
		case c == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(list[start:at])), at+1
		}
	}
	if last := strings.TrimSpace(list[start:]); last != "" {
		items = append(items, last)
	}
	return items
}

// within is the text between an opening, such as "cast(", and the bracket that ends the whole text.
func within(text, opening string) (inner string, ok bool) {
	inner, ok = strings.CutPrefix(text, opening)
	if !ok || inner == "" || !strings.ContainsRune(")]>", rune(inner[len(inner)-1])) {
		return text, false
	}
	return inner[:len(inner)-1], true
}

// table names what a scan reads: its table, or else the last part of its path.
func (n *Node) table() string {
	head, _, _ := strings.Cut(n.Detail, "[")
	if words := strings.Fields(head); len(words) > 1 && !strings.HasSuffix(words[1], ":") {
		return words[1][strings.LastIndex(words[1], ".")+1:]
	}
	location, _ := n.Field("Location")
	_, paths, _ := strings.Cut(location, "[")
	parts := strings.FieldsFunc(paths, func(r rune) bool { return strings.ContainsRune("/,]", r) })
	for _, part := range slices.Backward(parts) {
		if !strings.ContainsAny(part, "=*") && !strings.HasSuffix(part, "...") {
			return strings.TrimSpace(part)
		} else if strings.HasSuffix(part, "...") {
			break
		}
	}
	return ""
}
