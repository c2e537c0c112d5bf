package graph

import (
	"cmp"
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/plan"
)

// Query is one plan, diagnosed.
type Query struct {
	Root     *query.PlanNode `json:"root,omitempty"`
	Joins    []*Join         `json:"joins"`
	Findings []*Finding      `json:"findings"`
}

// Finding is one thing that is wrong with it.
type Finding struct {
	ID       string           `json:"id"`
	Severity finding.Severity `json:"severity"`
	Title    message.Message  `json:"title"`
	Message  message.Message  `json:"message"`
	// Node is the id of the operator that it is about.
	Node int `json:"node"`
	// Milliseconds is the most that it can have cost.
	Milliseconds int64 `json:"milliseconds,omitempty"`
	// Code is the setting or the PySpark to change.
	Code string `json:"code,omitempty"`

	// Salt is set if salting would cure it. The front end writes that code.
	Salt *Salt `json:"-"`
	// stage is set if it is about a whole stage.
	stage int
}

// Salt spreads one side of a join.
type Salt struct {
	Join    *Join
	Side    plan.Side
	Buckets int
}

// An exam is the checks' view of one plan.
type exam struct {
	Query
	root *Node
	// run is nil for a plan that is only text.
	run   *Run
	ids   map[*Node]int
	nodes []*Node
	// columnTypes has the types that the scans give, by the columns' names with their ids.
	columnTypes map[string]string
}

// Diagnose takes a plan and, if its tasks are known, its run.
func Diagnose(root *Node, run *Run) Query {
	x := &exam{Query: Query{Joins: []*Join{}, Findings: []*Finding{}}, root: root, run: run, ids: map[*Node]int{}}
	root.Walk(func(n *Node) {
		x.ids[n], x.nodes = len(x.nodes), append(x.nodes, n)
		for _, child := range n.Children {
			child.parent = n
		}
		if n.IsJoin() && !n.IsRepeat {
			x.Joins = append(x.Joins, readJoin(n))
			x.Joins[len(x.Joins)-1].Node = x.ids[n]
		}
	})
	x.readColumnTypes()
	// The joins that run first come first.
	slices.Reverse(x.Joins)
	for _, j := range x.Joins {
		if run != nil {
			j.count(run)
		}
		for _, check := range []func(*Join){x.castKeys, x.everyPair, x.notIn, x.shuffledTwice} {
			check(j)
		}
		if run != nil {
			x.checkCounts(j)
		}
	}
	for _, n := range x.nodes {
		x.oneTask(n)
		x.unprunedScan(n)
	}
	x.scannedTwice()
	x.Findings = table.Sorted(x.Findings, func(a, b *Finding) int {
		return cmp.Or(int(table.Bit(a.Severity == finding.Tip)-table.Bit(b.Severity == finding.Tip)),
			cmp.Compare(b.Milliseconds, a.Milliseconds))
	})
	x.Root = new(x.draw(root))
	return x.Query
}

func (x *exam) draw(n *Node) query.PlanNode {
	const longestDetail = 2000
	detail := []rune(query.WithoutIDs(n.Detail))
	drawn := query.PlanNode{
		ID: x.ids[n], Name: n.Name, Detail: string(detail[:min(len(detail), longestDetail)]), Bytes: n.Bytes,
		Children: []query.PlanNode{},
	}
	if rows, isKnown := n.ownRows(); isKnown {
		drawn.Rows = &rows
	}
	for _, input := range slices.Concat(n.Children, n.Inner) {
		if !n.IsRepeat {
			drawn.Children = append(drawn.Children, x.draw(input))
		}
	}
	return drawn
}

// report adds a finding, with the message of its title.
func (x *exam) report(kind string, severity finding.Severity, n *Node, id string, args ...any) *Finding {
	f := &Finding{ID: kind, Severity: severity, Node: x.ids[n], Title: message.New(id, args...)}
	x.Findings = append(x.Findings, f)
	return f
}

// suspect reports what only the text shows. In a run that is a tip, unless the operator's stage was slow.
func (x *exam) suspect(kind string, severity finding.Severity, n *Node, id string, args ...any) *Finding {
	const slow = 10_000
	f := x.report(kind, severity, n, id, args...)
	if x.run != nil {
		if f.Milliseconds = wallTime(x.run.tasksOf(n)); f.Milliseconds < slow {
			f.Severity = finding.Tip
		}
	}
	return f
}

// say adds a sentence.
func (f *Finding) say(id string, args ...any) *Finding {
	f.Message = message.Sentences(f.Message, message.New(id, args...))
	return f
}
