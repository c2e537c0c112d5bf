package optimize

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/sql/plan"
)

// Step is one application of a rule.
type Step struct {
	Before, After plan.Node
	// Err is set if this step failed the query.
	Err error
}

// RuleNames lists each rule once.
func RuleNames() (names []string) {
	for _, b := range (&optimizer{}).batches() {
		for _, r := range b.rules {
			names = append(names, r.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Trace is Optimize that also gives every application of one rule. It leaves out the excluded rule, if there is one.
func Trace(
	name, excluded string, root plan.Node, settings conf.Settings, newID func() int,
) ([]Step, plan.Node, error) {
	o := &optimizer{settings: settings, newID: newID}
	var steps []Step
	traced := func(apply transform) transform {
		return func(before plan.Node) plan.Node {
			hadFailed := o.err != nil
			step := Step{Before: before, After: apply(before)}
			if !hadFailed {
				step.Err = o.err
			}
			steps = append(steps, step)
			return step.After
		}
	}
	batches := o.batches()
	for i := range batches {
		// Batches share lists of rules.
		rules := slices.DeleteFunc(slices.Clone(batches[i].rules), func(r rule) bool { return r.name == excluded })
		for j, r := range rules {
			if r.name == name {
				rules[j].apply = traced(r.apply)
			}
		}
		batches[i].rules = rules
	}
	optimized, err := o.execute(batches, root)
	return steps, optimized, err
}
