package optimize

import (
	"slices"
	"strconv"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// rewriteWithExpression computes an operand that is used twice only once, in a projection below.
//
//	Project [nullif(x + 1, 0)]        Project [if (_common_expr_0 = 0) null else _common_expr_0]
//	+- a                         =>   +- Project [x, x + 1 AS _common_expr_0]
//	                                     +- a
func (o *optimizer) rewriteWithExpression(node plan.Node) plan.Node {
	if aggregate, isAggregate := node.(*plan.Aggregate); isAggregate && expr.AnyIn(aggregate.Results, isWith) {
		project := o.splitAggregate(aggregate)
		return o.pullOperands(plan.WithChildren(project, o.pullOperands(project.Child)))
	}
	return o.pullOperands(node)
}

func isWith(e *expr.Expr) bool { return e.Is(function.With) }

// splitAggregate leaves an aggregate only its keys and calls, and computes the rest in a projection above.
func (o *optimizer) splitAggregate(aggregate *plan.Aggregate) *plan.Project {
	var computed []*expr.Expr
	results := expr.Map(aggregate.Results, func(e *expr.Expr) *expr.Expr {
		return e.Replace(func(part *expr.Expr) *expr.Expr {
			if !function.IsAggregate(part) && !part.In(aggregate.Keys) && !isColumn(part) {
				return nil
			}
			at := slices.IndexFunc(computed, func(known *expr.Expr) bool { return known.Unaliased().Same(part) })
			if at < 0 && isColumn(part) {
				at, computed = len(computed), append(computed, part)
			} else if at < 0 {
				at, computed = len(computed), append(computed, part.As(part.SQL(), o.newID()))
			}
			return computed[at].Output()
		})
	})
	return plan.NewProject(aggregate.WithResults(computed), results)
}

// pullOperands moves the operands of a node's outermost With expressions into projections below it. It repeats,
// since an operand may hold more of them.
func (o *optimizer) pullOperands(node plan.Node) plan.Node {
	if !expr.AnyIn(plan.Expressions(node), isWith) {
		return node
	}
	children := slices.Clone(node.Children())
	p := &puller{optimizer: o, node: node, pulled: make([][]*expr.Expr, len(children))}
	changed := plan.MapExpressions(node, p.rewrite)
	for side, child := range children {
		if p.pulled[side] != nil {
			children[side] = o.pullOperands(plan.NewProject(child, slices.Concat(child.Output(), p.pulled[side])))
		}
	}
	if changed = o.pullOperands(plan.WithChildren(changed, children...)); len(changed.Output()) > len(node.Output()) {
		return plan.NewProject(changed, node.Output())
	}
	return changed
}

// puller collects the operands that each child of a node is to compute.
type puller struct {
	*optimizer
	node   plan.Node
	pulled [][]*expr.Expr
}

func (p *puller) rewrite(e *expr.Expr) *expr.Expr {
	switch {
	case e == nil:
		return nil
	case e.Is(function.With):
		return p.pull(e)
	case e.Is("case", "if", "coalesce", "nanvl") && e.Any(isWith):
		// Only the first argument is evaluated for every row. Pulled out, a later one could fail on a row that skips it.
		return e.WithArgs(append([]*expr.Expr{p.rewrite(e.Args[0])}, expr.Map(e.Args[1:], p.inline)...)...)
	}
	return e.MapArgs(p.rewrite)
}

func (p *puller) pull(with *expr.Expr) *expr.Expr {
	operand := with.Args[0]
	side := slices.IndexFunc(p.node.Children(), func(child plan.Node) bool {
		return plan.OutputSet(child).Covers(operand)
	})
	if side < 0 || isCheap(operand) {
		return p.inline(with)
	}
	// In an aggregate equal operands share one column, so that its results still match its grouping keys.
	at := slices.IndexFunc(p.pulled[side], func(known *expr.Expr) bool {
		return plan.Is[*plan.Aggregate](p.node) && known.Unaliased().Same(operand)
	})
	if at < 0 {
		alias := operand.As("_common_expr_"+strconv.Itoa(p.commonExpressions), p.newID())
		at, p.pulled[side] = len(p.pulled[side]), append(p.pulled[side], alias)
		p.commonExpressions++
	}
	return function.Body(with, p.pulled[side][at].Output())
}

func isCheap(e *expr.Expr) bool {
	return isColumn(e) || e.Kind == expr.Outer || e.Constant() ||
		e.Is("getitem") && isCheap(e.Args[0]) && isCheap(e.Args[1])
}

// inline writes each operand out wherever it is used.
func (o *optimizer) inline(e *expr.Expr) *expr.Expr {
	return e.Up(func(part *expr.Expr) *expr.Expr {
		if !part.Is(function.With) {
			return part
		}
		operand := part.Args[0]
		if operand.Constant() {
			if literal, err := function.Fold(operand); err == nil {
				operand = literal
			}
		}
		body := function.Body(part, operand)
		if err := body.CheckSize(); err != nil {
			o.fail(err)
			return expr.NewLiteral(part.Type, nil)
		}
		return body
	})
}
