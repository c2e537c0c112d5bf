package optimize

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// Optimize rewrites an analysed plan. The columns that it outputs keep their order and types.
func Optimize(root plan.Node, settings conf.Settings, newID func() int) (plan.Node, error) {
	o := &optimizer{settings: settings, newID: newID}
	return o.execute(o.batches(), root)
}

// optimizer runs batches of rules on one plan, as Spark's RuleExecutor does.
type optimizer struct {
	settings conf.Settings
	newID    func() int
	// commonExpressions numbers the columns that RewriteWithExpression adds.
	commonExpressions int
	// only, if set, names the rules that run.
	only []string
	// kept has the columns of the subquery that is being optimised, whose ids its enclosing query relies on.
	kept expr.Set
	// err is the first error that a rule met, such as a division by zero in a constant.
	err error
}

// A transform rewrites a whole plan. One that changes nothing returns the plan itself.
type transform = func(plan.Node) plan.Node

// A rule has the name of its twin in Spark.
type rule struct {
	name  string
	apply transform
}

// A batch applies its rules in order, and repeats them until the plan stops changing.
type batch struct {
	name          string
	maxIterations int
	rules         []rule
}

// Values of maxIterations. The second is the default of spark.sql.optimizer.maxIterations.
const (
	once       = 1
	fixedPoint = 100
)

func (o *optimizer) execute(batches []batch, root plan.Node) (plan.Node, error) {
	for _, b := range batches {
		if o.only != nil {
			b.rules = slices.DeleteFunc(slices.Clone(b.rules), func(r rule) bool { return !slices.Contains(o.only, r.name) })
		}
		if root = o.run(b, root); o.err != nil {
			break
		}
	}
	return root, o.err
}

func (o *optimizer) run(b batch, root plan.Node) plan.Node {

	for iteration := 1; ; iteration++ {
		before := root
		for _, r := range b.rules {
			root = r.apply(root)
		}
		// One rule may undo another within an iteration, which gives new nodes for the same plan.
		if root == before || o.err != nil || iteration == b.maxIterations || iteration > 1 && plan.SameText(root, before) {
			return root
		}
	}
}

func (o *optimizer) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}
