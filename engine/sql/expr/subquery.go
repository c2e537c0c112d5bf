package expr

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/table"
)

// Form is how a subquery's rows are used.
type Form uint8

// The forms, which are Spark's ScalarSubquery, Exists, InSubquery and LateralSubquery.
const (
	ScalarSubquery Form = iota
	Exists
	InSubquery
	LateralSubquery
)

// Plan is a subquery's operators: a *frame.Frame as written, a plan.Node once analysed, and a *physical.Subquery once
// planned. Each of those packages has a function Of that gives its own.
type Plan interface{ IsPlan() }

// Query is what a Subquery has besides its arguments. Those are, in order: the values that IN tests, the columns of the
// enclosing query that the plan reads, and the terms of the condition on which it will be joined.
type Query struct {
	Form Form
	Plan Plan
	// Origin is the frame that stands for this use of the subquery, and so for the join that it becomes.
	Origin Plan
	// Tested and Outer count the first two kinds of argument.
	Tested, Outer int
	// Signature is equal for subqueries that were written alike.
	Signature string
	// Hint is the join hint at the top of the plan.
	Hint string
	// Decorrelated is set once the plan has no Outer in it. The next two are then known of a scalar subquery.
	Decorrelated, MayHaveCountBug, NeedsSingleJoin bool
	// Result is the one column of a subquery that has run.
	Result *table.Column
}

// NewSubquery makes an unresolved one. Only IN tests values.
func NewSubquery(form Form, plan Plan, tested ...*Expr) *Expr {
	return &Expr{Kind: Subquery, Args: tested, Query: &Query{Form: form, Plan: plan, Tested: len(tested)}}
}

// IsSubquery tells whether this is a subquery of one of the forms.
func (e *Expr) IsSubquery(forms ...Form) bool {
	return e.Kind == Subquery && slices.Contains(forms, e.Query.Form)
}

// IsCorrelated tells whether this is a subquery that reads columns of the enclosing query.
func (e *Expr) IsCorrelated() bool { return e.Kind == Subquery && e.Query.Outer > 0 }

// Tested lists the values that IN looks for.
func (e *Expr) Tested() []*Expr { return slices.Clip(e.Args[:e.Query.Tested]) }

// OuterValues lists what a subquery reads of the enclosing query.
func (e *Expr) OuterValues() []*Expr { return slices.Clip(e.Args[e.Query.Tested:][:e.Query.Outer]) }

// JoinTerms lists the conditions that tie a decorrelated subquery to the enclosing query.
func (e *Expr) JoinTerms() []*Expr { return e.Args[e.Query.Tested+e.Query.Outer:] }

// EditQuery changes a copy of a subquery.
func (e *Expr) EditQuery(change func(*Query)) *Expr {
	edited, query := *e, *e.Query
	change(&query)
	edited.Query = &query
	return &edited
}

// WithPlan copies a subquery, unless it has that plan.
func (e *Expr) WithPlan(plan Plan) *Expr {
	if plan == e.Query.Plan {
		return e
	}
	return e.EditQuery(func(q *Query) { q.Plan = plan })
}

// WithOuterValues copies a subquery that is not decorrelated yet.
func (e *Expr) WithOuterValues(values []*Expr) *Expr {
	return e.WithArgs(append(e.Tested(), values...)...).EditQuery(func(q *Query) { q.Outer = len(values) })
}

func (e *Expr) subqueryText(args []string) string {
	q := e.Query
	outer := strings.Join(args[q.Tested:], " && ")
	label := [...]string{"scalar-subquery", "exists", "list", "lateral-subquery"}[q.Form]
	text := label + "#" + strconv.Itoa(e.ID) + " [" + outer + "]"
	planned, isPlanned := q.Plan.(interface{ Label() string })
	switch {
	case isPlanned && q.Form == InSubquery:
		return e.testedText(args) + " IN " + planned.Label()
	case isPlanned:
		return planned.Label()
	case q.Form == InSubquery:
		return e.testedText(args) + " IN (" + text + ")"
	}
	return text
}

// testedText shows several values as one struct.
func (e *Expr) testedText(args []string) string {
	if e.Query.Tested == 1 {
		return args[0]
	}
	var parts []string
	for i, value := range e.Tested() {
		isNamed := value.Kind == Column || value.Kind == Alias
		parts = append(parts, either(isNamed, value.Name, "_"+strconv.Itoa(i)), args[i])
	}
	return "named_struct(" + strings.Join(parts, ", ") + ")"
}

func (e *Expr) subqueryName(args []string) string {
	q := e.Query
	label := [...]string{"scalarsubquery", "exists", "listquery", "lateralsubquery"}[q.Form]
	name := label + "(" + strings.Join(args[q.Tested:], ", ") + ")"
	switch {
	case q.Tested == 1:
		return "(" + args[0] + " IN (" + name + "))"
	case q.Tested > 1:
		var parts []string
		for i, value := range e.Tested() {
			parts = append(parts, "'"+either(value.Kind == Column, value.Name, "_"+strconv.Itoa(i))+"'", args[i])
		}
		return "(named_struct(" + strings.Join(parts, ", ") + ") IN (" + name + "))"
	}
	return name
}
