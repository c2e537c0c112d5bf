// Package query takes an analysed plan through the other phases, and reports on it.
package query

import (
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Query is one plan in each of its forms.
type Query struct {
	Analyzed, Optimized plan.Node
	Physical            *physical.Plan
	Planner             *physical.Planner
}

// New optimises and plans.
func New(a *analyze.Analyzer, analyzed plan.Node) (*Query, error) {
	optimized, err := optimize.Optimize(analyzed, a.Settings, a.NewID)
	if err != nil {
		return nil, err
	}
	planner := physical.NewPlanner(a.Settings, a.NewID)
	root, err := planner.Plan(optimized)
	return &Query{analyzed, optimized, root, planner}, err
}

// Of analyses, optimises and plans.
func Of(a *analyze.Analyzer, f *frame.Frame) (*Query, error) {
	analyzed, err := a.Analyze(f)
	if err != nil {
		return nil, err
	}
	return New(a, analyzed)
}

// Schema describes the result.
func (q *Query) Schema() table.Schema { return expr.Schema(q.Analyzed.Output()) }

// Run runs the query on all workers. If it fails, it fails on all, and they can go on to another.
func (q *Query) Run(w *cluster.Worker, options exec.Options) (*exec.Result, error) {
	return cluster.Serve(w.Link, func(w *cluster.Worker) (*exec.Result, error) {
		return exec.Run(w, q.Planner, q.Physical, options)
	})
}

// Execute plans and runs an analysed plan.
func Execute(w *cluster.Worker, a *analyze.Analyzer, analyzed plan.Node) (*exec.Result, error) {
	q, err := New(a, analyzed)
	if err != nil {
		return nil, err
	}
	return q.Run(w, exec.Options{})
}

// Collect gives the leader all rows of an analysed plan.
func Collect(w *cluster.Worker, a *analyze.Analyzer, analyzed plan.Node) (table.Batch, error) {
	result, err := Execute(w, a, analyzed)
	if err != nil {
		return table.Batch{}, err
	}
	return result.Collect(w, 0, result.RowCount())
}
