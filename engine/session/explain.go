package session

import (
	"cmp"
	"fmt"

	"joinlab/engine/data/fault"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Explain prints a DataFrame's plan in one of Spark's modes, but only if the text would be Spark's. Ran is nil unless
// this very DataFrame has been collected.
func (s *Session) Explain(f *frame.Frame, ran *query.Query, mode string) (_ string, err error) {
	if ran == nil {
		if ran, err = s.Plan(s.Analyzed(f)); err != nil {
			return "", err
		}
	}
	if err := CheckShown(ran); err != nil {
		return "", err
	}
	switch mode {
	case "simple":
		return ran.Physical.Explain() + "\n", nil
	case "extended":
		return s.extended(f, ran)
	case "cost":
		return cost(ran)
	case "formatted":
		return formatted(ran)
	case "codegen", "logical":
		return "", fault.Unsupported("session.explainMode", "mode", mode)
	}
	return "", fault.New("IllegalArgumentException", "session.unknownExplainMode", "mode", mode)
}

// CheckShown refuses a physical plan that Spark prints with operators which the engine does not have.
func CheckShown(q *query.Query) (err error) {
	plan.Visit(q.Analyzed, func(node plan.Node) {
		if frame.Is[frame.CommandResult](node.Origin()) {
			err = fault.Unsupported("session.explainCommand")
		} else if plan.Is[*plan.UnionLoop](node) {
			err = fault.Unsupported("session.explainRecursion")
		} else if expr.AnyIn(plan.Expressions(node), func(e *expr.Expr) bool { return e.Is(function.FromJSON, "to_json") }) {
			err = fault.Unsupported("session.explainJson")
		}
	})
	for _, c := range cachesIn(q) {
		if c.Plan.IsAdaptive && c.Rows != nil || q.Physical.IsAdaptive && q.Physical.Final != nil {
			return fault.Unsupported("session.explainAdaptiveCache")
		}
	}
	if q.Physical.IsAdaptive && q.Physical.Final != nil {
		// Spark numbers these stages in the order in which its threads happen to reach them.
		for _, node := range physical.Collect[physical.Node](q.Physical.Final) {
			if physical.Reused(node) != nil || physical.Subqueries(node) != nil {
				return fault.Unsupported("session.explainFinalStages")
			}
		}
	}
	return err
}

func cachesIn(q *query.Query) (caches []*physical.Cache) {
	plan.Visit(q.Optimized, func(node plan.Node) {
		if relation, isCached := node.(*plan.InMemoryRelation); isCached {
			caches = append(caches, relation.Cache.(*physical.Cache))
		}
	})
	return caches
}

func formatted(q *query.Query) (string, error) {
	switch {
	case q.Physical.IsAdaptive && q.Physical.Final != nil:
		return "", fault.Unsupported("session.formattedFinalPlan")
	case cachesIn(q) != nil:
		return "", fault.Unsupported("session.formattedCache")
	}
	return q.Physical.ExplainFormatted(), nil
}

func (s *Session) extended(f *frame.Frame, q *query.Query) (_ string, err error) {
	isRewritten := func(e *expr.Expr) bool { return e.Kind == expr.RuntimeReplaceable && e.Shown == "" }
	plan.Visit(q.Analyzed, func(node plan.Node) {
		if expr.AnyIn(plan.Expressions(node), isRewritten) {
			err = fault.Unsupported("session.extendedRewrittenFunction")
		}
	})
	p := &parsedPrinter{Session: s}
	const layout = "== Parsed Logical Plan ==\n%s\n" +
		"== Analyzed Logical Plan ==\n%s\n%s\n" +
		"== Optimized Logical Plan ==\n%s\n%s"
	text := fmt.Sprintf(layout,
		p.plan(f), plan.SchemaLine(q.Analyzed), plan.Text(q.Analyzed), plan.Text(q.Optimized), q.Physical.ExplainVerbosely())
	return text, cmp.Or(err, p.err)
}

// cost is the optimised plan with Spark's estimate of each operator's size, which decides what is broadcast.
func cost(q *query.Query) (_ string, err error) {
	logical := plan.Lines(q.Optimized, func(node plan.Node) string {
		if scan, isScan := node.(*plan.Scan); isScan && scan.Table.Source.File != nil && scan.Table.Source.File.IsEstimated {
			err = fault.Unsupported("session.costWithoutFiles")
		}
		return node.Describe() + ", " + plan.Estimate(node).String()
	})
	return fmt.Sprintf("== Optimized Logical Plan ==\n%s\n%s\n", logical, q.Physical.ExplainVerbosely()), err
}
