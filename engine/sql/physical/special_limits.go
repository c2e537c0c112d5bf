package physical

import "joinlab/engine/sql/plan"

// Spark's SpecialLimits. A limit and an offset in a row become one operator.

// cutOf gives a nil input unless a node is a limit, an offset, or one above the other.
func cutOf(node plan.Node) (input plan.Node, _ Cut) {
	if input, count := plan.AsLimit(node); input != nil {
		return input, Cut{Limit: count}
	}
	switch node := node.(type) {
	case *plan.Offset:
		if input, count := plan.AsLimit(node.Child); input != nil {
			return input, Cut{count, node.Count}
		}
		return node.Child, Cut{NoLimit, node.Count}
	case *plan.GlobalLimit:
		// LimitPushDown has moved the local limit below the offset.
		if offset, isOffset := node.Child.(*plan.Offset); isOffset {
			if local, isLocal := offset.Child.(*plan.LocalLimit); isLocal && local.Count == node.Count+offset.Count {
				return local.Child, Cut{local.Count, offset.Count}
			}
		}
	default:
	}
	return nil, Cut{}
}

// takeOrdered gives a way to plan a limit on a sort, which sorts no rows but the first. It is nil for anything else.
func (p *Planner) takeOrdered(logical plan.Node) func() Node {
	input, cut := cutOf(logical)
	if input == nil || cut.Limit == NoLimit {
		return nil
	}
	list := input.Output()
	if project, isProject := input.(*plan.Project); isProject {
		input, list = project.Child, project.List
	}
	sort, isSort := input.(*plan.Sort)
	if !isSort || !sort.Global {
		return nil
	}
	return func() Node {
		top := &TakeOrderedAndProject{Unary: Over(p.convert(sort.Child)), Cut: cut, Order: sort.Keys, List: list}
		return p.Add(top, logical)
	}
}

func (p *Planner) limit(logical, input plan.Node, cut Cut) Node {
	node := p.convert(input)
	if cut.Limit != NoLimit {
		node = p.Add(&LocalLimit{Unary: Over(node), Count: cut.Limit}, logical)
	}
	return p.Add(&GlobalLimit{Unary: Over(node), Cut: cut}, logical)
}
