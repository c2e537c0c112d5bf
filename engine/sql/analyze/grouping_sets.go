package analyze

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Spark's ResolveGroupingAnalytics. An Expand copies each row once for each set of keys, with NULL for the keys that
// the set lacks and a number that tells the sets apart. One ordinary aggregate then computes all of them.
//
//	Aggregate [rollup(k)], [k, sum(x)]   =>   Aggregate [k, spark_grouping_id], [k, sum(x)]
//	                                          +- Expand [[x, k, 0], [x, null, 1]], [x, k, spark_grouping_id]

const groupingID = "spark_grouping_id"

// Limits on one GROUP BY. The first is Spark's.
const (
	maxGroupingKeys = 64
	maxGroupingSets = 4096
)

var errStrayGrouping = fault.New("UNSUPPORTED_GROUPING_EXPRESSION", "analyze.groupingWithoutSets")

var errTooManySets = fault.New(fault.LimitExceeded, "analyze.tooManyGroupingSets", "limit", maxGroupingSets)

func isGroupingSets(e *expr.Expr) bool { return e.Is("rollup", "cube", frame.GroupingSets) }
func isGroupingCall(e *expr.Expr) bool { return e.Is("grouping", "grouping_id") }

// setsOf lists the sets of keys that one element of a GROUP BY stands for.
func setsOf(e *expr.Expr) (sets [][]*expr.Expr, _ error) {
	switch {
	case e.Is("struct") && e.Traits == nil:
		return [][]*expr.Expr{e.Args}, nil
	case !isGroupingSets(e):
		return [][]*expr.Expr{{e}}, nil
	}
	parts, err := expr.TryMap(e.Args, setsOf)
	elements := slices.Concat(parts...)
	switch {
	case err != nil || e.Is(frame.GroupingSets):
		return elements, err
	case e.Is("rollup"):
		for kept := len(elements); kept >= 0; kept-- {
			sets = append(sets, slices.Concat(elements[:kept]...))
		}
		return sets, nil
	}
	return product(expr.Map(elements, func(keys []*expr.Expr) [][]*expr.Expr { return [][]*expr.Expr{keys, nil} }))
}

// product has a set for each way to take one from every list.
func product(lists [][][]*expr.Expr) ([][]*expr.Expr, error) {
	sets := [][]*expr.Expr{nil}
	for _, choices := range lists {
		if len(sets)*len(choices) > maxGroupingSets {
			return nil, errTooManySets
		}
		var longer [][]*expr.Expr
		for _, set := range sets {
			for _, choice := range choices {
				longer = append(longer, slices.Concat(set, choice))
			}
		}
		sets = longer
	}
	return sets, nil
}

func (a *Analyzer) groupingSets(input plan.Node, written, results []*expr.Expr) (plan.Node, error) {
	lists, err := expr.TryMap(written, setsOf)
	if err != nil {
		return nil, err
	}
	sets, err := product(lists)
	if err != nil {
		return nil, err
	}
	keys := expr.Unique(slices.Concat(slices.Concat(lists...)...))
	if len(keys) > maxGroupingKeys {
		return nil, fault.New("GROUPING_SIZE_LIMIT_EXCEEDED", "analyze.tooManyGroupingKeys", "limit", maxGroupingKeys)
	}
	for _, key := range keys {
		if err := checkRowWise(key, "GROUP_BY_AGGREGATE", "analyze.in.groupingKey"); err != nil {
			return nil, err
		}
	}
	expand := a.expand(input, keys, sets)
	g := groupsOf(expand)
	results, err = expr.TryMap(results, func(e *expr.Expr) (*expr.Expr, error) { return g.rewritten(e) })
	if err != nil {
		return nil, err
	}
	return a.groupedList(expand, expand.Columns[len(input.Output()):], results)
}

func (a *Analyzer) expand(input plan.Node, keys []*expr.Expr, sets [][]*expr.Expr) *plan.Expand {
	aliases := expr.Map(keys, func(key *expr.Expr) *expr.Expr {
		alias := key.As(key.String(), a.NewID())
		if key.Kind == expr.Column {
			alias.Name, alias.Path = key.Name, key.Path
		}
		return alias
	})
	expand := &plan.Expand{Unary: plan.Over(plan.NewProject(input, slices.Concat(input.Output(), aliases)))}
	expand.Columns = slices.Clone(input.Output())
	for i, alias := range aliases {
		isEverLeftOut := slices.ContainsFunc(sets, func(set []*expr.Expr) bool { return !keys[i].In(set) })
		nullable := alias.Nullable() || isEverLeftOut
		expand.Columns = append(expand.Columns, alias.Output().WithNullable(nullable).WithID(a.NewID()))
	}
	expand.Columns = append(expand.Columns, expr.NewColumn(table.Field{Name: groupingID, Type: table.LongType}, a.NewID()))
	seen, hasRepeats := map[int64]bool{}, false
	for _, set := range sets {
		projection, leftOut := slices.Clone(input.Output()), int64(0)
		for i, alias := range aliases {
			value := alias.Output()
			if leftOut <<= 1; !keys[i].In(set) {
				value, leftOut = expr.Null(alias.Type), leftOut|1
			}
			projection = append(projection, value)
		}
		hasRepeats, seen[leftOut] = hasRepeats || seen[leftOut], true
		expand.Projections = append(expand.Projections, append(projection, expr.NewLiteral(table.LongType, leftOut)))
	}
	if hasRepeats {
		// A set that is there twice gives its groups twice.
		position := expr.NewColumn(table.Field{Name: "_gen_grouping_pos", Type: table.IntType}, a.NewID())
		expand.Columns = append(expand.Columns, position)
		for i := range expand.Projections {
			expand.Projections[i] = append(expand.Projections[i], expr.Integer(int64(i)))
		}
	}
	return expand
}

// groups is what an aggregate's expressions are written over. Under grouping sets, that is not its own input.
type groups struct {
	input plan.Node
	// The rest is set only for grouping sets. keys are as they were written, and columns are what the Expand made of them.
	keys, columns []*expr.Expr
	id            *expr.Expr
}

// groupsOf takes an aggregate's input.
func groupsOf(input plan.Node) groups {
	expand, isExpand := input.(*plan.Expand)
	if !isExpand {
		return groups{input: input}
	}
	project := expand.Child.(*plan.Project)
	first, last := len(project.Child.Output()), len(project.List)
	keys := expr.Map(project.List[first:], (*expr.Expr).Unaliased)
	return groups{project.Child, keys, expand.Columns[first:last], expand.Columns[last]}
}

// rewritten reads the keys from the Expand, except within aggregates, which see the original values.
func (g groups) rewritten(e *expr.Expr) (_ *expr.Expr, err error) {
	if g.id == nil {
		return e, nil
	}
	var rewrite func(part *expr.Expr) *expr.Expr
	rewrite = func(part *expr.Expr) *expr.Expr {
		switch at := slices.IndexFunc(g.keys, part.Same); {
		case part.Kind == expr.Over:
			return part.WithArgs(append([]*expr.Expr{part.Args[0].MapArgs(rewrite)}, expr.Map(part.Args[1:], rewrite)...)...)
		case function.IsAggregate(part):
			return part
		case isGroupingCall(part):
			value, problem := g.groupingValue(part)
			err = cmp.Or(err, problem)
			return cmp.Or(value, part)
		case at >= 0:
			return g.columns[at]
		}
		return part.MapArgs(rewrite)
	}
	changed := rewrite(e)
	if e.Kind == expr.Column && changed != e {
		renamed := *changed
		renamed.Name, changed = e.Name, &renamed
	}
	return changed, err
}

// groupingValue reads grouping(k) and grouping_id() off the number of the set.
func (g groups) groupingValue(call *expr.Expr) (*expr.Expr, error) {
	if call.Is("grouping_id") {
		if len(call.Args) > 0 && !slices.EqualFunc(call.Args, g.keys, (*expr.Expr).Same) {
			return nil, fault.New("GROUPING_ID_COLUMN_MISMATCH", "analyze.groupingIdKeys")
		}
		return g.id, nil
	}
	at := slices.IndexFunc(g.keys, call.Args[0].Same)
	if at < 0 {
		return nil, fault.New("GROUPING_COLUMN_MISMATCH", "analyze.notGroupingKey", "expression", call.Args[0].SQL())
	}
	shifted := function.Call("shiftright", g.id, expr.Integer(int64(len(g.keys)-1-at)))
	bit := function.Call("&", shifted, expr.NewLiteral(table.LongType, int64(1)))
	return function.Resolve(bit.CastTo(table.ByteType), expr.ANSI)
}
