package exec

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/plan"
)

var errSecondRow = fault.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "exec.subqueryGaveManyRows")

// settle keeps the listed pairs that meet the condition, and the lone rows that the join type wants.
func (j *joiner) settle() error {
	lefts, rights := j.pairs[plan.Left], j.pairs[plan.Right]
	passed, err := j.test(lefts, rights)
	if err != nil {
		return err
	}
	kept, pair, keepsPairs := 0, 0, !j.node.Type.IsExistence()
	isSingle := j.node.Type == plan.LeftSingle
	for i, left := range lefts {
		right, keep := rights[i], false
		switch {
		case right == table.NoRow:
			keep = j.wantsAlone[plan.Left][table.Bit(j.matched[plan.Left][left])]
		case left == table.NoRow:
			keep = j.wantsAlone[plan.Right][table.Bit(j.matched[plan.Right][right])]
		case len(passed) > 0 && int(passed[0]) == pair:
			if passed, pair, keep = passed[1:], pair+1, keepsPairs; isSingle && j.matched[plan.Left][left] {
				return errSecondRow
			}
			j.mark(plan.Left, left)
			j.mark(plan.Right, right)
		default:
			pair++
		}
		if keep {
			lefts[kept], rights[kept] = left, right
			kept++
		}
	}
	j.pairs = [2][]int32{lefts[:kept], rights[:kept]}
	j.run.report()
	return nil
}

func (j *joiner) mark(side plan.Side, row int32) {
	if marks := j.matched[side]; marks != nil {
		marks[row] = true
	}
}

// test lists which of the true pairs, counted without the lone rows, meet the condition.
func (j *joiner) test(lefts, rights []int32) ([]int32, error) {
	if j.hasLoneRows(plan.Left) || j.hasLoneRows(plan.Right) {
		lefts, rights = withoutLoneRows(lefts, rights)
	}
	ofLeft := j.inputs[plan.Left].Pick(j.tested[plan.Left]).Take(lefts)
	pairs := ofLeft.Beside(j.inputs[plan.Right].Pick(j.tested[plan.Right]).Take(rights).Columns...)
	passed, all, err := j.evaluator.Select(j.condition, pairs)
	if all {
		passed = inOrder(pairs.Rows)
	}
	return passed, err
}

func withoutLoneRows(lefts, rights []int32) (_, _ []int32) {
	pairedLefts, pairedRights, kept := table.Uncleared[int32](len(lefts)), table.Uncleared[int32](len(lefts)), 0
	for i, left := range lefts {
		pairedLefts[kept], pairedRights[kept] = left, rights[i]
		kept += int(table.Bit(left|rights[i] >= 0))
	}
	return pairedLefts[:kept], pairedRights[:kept]
}
