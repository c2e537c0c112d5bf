package physical

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// joinSelection is Spark's JoinSelection for one join: the strategy, and the facts that it rests on. Hints come first,
// then the estimated sizes, and then the default.
//
//	Join Inner, (a.k = b.k)   =>   BroadcastHashJoin if a side is known to be small, or else SortMergeJoin
//	Join Inner, (a.k < b.k)   =>   BroadcastNestedLoopJoin if a side is known to be small, or else CartesianProduct
type joinSelection struct {
	isCollated bool
	join       *plan.Join
	settings   conf.Settings
	sizes      [2]float64
	isEqui     bool
	nullAware  bool

	strategy Strategy
	build    plan.Side
	ground   ground
}

// ground is what decided a strategy.
type ground uint8

const (
	byHint ground = iota
	bySize
	byNullAwareness
	byDefault
)

func (p *Planner) join(logical *plan.Join) Node {
	keys, residual := logical.Keys()
	s := joinSelection{join: logical, settings: p.Settings, isEqui: keys[plan.Left] != nil}
	if nullAwareKeys, ok := logical.NullAwareKeys(); ok {
		keys, residual, s.nullAware = nullAwareKeys, nil, true
	}
	s.isCollated = AreCollated(keys[plan.Left])
	s.sizes = [2]float64{plan.Size(logical.Left()), plan.Size(logical.Right())}
	s.choose()
	if s.strategy == NestedLoopJoin || s.strategy == CartesianProduct {
		keys, residual = [2][]*expr.Expr{}, logical.Condition
	}
	join := p.Add(&Join{
		Strategy: s.strategy, Type: logical.Type, Exists: logical.Exists, Build: s.build, NullAware: s.nullAware,
		Sides: [2]Node{p.convert(logical.Left()), p.convert(logical.Right())}, Keys: keys, Condition: residual,
	}, logical)
	p.Choices = append(p.Choices, s.explain(join.(*Join)))
	return join
}

// AreCollated tells whether equal keys may differ in their bytes, which rules out a hash join.
func AreCollated(keys []*expr.Expr) bool {
	return slices.ContainsFunc(keys, func(key *expr.Expr) bool { return key.Type.IsCollated() })
}

// choose tries the strategies in Spark's order.
func (s *joinSelection) choose() {
	t := s.join.Type
	canMerge := t != plan.LeftSingle
	replicates := t.IsInner() && s.isHinted(plan.ReplicateHint)
	switch {
	case s.nullAware:
		s.take(BroadcastHashJoin, byNullAwareness)
	case !s.isEqui:
		_ = s.tryBuilding(NestedLoopJoin, byHint, s.hinted(plan.BroadcastHint)) ||
			replicates && s.take(CartesianProduct, byHint) ||
			s.tryBuilding(NestedLoopJoin, bySize, s.canBroadcastBySize) ||
			t.IsInner() && s.take(CartesianProduct, byDefault) ||
			s.tryBuilding(NestedLoopJoin, byDefault)
	case s.isCollated:
		_ = canMerge && s.isHinted(plan.MergeHint) && s.take(SortMergeJoin, byHint) ||
			replicates && s.take(CartesianProduct, byHint) ||
			canMerge && s.take(SortMergeJoin, byDefault) ||
			s.take(NestedLoopJoin, byDefault)
	default:
		_ = s.tryBuilding(BroadcastHashJoin, byHint, s.hinted(plan.BroadcastHint), t.CanBroadcast) ||
			canMerge && s.isHinted(plan.MergeHint) && s.take(SortMergeJoin, byHint) ||
			s.tryBuilding(ShuffledHashJoin, byHint, s.hinted(plan.ShuffleHashHint), t.CanBuild) ||
			replicates && s.take(CartesianProduct, byHint) ||
			s.tryBuilding(BroadcastHashJoin, bySize, s.canBroadcastBySize, t.CanBroadcast) ||
			!s.settings.PreferSortMerge && s.tryBuilding(ShuffledHashJoin, bySize, s.canBuildLocalHashMap, t.CanBuild) ||
			canMerge && s.take(SortMergeJoin, byDefault) ||
			s.take(NestedLoopJoin, byDefault)
	}
}

func (s *joinSelection) take(strategy Strategy, g ground) bool {
	s.strategy, s.ground, s.build = strategy, g, plan.Right
	return true
}

// tryBuilding takes a strategy if some side passes every test.
func (s *joinSelection) tryBuilding(strategy Strategy, g ground, tests ...func(plan.Side) bool) bool {
	passes := func(side plan.Side) bool {
		if side == plan.Left && s.join.Type == plan.LeftSingle {
			return false
		}
		return !slices.ContainsFunc(tests, func(test func(plan.Side) bool) bool { return !test(side) })
	}
	if !passes(plan.Left) && !passes(plan.Right) {
		return false
	}
	s.take(strategy, g)
	if !passes(plan.Right) || passes(plan.Left) && s.prefersLeft(strategy) {
		s.build = plan.Left
	}
	return true
}

// prefersLeft breaks a tie. A nested loop would rather stream the side whose rows it must keep.
func (s *joinSelection) prefersLeft(strategy Strategy) bool {
	if t := s.join.Type; strategy == NestedLoopJoin && !t.IsInner() && t != plan.FullOuter {
		return t == plan.RightOuter
	}
	return s.sizes[plan.Left] < s.sizes[plan.Right]
}

func (s *joinSelection) hinted(hint string) func(plan.Side) bool {
	return func(side plan.Side) bool { return s.join.Hints[side] == hint }
}

func (s *joinSelection) isHinted(hint string) bool { return slices.Contains(s.join.Hints[:], hint) }

func (s *joinSelection) canBroadcastBySize(side plan.Side) bool {
	return s.sizes[side] <= float64(s.settings.BroadcastThreshold)
}

// canBuildLocalHashMap tells whether a side's partitions each fit in memory, and it is much smaller than the other.
func (s *joinSelection) canBuildLocalHashMap(side plan.Side) bool {
	budget := float64(s.settings.BroadcastThreshold) * float64(s.settings.ShufflePartitions)
	return s.sizes[side] < budget && 3*s.sizes[side] <= s.sizes[side.Other()]
}
