package graph

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Join is what a join's line says, and what its tasks counted.
type Join struct {
	// Node is its id in the query's plan.
	Node     int    `json:"node"`
	Strategy string `json:"strategy"`
	Type     string `json:"type,omitempty"`
	Build    string `json:"build,omitempty"`
	// Keys and Condition are without Spark's ids.
	Keys      [2][]string `json:"keys"`
	Condition string      `json:"condition,omitempty"`
	// Tables names the sides, as far as the plan does.
	Tables [2]message.Message `json:"tables"`
	Words  message.Message    `json:"words"`
	*Counts

	node *Node
	// keys and condition are as they are written.
	keys        [2][]string
	condition   string
	isNullAware bool
}

// joinTypes has the spelling of each in PySpark, or "" for those that only the optimizer or a vendor makes.
var joinTypes = map[string]string{
	"Inner": "inner", "Cross": "cross", "LeftOuter": "left", "RightOuter": "right", "FullOuter": "full",
	"LeftSemi": "left_semi", "LeftAnti": "left_anti", "ExistenceJoin": "", "LeftSingle": "", "RightSemi": "",
	"RightAnti": "",
}

// How is its type in PySpark's spelling, or "" if there is none.
func (j *Join) How() string { return joinTypes[j.Type] }

func (j *Join) joinType() plan.JoinType {
	t, err := plan.ParseJoinType(j.How())
	if err != nil {
		return plan.LeftSemi
	}
	return t
}

func readJoin(n *Node) *Join {
	j := &Join{Strategy: n.Name, node: n}
	items := Split(strings.TrimPrefix(n.Detail, "(skew=true)"))
	for side := range j.keys {
		if len(items) > 0 && strings.HasPrefix(items[0], "[") {
			list, _ := within(items[0], "[")
			j.keys[side], items = Split(strings.TrimPrefix(list, "[")), items[1:]
		}
		j.Keys[side] = append([]string{}, expr.Map(j.keys[side], query.WithoutIDs)...)
	}
	for _, item := range items {
		name, _, _ := strings.Cut(item, "(")
		switch _, isType := joinTypes[name]; {
		case isType && j.Type == "":
			j.Type = name
		case strings.HasSuffix(item, "BuildLeft"):
			j.Build = plan.Left.String()
		case strings.HasSuffix(item, "BuildRight"):
			j.Build = plan.Right.String()
		case j.condition == "" && strings.ContainsAny(item, "#("):
			j.condition, j.Condition = item, query.WithoutIDs(item)
		}
	}
	names := [2][]string{tablesOf(j.input(plan.Left)), tablesOf(j.input(plan.Right))}
	for side, own := range names {
		j.Tables[side] = message.New("graph.tables", "names", own[:min(len(own), namedTables)], "count", len(own))
		if own == nil || slices.Equal(names[plan.Left], names[plan.Right]) {
			j.Tables[side] = message.New("graph.side", "side", plan.Side(side))
		}
	}
	// The formatted mode shows the flag only on the broadcast.
	mode := j.input(plan.Right).below((*Node).isPlumbing).Detail
	j.isNullAware = j.Type == "LeftAnti" && (j.Strategy == "BroadcastHashJoin" && slices.Contains(items, "true") ||
		strings.Contains(mode, "),true)") || strings.Contains(j.condition, " OR isnull(("))
	j.Words = j.words()
	return j
}

// input is an empty node where the text is cut short.
func (j *Join) input(side plan.Side) *Node {
	if int(side) < len(j.node.Children) {
		return j.node.Children[side]
	}
	return &Node{}
}

const namedTables = 2

// tablesOf stops once it has more than are named.
func tablesOf(input *Node) (names []string) {
	var collect func(*Node)
	collect = func(n *Node) {
		if name := n.table(); n.isScan() && name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		for i := 0; i < len(n.Children) && len(names) <= namedTables; i++ {
			collect(n.Children[i])
		}
	}
	collect(input)
	return names
}

func (j *Join) isBroadcast() bool { return j.node.Is("Broadcast") }

func (j *Join) testsEveryPair() bool { return j.node.Is("NestedLoop", "CartesianProduct") }

func (j *Join) isShuffled() bool {
	return !j.isBroadcast() && !j.testsEveryPair() && j.Strategy != "Join"
}

func (j *Join) wasSplit() bool { return strings.HasPrefix(j.node.Detail, "(skew=true)") }

func (j *Join) buildSide() plan.Side {
	if j.Build == plan.Left.String() {
		return plan.Left
	}
	return plan.Right
}

func (j *Join) words() message.Message {
	var terms []string
	for i, key := range j.Keys[plan.Left][:min(len(j.Keys[plan.Left]), len(j.Keys[plan.Right]))] {
		if other := j.Keys[plan.Right][i]; other != key {
			key += " = " + other
		}
		terms = append(terms, key)
	}
	if j.Condition != "" {
		terms = append(terms, j.Condition)
	}
	method := "other"
	switch {
	case j.node.Is("CartesianProduct"):
		method = "product"
	case j.node.Is("NestedLoop"):
		method = "loop"
	case j.isBroadcast():
		method = "broadcast"
	case j.node.Is("SortMerge"):
		method = "merge"
	case j.node.Is("Hash") && j.Build != "":
		method = "hash"
	}
	built := j.buildSide()
	return message.Sentences(
		message.New("graph.what", "type", j.Type, "left", j.Tables[plan.Left], "right", j.Tables[plan.Right],
			"terms", terms, "count", len(terms)),
		message.New("graph.how", "method", method, "built", j.Tables[built], "other", j.Tables[built.Other()],
			"strategy", j.Strategy),
	)
}
