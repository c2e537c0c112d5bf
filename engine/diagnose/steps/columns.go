package steps

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// column is some rows of the values that an earlier operator made.
type column struct {
	source *source
	place  int
	route  *route
}

// source computes columns when one of them is first read.
type source struct {
	compute func() (table.Batch, error)
	// computeSome, if set, gives a few rows without the others.
	computeSome func(rows []int32) (table.Batch, error)
	isDone      bool
	rows        table.Batch
	err         error
	forgiven    error
}

// route picks the rows of a source, hop by hop. The columns of one table share theirs, and nil picks all.
type route struct {
	before *route
	hop    []int32
	whole  []int32
}

func (r *route) rows() []int32 {
	if r.before == nil {
		return r.hop
	}
	if r.whole == nil {
		r.whole = through(r.before.rows(), r.hop)
	}
	return r.whole
}

// lookUp gives the source's rows for some. For a few, it does not put the whole route together.
func (r *route) lookUp(rows []int32) []int32 {
	switch {
	case r == nil:
		return rows
	case r.whole == nil && len(rows) < len(r.hop)/fewOutOf:
		return r.before.lookUp(through(r.hop, rows))
	}
	return through(r.rows(), rows)
}

// fewOutOf says how small a share of all rows is worth computing by itself.
const fewOutOf = 8

// through looks up each of some rows in a list.
func through(list, rows []int32) []int32 {
	found := make([]int32, len(rows))
	for i, row := range rows {
		if found[i] = table.NoRow; row != table.NoRow {
			found[i] = list[row]
		}
	}
	return found
}

// lazily gives the columns of a source.
func lazily(count int, compute func() (table.Batch, error)) []column {
	made, columns := &source{compute: compute}, make([]column, count)
	for place := range columns {
		columns[place] = column{source: made, place: place}
	}
	return columns
}

func held(rows table.Batch) []column {
	columns := lazily(len(rows.Columns), nil)
	for _, c := range columns {
		c.source.isDone, c.source.rows = true, rows
	}
	return columns
}

// routed takes some rows of each column. A nil hop takes all.
func routed(columns []column, hop []int32) []column {
	if hop == nil {
		return columns
	}
	longer := map[*route]*route{}
	taken := make([]column, len(columns))
	for i, c := range columns {
		if longer[c.route] == nil {
			longer[c.route] = &route{before: c.route, hop: hop}
		}
		taken[i] = column{c.source, c.place, longer[c.route]}
	}
	return taken
}

// values gives some rows of a column, or with nil all.
func (g *Graph) values(c column, rows []int32) (*table.Column, error) {
	made := c.source
	if rows != nil {
		rows = c.route.lookUp(rows)
	} else if c.route != nil {
		rows = c.route.rows()
	}
	if !made.isDone && made.computeSome != nil && rows != nil && !table.HasNoRow(rows) {
		if some, err := made.computeSome(rows); err == nil && some.Columns != nil {
			return some.Columns[c.place], nil
		}
	}
	if !made.isDone {
		earlier := g.takeForgiven()
		made.rows, made.err = made.compute()
		made.isDone, made.compute, made.forgiven, g.forgiven = true, nil, g.forgiven, earlier
	}
	if g.forgiven = cmp.Or(g.forgiven, made.forgiven); made.err != nil {
		return nil, made.err
	}
	if rows == nil {
		return made.rows.Columns[c.place], nil
	}
	return made.rows.Columns[c.place].Take(rows), nil
}

// batch gives some rows of a node, or with nil all, in the columns at some places.
func (g *Graph) batch(n *node, places []int, rows []int32) (_ table.Batch, err error) {
	taken := table.Batch{Rows: n.rows}
	if rows != nil {
		taken.Rows = len(rows)
	}
	taken.Columns, err = expr.TryMap(places, func(place int) (*table.Column, error) {
		return g.values(n.columns[place], rows)
	})
	return taken, err
}

func placesWhere(columns []*expr.Expr, test func(*expr.Expr) bool) (places []int) {
	for place, column := range columns {
		if test(column) {
			places = append(places, place)
		}
	}
	return places
}

func everyPlace(n *node) []int {
	return placesWhere(n.Output(), func(*expr.Expr) bool { return true })
}

// input gives the columns that a node's only input has for some expressions, under the ids by which those read them.
func (g *Graph) input(n *node, list []*expr.Expr, rows []int32) (lineage.Rows, error) {
	refs, needed := n.Children()[0].Output(), expr.References(list...)
	hasSubquery := expr.AnyIn(list, expr.OfKind(expr.Subquery))
	places := placesWhere(refs, func(column *expr.Expr) bool { return hasSubquery || needed.Has(column) })
	batch, err := g.batch(n.inputs[0], places, rows)
	return lineage.Rows{Refs: expr.Map(places, func(place int) *expr.Expr { return refs[place] }), Batch: batch}, err
}

// forgivingly tries an operator as it is, and then with NULL for its errors: the rows that the job gives it as written
// may be more than those that the optimiser lets reach it.
func forgivingly[T any](g *Graph, operator plan.Node, try func(plan.Node) (T, error)) (T, error) {
	answer, err := try(operator)
	if err == nil || fault.From(err).Condition == fault.LimitExceeded {
		return answer, err
	}
	forgiving := lineage.Forgiving(operator)
	if forgiving == operator {
		return answer, err
	}
	g.forgiven = cmp.Or(g.forgiven, err)
	return try(forgiving)
}

// alone runs a plan of kept rows.
func (g *Graph) alone(n *node, operator plan.Node) (table.Batch, error) {
	defer g.session.Return(n.root.Snapshot)()
	return lineage.RunAlone(g.Worker.Link, g.session.Analyzer, operator)
}

// evalSome computes an expression for a few rows, if the columns that it reads are at hand. Otherwise it gives none.
func (g *Graph) evalSome(n *node, e *expr.Expr, rows []int32) (table.Batch, error) {
	isWaiting := func(place int) bool { return !n.inputs[0].columns[place].source.isDone }
	read := placesWhere(n.Children()[0].Output(), expr.References(e).Has)
	if len(rows) > n.rows/fewOutOf || e.Has(expr.Subquery) || slices.ContainsFunc(read, isWaiting) {
		return table.Batch{}, nil
	}
	in, err := g.input(n, []*expr.Expr{e}, rows)
	if err != nil {
		return table.Batch{}, err
	}
	return in.Eval(e)
}

// eval computes expressions for each row of a node's only input.
func (g *Graph) eval(n *node, list ...*expr.Expr) (table.Batch, error) {
	in, err := g.input(n, list, nil)
	if err != nil {
		return table.Batch{}, err
	}
	return forgivingly(g, plan.NewProject(n.Children()[0], list), func(operator plan.Node) (table.Batch, error) {
		list := plan.Expressions(operator)
		if !expr.AnyIn(list, expr.OfKind(expr.Subquery)) {
			return in.Eval(list...)
		}
		tagged, tag := in.Tagged(table.Sequence(0, in.Rows))
		named := expr.Map(list, func(e *expr.Expr) *expr.Expr { return e.Unaliased().As("value", g.session.NewID()) })
		return g.inOrderOfTags(n, plan.NewProject(tagged, append(named, tag)))
	})
}

// inOrderOfTags runs a plan whose last column numbers its rows.
func (g *Graph) inOrderOfTags(n *node, operator plan.Node) (table.Batch, error) {
	rows, err := g.alone(n, operator)
	if err != nil {
		return rows, err
	}
	rows, tags := withoutTags(rows, len(rows.Columns)-1)
	return rows.Take(inverse(tags, len(tags))), nil
}

func withoutTags(rows table.Batch, place int) (_ table.Batch, tags []int32) {
	others := slices.Delete(slices.Clone(rows.Columns), place, place+1)
	return table.Batch{Columns: others, Rows: rows.Rows}, append([]int32{}, table.Values[int32](rows.Columns[place])...)
}

// inverse gives the place of each number in a list, or NoRow.
func inverse(numbers []int32, count int) []int32 {
	places := slices.Repeat([]int32{table.NoRow}, count)
	for place, number := range numbers {
		if number != table.NoRow {
			places[number] = int32(place)
		}
	}
	return places
}
