// Package exec runs a physical plan. Every worker runs the same steps on its own tasks.
//
// A plan is cut into stages at its exchanges and broadcasts. Within a stage, each task pushes
// batches through the operators; between stages, rows lie in a store and move in parcels.
package exec

import (
	"time"

	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/adaptive"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Options changes how a plan runs.
type Options struct {
	// Wary stops with a FanOut error as soon as a join is seen to multiply its rows.
	Wary bool
	// Focus is the id of the frame of the join that is being explained. Its stage is named after it.
	Focus int
	// Census makes that join count its rows, and build only that many in each task.
	Census int
	// Order, if set, keeps the order of rows as Spark has it, at some cost in speed.
	Order RowOrder
}

// RowOrder is how Spark deals rows out evenly, and breaks ties in a sort.
type RowOrder interface {
	// Shuffled gives the order in which a task deals its rows, and FirstPartition where the first goes.
	Shuffled(rows table.Batch) table.Batch
	FirstPartition(task, count int) int32
	// Unsorted gives the order that rows are in before a stable sort by these keys, of which some are NULL.
	Unsorted(keys table.Batch) []int32
}

// run is one worker's part in one query, or in one of its subqueries.
type run struct {
	*cluster.Worker
	Options
	*finished
	adapter *adaptive.Adapter
	// layouts has the tasks of shuffles that a join has laid out together.
	layouts map[int][]layout
	// asOfs has the joins that need not build all their rows, by node id.
	asOfs map[int]*asOf
	// read has the columns that a projection reads of a node, by its id.
	read        map[int]expr.Set
	meter       meter
	isLastStage bool
	budget      budget
}

// finished is what a query and its subqueries share.
type finished struct {
	// shuffles and broadcasts hold the stages that have run, by node id.
	shuffles   map[int]*store
	broadcasts map[int]table.Batch
	// twins has those that another may reuse, and subqueries the results of those, by their signatures.
	// The first is nil for a query that reads no table twice.
	twins      map[string]twin
	subqueries map[string]*expr.Query
	signatures map[plan.Node]string
	result     *Result
}

// Run runs a plan to its end, and keeps each partition of the result on the worker that made it.
func Run(w *cluster.Worker, planner *physical.Planner, query *physical.Plan, options Options) (*Result, error) {
	result := &Result{Exchanges: map[int][]int{}, edges: map[int]*Edge{}}
	shared := &finished{
		shuffles: map[int]*store{}, broadcasts: map[int]table.Batch{}, subqueries: map[string]*expr.Query{},
		signatures: map[plan.Node]string{}, result: result,
	}
	if planner.Settings.ReusesExchanges && physical.MayRepeat(query.Root) {
		shared.twins = map[string]twin{}
	}
	r := newRun(w, planner, options, shared)
	var err error
	if result.Final, result.rows, err = r.stages(query); err != nil {
		return nil, err
	}
	r.adapter.NoteCoalescing(result.Final)
	if result.Changes = r.adapter.Changes; r.Census > 0 {
		result.Census, err = r.gatherCensus()
	}
	return result, err
}

func newRun(w *cluster.Worker, planner *physical.Planner, options Options, shared *finished) *run {
	return &run{
		Worker: w, Options: options, finished: shared, adapter: adaptive.New(planner), layouts: map[int][]layout{},
		asOfs: map[int]*asOf{}, read: map[int]expr.Set{}, meter: meter{began: time.Now()},
	}
}

// stages runs one exchange after another, and then what is left. It gives the plan as it ran, and its rows.
func (r *run) stages(query *physical.Plan) (root physical.Node, rows *store, err error) {
	root = r.adapter.WithTransitions(query.Root)
	r.meter.expected = 1 + len(physical.Collect[physical.Exchange](root))
	for number := 1; err == nil; {
		if r.adapter.Settings.Adaptive {
			root = r.adapter.OptimizeQueryStage(r.adapter.Reoptimize(root))
		}
		next := adaptive.NextStage(root)
		exchange, isExchange := next.(physical.Exchange)
		if !isExchange || physical.StageOf(next) > 0 {
			break
		}
		if exchange, err = r.exchange(exchange, number); err == nil {
			root, number = physical.Replace(root, next.ID(), exchange), max(number, physical.StageOf(exchange)+1)
		}
	}
	if err == nil {
		root, err = r.withSubqueryResults(root)
	}
	if r.isLastStage = true; err == nil {
		rows, err = r.hold(root)
	}
	if err == nil {
		err = r.gatherFigures(r.result)
	}
	return root, rows, err
}

// exchange runs one stage, or takes its rows from a twin. It gives the exchange as finished.
func (r *run) exchange(exchange physical.Exchange, number int) (physical.Exchange, error) {
	var signature string
	if r.twins != nil {
		signature = physical.Signature(exchange)
		if first, hasRun := r.twins[signature]; hasRun {
			r.reuse(exchange, first)
			return physical.WithStage(exchange, number, first.exchange), nil
		}
	}
	if physical.Reused(exchange) != nil {
		// Its twin lies in a subquery that has not been needed yet, so this one runs first after all.
		return physical.WithStage(exchange, 0, nil), nil
	}
	ready, err := r.withSubqueryResults(exchange)
	if err != nil {
		return nil, err
	}
	if shuffle, isShuffle := ready.(*physical.ShuffleExchange); !isShuffle {
		err = r.broadcast(ready.(*physical.BroadcastExchange))
	} else if err = r.shuffle(shuffle); err == nil {
		r.result.Exchanges[shuffle.ID()] = r.shuffles[shuffle.ID()].partitionRows()
	}
	if exchange = physical.WithStage(ready.(physical.Exchange), number, nil); err == nil && r.twins != nil {
		r.twins[signature] = r.twinOf(exchange)
	}
	return exchange, err
}
