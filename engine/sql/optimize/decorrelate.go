package optimize

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// decorrelator is Spark's DecorrelateInnerQuery. It rewrites a subquery so that it computes its rows for all outer rows
// at once, and gives the terms that match those rows with the outer ones.
//
// Where it can, it lifts a term with an outer column out of the plan, and carries the term's inner columns to the top:
//
//	Aggregate [max(y)]                  =>   Aggregate [b.k], [max(y), b.k]      joined on b.k = a.k
//	+- Filter (b.k = outer(a.k))             +- b
//
// Only an equality can pass an aggregate that way. For anything else the subquery is joined with the distinct outer
// values, its domain, and reads those in place of the outer columns:
//
//	Aggregate [max(y)]                  =>   Aggregate [k'], [max(y), k']        joined on k' <=> a.k
//	+- Filter (b.k < outer(a.k))             +- Filter (b.k < k')
//	                                            +- DomainJoin [k']
type decorrelator struct {
	*optimizer
	// outer has the subquery's outer values, which are still columns.
	outer []*expr.Expr
	// handlesCountBug makes an aggregate without keys give a row for an outer value that has no inner rows.
	handlesCountBug bool
}

// correlation is what the operators above ask of a plan.
type correlation struct {
	// needed has the outer columns that they read, for which the plan must offer columns of its own.
	needed []*expr.Expr
	// isAggregated keeps in all terms but equalities. Under a set operation every term stays in.
	isAggregated, isUnderSet bool
}

// decorrelated is a plan without outer columns.
type decorrelated struct {
	plan  plan.Node
	terms []*expr.Expr
	// inner has, by the id of an outer column, the plan's own column with that value.
	inner map[int]*expr.Expr
}

func hasOuter(e *expr.Expr) bool { return e.Has(expr.Outer) }

// needing adds the outer columns of some expressions, and takes out those that an equality already offers.
func (c correlation) needing(list []*expr.Expr, offered map[int]*expr.Expr) correlation {
	all := expr.Unique(slices.Concat(c.needed, expr.Parts(list, expr.OfKind(expr.Outer))))
	c.needed = expr.Keep(all, func(column *expr.Expr) bool { return offered[column.ID] == nil })
	return c
}

func (c correlation) aggregated() correlation {
	c.isAggregated = true
	return c
}

// bound puts the plan's own columns in place of outer ones.
func (d decorrelated) bound(e *expr.Expr) *expr.Expr {
	return e.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Kind != expr.Outer {
			return nil
		}
		return d.inner[part.ID]
	})
}

// missing lists the columns that the terms read, and a select list lacks.
func (d decorrelated) missing(list []*expr.Expr) []*expr.Expr {
	_, missing := expr.Split(expr.Columns(d.terms...), expr.IDs(list).Has)
	return missing
}

// inSetOrder is the order in which Spark lists a set of columns.
func inSetOrder(columns []*expr.Expr) []*expr.Expr {
	return table.Sorted(columns, func(a, b *expr.Expr) int { return cmp.Or(strings.Compare(a.Name, b.Name), a.ID-b.ID) })
}

func (d decorrelated) with(node plan.Node) decorrelated {
	d.plan = node
	return d
}

func (d decorrelator) decorrelate(node plan.Node, c correlation) decorrelated {
	if !plan.IsCorrelated(node) {
		return d.withDomain(node, c.needed)
	}
	if input, count := plan.AsLimit(node); input != nil {
		return d.limit(input, count, c)
	}
	switch node := node.(type) {
	case *plan.Filter:
		return d.filter(node, c)
	case *plan.Project:
		below := d.decorrelate(node.Child, c.needing(node.List, nil))
		list := expr.Map(node.List, below.bound)
		return below.with(plan.WithChildren(node.WithList(append(list, below.missing(list)...)), below.plan))
	case *plan.Aggregate:
		return d.aggregate(node, c)
	case *plan.Window:
		below := d.decorrelate(node.Child, c.aggregated())
		return below.with(plan.Edit(node, func(w *plan.Window) { w.Child, w.Correlated = below.plan, below.missing(nil) }))
	case *plan.Offset:
		return d.limit(node, -1, c)
	case *plan.Join:
		return d.join(node, c)
	case *plan.Union, *plan.SetOperation:
		return d.setOperation(node, c)
	case *plan.Distinct:
		c = c.aggregated()
	default:
	}
	below := d.decorrelate(node.Children()[0], c.needing(plan.Expressions(node), nil))
	return below.with(plan.WithChildren(plan.MapExpressions(node, below.bound), below.plan))
}

// withDomain offers outer columns above a plan that has none.
func (d decorrelator) withDomain(node plan.Node, needed []*expr.Expr) decorrelated {
	if len(needed) == 0 {
		return decorrelated{plan: node, inner: map[int]*expr.Expr{}}
	}
	return d.domainJoin(&plan.DomainJoin{Unary: plan.Over(node), Type: plan.Inner}, needed)
}

func (d decorrelator) domainJoin(join *plan.DomainJoin, needed []*expr.Expr) decorrelated {
	result := decorrelated{plan: join, inner: map[int]*expr.Expr{}}
	for _, outer := range inSetOrder(needed) {
		column := outer.WithKind(expr.Column).WithID(d.newID())
		join.Columns = append(join.Columns, column)
		join.Places = append(join.Places, slices.IndexFunc(d.outer, func(e *expr.Expr) bool { return e.ID == outer.ID }))
		if result.inner[outer.ID] = column; function.HoldsMap(outer) {
			d.fail(fault.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_REFERENCE_DATA_TYPE",
				"optimize.outerMap", "column", outer.Name))
			continue
		}
		result.terms = append(result.terms, function.Call("<=>", column, outer))
	}
	return result
}

// equivalences has, by the id of an outer column, the inner column that a term sets equal to it.
func equivalences(terms []*expr.Expr) map[int]*expr.Expr {
	equal := map[int]*expr.Expr{}
	for _, term := range terms {
		for i := 0; i < 2 && term.Is("=", "<=>"); i++ {
			if term.Args[i].Kind == expr.Outer && isColumn(term.Args[1-i]) {
				equal[term.Args[i].ID] = term.Args[1-i]
			}
		}
	}
	return equal
}

// canPullUpOverAggregate is true of a term that picks one group for each outer row, once its column is a key.
func canPullUpOverAggregate(term *expr.Expr) bool {
	for i := 0; i < 2 && term.Is("=", "<=>"); i++ {
		if isColumn(term.Args[i]) {
			return !term.Args[1-i].Has(expr.Column)
		}
	}
	return !term.Has(expr.Column)
}

func (d decorrelator) filter(filter *plan.Filter, c correlation) decorrelated {
	lifted, own := expr.Split(filter.Condition.Conjuncts(), hasOuter)
	var staying []*expr.Expr
	if c.isUnderSet {
		lifted, staying = nil, lifted
	} else if c.isAggregated {
		lifted, staying = expr.Split(lifted, canPullUpOverAggregate)
	}
	equal := equivalences(lifted)
	below := d.decorrelate(filter.Child, c.needing(staying, equal))
	maps.Copy(below.inner, equal)
	below.terms = slices.Concat(below.terms, lifted)
	terms := append(expr.Map(staying, below.bound), own...)
	return below.with(plan.Claim(plan.Filtered(below.plan, terms...), filter.Origin()))
}

func (d decorrelator) aggregate(node *plan.Aggregate, c correlation) decorrelated {
	below := d.decorrelate(node.Child, c.needing(plan.Expressions(node), nil).aggregated())
	added := below.missing(node.Results)
	grouped := plan.Edit(plan.MapExpressions(node, below.bound).(*plan.Aggregate), func(a *plan.Aggregate) {
		a.Child, a.Keys, a.Results = below.plan, slices.Concat(a.Keys, added), slices.Concat(a.Results, added)
	})
	if len(node.Keys) > 0 || !d.handlesCountBug {
		return below.with(grouped)
	}
	// An outer value with no inner rows has no group. A left join with the domain gives it one, which lacks the mark.
	mark := expr.Bool(true).As(alwaysTrue, d.newID())
	results, list := slices.Clone(grouped.Results), make([]*expr.Expr, len(node.Results))
	for i, result := range results[:len(list)] {
		list[i] = result.Output().WithNullable(true)
		if empty := overNoRows(result); !empty.IsNull() {
			results[i] = result.WithID(d.newID())
			list[i] = unlessMarked(mark, empty, results[i]).As(result.Name, result.ID)
		}
	}
	join := &plan.DomainJoin{Unary: plan.Over(grouped.WithResults(append(results, mark))), Type: plan.LeftOuter}
	result := d.domainJoin(join, expr.Unique(expr.Parts(below.terms, expr.OfKind(expr.Outer))))
	join.Condition = function.And(expr.Map(below.terms, result.bound)...)
	return result.with(plan.NewProject(join, slices.Concat(list, join.Columns)))
}

// limit keeps the rows of each outer value between two row numbers. A count below 0 means no limit.
func (d decorrelator) limit(input plan.Node, count int, c correlation) decorrelated {
	skipped, order := 0, []*expr.Expr(nil)
	if offset, isOffset := input.(*plan.Offset); isOffset {
		input, skipped = offset.Child, offset.Count
	}
	if sort, isSort := input.(*plan.Sort); isSort {
		input, order = sort.Child, sort.Keys
	}
	below := d.decorrelate(input, c.aggregated())
	var partition []*expr.Expr
	for _, outer := range plan.OuterColumns(input) {
		if column := below.inner[outer.ID]; column != nil {
			partition = append(partition, column)
		}
	}
	if partition == nil {
		return below.with(cut(below.plan, order, skipped, count))
	}
	args := slices.Concat([]*expr.Expr{function.Call("row_number")}, partition, order)
	upToRow := &expr.Frame{ByRows: true, Lower: expr.UnboundedPreceding}
	number := (&expr.Expr{Kind: expr.Over, Type: table.IntType, Args: args, Frame: upToRow}).As("rn", d.newID())
	var bounds []*expr.Expr
	if skipped > 0 || count < 0 {
		bounds = append(bounds, function.Call(">", number.Output(), expr.Integer(int64(skipped))))
	}
	if count >= 0 {
		bounds = append(bounds, function.Call("<=", number.Output(), expr.Integer(int64(skipped+count))))
	}
	numbered := &plan.Window{Unary: plan.Over(below.plan), Functions: []*expr.Expr{number}}
	return below.with(plan.NewProject(plan.Filtered(numbered, bounds...), below.plan.Output()))
}

// cut limits all rows together. Spark does so when no inner column stands for an outer one, and then forgets the order
// under a limit, though not under an offset alone.
func cut(node plan.Node, order []*expr.Expr, skipped, count int) plan.Node {
	if count < 0 && order != nil {
		node = &plan.Sort{Unary: plan.Over(node), Keys: order, Global: true}
	}
	if skipped > 0 {
		node = &plan.Offset{Unary: plan.Over(node), Count: skipped}
	}
	if count < 0 {
		return node
	}
	return plan.NewLimit(node, count)
}

func (d decorrelator) join(join *plan.Join, c correlation) decorrelated {
	correlated, own := expr.Split(join.Condition.Conjuncts(), hasOuter)
	lifted, staying := []*expr.Expr(nil), correlated
	if join.Type == plan.Inner && !c.isUnderSet {
		lifted, staying = expr.Split(correlated, canPullUpOverAggregate)
	}
	equal := equivalences(lifted)
	c = c.needing(correlated, equal)
	var descends [2]bool
	for _, side := range plan.Sides {
		isFiltered := side == plan.Left && join.Type.IsSemiOrAnti()
		descends[side] = isFiltered || join.Type.KeepsUnmatched(side) || plan.IsCorrelated(join.Sides[side])
	}
	// If only the condition reads outer columns, the left side brings them.
	descends[plan.Left] = descends[plan.Left] || !descends[plan.Right] && (staying != nil || c.needed != nil)
	result, sides := decorrelated{inner: map[int]*expr.Expr{}}, join.Sides
	for _, side := range plan.Sides {
		if !descends[side] {
			continue
		}
		below := d.decorrelate(sides[side], c)
		for _, id := range table.Ascending(slices.Collect(maps.Keys(below.inner))) {
			if twin := result.inner[id]; twin != nil {
				own = append(own, function.Call("<=>", twin, below.inner[id]))
			}
		}
		maps.Copy(result.inner, below.inner)
		sides[side], result.terms = below.plan, append(result.terms, below.terms...)
	}
	maps.Copy(result.inner, equal)
	result.terms = append(result.terms, lifted...)
	condition := function.And(append(expr.Map(correlated, result.bound), own...)...)
	return result.with(plan.WithChildren(join.WithCondition(condition), sides[:]...))
}

// setOperation gives every input the same domain, in columns after its own.
func (d decorrelator) setOperation(node plan.Node, c correlation) (first decorrelated) {
	outer := expr.Map(plan.OuterColumns(node), func(e *expr.Expr) *expr.Expr { return e.WithKind(expr.Outer) })
	c = c.needing(outer, nil)
	c.isUnderSet = true
	changed := plan.MapChildren(node, func(input plan.Node) plan.Node {
		below := d.decorrelate(input, c)
		if first.plan == nil {
			first = below
		}
		return plan.NewProject(below.plan, slices.Concat(input.Output(), expr.Map(c.needed, below.bound)))
	})
	return first.with(changed)
}
