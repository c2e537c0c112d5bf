// Package plantext reads what explain() prints, as people paste it: in any mode, indented, behind the prefixes of a
// log, or cut short.
package plantext

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/diagnose/graph"
)

// Limits on a text.
const (
	MaxBytes = 20 << 20
	MaxNodes = 20_000
	// maxDepth keeps a reply within what a browser's JSON parser and its stack can take.
	maxDepth = 1000
)

const physicalHeading, subtreeHeading = "== Physical Plan ==", "== Subtree "

// Read gives each physical plan in a text. Of an adaptive plan it keeps the last form.
func Read(text string) (plans []*graph.Node, err error) {
	if len(text) > MaxBytes {
		return nil, fault.New(fault.LimitExceeded, "plantext.tooLong", "megabytes", MaxBytes>>20)
	}
	lines := splitLines(text)
	r := &reader{}
	for _, heading := range []string{physicalHeading, subtreeHeading} {
		starts := linesWith(lines, heading)
		for i, start := range starts {
			section := lines[start:append(starts, len(lines))[i+1]]
			if root := r.section(withoutPrefix(section, strings.Index(section[0], heading))[1:]); root != nil {
				plans = append(plans, root)
			}
		}
		if heading == subtreeHeading && plans != nil {
			plans = []*graph.Node{mergeSubtrees(plans)}
		}
		if starts != nil {
			return r.result(plans)
		}
	}
	if linesWith(lines, " Logical Plan ==") != nil {
		return nil, fault.New(fault.MalformedInput, "plantext.onlyLogical")
	}
	if root := r.section(headless(lines)); root != nil {
		plans = append(plans, root)
	}
	return r.result(plans)
}

func (r *reader) result(plans []*graph.Node) ([]*graph.Node, error) {
	switch {
	case r.isTooLarge:
		return nil, fault.New(fault.LimitExceeded, "plantext.tooLarge", "nodes", MaxNodes, "depth", maxDepth)
	case plans == nil:
		return nil, fault.New(fault.MalformedInput, "plantext.noPlan")
	}
	for _, root := range plans {
		markRepeats(root, map[string]bool{})
	}
	return plans, nil
}

func splitLines(text string) []string {
	// So it stands in a Row, in JSON, and in the one cell that show() prints of EXPLAIN.
	if strings.Contains(text, `Plan ==\n`) {
		text = strings.ReplaceAll(text, `\n`, "\n")
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\t", "    ", "\ufeff", "").Replace(text)
	return strings.Split(withoutColours(text), "\n")
}

func withoutColours(text string) string {
	parts := strings.Split(text, "\x1b[")
	for i, part := range parts[1:] {
		parts[i+1] = strings.TrimPrefix(strings.TrimLeft(part, "0123456789;"), "m")
	}
	return strings.Join(parts, "")
}

func linesWith(lines []string, text string) (places []int) {
	for place, line := range lines {
		if strings.Contains(line, text) {
			places = append(places, place)
		}
	}
	return places
}

func connectorIn(line string) int {
	first, last := strings.Index(line, ":- "), strings.Index(line, "+- ")
	if first < 0 || last >= 0 && last < first {
		return last
	}
	return first
}

// headless finds a plan with no heading, which starts on the line before its first branch.
func headless(lines []string) []string {
	first := slices.IndexFunc(lines, func(line string) bool { return connectorIn(line) >= 0 })
	if first < 0 {
		// A join's line may be all there is.
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return !operatorOf(strings.TrimSpace(line)).IsJoin() || !strings.Contains(line, "#")
		})
	}
	margin := len(strings.TrimRight(lines[first][:connectorIn(lines[first])], " :"))
	if margin > 0 && lines[first][margin] == ':' {
		margin++
	}
	stripped := withoutPrefix(append([]string{lines[first]}, lines[max(0, first-1):]...), margin)[1:]
	if first > 0 && !isOperatorName(operatorOf(strings.TrimLeft(stripped[0], " ")).Name) {
		return stripped[1:]
	}
	return stripped
}

// withoutPrefix takes the first line's prefix off all lines that have one like it, if the second does. Times and
// numbers may differ from line to line, even in length.
func withoutPrefix(lines []string, length int) []string {
	prefix := lines[0][:length]
	if len(lines) < 2 || prefixLength(lines[min(2, len(lines)-1)], prefix) < 0 && prefixLength(lines[1], prefix) < 0 {
		return lines
	}
	stripped := slices.Clone(lines)
	for i, line := range lines {
		if length := prefixLength(line, prefix); length >= 0 {
			stripped[i] = line[length:]
		} else if strings.TrimSpace(prefix) != "" && i > 2 {
			// Another logger's line is no part of the plan.
			stripped[i] = skipped
		}
	}
	return slices.DeleteFunc(stripped, func(line string) bool { return line == skipped })
}

const skipped = "\x00"

// prefixLength is -1 unless a line starts as a prefix does, but for its words and numbers.
func prefixLength(line, prefix string) int {
	afterWord := func(text string, at int) int {
		for at < len(text) && (text[at] >= '0' && text[at] <= '9' || text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z') {
			at++
		}
		return at
	}
	at := 0
	for from := 0; from < len(prefix); {
		switch end := afterWord(prefix, from); {
		case end > from && afterWord(line, at) > at:
			from, at = end, afterWord(line, at)
		case at < len(line) && line[at] == prefix[from]:
			from, at = from+1, at+1
		case at == len(line) && strings.TrimSpace(prefix[from:]) == "":
			return at
		default:
			return -1
		}
	}
	return at
}

// mergeSubtrees takes those of the codegen mode, each of which has all that is below it.
func mergeSubtrees(subtrees []*graph.Node) *graph.Node {
	isWithin := map[string]bool{}
	for _, root := range subtrees {
		root.Walk(func(n *graph.Node) { isWithin[n.Name+n.Detail] = isWithin[n.Name+n.Detail] || n != root })
	}
	last := subtrees[len(subtrees)-1]
	tops := slices.DeleteFunc(subtrees, func(root *graph.Node) bool { return isWithin[root.Name+root.Detail] })
	if len(tops) == 0 {
		return last
	}
	tops[0].Inner = append(tops[0].Inner, tops[1:]...)
	return tops[0]
}

// markRepeats finds the subqueries and caches that are printed wherever they are used.
func markRepeats(n *graph.Node, seen map[string]bool) {
	for _, child := range n.Children {
		markRepeats(child, seen)
	}
	for _, inner := range n.Inner {
		var lines []string
		inner.Walk(func(part *graph.Node) { lines = append(lines, part.Name, part.Detail) })
		// A cache gets new ids for its own columns at each use.
		text := strings.Join(lines[2:], "\n")
		if inner.IsRepeat, seen[text] = seen[text] && text != "", true; !inner.IsRepeat {
			markRepeats(inner, seen)
		}
	}
}
