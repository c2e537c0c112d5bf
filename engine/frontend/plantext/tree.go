package plantext

import (
	"slices"
	"strings"
	"unicode"

	"joinlab/engine/diagnose/graph"
)

// reader reads the plans of one text.
type reader struct {
	nodes      int
	isTooLarge bool
}

// branch is a node whose inputs may still follow.
type branch struct {
	*graph.Node
	// column is where its name starts, and so where the connectors of its children do. Those of its subqueries and
	// caches start one step further in.
	column int
	// hasLastChild is set once one has come with "+-".
	hasLastChild bool
}

const step = len("+- ")

// The forms of an adaptive plan stand under these.
const finalPlan, currentPlan, initialPlan = "== Final Plan ==", "== Current Plan ==", "== Initial Plan =="

func isForm(n *graph.Node) bool { return strings.HasPrefix(n.Name, "==") }

// tree reads one from the first line that is not blank, and gives the lines after it.
func (r *reader) tree(lines []string) (root *graph.Node, rest []string) {
	var open []branch
	for len(lines) > 0 && !r.isTooLarge {
		line := strings.TrimRight(lines[0], " ")
		text := strings.TrimLeft(line, " :")
		hasConnector := strings.HasPrefix(text, "+- ") ||
			strings.HasPrefix(text, "- ") && strings.HasSuffix(line[:len(line)-len(text)], ":")
		isLast := strings.HasPrefix(text, "+")
		if hasConnector {
			text = strings.TrimLeft(text[len("- "):], " ")
		}
		n, column := operatorOf(text), len(line)-len(text)
		switch {
		case text == "" && (root == nil || continues(lines[1:])):
		case root == nil && !isOperatorName(n.Name) && !isForm(n):
			return nil, lines
		case root == nil && isForm(n):
			root = &graph.Node{Name: "AdaptiveSparkPlan", Children: []*graph.Node{n}}
			open = []branch{{Node: root, column: column - step}, {Node: n, column: column}}
		case root == nil:
			root, open = n, []branch{{Node: n, column: column}}
		case text != "" && isForm(open[len(open)-1].Node) && open[len(open)-1].Children == nil:
			open[len(open)-1].Children, open[len(open)-1].hasLastChild = []*graph.Node{n}, true
			open = append(open, branch{Node: n, column: column})
		case hasConnector:
			open = append(attach(open, n, column-step, isLast), branch{Node: n, column: column})
		case text != "" && continues(lines[1:]):
			// A terminal has wrapped the line, or a literal has a line break.
			open[len(open)-1].Detail += line
		default:
			return lastForms(root), lines
		}
		r.nodes, lines = r.nodes+1, lines[1:]
		r.isTooLarge = r.nodes > 2*MaxNodes || len(open) > maxDepth
	}
	if root == nil {
		return nil, nil
	}
	return lastForms(root), lines
}

// continues tells whether another branch follows within a few lines, before any blank line.
func continues(lines []string) bool {
	const mostWrapped = 20
	for _, line := range lines[:min(len(lines), mostWrapped)] {
		text := strings.TrimLeft(line, " :")
		if strings.HasPrefix(text, "+- ") || strings.HasPrefix(text, "- ") && strings.Contains(line, ":- ") {
			return true
		} else if text == "" || strings.HasPrefix(text, "==") || strings.HasPrefix(text, "Subquery:") {
			return false
		}
	}
	return false
}

// attach gives a node to its parent, and closes the branches between.
func attach(open []branch, n *graph.Node, connector int, isLast bool) []branch {
	find := func(test func(b branch) bool) int {
		for at, b := range slices.Backward(open) {
			if test(b) {
				return at
			}
		}
		return -1
	}
	// Spark indents the forms of a plan within a subquery by another rule than the rest.
	if isForm(n) {
		at := max(0, find(func(b branch) bool {
			return b.Is("AdaptiveSparkPlan") && !slices.ContainsFunc(b.Children, func(form *graph.Node) bool {
				return !isForm(form) || form.Name == n.Name || form.Name == initialPlan
			})
		}))
		open[at].Children = append(open[at].Children, n)
		return open[:at+1]
	}
	at := find(func(b branch) bool { return b.column == connector && !b.hasLastChild && !isForm(b.Node) })
	inner := find(func(b branch) bool { return b.column+step == connector && !b.hasLastChild && !isForm(b.Node) })
	switch {
	case inner > at:
		open[inner].Inner = append(open[inner].Inner, n)
		return open[:inner+1]
	case at < 0:
		// The text starts in the middle of a plan, or has lost some spaces.
		at = max(0, find(func(b branch) bool { return b.column <= connector }))
		if open[at].column > connector {
			open[at].Inner = append(open[at].Inner, n)
			return open[:at+1]
		}
	}
	open[at].Children, open[at].hasLastChild = append(open[at].Children, n), isLast
	return open[:at+1]
}

// lastForms leaves each adaptive plan with its latest form.
func lastForms(n *graph.Node) *graph.Node {
	if len(n.Children) > 0 && isForm(n.Children[0]) {
		n.Children = n.Children[0].Children
	}
	n.Children = slices.DeleteFunc(n.Children, isForm)
	for _, input := range slices.Concat(n.Children, n.Inner) {
		lastForms(input)
	}
	return n
}

// operatorOf reads a line without its connectors.
func operatorOf(text string) *graph.Node {
	if slices.Contains([]string{finalPlan, currentPlan, initialPlan}, text) {
		return &graph.Node{Name: text}
	}
	// These mark a stage of generated or native code, or a plan that is invalid.
	if rest := strings.TrimLeft(text, "*^!'"); rest != text {
		if text = rest; strings.HasPrefix(rest, "(") {
			_, text, _ = strings.Cut(rest, ")")
		}
		text = strings.TrimLeft(text, " !")
	}
	end := strings.IndexFunc(text+" ", func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	return &graph.Node{Name: text[:end], Detail: strings.TrimSpace(text[end:])}
}

func isOperatorName(name string) bool { return len(name) > 2 && name[0] >= 'A' && name[0] <= 'Z' }
