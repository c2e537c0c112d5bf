package lineage

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// dependsOnPlacement tells whether an operator's output can change with the order or the partitions of its input.
func dependsOnPlacement(node plan.Node) bool {
	return plan.Is[*plan.Window](node) || plan.Is[*plan.ZipWithIndex](node) || plan.Is[*plan.Aggregate](node) ||
		picksAmongRows(node) || !plan.IsDeterministic(node)
}

func picksAmongRows(node plan.Node) bool {
	unique, is := node.(*plan.Deduplicate)
	return is && !expr.All(node.Output(), expr.IDs(unique.Keys).Has)
}

// A replay takes rows through operators, and keeps their trail.
type replay struct {
	study *Study
	Rows
	trail trail
	// unsure has the columns whose values depend on placement. It is nil in a replay that trusts them.
	// Otherwise, a step that would remove rows on such grounds is skipped.
	unsure  expr.Set
	skipped string
}

func (r *replay) isUnsure(e *expr.Expr) bool {
	return r.unsure != nil && (!e.Deterministic() || e.Any(func(part *expr.Expr) bool {
		return part.Kind == expr.Over || part.Plays(expr.Aggregate) || part.Kind == expr.Column && r.unsure.Has(part)
	}))
}

func (r *replay) apply(node plan.Node) (err error) {
	cluster.Checkpoint(r.study.Request)
	for _, e := range plan.Expressions(node) {
		if e.Kind == expr.Alias && r.isUnsure(e) {
			r.unsure[e.ID] = true
		}
	}
	switch node := node.(type) {
	case *plan.Project:
		r.Batch, err = r.Eval(node.List...)
	case *plan.Filter:
		err = r.filter(node)
	case *plan.ZipWithIndex:
		if r.Batch = r.Beside(function.CountFrom(0, r.Batch.Rows)); r.unsure != nil {
			r.unsure[node.Columns[len(node.Columns)-1].ID] = true
		}
	case *plan.Generate, *plan.Window:
		input, _ := r.tagged(0, table.Sequence(0, r.Batch.Rows))
		var from []int32
		inputRows := r.Batch.Rows
		from, err = r.run(plan.WithChildren(node, input), len(r.Refs))
		r.trail = append(r.trail, taking(from, inputRows, "explode"))
	case *plan.Aggregate:
		err = r.group(node, node.Keys)
	case *plan.Deduplicate:
		err = r.group(node, node.Keys)
	default:
	}
	r.Refs = node.Output()
	return err
}

// run replaces the rows with a plan's, and takes out the tags, which are at the given place.
func (r *replay) run(node plan.Node, tagPlace int) ([]int32, error) {
	_, rows, err := r.study.runAlone(node, exec.Options{})
	if err != nil {
		return nil, err
	}
	r.Batch = table.Batch{Columns: slices.Concat(rows.Columns[:tagPlace], rows.Columns[tagPlace+1:]), Rows: rows.Rows}
	return table.Values[int32](rows.Columns[tagPlace]), nil
}

func (r *replay) keep(rows []int32, step string) {
	r.trail, r.Batch = append(r.trail, taking(rows, r.Batch.Rows, step)), r.Take(rows)
}

func (r *replay) filter(node *plan.Filter) error {
	step := "dropna"
	if where, is := node.Origin().Call.(frame.Where); is {
		step = "the filter " + Text(where.Condition.Unaliased())
	}
	if r.isUnsure(node.Condition) {
		r.skipped = step
		return nil
	}
	rows, all, err := function.NewEvaluator(r.Refs, 0).Select(node.Condition, r.Batch)
	if err == nil && !all {
		r.keep(rows, step)
	}
	return err
}

func (r *replay) group(node plan.Node, by []*expr.Expr) error {
	keys, err := r.Eval(by...)
	if err != nil {
		return err
	}
	groups, firsts := exec.Group(keys)
	switch {
	case picksAmongRows(node) && r.unsure != nil:
		r.skipped = "dropDuplicates"
	case picksAmongRows(node):
		r.keep(firsts, "dropDuplicates")
	case plan.Is[*plan.Deduplicate](node):
		r.trail, r.Batch = append(r.trail, merging(groups, len(firsts))), r.Take(firsts)
	default:
		return r.aggregate(node.(*plan.Aggregate), groups)
	}
	return nil
}

func (r *replay) aggregate(node *plan.Aggregate, groups []int32) error {
	input, tag := r.tagged(0, groups)
	tags, err := r.run(plan.Edit(node, func(n *plan.Aggregate) {
		if n.Child = input; len(n.Keys) == 0 {
			tag = expr.Integer(0).As(tag.Name, tag.ID)
		} else {
			n.Keys = append(slices.Clip(n.Keys), tag)
		}
		n.Results = append(slices.Clip(n.Results), tag)
	}), len(node.Results))
	r.trail = append(r.trail, merging(groups, len(tags)), taking(tags, len(tags), ""))
	return err
}

// reconcile finds the trail from some rows, through operators, to the rows that those really gave.
// It reports whether each replayed row is a real one, and each real one was replayed.
func (r replay) reconcile(nodes []plan.Node, actual table.Batch) (_ trail, complete bool, _ error) {
	for _, node := range nodes {
		if err := r.apply(node); err != nil {
			return nil, false, err
		}
	}
	var places []int
	for place, column := range r.Refs {
		if !r.unsure.Has(column) {
			places = append(places, place)
		}
	}
	twins, complete := pair(r.Pick(places), actual.Pick(places))
	return append(r.trail, taking(twins, r.Batch.Rows, r.skipped)), complete, nil
}

// pair gives each actual row a replayed row with the same values, or NoRow: the k-th of equal rows gets the k-th.
// It groups by one column at a time, until those so far tell all rows apart.
func pair(replayed, actual table.Batch) (twins []int32, complete bool) {
	count := replayed.Rows
	if twins = table.Sequence(0, count); actual.Rows == count && agree(replayed.Columns, actual.Columns, twins) {
		return twins, true
	}
	groups, groupCount := make([]int32, count+actual.Rows), 1
	for place := range replayed.Columns {
		keys := Stack(replayed.Pick([]int{place}), actual.Pick([]int{place}))
		if groupCount > 1 {
			keys = keys.Beside(table.NewColumn(table.IntType, groups, nil))
		}
		var firsts []int32
		groups, firsts = exec.Group(keys)
		if groupCount = len(firsts); groupCount == count && actual.Rows == count {
			if twins, complete = deal(groups, count, groupCount); complete && agree(replayed.Columns[place+1:], actual.Columns[place+1:], twins) {
				return twins, true
			}
		}
	}
	return deal(groups, count, groupCount)
}

func agree(replayed, actual []*table.Column, twins []int32) bool {
	compare := table.NewRowComparer(replayed, actual)
	for row, twin := range twins {
		if compare(twin, int32(row)) != 0 {
			return false
		}
	}
	return true
}

// deal takes the groups of the replayed rows and then of the actual ones.
func deal(groups []int32, replayed, groupCount int) (twins []int32, complete bool) {
	members, dealt := bucketsOf(groups[:replayed], groupCount), make([]int32, groupCount)
	twins = make([]int32, len(groups)-replayed)
	complete = len(twins) == replayed
	for row, group := range groups[replayed:] {
		if equals := members.at(group); int(dealt[group]) < len(equals) {
			twins[row] = equals[dealt[group]]
			dealt[group]++
		} else {
			twins[row], complete = table.NoRow, false
		}
	}
	return twins, complete
}
