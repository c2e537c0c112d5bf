package lineage

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// matching says which rows of the two inputs match. Where equal keys decide it, no pair is ever listed.
type matching struct {
	// Keys and Residual are the terms of the condition.
	Keys     []plan.Equality
	Residual []*expr.Expr
	// KeyValues has each row's keys, as they are compared.
	KeyValues [2]table.Batch
	Grouping
	// Matches counts each row's partners, and Pairs all matches.
	Matches [2][]int32
	Pairs   int
	// Undecided marks the rows without a partner that NOT IN drops all the same.
	Undecided []bool

	// passed relates the left rows to the right rows that meet the residual too.
	passed   *hop
	members  [2]*buckets
	alone    [2][]int32
	written  [2]table.Batch
	lookedUp *plan.Side
	matched  bool
	refusal  error
}

// Grouping numbers the keys of both sides together.
type Grouping struct {
	// Groups has each row's number, and Sizes the rows that have each number.
	Groups, Sizes [2][]int32
	// NewKeys lists the rows that have a key for the first time, with the left side's coming before the right's.
	NewKeys [2][]int32
	// Comparable leaves out the rows with a NULL key that matches nothing.
	Comparable [2]table.Bitmap
}

// Group numbers the given values of the join's keys.
func (s *Study) Group(keys [2]table.Batch) (g Grouping) {
	cluster.Checkpoint(s.Request)
	groups, firsts := table.Group(Stack(keys[plan.Left], keys[plan.Right]))
	cluster.Checkpoint(s.Request)
	g.Groups = [2][]int32{groups[:keys[plan.Left].Rows], groups[keys[plan.Left].Rows:]}
	ofLeft, _ := slices.BinarySearch(firsts, int32(keys[plan.Left].Rows))
	g.NewKeys = [2][]int32{firsts[:ofLeft], firsts[ofLeft:]}
	for i := range g.NewKeys[plan.Right] {
		firsts[ofLeft+i] -= int32(keys[plan.Left].Rows)
	}
	for side, batch := range keys {
		var strict []*table.Column
		for i, key := range s.Keys {
			if !key.NullSafe {
				strict = append(strict, batch.Columns[i])
			}
		}
		g.Comparable[side], g.Sizes[side] = table.ValidInAll(strict...), make([]int32, len(firsts))
		sizes := g.Sizes[side]
		for _, group := range g.Groups[side] {
			sizes[group]++
		}
	}
	return g
}

// Candidates counts the other side's rows whose keys equal a row's.
func (g *Grouping) Candidates(side plan.Side, row int) int32 {
	if !g.Comparable[side].Has(row) {
		return 0
	}
	return g.Sizes[side.Other()][g.Groups[side][row]]
}

// IsNotIn tells whether NOT IN's rules for NULL apply.
func (s *Study) IsNotIn() bool {
	switch call := callOf(s.Join).(type) {
	case frame.Exclude:
		return call.Form == frame.NotIn
	case frame.Subquery:
		return call.Form == expr.InSubquery && s.Join.Type == plan.LeftAnti
	default:
		return false
	}
}

// Match finds each row's partners, once.
func (s *Study) Match() error {
	if !s.matched {
		s.matching = matching{}
		s.refusal = s.match()
		s.matched = true
	}
	return s.refusal
}

func (s *Study) match() (err error) {
	s.Keys, s.Residual = s.split(s.Join.Condition)
	for side, in := range s.Sides {
		if err := s.prepare(in); err != nil {
			return err
		}
		var operands []*expr.Expr
		for _, key := range s.Keys {
			operands = append(operands, key.Operands[side])
		}
		if s.KeyValues[side], err = in.Eval(operands...); err != nil {
			return err
		}
	}
	s.Grouping = s.Group(s.KeyValues)
	for _, side := range plan.Sides {
		// This is Candidates, in a loop whose reads do not wait for each other.
		matches, sizes, comparable, pairs := make([]int32, len(s.Groups[side])), s.Sizes[side.Other()], s.Comparable[side], 0
		for row, group := range s.Groups[side] {
			if comparable.Has(row) {
				matches[row], pairs = sizes[group], pairs+int(sizes[group])
			}
		}
		s.Matches[side], s.Pairs = matches, pairs
	}
	if s.Residual != nil {
		err = s.testResidual()
	}
	if err == nil && s.IsNotIn() {
		err = s.findUndecided()
	}
	return err
}

// sure is true of the pairs that surely match. That of NOT IN is also true where a NULL leaves it open.
func (s *Study) sure(condition *expr.Expr) *expr.Expr {
	if !s.IsNotIn() {
		return condition
	}
	return function.And(expr.Map(condition.Conjuncts(), func(term *expr.Expr) *expr.Expr {
		if term.Is("or") && term.Args[1].Is("isnull") && term.Args[1].Args[0].Same(term.Args[0]) {
			return term.Args[0]
		}
		return term
	})...)
}

// Terms gives the keys and the rest of the condition as the job has them, where an error is not turned into NULL.
// A subquery is still one there, also if the optimizer makes a join of it.
func (s *Study) Terms() (keys []plan.Equality, residual []*expr.Expr) {
	join, _ := diagnose.Locate(s.Plan, s.JoinID)
	if join != nil && expr.AnyIn(plan.Expressions(join), expr.OfKind(expr.Subquery)) {
		return s.split(join.Condition)
	}
	return s.split(s.condition)
}

func (s *Study) split(condition *expr.Expr) (keys []plan.Equality, residual []*expr.Expr) {
	// Only a query can compute a subquery, so such a term is tested on each pair.
	nested, plain := expr.Split(s.sure(condition).Conjuncts(), func(e *expr.Expr) bool { return e.Has(expr.Subquery) })
	keys, residual = s.Join.WithCondition(function.And(plain...)).Equalities()
	for i := 0; i < len(keys) && s.Swapped; i++ {
		slices.Reverse(keys[i].Operands[:])
	}
	return keys, append(residual, nested...)
}

// taggedJoin joins the inputs on a condition, and gives the numbers of the rows of each side that comes out.
func (s *Study) taggedJoin(t plan.JoinType, condition *expr.Expr) plan.Node {
	var inputs [2]plan.Node
	tags := make([]*expr.Expr, 2)
	for i, side := range []plan.Side{s.JoinSide(plan.Left), s.JoinSide(plan.Right)} {
		inputs[i], tags[i] = s.Sides[side].tagged(i, table.Sequence(0, len(s.Groups[side])))
	}
	join := plan.NewJoin(inputs[0], inputs[1], t, condition)
	return plan.Claim(plan.NewProject(join, expr.Keep(tags, plan.OutputSet(join).Has)), s.Join.Origin())
}

func (s *Study) testResidual() error {
	join := s.taggedJoin(plan.Inner, s.sure(s.Join.Condition))
	if s.Pairs > MaxTested {
		// A filter or a range in the condition may spare most of those pairs.
		counted, _, err := s.runAlone(join, exec.Options{Focus: s.JoinID, Census: 1})
		if err != nil {
			return err
		} else if counted.Census.Pairs > MaxTested {
			return fault.New(fault.LimitExceeded, "lineage.tooManyPairs", "limit", MaxTested, "pairs",
				counted.Census.Pairs)
		}
	}
	_, pairs, err := s.runAlone(join, exec.Options{})
	if err != nil {
		return err
	}
	s.passed, s.Pairs = &hop{}, pairs.Rows
	for _, side := range plan.Sides {
		rows := table.Values[int32](pairs.Columns[s.JoinSide(side)])
		s.passed.ends[side], s.passed.sizes[side] = rows, len(s.Matches[side])
		clear(s.Matches[side])
		for _, row := range rows {
			s.Matches[side][row]++
		}
	}
	return nil
}

func (s *Study) findUndecided() error {
	if s.Comparable[plan.Left] == nil && s.Comparable[plan.Right] == nil && s.Residual == nil {
		return nil
	}
	_, kept, err := s.runAlone(s.taggedJoin(plan.LeftAnti, s.Join.Condition), exec.Options{})
	if err != nil {
		return err
	}
	for _, matches := range s.Matches[s.Base()] {
		s.Undecided = append(s.Undecided, matches == 0)
	}
	for _, row := range table.Values[int32](kept.Columns[0]) {
		s.Undecided[row] = false
	}
	return nil
}

// candidates lists the other side's rows whose keys equal a row's.
func (s *Study) candidates(side plan.Side, row int32) []int32 {
	other := side.Other()
	if !s.Comparable[side].Has(int(row)) {
		return nil
	} else if s.members[other] == nil {
		s.members[other] = bucketsOf(s.Groups[other], len(s.Sizes[other]))
	}
	return s.members[other].at(s.Groups[side][row])
}

// Partners lists the other side's rows that a row matches, in order.
func (s *Study) Partners(side plan.Side, row int32) []int32 {
	if s.passed == nil {
		return s.candidates(side, row)
	}
	partners := slices.Clone(s.passed.edges(row, direction(side)))
	for i, edge := range partners {
		partners[i] = s.passed.ends[side.Other()][edge]
	}
	partners = table.Ascending(partners)
	return partners
}
