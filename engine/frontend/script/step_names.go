package script

import (
	"cmp"
	"path"
	"strings"

	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/steps"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// nameOf is the nearest name that the script has for a DataFrame, or for the first one that it is made from.
func nameOf(f *frame.Frame) string {
	for ; f.Variable == ""; f = f.Inputs[0] {
		alias, isAlias := f.Call.(frame.Alias)
		isOfSubquery := isAlias && f.End > 0 && !frame.Is[frame.Relation](f.Inputs[0])
		if isOfSubquery && alias.Name != parser.UnnamedSubquery {
			return alias.Name
		} else if len(f.Inputs) == 0 {
			return tableName(f)
		}
	}
	return f.Variable
}

// tableName is the last part of the name of a table, or the name of a file less its extensions.
func tableName(f *frame.Frame) string {
	if relation, isRelation := f.Call.(frame.Relation); isRelation {
		return relation.Path[len(relation.Path)-1]
	}
	if name := fullName(f); name != "" {
		stem, _, _ := strings.Cut(path.Base(name), ".")
		return stem
	}
	return ""
}

func fullName(f *frame.Frame) string {
	switch call := f.Call.(type) {
	case frame.Relation:
		return strings.Join(call.Path, ".")
	case frame.Read:
		if file := call.Table.Source.File; file != nil {
			return file.Name
		}
	case frame.Range:
		return "range"
	}
	return ""
}

// stepName is that of the table which a step reads or brings in, or of the DataFrame that a job ends with.
func stepName(step *steps.Step) string {
	switch origin := step.Origin; {
	case step.Op == steps.Read:
		return cmp.Or(origin.Variable, tableName(origin), step.Variable)
	case step.Op == steps.Result:
		return step.Variable
	case len(origin.Inputs) == len(plan.Sides):
		return nameOf(origin.Inputs[plan.Right])
	}
	return ""
}

// stepDetail is the keys or the condition of a step, as far as possible as they were written.
func stepDetail(step *steps.Step) string {
	listed := func(list []*expr.Expr) string { return strings.Join(expr.Map(list, lineage.Text), ", ") }
	switch call := step.Origin.Call.(type) {
	case frame.Join:
		if call.Using != nil {
			return strings.Join(call.Using, ", ")
		}
	case frame.DropNa:
		return "dropna"
	case frame.Aggregate:
		if step.Op == steps.Aggregate && plan.Is[*plan.Expand](step.Operator().Children()[0]) {
			return listed(call.Keys)
		}
	}
	switch operator := step.Operator().(type) {
	case *plan.Join:
		return cmp.Or(writtenCondition(step.Origin), listed(plan.Expressions(operator)))
	case *plan.Filter:
		return cmp.Or(writtenCondition(step.Origin), lineage.Text(operator.Condition))
	case *plan.Aggregate:
		return listed(operator.Keys)
	case *plan.Deduplicate:
		if len(operator.Keys) < len(operator.Output()) {
			return listed(operator.Keys)
		}
	case *plan.Generate:
		return listed(operator.Generator.Args)
	default:
	}
	if step.Op == steps.Other {
		name, _, _ := strings.Cut(step.Operator().Describe(), " ")
		return name
	}
	return fullName(step.Origin)
}

// writtenCondition is empty unless it was written in SQL.
func writtenCondition(f *frame.Frame) string {
	switch f.Call.(type) {
	case frame.Join, frame.Where, frame.Having:
		for _, condition := range f.Call.Expressions() {
			return condition.Unaliased().Source
		}
	}
	return ""
}
