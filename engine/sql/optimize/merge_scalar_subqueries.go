package optimize

import (
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// mergeScalarSubqueries computes in one pass the scalar subqueries that aggregate the same rows.
//
//	(SELECT min(y) FROM b), (SELECT max(y) FROM b)
//	=>
//	(SELECT named_struct(min(y), max(y)) FROM b).min(y), and the same subquery's max(y)
func (o *optimizer) mergeScalarSubqueries(root plan.Node) plan.Node {
	isScalar := func(e *expr.Expr) bool { return e.IsSubquery(expr.ScalarSubquery) }
	if o.kept != nil || !plan.Computes(root, isScalar) {
		return root
	}
	var merged []*mergedSubquery
	uses := map[*expr.Query]subqueryUse{}
	plan.Up(root, func(node plan.Node) plan.Node {
		for _, e := range expr.Keep(plan.Subqueries(node), isScalar) {
			if e.Deterministic() {
				uses[e.Query] = addSubquery(&merged, plan.Of(e))
			}
		}
		return node
	})
	return transformUp(func(node plan.Node) plan.Node {
		return plan.MapSubqueries(node, func(e *expr.Expr) *expr.Expr {
			use := uses[e.Query]
			if use.mergedSubquery == nil || len(use.rows.Output()) == 1 {
				return e
			}
			if use.packed == nil {
				value := function.NamedStruct(use.rows.Output()).As("mergedValue", o.newID())
				use.packed = plan.ClaimAll(plan.NewProject(use.rows, []*expr.Expr{value}), originOf(e))
			}
			whole := e.WithPlan(use.packed)
			whole.Type = use.packed.Output()[0].Type
			return function.Call("getitem", whole, expr.Text(use.column.Name))
		})
	})(root)
}

// mergedSubquery has a column for each subquery in it, and packed has them as one struct.
type mergedSubquery struct{ rows, packed plan.Node }

type subqueryUse struct {
	*mergedSubquery
	column *expr.Expr
}

func addSubquery(merged *[]*mergedSubquery, rows plan.Node) subqueryUse {
	for _, known := range *merged {
		both, columns := mergePlans(rows, known.rows)
		// A field is picked by its name, so no two may share one.
		if both != nil && !repeatsNames(both.Output()) {
			known.rows = both
			return subqueryUse{known, columns[rows.Output()[0].ID]}
		}
	}
	*merged = append(*merged, &mergedSubquery{rows: rows})
	return subqueryUse{(*merged)[len(*merged)-1], rows.Output()[0]}
}

func repeatsNames(columns []*expr.Expr) bool {
	names := table.Ascending(expr.Map(columns, func(column *expr.Expr) string { return strings.ToLower(column.Name) }))
	return len(slices.Compact(names)) < len(columns)
}

// mergePlans widens a known plan to have the columns of a new one too, and says by id where those are.
// It gives nil if the two do not have the same rows.
func mergePlans(added, known plan.Node) (_ plan.Node, columns map[int]*expr.Expr) {
	if plan.Signature(added) == plan.Signature(known) {
		return known, expr.Pair(added.Output(), known.Output())
	}
	if plan.Is[*plan.Project](added) || plan.Is[*plan.Project](known) {
		a, k := asProject(added), asProject(known)
		below, columns := mergePlans(a.Child, k.Child)
		if below == nil {
			return nil, nil
		}
		list, columns := mergeLists(a.List, columns, k.List)
		return plan.NewProject(below, list), columns
	}
	if !canMerge(added, known) {
		return nil, nil
	}
	children, columns := slices.Clone(known.Children()), map[int]*expr.Expr{}
	for i, child := range added.Children() {
		var own map[int]*expr.Expr
		if children[i], own = mergePlans(child, children[i]); children[i] == nil {
			return nil, nil
		}
		maps.Copy(columns, own)
	}
	isSame := func(a, k []*expr.Expr) bool {
		return slices.EqualFunc(expr.SubstituteAll(a, columns), k, (*expr.Expr).Same)
	}
	a, isAggregate := added.(*plan.Aggregate)
	if !isAggregate && isSame(plan.Expressions(added), plan.Expressions(known)) {
		return plan.WithChildren(known, children...), columns
	} else if !isAggregate || !isSame(a.Keys, known.(*plan.Aggregate).Keys) {
		return nil, nil
	}
	k := known.(*plan.Aggregate)
	results, columns := mergeLists(a.Results, columns, k.Results)
	return plan.WithChildren(k.WithResults(results), children...), columns
}

func asProject(node plan.Node) *plan.Project {
	if project, isProject := node.(*plan.Project); isProject {
		return project
	}
	return plan.NewProject(node, node.Output())
}

// canMerge wants the same operator. Two aggregates must also be planned alike, so that neither gets slower.
func canMerge(added, known plan.Node) bool {
	switch added := added.(type) {
	case *plan.Filter:
		return plan.Is[*plan.Filter](known)
	case *plan.Join:
		join, isJoin := known.(*plan.Join)
		return isJoin && join.Type == added.Type && join.Hints == added.Hints && join.Type != plan.Existence
	case *plan.Aggregate:
		aggregate, isAggregate := known.(*plan.Aggregate)
		return isAggregate && groupingMethod(added) == groupingMethod(aggregate)
	default:
		return false
	}
}

func groupingMethod(aggregate *plan.Aggregate) function.GroupingMethod {
	return function.GroupingMethodOf(aggregate.Keys, expr.Parts(aggregate.Results, function.IsAggregate))
}

func mergeLists(added []*expr.Expr, inputs map[int]*expr.Expr, known []*expr.Expr) ([]*expr.Expr, map[int]*expr.Expr) {
	list, columns := slices.Clone(known), map[int]*expr.Expr{}
	for _, item := range added {
		mapped := item.Substitute(inputs)
		at := slices.IndexFunc(list, func(e *expr.Expr) bool { return e.Unaliased().Same(mapped.Unaliased()) })
		if at < 0 {
			at, list = len(list), append(list, mapped)
		}
		columns[item.ID] = list[at].Output()
	}
	return list, columns
}
