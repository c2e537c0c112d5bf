// Package steps counts the rows of a whole job as it was written, and follows rows and totals through it.
//
// Each operator of the analysed plans is computed once, on one worker, from what its inputs have kept. All that it
// keeps is which of their rows each of its own comes from. A column is put together only when something reads it. So
// time and memory grow with the operators, and not with their square. Two kinds run as Spark would run them instead,
// with all that lies below them: those that depend on where rows lie, and those above an input too large to keep.
package steps

import (
	"cmp"
	"fmt"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/unmatched"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Root is a DataFrame of the job.
type Root struct {
	Plan plan.Node
	// Snapshot is from its first action or, if it had none, from when it was made.
	session.Snapshot
	// Failure is that of an action on it.
	Failure error

	top *node
	// planned and ran are made when a finding first needs them.
	planned *query.Query
	ran     *diagnose.Run
}

// Graph is a job's operators. One that several DataFrames share is there once.
type Graph struct {
	// Worker is alone, and belongs to the request that is being served.
	Worker *cluster.Worker
	// Steps are in the order of their calls.
	Steps []*Step

	session *session.Session
	names   func(*plan.Join) [2]string
	roots   []*Root
	// nodes has the inputs of each before it.
	nodes     []*node
	byPlan    map[plan.Node]*node
	byMeaning map[string]*node
	byCall    map[call]*Step
	// unions has the inputs of each, as they were written.
	unions map[*plan.Union][]plan.Node
	// kept counts the rows that all nodes keep.
	kept int
	// forgiven is an error that was taken for NULL, since takeForgiven was last called.
	forgiven error
	// account belongs to the step that was last explained.
	account   *unmatched.Account
	explained *Step
}

// node is one operator.
type node struct {
	plan.Node
	id int
	// root is the first that has it, under whose snapshot it is computed.
	root *Root
	// lookups are the subqueries that it reads.
	inputs, lookups, readers []*node
	// step is the one that it belongs to, or else the nearest before it.
	step *Step

	// rows is unknown if failure is set.
	rows    int
	failure error
	// columns is nil if the rows are too many to keep.
	columns []column
	// from has, for each input, its row behind each of these, or NoRow. It is nil where the rows are the input's own.
	// into takes its place where rows are merged, and has the one that each of the input's goes into.
	from [][]int32
	into []int32
	// isCut is set if it is not known how its rows relate to those of its inputs.
	isCut bool
}

// MaxSteps is the most steps that are counted. The DataFrames that a loop makes after that are left out.
const MaxSteps = 300

// New counts the steps of some DataFrames, and examines their joins. Names gives those of a join's two tables.
func New(w *cluster.Worker, s *session.Session, roots []*Root, names func(*plan.Join) [2]string) *Graph {
	g := &Graph{
		Worker: w, session: s, names: names, unions: map[*plan.Union][]plan.Node{},
		byPlan: map[plan.Node]*node{}, byMeaning: map[string]*node{}, byCall: map[call]*Step{},
	}
	for _, root := range roots {
		if root.top = g.byPlan[root.Plan]; root.top != nil {
			g.roots = append(g.roots, root)
		} else if len(g.Steps) < MaxSteps {
			resume := s.Return(root.Snapshot)
			root.top, g.roots = g.add(root.Plan, root), append(g.roots, root)
			resume()
		}
	}
	for _, step := range g.Steps {
		step.takeGeneratedColumns()
	}
	for _, root := range g.roots {
		if root.top.readers == nil {
			g.addResult(root.top)
		}
	}
	g.Steps = table.Sorted(g.Steps, func(a, b *Step) int { return cmp.Or(a.Origin.ID-b.Origin.ID, a.ID-b.ID) })
	for id, step := range g.Steps {
		step.ID = id
	}
	for waiting := g.nodes; len(waiting) > 0; {
		waiting = g.countUnder(waiting[0].root, waiting)
	}
	return g
}

// countUnder counts the first nodes for as long as they are of one root, and gives the rest.
func (g *Graph) countUnder(root *Root, nodes []*node) []*node {
	defer g.session.Return(root.Snapshot)()
	for ; len(nodes) > 0 && nodes[0].root == root; nodes = nodes[1:] {
		cluster.Checkpoint(g.Worker.Link)
		g.count(nodes[0])
	}
	return nodes
}

// add gives the same node for the copies of an operator that a self-join, a view or a WITH clause makes.
func (g *Graph) add(operator plan.Node, root *Root) *node {
	if n := g.byPlan[operator]; n != nil {
		return n
	}
	n := &node{Node: operator, root: root}
	for _, child := range g.children(operator) {
		n.inputs = append(n.inputs, g.add(child, root))
	}
	for _, subquery := range plan.Subqueries(operator) {
		n.lookups = append(n.lookups, g.addUncorrelated(plan.Of(subquery), root)...)
	}
	all := slices.Concat(n.inputs, n.lookups)
	meaning := fmt.Sprintf("%p %T %v %q", operator.Origin(), operator, expr.Map(all, func(n *node) int { return n.id }),
		expr.Map(operator.Output(), func(column *expr.Expr) string { return column.Name }))
	if scan, isScan := operator.(*plan.Scan); isScan {
		meaning += fmt.Sprintf("%p", scan.Table.Source)
	}
	if twin := g.byMeaning[meaning]; twin != nil && operator.Origin() != nil {
		n = twin
	} else {
		n.id, g.nodes, g.byMeaning[meaning] = len(g.nodes), append(g.nodes, n), n
		for _, input := range all {
			input.readers = append(input.readers, n)
		}
		if g.assign(n); n.Origin() != nil {
			n.step.Variable = cmp.Or(n.step.Variable, n.Origin().Variable)
		}
	}
	g.byPlan[operator] = n
	return n
}

// addUncorrelated takes the parts of a subquery that have rows of their own, whatever the row around them.
func (g *Graph) addUncorrelated(operator plan.Node, root *Root) (parts []*node) {
	if !plan.IsCorrelated(operator) {
		return []*node{g.add(operator, root)}
	}
	for _, child := range g.children(operator) {
		parts = append(parts, g.addUncorrelated(child, root)...)
	}
	return parts
}

// children are an operator's inputs as they were written.
func (g *Graph) children(operator plan.Node) []plan.Node {
	switch operator := operator.(type) {
	case *plan.WithCTE:
		return []plan.Node{operator.Query()}
	case *plan.Scan:
		if isCheckpoint(operator) {
			return []plan.Node{g.session.Analyzed(operator.Origin().Inputs[0])}
		}
	case *plan.Union:
		if g.unions[operator] == nil {
			g.unions[operator] = g.writtenInputs(operator)
		}
		return g.unions[operator]
	default:
	}
	return operator.Children()
}

// writtenInputs undoes the analyzer's making one union of a chain.
func (g *Graph) writtenInputs(union *plan.Union) (inputs []plan.Node) {
	origin := union.Origin()
	if len(union.Inputs) == 2 || origin == nil {
		return union.Inputs
	}
	for _, written := range expr.Map(origin.Inputs, g.session.Analyzed) {
		if written == nil {
			return union.Inputs
		}
		var list []*expr.Expr
		for place, wanted := range union.Output() {
			if frame.Is[frame.UnionByName](origin) {
				place = slices.IndexFunc(written.Output(), func(column *expr.Expr) bool {
					return g.session.Settings.SameName(column.Name, wanted.Name)
				})
			}
			value := expr.Null(wanted.Type)
			if place >= 0 {
				value = written.Output()[place]
			}
			if !value.Type.Equal(wanted.Type) && wanted.Type.IsNested() {
				return union.Inputs
			}
			value = function.Coerce(value, wanted.Type, expr.ModeOf(g.session.Settings))
			list = append(list, value.As(wanted.Name, g.session.NewID()))
		}
		inputs = append(inputs, plan.NewProject(written, list))
	}
	return inputs
}

func isCheckpoint(operator plan.Node) bool {
	return plan.Is[*plan.Scan](operator) && operator.Origin() != nil && frame.Is[frame.Checkpoint](operator.Origin())
}

// downstream marks, by id, a node and all whose plans have it.
func (g *Graph) downstream(first *node) []bool {
	marks := make([]bool, len(g.nodes))
	for _, n := range g.nodes[first.id:] {
		marks[n.id] = n == first ||
			!isCheckpoint(n.Node) && slices.ContainsFunc(n.inputs, func(input *node) bool { return marks[input.id] })
	}
	return marks
}

// Step finds one by its ID.
func (g *Graph) Step(id int) (*Step, error) {
	if id < 0 || id >= len(g.Steps) {
		return nil, fault.New(fault.MalformedInput, "steps.noStep", "id", id)
	}
	return g.Steps[id], nil
}

func (g *Graph) takeForgiven() (err error) {
	err, g.forgiven = g.forgiven, nil
	return err
}
