// Package frame is the unresolved plan, which the form, Python and SQL all build: one node for each DataFrame call or
// clause of a query, as it was written. The analyzer reads it, and the form's code is printed from it.
package frame

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
)

// Frame is one call on its inputs. A frame may be the input of several others.
type Frame struct {
	// ID counts from 1 in the order that the analyzer meets frames, so the same source always gives the same ids.
	// Every operator of every later plan points to the frame that it came from.
	ID int
	Span
	Call   Call
	Inputs []*Frame
	// Variable, if set, holds this frame in the code, under any Comment.
	Variable, Comment string
	// Main marks the scenario's own join, among those that a recipe adds.
	Main bool
}

// Span is where a call was written: in a field of a scenario, or on a line of a script and within any SQL there.
type Span struct {
	fault.Place
	Line int
}

// Lines is where a frame stands in printed code: the first and the last line, counted from 1.
type Lines = [2]int

// New makes a frame.
func New(call Call, inputs ...*Frame) *Frame { return &Frame{Call: call, Inputs: inputs} }

// IsPlan lets a frame be a subquery.
func (*Frame) IsPlan() {}

// Of gives the frame of an unresolved subquery, or nil.
func Of(e *expr.Expr) *Frame {
	if e.Kind != expr.Subquery {
		return nil
	}
	f, _ := e.Query.Plan.(*Frame)
	return f
}

// Is tells whether a frame is a call of that type.
func Is[C Call](f *Frame) bool {
	_, is := f.Call.(C)
	return is
}

// Then applies a call to this frame, and to any others.
func (f *Frame) Then(call Call, others ...*Frame) *Frame {
	return New(call, append([]*Frame{f}, others...)...)
}

// In names the field of a scenario that errors here are blamed on.
func (f *Frame) In(field string) *Frame {
	f.Field = field
	return f
}

// Keep holds the frame in a variable, under a comment.
func (f *Frame) Keep(variable, comment string) *Frame {
	f.Variable, f.Comment = variable, comment
	return f
}

// As gives the frame an alias for expressions.
func (f *Frame) As(name string) *Frame { return f.Then(Alias{Name: name}) }

// Select projects.
func (f *Frame) Select(list ...*expr.Expr) *Frame { return f.Then(Select{List: list}) }

// Where filters.
func (f *Frame) Where(condition *expr.Expr) *Frame { return f.Then(Where{Condition: condition}) }

// WithColumn adds or replaces a column.
func (f *Frame) WithColumn(name string, value *expr.Expr) *Frame {
	return f.Then(WithColumns{Aliases: []*expr.Expr{value.Unaliased().As(name, 0)}})
}

// Drop removes columns by name.
func (f *Frame) Drop(names ...string) *Frame { return f.Then(Drop{Names: names}) }

// Join joins by names, by a condition, or with neither.
func (f *Frame) Join(other *Frame, how string, names []string, condition *expr.Expr) *Frame {
	return f.Then(Join{How: how, Using: names, Condition: condition}, other)
}

// Subqueries lists the frames within the call's expressions.
func (f *Frame) Subqueries() []*Frame {
	return expr.Map(expr.Parts(f.Call.Expressions(), func(e *expr.Expr) bool { return Of(e) != nil }), Of)
}

// Walk visits each frame once, after its inputs and its subqueries.
func (f *Frame) Walk(visit func(*Frame)) {
	seen := map[*Frame]bool{}
	var walk func(*Frame)
	walk = func(f *Frame) {
		if !seen[f] {
			seen[f] = true
			for _, input := range slices.Concat(f.Inputs, f.Subqueries()) {
				walk(input)
			}
			visit(f)
		}
	}
	walk(f)
}

// Table is the table that a frame reads or makes, or nil for any other call.
func (f *Frame) Table() *Table {
	switch call := f.Call.(type) {
	case Read:
		return call.Table
	case Range:
		return call.Table
	default:
		return nil
	}
}

// FirstTable is the table at the end of a frame's first inputs.
func (f *Frame) FirstTable() *Table {
	for len(f.Inputs) > 0 {
		f = f.Inputs[0]
	}
	return f.Table()
}
