package physical

import "joinlab/engine/sql/expr"

// arrangement is how a plan left the rows of a checkpoint, in terms of that plan's own columns.
type arrangement struct {
	columns     []*expr.Expr
	partitioned []Partitioning
	ordered     [][]*expr.Expr
}

// ArrangementOf gives a value for frame.Table. Spark knows nothing of how an adaptive plan leaves its rows.
func ArrangementOf(planned *Plan) any {
	if planned.IsAdaptive {
		return nil
	}
	return arrangement{planned.Root.Output(), planned.Root.partitionings(), planned.Root.orderings()}
}

func (a arrangement) partitioningsOf(columns []*expr.Expr) []Partitioning {
	return expr.Map(a.partitioned, func(p Partitioning) Partitioning {
		return Partitioning{p.Scheme, p.Count, expr.SubstituteAll(p.Keys, expr.Pair(a.columns, columns))}
	})
}

func (a arrangement) orderingsOf(columns []*expr.Expr) [][]*expr.Expr {
	return expr.Map(a.ordered, func(order []*expr.Expr) []*expr.Expr {
		return expr.SubstituteAll(order, expr.Pair(a.columns, columns))
	})
}
