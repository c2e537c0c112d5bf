package frame

import (
	"slices"

	"joinlab/engine/sql/expr"
)

// What each call has written in it. The calls that embed bare have nothing.

func (c InlineTable) Expressions() []*expr.Expr   { return slices.Concat(c.Rows...) }
func (c TableFunction) Expressions() []*expr.Expr { return present(c.Function) }
func (c Hint) Expressions() []*expr.Expr          { return c.Parameters }
func (c Select) Expressions() []*expr.Expr        { return c.List }
func (c Where) Expressions() []*expr.Expr         { return present(c.Condition) }
func (c WithColumns) Expressions() []*expr.Expr   { return c.Aliases }
func (c Drop) Expressions() []*expr.Expr          { return c.Columns }
func (c FillNa) Expressions() []*expr.Expr        { return slices.Concat(c.Columns, c.Values) }
func (c DropNa) Expressions() []*expr.Expr        { return c.Columns }
func (c Aggregate) Expressions() []*expr.Expr     { return slices.Concat(c.Keys, c.Results) }
func (c Having) Expressions() []*expr.Expr        { return present(c.Condition) }
func (c CountBy) Expressions() []*expr.Expr       { return c.Keys }
func (c Pivot) Expressions() []*expr.Expr {
	return slices.Concat(c.Keys, present(c.Column), c.Aggregates)
}
func (c LateralView) Expressions() []*expr.Expr { return present(c.Generator) }
func (c Sort) Expressions() []*expr.Expr        { return c.Keys }
func (c Limit) Expressions() []*expr.Expr       { return present(c.Count) }
func (c Offset) Expressions() []*expr.Expr      { return present(c.Count) }
func (c Repartition) Expressions() []*expr.Expr { return c.Keys }
func (c WithIndex) Expressions() []*expr.Expr   { return c.OrderBy }
func (c Join) Expressions() []*expr.Expr        { return present(c.Condition) }
func (c LateralJoin) Expressions() []*expr.Expr { return present(c.Condition) }
func (c Exclude) Expressions() []*expr.Expr     { return c.List }

func present(e *expr.Expr) []*expr.Expr {
	if e == nil {
		return nil
	}
	return []*expr.Expr{e}
}
