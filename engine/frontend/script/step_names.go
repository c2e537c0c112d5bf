package script

import (
	"cmp"
	"path"
	"strings"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/table"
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
	}
	return ""
}

// stepNames has that of the table which each step reads or brings in, or of the DataFrame that a job ends with.
// A variable that stands for several tables in turn, as in a loop or a helper, gives way to their own names.
func stepNames(all []*steps.Step) []string {
	names, tables, isReused := make([]string, len(all)), make([]string, len(all)), map[string]bool{}
	firstTable := map[string]string{}
	for id, step := range all {
		switch origin := step.Origin; {
		case step.Op == steps.Read:
			names[id], tables[id] = cmp.Or(step.Variable, tableName(origin)), tableName(origin)
		case step.Op == steps.Result:
			names[id] = step.Variable
		case len(origin.Inputs) == len(plan.Sides):
			source := origin.Inputs[plan.Right]
			for names[id] = nameOf(source); len(source.Inputs) > 0; {
				source = source.Inputs[0]
			}
			tables[id] = cmp.Or(tableName(source), source.Variable)
		}
		if name := names[id]; tables[id] != "" {
			firstTable[name] = cmp.Or(firstTable[name], tables[id])
			isReused[name] = isReused[name] || firstTable[name] != tables[id]
		}
	}
	for id, name := range names {
		if isReused[name] {
			names[id] = cmp.Or(tables[id], name)
		}
	}
	return names
}

// stepDetail is the keys or the condition of a step, as far as possible as they were written.
func stepDetail(step *steps.Step, names func(*plan.Join) [2]string) string {
	listed := func(list []*expr.Expr) string { return strings.Join(expr.Map(list, steps.Text), ", ") }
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
		return cmp.Or(writtenCondition(step.Origin), joinCondition(operator, names))
	case *plan.Filter:
		return cmp.Or(writtenCondition(step.Origin), steps.Text(operator.Condition))
	case *plan.Aggregate:
		return listed(operator.Keys)
	case *plan.Deduplicate:
		if len(operator.Keys) < len(operator.Output()) {
			return listed(operator.Keys)
		}
	case *plan.UnionLoop:
		return "WITH RECURSIVE"
	case *plan.Generate:
		return listed(operator.Generator.Args)
	default:
	}
	if step.Op == steps.Other {
		name, _, _ := strings.Cut(step.Operator().Describe(), " ")
		return name
	}
	if frame.Is[frame.Range](step.Origin) {
		return "range"
	}
	return fullName(step.Origin)
}

// joinCondition names the table of each column that both sides have.
func joinCondition(join *plan.Join, names func(*plan.Join) [2]string) string {
	if join.Condition == nil {
		return ""
	}
	return sparksql.Expression(steps.WithUDFNames(join.Condition), func(column *expr.Expr) string {
		if len(expr.Keep(plan.Inputs(join), func(other *expr.Expr) bool { return other.Name == column.Name })) == 1 {
			return column.Name
		}
		return names(join)[table.Bit(!plan.OutputSet(join.Left()).Has(column))] + "." + column.Name
	})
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
