package plantext

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/diagnose/graph"
)

// section reads a tree and, in the formatted mode, the details and the subqueries that follow it.
func (r *reader) section(lines []string) *graph.Node {
	root, lines := r.tree(lines)
	if root == nil {
		return nil
	}
	numbered, details := map[string][]*graph.Node{}, map[string]fields{}
	if number(root, numbered); len(numbered) == 0 {
		return root
	}
	var current fields
	for len(lines) > 0 && !r.isTooLarge {
		line := strings.TrimSpace(lines[0])
		lines = lines[1:]
		id, _, isHeading := strings.Cut(strings.TrimPrefix(line, "("), ") ")
		_, host, isSubquery := strings.Cut(line, "Hosting operator id = ")
		switch name, value, isField := strings.Cut(line, ":"); {
		case isSubquery:
			var subquery *graph.Node
			if subquery, lines = r.tree(lines); subquery != nil {
				id, _, _ := strings.Cut(host, " ")
				hosting := append(numbered[id], root)[0]
				hosting.Inner = append(hosting.Inner, &graph.Node{Name: "Subquery", Children: []*graph.Node{subquery}})
				number(subquery, numbered)
			}
		case isHeading && line[0] == '(' && isNumber(id):
			current = fields{}
			details[id] = current
		case isField && current != nil:
			name, _, _ = strings.Cut(name, " [")
			current[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	for id, nodes := range numbered {
		for _, n := range nodes {
			details[id].describe(n)
		}
	}
	return root
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// number takes the ids and the statistics off the lines of a formatted tree.
func number(root *graph.Node, numbered map[string][]*graph.Node) {
	root.Walk(func(n *graph.Node) {
		head, statistics, _ := strings.Cut(n.Detail, ", Statistics(")
		at := strings.LastIndex(" "+head, " (")
		if at < 0 || strings.Contains(head, "#") && !n.Is("Join", "Scan") {
			return
		}
		if id, isClosed := strings.CutSuffix(head[at+1:], ")"); isClosed && isNumber(id) {
			n.Detail, numbered[id] = strings.TrimSpace(head[:at]), append(numbered[id], n)
			readStatistics(n, statistics)
		}
	})
}

func readStatistics(n *graph.Node, statistics string) {
	for _, item := range graph.Split(strings.TrimSuffix(statistics, ")")) {
		name, value, _ := strings.Cut(item, "=")
		digits, unit, _ := strings.Cut(value, " ")
		amount, err := strconv.ParseFloat(digits, 64)
		power := slices.Index([]string{"B", "KiB", "MiB", "GiB", "TiB", "PiB"}, unit)
		switch {
		case err != nil || !(amount >= 0 && amount < 1e15):
		case name == "rowCount":
			n.Rows = new(int64(amount))
		case name == "sizeInBytes" && power >= 0 && amount <= 1024:
			n.Bytes = new(int64(amount * float64(int64(1)<<(10*power))))
		}
	}
}

// fields are the details of one operator. They are nil if the text ends before them.
type fields map[string]string

// describe writes the details as the simple mode does.
func (f fields) describe(n *graph.Node) {
	var items []string
	add := func(prefix string, names ...string) {
		for _, name := range names {
			if value := f[name]; value != "" && value != "None" {
				items = append(items, prefix+value)
			}
		}
	}
	switch {
	case n.IsJoin():
		// Its line in the tree has the type and the side that is built.
		head, isSplit := strings.CutPrefix(n.Detail, "(skew=true)")
		add("", "Left keys", "Right keys")
		items = append(items, strings.Fields(head)...)
		add("", "Join type", "Join condition", "Arguments")
		n.Detail, n.IsCutShort = strings.Join(items, ", "), f["Join condition"] == "" && f["Arguments"] == ""
		if isSplit {
			n.Detail = "(skew=true) " + n.Detail
		}
		return
	case n.Is("Scan"):
		for _, name := range []string{"Location", "PartitionFilters", "PushedFilters", "ReadSchema"} {
			add(name+": ", name)
		}
		n.Detail = strings.TrimSpace(n.Detail + " " + f["Output"] + " " + strings.Join(items, ", "))
		return
	}
	if keys, hasKeys := f["Keys"]; hasKeys {
		items = append(items, "keys="+keys)
		add("functions=", "Functions")
	}
	if add("", "Condition", "Arguments"); items == nil {
		add("", "Output")
	}
	n.Detail = strings.TrimSpace(n.Detail + " " + strings.Join(items, ", "))
}
