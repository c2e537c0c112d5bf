package physical

import (
	"slices"

	"joinlab/engine/data/table"
)

// mostCompiledFields is the default of spark.sql.codegen.maxFields.
const mostCompiledFields = 100

// codegenStages numbers the runs of operators that Spark's CollapseCodegenStages compiles together, from the leaves.
// A plan marks each operator with its number, as *(n).
type codegenStages struct {
	count int
	// byNode has the number of each operator that is compiled, and seen the exchanges that have been gone through.
	byNode map[int]int
	seen   map[int]bool
}

func numberCodegenStages(root Node) map[int]int {
	c := &codegenStages{byNode: map[int]int{}, seen: map[int]bool{}}
	// The stages of an adaptive plan are compiled in the order in which they start.
	finished := slices.DeleteFunc(CollectShown[Exchange](root), func(e Exchange) bool { return StageOf(e) == 0 })
	for _, stage := range table.Sorted(finished, func(a, b Exchange) int { return StageOf(a) - StageOf(b) }) {
		c.number(stage)
	}
	c.number(root)
	return c.byNode
}

func isCompiled(node Node) bool {
	isWide := func(n Node) bool { return len(n.Output()) > mostCompiledFields }
	return node.supportsCodegen() && !isWide(node) && !slices.ContainsFunc(Shown(node), isWide)
}

func (c *codegenStages) number(root Node) {
	if c.seen[root.ID()] {
		return
	}
	c.seen[root.ID()] = true
	var members []Node
	var gather func(node Node)
	gather = func(node Node) {
		members = append(members, node)
		children := Shown(node)
		if Reused(node) != nil && StageOf(node) == 0 {
			// Spark has numbered these before it finds that they need not run.
			children = node.Children()
		}
		join, isJoin := node.(*Join)
		for _, child := range children {
			if isCompiled(node) && isCompiled(child) && (!isJoin || !join.IsShuffled()) {
				gather(child)
			} else {
				c.number(child)
			}
		}
	}
	if gather(root); isCompiled(root) && !Is[*LocalTableScan](root) {
		c.count++
		for _, member := range members {
			c.byNode[member.ID()] = c.count
		}
	}
}
