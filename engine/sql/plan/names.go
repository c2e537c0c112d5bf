package plan

import (
	"fmt"
	"strconv"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/tree"
)

// The operators here only give names and hints. The optimizer removes them first.

// SubqueryAlias qualifies its input's columns.
type SubqueryAlias struct {
	Unary
	withoutExpressions
	// Path is the name, after any catalog and database.
	Path []string
}

// NewAlias names a table.
func NewAlias(child Node, path ...string) *SubqueryAlias {
	return &SubqueryAlias{Unary: Over(child), Path: path}
}

// Name is the last part of the Path.
func (a *SubqueryAlias) Name() string { return a.Path[len(a.Path)-1] }

func (a *SubqueryAlias) clone() Node { return new(*a) }

func (a *SubqueryAlias) Describe() string {
	return "SubqueryAlias " + strings.Join(expr.Map(a.Path, expr.QuoteIfNeeded), ".")
}

func (a *SubqueryAlias) Output() []*expr.Expr {
	return a.remembered(func() []*expr.Expr { return Qualified(a.Child.Output(), a.Path...) })
}

// Qualified gives columns a qualifier.
func Qualified(columns []*expr.Expr, path ...string) []*expr.Expr {
	return expr.Map(columns, func(column *expr.Expr) *expr.Expr {
		qualified := *column
		qualified.Path = path
		return &qualified
	})
}

// View marks the plan of a view of the catalog.
type View struct {
	Unary
	withoutExpressions
	Path []string
}

func (v *View) clone() Node { return new(*v) }

func (v *View) Describe() string {
	return "View (" + strings.Join(expr.Map(v.Path, expr.Quote), ".") + ", " + expr.Bracketed(v.Output()) + ")"
}

// The join hints.
const (
	BroadcastHint   = "broadcast"
	MergeHint       = "merge"
	ShuffleHashHint = "shuffle_hash"
	ReplicateHint   = "shuffle_replicate_nl"
)

var hintNames = map[string]string{
	BroadcastHint: BroadcastHint, "broadcastjoin": BroadcastHint, "mapjoin": BroadcastHint,
	MergeHint: MergeHint, "shuffle_merge": MergeHint, "mergejoin": MergeHint,
	ShuffleHashHint: ShuffleHashHint, ReplicateHint: ReplicateHint,
}

// HintNamed gives a join hint its usual name. It is empty if Spark has no such hint.
func HintNamed(name string) string { return hintNames[strings.ToLower(name)] }

// ResolvedHint asks for a strategy for the next join above it.
type ResolvedHint struct {
	Unary
	withoutExpressions
	Strategy string
}

func (h *ResolvedHint) clone() Node      { return new(*h) }
func (h *ResolvedHint) Describe() string { return "ResolvedHint (strategy=" + h.Strategy + ")" }

// WithCTE has a CTERelationDef for each query of a WITH clause, and then the query that uses them.
type WithCTE struct {
	Nary
	withoutExpressions
}

// Query is the last input.
func (w *WithCTE) Query() Node { return w.Inputs[len(w.Inputs)-1] }

func (w *WithCTE) clone() Node          { return new(*w) }
func (*WithCTE) Describe() string       { return "WithCTE" }
func (w *WithCTE) Output() []*expr.Expr { return w.Query().Output() }

// CTERelationDef is one query of a WITH clause.
type CTERelationDef struct {
	Unary
	withoutExpressions
	ID int
}

func (d *CTERelationDef) clone() Node      { return new(*d) }
func (d *CTERelationDef) Describe() string { return fmt.Sprintf("CTERelationDef %d, false", d.ID) }

// CTERelationRef is one use of it. Its child is that query, so any part of a plan can run without the WithCTE above.
type CTERelationRef struct {
	Unary
	withoutExpressions
	ID int
}

func (r *CTERelationRef) clone() Node { return new(*r) }

func (r *CTERelationRef) Describe() string {
	most := ""
	if rows := MaxRows(r.Child); rows < Unbounded {
		most = strconv.FormatFloat(rows, 'f', 0, 64)
	}
	return tree.Words("CTERelationRef", fmt.Sprint(r.ID), "true", expr.Bracketed(r.Output()), "false", "false", most)
}
