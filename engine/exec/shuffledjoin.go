package exec

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// input is one side of one task of a shuffled join.
type input struct {
	read      reader
	columns   []*expr.Expr
	evaluator *function.Evaluator
	// sorter is set when the join is to carry out the Sort below it. All its tasks use it in turn.
	sorter *sorter
}

func (in input) types() []table.Type { return expr.Types(in.columns) }

func (in input) keyed(unit int, keys []*expr.Expr) (_, _ table.Batch, _ error) {
	return keyed(in.read, unit, in.columns, in.evaluator, keys)
}

// shufflesUnder lists the shuffles whose partitions flow, one for one, into a node's.
func shufflesUnder(node physical.Node) (nodes []physical.Node) {
	switch node := node.(type) {
	case *physical.ShuffleExchange, *physical.ShuffleRead:
		return []physical.Node{node}
	case *physical.Join:
		if node.IsBroadcast() {
			return shufflesUnder(node.Streamed())
		}
	case *physical.TakeOrderedAndProject, *physical.CollectLimit, *physical.Coalesce:
		return nil
	default:
	}
	for _, child := range node.Children() {
		nodes = append(nodes, shufflesUnder(child)...)
	}
	return nodes
}

// layOutUnder makes the tasks of a node's children agree in their workers and units, unless a node above has.
func (r *run) layOutUnder(node physical.Node) {
	if shuffles := shufflesUnder(node); shuffles != nil && r.layouts[shuffles[0].ID()] == nil {
		r.layOut(shuffles)
	}
}

// alignedTasks gives those of one of a node's children, which it reads side by side. A table's own partitions follow
// no layout, so then each child runs first, and its partitions go whole to the same workers.
func (r *run) alignedTasks(node, child physical.Node) ([]task, error) {
	if !physical.ReadsHashedTable(node) {
		return r.tasks(child)
	}
	held, err := r.hold(child)
	if err != nil {
		return nil, err
	}
	return r.merged(held, len(held.maps))
}

// shuffledJoin pairs each partition of one side with the same partition of the other.
func (r *run) shuffledJoin(node *physical.Join) ([]task, error) {
	r.layOutUnder(node)
	var sides [2][]task
	var sorters [2]*sorter
	for side, child := range node.Sides {
		// The merge sorts row numbers in place of rows, which spares one copy of every column.
		if sort, isSort := child.(*physical.Sort); isSort && sort.Logical() == node.Logical() {
			child, sorters[side] = sort.Child, &sorter{}
		}
		var err error
		if sides[side], err = r.alignedTasks(node, child); err != nil {
			return nil, err
		}
	}
	joinUnit := mergePartition
	if node.Strategy == physical.ShuffledHashJoin {
		joinUnit = hashPartition
	}
	columns := expr.Map(node.Children(), physical.Node.Output)
	return wrap(sides[plan.Left], func(index int, left reader) reader {
		var inputs [2]input
		for side, read := range []reader{left, sides[plan.Right][index].open()} {
			inputs[side] = input{read, columns[side], function.NewEvaluator(columns[side], index), sorters[side]}
		}
		j := r.newJoiner(node)
		return func(unit int, out emit) error { return joinUnit(j, inputs, unit, out) }
	}), nil
}
