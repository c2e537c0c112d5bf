package physical

import (
	"cmp"
	"fmt"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Plan is a query's operators.
type Plan struct {
	Root       Node
	IsAdaptive bool
	// Final is what Root had become when it had run, or nil.
	Final Node
}

// After is the same plan once it has run.
func (p *Plan) After(final Node) *Plan { return &Plan{p.Root, p.IsAdaptive, final} }

// Planner makes the physical plan of one query. It is Spark's SparkPlanner and the preparations that follow it.
type Planner struct {
	Settings conf.Settings
	// Choices has the reasons behind each join.
	Choices []Choice

	newColumnID func() int
	lastNodeID  int
	subqueries  map[subqueryKey]*Subquery
	// err is the first failure, such as in choosing and cutting files.
	err error
}

// NewPlanner takes the source of ids for the columns that it adds.
func NewPlanner(settings conf.Settings, newColumnID func() int) *Planner {
	return &Planner{Settings: settings, newColumnID: newColumnID, subqueries: map[subqueryKey]*Subquery{}}
}

// Plan turns an optimised plan into one that can run.
func (p *Planner) Plan(logical plan.Node) (*Plan, error) {
	root := p.root(logical)
	planned := p.prepared(root, p.Settings.Adaptive && needsAdaptation(root))
	if !planned.IsAdaptive && p.Settings.ReusesExchanges && MayRepeat(planned.Root) {
		planned.Root = reuser{map[string]Exchange{}, map[string]*Subquery{}}.reuse(planned.Root)
	}
	return planned, p.err
}

// Add gives a new node its id, and plans its subqueries.
func (p *Planner) Add(node Node, logical plan.Node) Node {
	p.lastNodeID++
	*node.head() = Head{p.lastNodeID, logical}
	return p.planSubqueries(node)
}

func (p *Planner) fail(err error) { p.err = cmp.Or(p.err, err) }

// root plans the top of a query, where a limit needs no shuffle.
func (p *Planner) root(logical plan.Node) Node {
	if input, cut := cutOf(logical); input != nil && p.takeOrdered(logical) == nil {
		return p.Add(&CollectLimit{Unary: Over(p.convert(input)), Cut: cut}, logical)
	}
	return p.convert(logical)
}

func (p *Planner) convert(logical plan.Node) Node {
	if node := p.fileSourceStrategy(logical); node != nil {
		return node
	} else if take := p.takeOrdered(logical); take != nil {
		return take()
	} else if input, cut := cutOf(logical); input != nil {
		return p.limit(logical, input, cut)
	}
	switch logical := logical.(type) {
	case *plan.Join:
		return p.join(logical)
	case *plan.Aggregate:
		return p.aggregate(logical)
	case *plan.WindowGroupLimit:
		partial := p.Add(&WindowGroupLimit{Unary: Over(p.convert(logical.Child)), GroupLimit: logical.GroupLimit}, logical)
		return p.Add(&WindowGroupLimit{Unary: Over(partial), GroupLimit: logical.GroupLimit, IsFinal: true}, logical)
	default:
		return p.Add(p.basicOperator(logical, expr.Map(logical.Children(), p.convert)), logical)
	}
}

// basicOperator has the logical operators that have just one physical form, as Spark's BasicOperators does.
// It lists every operator, so that the linter finds one that has been left out.
func (p *Planner) basicOperator(logical plan.Node, children []Node) Node {
	var input Unary
	if len(children) > 0 {
		input = Over(children[0])
	}
	switch l := logical.(type) {
	case *plan.Scan:
		arranged, _ := l.Table.Arrangement.(arrangement)
		return &RDDScan{Rows: allRows(l, l.Table.Source, p.tableBounds(l.Table)), arranged: arranged}
	case *plan.OneRowRelation:
		return &RDDScan{Rows: allRows(l, &table.Source{Held: table.Batch{Rows: 1}}, []int{0, 1}), isOneRow: true}
	case *plan.LocalRelation:
		bounds := table.EvenBounds(l.Rows.Rows, max(1, min(l.Rows.Rows, p.Settings.Parallelism)))
		return &LocalTableScan{allRows(l, &table.Source{Held: l.Rows}, bounds)}
	case *plan.Range:
		bounds := table.EvenBounds(l.Series.Len(), l.Table.Partitions)
		return &Range{Columns: l.Columns, Series: l.Series, Partitions: table.Ranges(bounds)}
	case *plan.Project:
		return &Project{Unary: input, List: l.List}
	case *plan.Filter:
		return &Filter{Unary: input, Condition: l.Condition}
	case *plan.Generate:
		return &Generate{Unary: input, Generator: l.Generator, Outer: l.Outer, Required: l.Required(), Columns: l.Columns}
	case *plan.Expand:
		return &Expand{Unary: input, Projections: l.Projections, Columns: l.Columns}
	case *plan.BatchEvalPython:
		return &BatchEvalPython{Unary: input, Calls: l.Calls, Columns: l.Columns}
	case *plan.Sample:
		return &Sample{Unary: input, Sampling: l.Sampling}
	case *plan.UnionLoop:
		return &UnionLoop{Columns: l.Columns, Loop: l}
	case *plan.ZipWithIndex:
		return &ZipWithIndex{Unary: input, Columns: l.Columns}
	case *plan.Window:
		partition, order := l.Keys()
		return &Window{input, l.Functions, expr.Map(partition, function.Normalized), order, len(l.Correlated)}
	case *plan.Sort:
		return &Sort{Unary: input, Keys: l.Keys, Global: l.Global}
	case *plan.LocalLimit:
		return &LocalLimit{Unary: input, Count: l.Count}
	case *plan.GlobalLimit:
		return &GlobalLimit{Unary: input, Cut: Cut{Limit: l.Count}}
	case *plan.Repartition:
		return p.repartition(l, input)
	case *plan.Union:
		return &Union{Inputs: children}
	case *plan.Join, *plan.Aggregate, *plan.WindowGroupLimit, *plan.Offset, *plan.InMemoryRelation:
		// These have strategies of their own.
	case *plan.SubqueryAlias, *plan.View, *plan.ResolvedHint, *plan.WithCTE, *plan.CTERelationDef, *plan.CTERelationRef,
		*plan.Distinct, *plan.Deduplicate, *plan.SetOperation, *plan.LateralJoin, *plan.DomainJoin:
		// The optimizer has replaced these.
	}
	p.fail(fmt.Errorf("no strategy for %s", logical.Describe()))
	return &EmptyRelation{Columns: logical.Output()}
}

func allRows(leaf plan.Node, source *table.Source, bounds []int) Rows {
	return Rows{Source: source, Stored: leaf.Output(), Columns: leaf.Output(), Partitions: table.Ranges(bounds)}
}

func (p *Planner) repartition(logical *plan.Repartition, input Unary) Node {
	if !logical.Shuffle {
		return &Coalesce{Unary: input, Count: logical.Count}
	}
	shuffle := &ShuffleExchange{Stage{Unary: input}, Partitioning{Hash, logical.Count, logical.Keys}, ByNumber}
	if logical.Count == 0 {
		shuffle.Origin, shuffle.Target.Count = ByColumn, p.Settings.ShufflePartitions
	}
	if logical.Count == 1 {
		shuffle.Target = single
	} else if len(logical.Keys) == 0 {
		shuffle.Target.Scheme = RoundRobin
	}
	return shuffle
}

func (p *Planner) tableBounds(input *frame.Table) []int {
	switch {
	case input.Bounds != nil:
		return input.Bounds
	case input.Source.File != nil:
		return table.EvenBounds(input.Source.Rows(), input.Partitions)
	}
	return ListBounds(input.Source.Rows(), cmp.Or(input.Partitions, p.Settings.Parallelism))
}

// ListBounds cuts a Python list as parallelize does: into batches first, and those into partitions.
func ListBounds(rows, partitions int) []int {
	const largestBatch = 1024
	batch := max(1, min(rows/partitions, largestBatch))
	return expr.Map(table.EvenBounds((rows+batch-1)/batch, partitions), func(batches int) int {
		return min(batches*batch, rows)
	})
}
