package scenario

import (
	"fmt"
	"slices"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// AuditKind is what an assertion is about.
type AuditKind string

// The kinds. Each comment says what is counted, and against what.
const (
	Preserved  AuditKind = "preserved"  // a table's rows that are in the result; the table
	NoFanOut   AuditKind = "noFanOut"   // the matches; a table's rows that have one
	NoNullKeys AuditKind = "noNullKeys" // a table's rows with a NULL key; none
	Partnered  AuditKind = "partnered"  // the pairs of a join by position; a table
)

// Assertion is a check of the audit, about one of the scenario's sides.
type Assertion struct {
	pyspark.Assertion
	Kind  AuditKind
	Side  plan.Side
	Table string
}

// claims are the comments above the assertions.
var claims = map[AuditKind]string{
	Preserved: "Every row of %s is still there", NoFanOut: "No row of %s matches twice",
	NoNullKeys: "%s has no NULL keys", Partnered: "Every row of %s has a partner",
}

// audit builds assertions from ordinary calls, so that the code and the engine count the same rows.
func (b *builder) audit() {
	root, err := b.Analyzer.Analyze(b.Result)
	if err != nil {
		return
	}
	t, _ := plan.ParseJoinType(b.how)
	if b.Scenario.Join.Position != "" {
		b.assertPartners(mainJoinOf(root).Origin())
		return
	}
	plain, err := b.Analyzer.Analyze(b.rejoin(b.inputs, b.how))
	if err != nil {
		return
	}
	for _, side := range plan.Sides {
		if t.KeepsUnmatched(side) && !t.IsExistence() {
			b.assertPreserved(t, side, root)
		}
	}
	if !t.IsExistence() && mainJoinOf(plain).Condition != nil {
		b.assertNoFanOut(t)
	}
	equalities, _ := mainJoinOf(plain).Equalities()
	for _, side := range plan.Sides {
		var anyNull *expr.Expr
		for _, equality := range equalities {
			for _, column := range expr.Columns(equality.Operands[side]) {
				if !equality.NullSafe {
					anyNull = chain("or", anyNull, expr.Apply("isnull", expr.Named(column.Name)))
				}
			}
		}
		if anyNull != nil {
			b.assert(NoNullKeys, side, b.inputs[side].Where(anyNull), "==", nil)
		}
	}
}

// assert leaves out a check that cannot be written, as when a table has two columns of a key's name.
func (b *builder) assert(kind AuditKind, side plan.Side, counted *frame.Frame, operator string, expected *frame.Frame) {
	if _, err := b.Analyzer.Analyze(counted); err == nil {
		name := b.tables[side].Name
		test := pyspark.Assertion{
			Claim: fmt.Sprintf(claims[kind], name), Counted: counted, Operator: operator, Expected: expected,
		}
		b.Assertions = append(b.Assertions, Assertion{test, kind, b.JoinSide(side), name})
	}
}

// rejoin is the plain join once more, of another type or with other inputs.
func (b *builder) rejoin(sides [2]*frame.Frame, how string) *frame.Frame {
	return b.mainJoin(sides, how, b.Scenario.Join.On, b.condition, false)
}

func (b *builder) assertPartners(join *frame.Frame) {
	pairs := join.Inputs[plan.Left].Join(join.Inputs[plan.Right], "inner", join.Call.(frame.Join).Using, nil).
		Keep(b.freshVariable(plan.Left, "pairs"), "")
	for _, side := range plan.Sides {
		b.assert(Partnered, side, pairs, "==", b.inputs[side])
	}
}

// assertPreserved follows tagged rows through the later filters, since duplicates could hide a loss from a plain count.
// Rows have no identity after a step that merges them, so it looks no further.
func (b *builder) assertPreserved(t plan.JoinType, side plan.Side, root plan.Node) {
	steps := b.steps
	merging := slices.IndexFunc(steps, func(call *frame.Frame) bool {
		return plan.Find(root, func(node plan.Node) bool {
			return node.Origin().Field == call.Field &&
				(plan.Is[*plan.Aggregate](node) || plan.Is[*plan.Deduplicate](node))
		}) != nil
	})
	if merging >= 0 {
		steps = steps[:merging]
	}
	isFilter := func(f *frame.Frame) bool { return frame.Is[frame.Where](f) || frame.Is[frame.DropNa](f) }
	for len(steps) > 0 && !isFilter(steps[len(steps)-1]) {
		steps = steps[:len(steps)-1]
	}
	if len(steps) == 0 {
		if merging < 0 {
			b.assert(Preserved, side, b.Result, ">=", b.inputs[side])
		}
		return
	}
	tag, sides := expr.Named(b.freshColumn("row_id")), b.inputs
	sides[side] = sides[side].WithColumn(tag.Path[0], expr.Apply(frame.MonotonicID))
	kept := b.rejoin(sides, b.how)
	for _, step := range steps {
		if call, selects := step.Call.(frame.Select); selects {
			kept = kept.Select(append(slices.Clip(call.List), tag)...).In(step.Field)
		} else {
			kept = then(kept, step)
		}
	}
	if kept = kept.Select(tag); t.Pads(side) {
		kept = kept.Then(frame.DropNa{})
	}
	kept = kept.Then(frame.DropDuplicates{}).Keep(b.freshVariable(side, "kept"), "")
	b.assert(Preserved, side, kept, "==", b.inputs[side])
}

func (b *builder) assertNoFanOut(t plan.JoinType) {
	side, sides := plan.Left, b.inputs
	if t == plan.RightOuter {
		side = plan.Right
	}
	for i, table := range b.tables {
		if b.condition.Any(hasQualifier) {
			sides[i] = sides[i].As(table.Name)
		}
	}
	join := func(how, suffix string) *frame.Frame {
		return sides[side].Join(sides[side.Other()], how, b.Scenario.Join.On, b.condition).
			Keep(b.freshVariable(side, suffix), "")
	}
	b.assert(NoFanOut, side, join("inner", "pairs"), "==", join("left_semi", "matched"))
}
