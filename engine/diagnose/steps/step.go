package steps

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Op is a kind of step.
type Op string

// The kinds. A Subquery is a select that looks values up, and a Result the last select of a job.
const (
	Read      Op = "read"
	Join      Op = "join"
	Filter    Op = "filter"
	Distinct  Op = "distinct"
	Aggregate Op = "aggregate"
	Union     Op = "union"
	Intersect Op = "intersect"
	Except    Op = "except"
	Explode   Op = "explode"
	Limit     Op = "limit"
	Subquery  Op = "subquery"
	Other     Op = "other"
	Result    Op = "result"
)

// Step is one call or clause that can change the number of rows.
type Step struct {
	ID int
	Op Op
	// Origin is the call.
	Origin *frame.Frame
	// Variable is the first that holds its rows.
	Variable string
	// Inputs has the nearest step before it on each side, and Lookups those that its subqueries read.
	Inputs, Lookups []*Step
	// Ledger belongs to a join that could be studied.
	Ledger   *lineage.Ledger
	Findings []Finding
	// Joins has its own, or those that Spark makes of it.
	Joins []Examined
	// Note says why it has no count or no findings, or where Spark would fail.
	Note message.Message

	// main is its operator, and top the last one of its call, which has the columns that the script sees.
	main, top *node
}

// Examined is a join within one DataFrame.
type Examined struct {
	Join *plan.Join
	Root *Root
}

// Finding is one of a step. It may come from a join before it.
type Finding struct {
	*finding.Finding
	Examined
}

// call tells apart the steps of a job.
type call struct {
	origin *frame.Frame
	op     Op
}

// opOf is empty for an operator that keeps its rows, or is only a part of another.
func opOf(operator plan.Node) Op {
	switch operator := operator.(type) {
	case *plan.Join, *plan.LateralJoin:
		return Join
	case *plan.Filter:
		return Filter
	case *plan.Distinct, *plan.Deduplicate:
		return Distinct
	case *plan.Aggregate:
		return Aggregate
	case *plan.Union:
		return Union
	case *plan.SetOperation:
		return map[frame.SetOperator]Op{frame.Intersect: Intersect, frame.Except: Except}[operator.Operator]
	case *plan.Generate:
		return Explode
	case *plan.GlobalLimit, *plan.Offset:
		return Limit
	case *plan.Project:
		if len(plan.Subqueries(operator)) > 0 {
			return Subquery
		}
		return ""
	case *plan.Expand, *plan.Window, *plan.ZipWithIndex:
		return ""
	default:
	}
	if passesRowsOn(operator) {
		return ""
	} else if len(operator.Children()) == 0 {
		return Read
	}
	return Other
}

// passesRowsOn is true of the operators whose rows and columns are those of their input, as far as steps can tell.
func passesRowsOn(operator plan.Node) bool {
	switch operator.(type) {
	case *plan.SubqueryAlias, *plan.View, *plan.ResolvedHint, *plan.WithCTE, *plan.CTERelationRef, *plan.Sort,
		*plan.Repartition, *plan.LocalLimit:
		return true
	default:
		return isCheckpoint(operator)
	}
}

func stepOf(n *node) *Step { return n.step }

// assign gives a new node its step.
func (g *Graph) assign(n *node) {
	op := opOf(n.Node)
	if op == "" {
		if n.step = n.inputs[0].step; n.step.top == n.inputs[0] && n.step.Origin == n.Origin() {
			n.step.top = n
		}
		return
	}
	key := call{n.Origin(), op}
	if n.step = g.byCall[key]; n.step == nil || key.origin == nil {
		n.step = g.addStep(op, n)
		g.byCall[key] = n.step
	} else if len(n.inputs) == 1 && n.inputs[0].step == n.step {
		// A pivot aggregates twice.
		n.step.main, n.step.top = n, n
	}
}

func (g *Graph) addStep(op Op, n *node) *Step {
	step := &Step{
		ID: len(g.Steps), Op: op, Origin: n.Origin(), main: n, top: n,
		Inputs: expr.Map(n.inputs, stepOf), Lookups: expr.Map(n.lookups, stepOf),
	}
	if step.Origin == nil {
		step.Origin = &frame.Frame{}
	}
	g.Steps = append(g.Steps, step)
	return step
}

// takeGeneratedColumns reads spark.range(n).select(…) as one table, up to the variable that holds it.
func (s *Step) takeGeneratedColumns() {
	for plan.Is[*plan.Range](s.main.Node) && s.top.Origin().Variable == "" && len(s.top.readers) == 1 &&
		plan.Is[*plan.Project](s.top.readers[0].Node) && s.top.readers[0].step == s && s.top.readers[0].Origin() != nil {
		s.top = s.top.readers[0]
	}
}

// addResult shows the columns that are computed after the last step.
func (g *Graph) addResult(last *node) {
	isSame := slices.EqualFunc(last.Output(), last.step.top.Output(), (*expr.Expr).Same) && sortOf(last) == nil
	if !isSame && last.step.top != last {
		last.step = g.addStep(Result, last)
		last.step.Variable = last.step.Origin.Variable
	}
}

// Count is the number of rows that leave it, or nil if they could not be counted.
func (s *Step) Count() *int {
	if s.top.failure != nil {
		return nil
	}
	return &s.top.rows
}

// Operator is the one that changes the rows.
func (s *Step) Operator() plan.Node { return s.main.Node }

// DataFrame is the plan of its rows, within the first DataFrame that has it.
func (s *Step) DataFrame() *Root { return &Root{Plan: s.top.Node, Snapshot: s.top.root.Snapshot} }

// StepOf is the last step of a plan that is part of the job, or nil.
func (g *Graph) StepOf(operator plan.Node) *Step {
	if n := g.byPlan[operator]; n != nil {
		return n.step
	}
	return nil
}

// note keeps the first that a step gets.
func (n *node) note(text message.Message) {
	if n.step.main == n && n.step.Note.IsZero() {
		n.step.Note = text
	}
}

func forgivenNote(err error) message.Message {
	if err == nil {
		return message.Message{}
	}
	return message.New("steps.forgiven", "cause", fault.From(err).Text)
}

// WithUDFNames has each call of a Python function under the name that the script gave it, to be printed.
func WithUDFNames(e *expr.Expr) *expr.Expr {
	return e.Up(func(part *expr.Expr) *expr.Expr {
		if function.IsPythonUDF(part) {
			return expr.Apply(part.Value.(*function.PythonUDF).Name, part.Args...)
		}
		return part
	})
}

// Text is an expression as it was written, as far as that is known.
func Text(e *expr.Expr) string { return lineage.Text(WithUDFNames(e)) }
