package physical

import (
	"fmt"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/tree"
)

const heading = "== Physical Plan ==\n"

// Explain is the plan as explain() prints it: an adaptive one in its final form too, once it has run.
func (p *Plan) Explain() string { return heading + printer{}.plan(p).String() }

// ExplainVerbosely is the last part of explain(True).
func (p *Plan) ExplainVerbosely() string { return heading + printer{verbose: true}.plan(p).String() }

// printer draws one plan.
type printer struct {
	verbose bool
	// codegen is nil for an adaptive plan that has not run, and showsStages is set for one that has.
	codegen     map[int]int
	showsStages bool
}

func (p printer) plan(query *Plan) tree.Line {
	plain := printer{verbose: p.verbose}
	switch {
	case !query.IsAdaptive:
		return printer{verbose: p.verbose, codegen: numberCodegenStages(query.Root)}.node(query.Root)
	case query.Final == nil:
		return tree.Over("AdaptiveSparkPlan isFinalPlan=false", plain.node(query.Root))
	}
	final, stages := printer{p.verbose, numberCodegenStages(query.Final), true}, 0
	for _, exchange := range Collect[Exchange](query.Final) {
		stages = max(stages, StageOf(exchange))
	}
	return tree.Line{Text: "AdaptiveSparkPlan isFinalPlan=true", Sections: []tree.Line{
		tree.Over("Final Plan", tree.Over(fmt.Sprint("ResultQueryStage ", stages), final.node(query.Final))),
		tree.Over("Initial Plan", plain.node(query.Root)),
	}}
}

func (p printer) node(node Node) tree.Line {
	name, detail := node.Describe()
	if aggregate, isAggregate := node.(*Aggregate); isAggregate && p.verbose {
		detail = aggregate.verboseDetail()
	}
	if stage := p.codegen[node.ID()]; stage > 0 {
		name = fmt.Sprintf("*(%d) %s", stage, name)
	}
	line := tree.Line{Text: name + detail, Children: expr.Map(Shown(node), p.node)}
	if Reused(node) == nil {
		line.Inner = expr.Map(expr.Map(Subqueries(node), Of), p.subquery)
	}
	if scan, isCached := node.(*InMemoryTableScan); isCached {
		relation := tree.Line{Text: scan.Logical().Describe(), Inner: []tree.Line{p.plan(scan.Cache.Plan)}}
		line.Inner = append([]tree.Line{relation}, line.Inner...)
	}
	switch stage := StageOf(node); {
	case stage == 0 || !p.showsStages:
		return line
	case Is[*BroadcastExchange](node):
		return tree.Over(fmt.Sprint("BroadcastQueryStage ", stage-1), line)
	default:
		return tree.Over(fmt.Sprint("ShuffleQueryStage ", stage-1), line)
	}
}

func (p printer) subquery(subquery *Subquery) tree.Line {
	if subquery.IsReused {
		return tree.Over(subquery.Label())
	}
	return tree.Over(subquery.Label(), p.plan(subquery.Plan))
}
