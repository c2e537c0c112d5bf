package physical

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Mode is what one step does with one aggregate function.
type Mode uint8

// The modes. Partial folds rows into a state, PartialMerge folds states, and Final does that and gives the value.
const (
	Partial Mode = iota
	PartialMerge
	Final
)

// Call is an aggregate function within one step.
type Call struct {
	Function *expr.Expr
	Mode     Mode
	// State is the column that carries its state between steps, and Value the one that the results read.
	State, Value *expr.Expr
}

// Aggregate is one step of a grouping. Each step but the last outputs its keys and the states of its calls.
type Aggregate struct {
	Unary
	// Keys are columns or aliases.
	Keys  []*expr.Expr
	Calls []Call
	// Results belong to the last step, which IsFinal.
	Results []*expr.Expr
	IsFinal bool
	// Clusters is set if the step needs all rows of a key in one partition.
	Clusters bool
	// servesDistinct marks the steps of a grouping with a DISTINCT call.
	servesDistinct bool
}

func (a *Aggregate) clone() Node {
	copied := *a
	copied.Calls = slices.Clone(a.Calls)
	return &copied
}

func (a *Aggregate) slots(s *expr.Slots) {
	s.List(&a.Keys)
	for i := range a.Calls {
		// A function's arguments are read only where its state starts.
		if call := &a.Calls[i]; call.Mode == Partial {
			s.One(&call.Function)
		} else {
			s.OneOwn(&call.Function)
		}
		s.OneOwn(&a.Calls[i].State)
		s.OneOwn(&a.Calls[i].Value)
	}
	s.List(&a.Results)
}

// list is what the step outputs, over its keys and the values of its calls.
func (a *Aggregate) list() []*expr.Expr {
	if a.IsFinal {
		return a.Results
	}
	return slices.Concat(expr.Outputs(a.Keys), a.States())
}

// States has the column of each call's state.
func (a *Aggregate) States() []*expr.Expr {
	return expr.Map(a.Calls, func(call Call) *expr.Expr { return call.State })
}

// Values has the column of each call's value.
func (a *Aggregate) Values() []*expr.Expr {
	return expr.Map(a.Calls, func(call Call) *expr.Expr { return call.Value })
}

func (a *Aggregate) method() function.GroupingMethod {
	return function.GroupingMethodOf(a.Keys, expr.Map(a.Calls, func(call Call) *expr.Expr { return call.Function }))
}

// PutsNullKeysLast tells whether Spark gives the step its two-level hash map. The first level takes no key with a
// NULL in it, so such groups come out after the others.
func (a *Aggregate) PutsNullKeysLast() bool {
	return a.method() == function.HashAggregate && (!a.IsFinal || len(a.Calls) == 0) &&
		expr.All(a.Keys, func(key *expr.Expr) bool { return !key.Type.IsNested() })
}

func (a *Aggregate) Output() []*expr.Expr          { return expr.Outputs(a.list()) }
func (a *Aggregate) partitionings() []Partitioning { return partitioningsThrough(a.Child, a.list()) }

func (a *Aggregate) supportsCodegen() bool { return a.method() == function.HashAggregate }

func (a *Aggregate) orderings() [][]*expr.Expr {
	if a.method() != function.SortAggregate {
		return nil
	}
	return throughAliases(ascending(expr.Outputs(a.Keys)), a.list())
}

func (a *Aggregate) requires() (needs requirement) {
	if a.Clusters {
		needs = requirement{distribution: clustered, keys: expr.Outputs(a.Keys)}
	}
	if a.method() == function.SortAggregate {
		needs.order = ascending(expr.Map(a.Keys, (*expr.Expr).Unaliased))
	}
	return needs
}

func (a *Aggregate) functions() []string {
	return expr.Map(a.Calls, func(call Call) string {
		if call.Mode == Partial {
			return "partial_" + call.Function.String()
		}
		return map[Mode]string{PartialMerge: "merge_"}[call.Mode] + call.Function.WithFilter(nil).String()
	})
}

func (a *Aggregate) Describe() (name, detail string) {
	label := "keys"
	if a.method() == function.SortAggregate {
		label = "key"
	}
	functions := expr.Shorten(a.functions(), ", ")
	return string(a.method()), fmt.Sprintf("(%s=%s, functions=[%s])", label, expr.Bracketed(a.Keys), functions)
}

// verboseDetail is the line of explain(True).
func (a *Aggregate) verboseDetail() string {
	_, detail := a.Describe()
	return strings.TrimSuffix(detail, ")") + ", output=" + expr.Bracketed(withBuffers(a.Output())) + ")"
}

func (a *Aggregate) fields() []string {
	attributes := a.Values()
	if !a.IsFinal && !a.servesDistinct {
		attributes = a.States()
	}
	return []string{
		listField("Input", a.Child.Output()), listField("Keys", a.Keys), textsField("Functions", a.functions()),
		listField("Aggregate Attributes", attributes), listField("Results", a.list()),
	}
}

// withBuffers lists a state as the columns that Spark keeps it in.
func withBuffers(list []*expr.Expr) (columns []*expr.Expr) {
	for _, e := range list {
		if e.Buffers == nil {
			columns = append(columns, e)
		}
		for _, buffer := range e.Buffers {
			columns = append(columns, expr.NewColumn(buffer, e.ID))
		}
	}
	return columns
}
