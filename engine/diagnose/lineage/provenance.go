package lineage

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// A provenance says how the rows of one input pass through an operator.
type provenance struct {
	// pass replays the operator. It is nil where rows cannot be followed any further.
	pass func(*replay) error
	// byPlacement is set if the output can change with the order or the partitions of the input.
	byPlacement bool
}

// provenanceOf has a case for every operator. The rows come from the given one of its children.
func provenanceOf(node, input plan.Node) provenance {
	isRandom := !plan.IsDeterministic(node)
	switch node := node.(type) {
	case *plan.Project:
		return provenance{func(r *replay) error { return r.project(node) }, isRandom}
	case *plan.Filter:
		return provenance{func(r *replay) error { return r.filter(node) }, isRandom}
	case *plan.Generate:
		return provenance{func(r *replay) error { return r.carry(node) }, isRandom}
	case *plan.Window:
		return provenance{func(r *replay) error { return r.carry(node) }, true}
	case *plan.ZipWithIndex:
		return provenance{func(r *replay) error { return r.number(node) }, true}
	case *plan.Expand:
		return provenance{func(r *replay) error { return r.expand(node) }, isRandom}
	case *plan.Aggregate:
		return provenance{func(r *replay) error { return r.aggregate(node) }, true}
	case *plan.Distinct:
		return provenance{pass: func(r *replay) error { return r.merge(node.Output()) }}
	case *plan.Deduplicate:
		if expr.All(node.Output(), expr.IDs(node.Keys).Has) {
			return provenance{pass: func(r *replay) error { return r.merge(node.Keys) }}
		}
		return provenance{func(r *replay) error { return r.pickOne(node.Keys) }, true}
	case *plan.Join:
		side := plan.Side(slices.Index(node.Sides[:], input))
		if side == plan.Right && node.Type.IsExistence() {
			return provenance{} // The rows are only looked up.
		}
		return provenance{pass: func(r *replay) error { return r.join(node, side) }}
	case *plan.Sort, *plan.Repartition, *plan.SubqueryAlias, *plan.View, *plan.ResolvedHint, *plan.CTERelationRef:
		// Replayed rows are paired with the real ones by value, so their order does not matter.
		return provenance{pass: func(*replay) error { return nil }}
	case *plan.GlobalLimit, *plan.LocalLimit, *plan.Offset, *plan.WindowGroupLimit:
		return provenance{} // Spark does not promise which rows these keep.
	case *plan.Sample, *plan.BatchEvalPython:
		return provenance{} // The first keeps rows by their places, and only the optimizer makes the second.
	case *plan.Union, *plan.SetOperation:
		return provenance{} // Above these, a column no longer belongs to one table.
	case *plan.WithCTE, *plan.CTERelationDef, *plan.LateralJoin, *plan.DomainJoin:
		return provenance{} // These are gone from the plans that are studied, unless a query of a WITH is random.
	case *plan.Scan, *plan.Range, *plan.LocalRelation, *plan.OneRowRelation, *plan.InMemoryRelation, *plan.UnionLoop:
		return provenance{} // Rows start here.
	}
	return provenance{}
}

// A passage is an operator that rows are followed through.
type passage struct {
	plan.Node
	provenance
	// input is the child that they come from.
	input plan.Node
}

// follow takes the rows of a node through the operators above it, for as far as they can be followed.
func follow(input plan.Node, above []plan.Node) (passages []passage) {
	for _, node := range above {
		p := passage{node, provenanceOf(node, input), input}
		if p.pass == nil {
			break
		}
		passages, input = append(passages, p), node
	}
	return passages
}
