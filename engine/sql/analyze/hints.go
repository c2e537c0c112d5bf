package analyze

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// hint ignores one that Spark does not know, as Spark does.
func (a *Analyzer) hint(input plan.Node, hint frame.Hint) (plan.Node, error) {
	parameters := expr.Map(hint.Parameters, func(parameter *expr.Expr) *expr.Expr {
		if name, isText := parameter.Value.(string); isText {
			return expr.Named(name)
		}
		return parameter
	})
	count, hasCount := 0, false
	if len(parameters) > 0 {
		count, hasCount = parameters[0].WholeNumber()
	}
	areNames := func(list []*expr.Expr) bool { return expr.All(list, expr.OfKind(expr.Name)) }
	switch name, strategy := strings.ToLower(hint.Name), plan.HintNamed(hint.Name); {
	case strategy != "" && len(parameters) == 0:
		return &plan.ResolvedHint{Unary: plan.Over(input), Strategy: strategy}, nil
	case strategy != "" && areNames(parameters):
		return a.hintTables(input, strategy, parameters), nil
	case name == "coalesce" && hasCount && len(parameters) == 1:
		return &plan.Repartition{Unary: plan.Over(input), Count: count}, CheckPartitions(count)
	case name == "repartition" && hasCount && areNames(parameters[1:]) && CheckPartitions(count) == nil:
		return a.repartition(input, count, parameters[1:])
	case name == "repartition" && len(parameters) > 0 && areNames(parameters):
		return a.repartition(input, 0, parameters)
	case strategy != "" || slices.Contains([]string{"coalesce", "repartition", "repartition_by_range", "rebalance"}, name):
		return nil, fault.Unsupported("analyze.hintParameters", "hint", name)
	}
	return input, nil
}

// hintTables hints each table that goes by one of the names. An alias hides the names below it.
func (a *Analyzer) hintTables(node plan.Node, strategy string, names []*expr.Expr) plan.Node {
	named := node
	if hint, isHint := node.(*plan.ResolvedHint); isHint {
		named = hint.Child
	}
	alias, isAlias := named.(*plan.SubqueryAlias)
	isNamed := func(name *expr.Expr) bool { return a.Settings.SameName(name.Path[len(name.Path)-1], alias.Name()) }
	switch {
	case isAlias && slices.ContainsFunc(names, isNamed):
		return plan.Claim(&plan.ResolvedHint{Unary: plan.Over(node), Strategy: strategy}, node.Origin())
	case isAlias || named != node:
		return node
	}
	return plan.MapChildren(node, func(child plan.Node) plan.Node { return a.hintTables(child, strategy, names) })
}
