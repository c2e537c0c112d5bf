package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
	"joinlab/engine/sql/tree"
)

// parsedPrinter draws the parsed plan of explain(True). For SQL that is the query as it was written. For a DataFrame
// it is the last call over its analysed inputs. A tick marks what is unresolved.
type parsedPrinter struct {
	*Session
	// subqueries has the plans within the expressions of the line that is being written.
	subqueries []tree.Line
	err        error
}

func (p *parsedPrinter) refuse() {
	p.err = cmp.Or(p.err, error(fault.Unsupported("session.extendedLastCall")))
}

func (p *parsedPrinter) analyzed(f *frame.Frame) tree.Line {
	return plan.Lines(p.Analyzed(f), plan.Node.Describe)
}

func (p *parsedPrinter) plan(f *frame.Frame) tree.Line {
	isSQL := p.parsed[f]
	if !isSQL && isResolvedAtOnce(f.Call) || frame.Is[frame.InlineTable](f) && p.Analyzed(f) != nil {
		return p.analyzed(f)
	}
	inputs := expr.Map(f.Inputs, map[bool]func(*frame.Frame) tree.Line{true: p.plan, false: p.analyzed}[isSQL])
	around := p.subqueries
	p.subqueries = nil
	line := p.call(f.Call, expressionPrinter{p, isSQL}, inputs)
	line.Inner, p.subqueries = append(line.Inner, p.subqueries...), around
	return line
}

// isResolvedAtOnce is true of the DataFrame calls whose parsed plan is the analysed one.
func isResolvedAtOnce(call frame.Call) bool {
	isTaken := func(e *expr.Expr) bool {
		return e.TakenFrom != nil || e.Kind == expr.Order && e.Args[0].TakenFrom != nil
	}
	switch call := call.(type) {
	case frame.Select, frame.Where, frame.Sort:
		return expr.All(call.Expressions(), isTaken)
	case frame.Drop:
		return len(call.Columns) == 0
	case frame.Join:
		return call.Using == nil
	case frame.Read, frame.Range, frame.Alias, frame.DropDuplicates, frame.Limit, frame.Offset, frame.Coalesce,
		frame.SetOperation, frame.UnionByName:
		return true
	default:
		return false
	}
}

func (p *parsedPrinter) call(call frame.Call, e expressionPrinter, inputs []tree.Line) tree.Line {
	over := func(format string, args ...any) tree.Line { return tree.Over(fmt.Sprintf(format, args...), inputs...) }
	// An operator without expressions is resolved if its inputs are.
	tick := ""
	if slices.ContainsFunc(inputs, func(input tree.Line) bool { return strings.HasPrefix(input.Text, "'") }) {
		tick = "'"
	}
	switch call := call.(type) {
	case frame.Relation:
		return over("'UnresolvedRelation [%s], [], false", strings.Join(call.Path, ", "))
	case frame.Sample:
		return over("Sample %s", call.Arguments())
	case frame.OneRow:
		return over("OneRowRelation")
	case frame.Alias:
		return over("%sSubqueryAlias %s", tick, call.Name)
	case frame.Select:
		if slices.ContainsFunc(call.List, isUnresolved) {
			tick = "'"
		}
		return over("%sProject [%s]", tick, e.named(call.List))
	case frame.Where:
		return over("'Filter %s", e.print(call.Condition))
	case frame.Aggregate:
		return over("%s", tree.Words("'Aggregate", "["+e.keys(call.Keys)+"]", "["+e.named(call.Results)+"]"))
	case frame.Having:
		return over("'UnresolvedHaving %s", e.print(call.Condition))
	case frame.Distinct:
		return over("%sDistinct", tick)
	case frame.Sort:
		return over("'Sort [%s], %t", e.keys(call.Keys), !call.WithinPartitions)
	case frame.Limit:
		return tree.Over(tick+"GlobalLimit "+e.print(call.Count), over("%sLocalLimit %s", tick, e.print(call.Count)))
	case frame.Offset:
		return over("%sOffset %s", tick, e.print(call.Count))
	case frame.Join:
		return over("'Join %s", e.join(call))
	case frame.SetOperation:
		return setOperationLine(call, tick, inputs)
	case frame.With:
		last := len(inputs) - 1
		names := expr.Map(inputs[:last], func(named tree.Line) string { return strings.Fields(named.Text)[1] })
		return tree.Line{Text: "CTE [" + strings.Join(names, ", ") + "]", Inner: inputs[:last], Children: inputs[last:]}
	case frame.Hint:
		if e.isSQL {
			return over("'UnresolvedHint %s, [%s]", call.Name, e.list(call.Parameters))
		}
	case frame.WithColumns:
		if alias := call.Aliases; len(alias) == 1 {
			return over("'Project [unresolvedstarwithcolumns(%s, %s, None)]", alias[0].Name, e.print(alias[0].Args[0]))
		}
	case frame.Rename:
		if len(call.From) == 1 {
			return over("'Project [unresolvedstarwithcolumnsrenames(%s, %s)]", call.From[0], call.To[0])
		}
	case frame.Drop:
		return over("'DataFrameDropColumns [%s]", e.list(call.Columns))
	default:
	}
	p.refuse()
	return tree.Line{}
}

func setOperationLine(call frame.SetOperation, tick string, inputs []tree.Line) tree.Line {
	switch {
	case call.Operator == frame.Union && call.All:
		return tree.Over(tick+"Union false, false", inputs...)
	case call.Operator == frame.Union:
		return tree.Over(tick+"Distinct", tree.Over(tick+"Union false, false", inputs...))
	case call.All:
		return tree.Over(fmt.Sprint(tick, call.Operator, " All true"), inputs...)
	}
	return tree.Over(fmt.Sprint(tick, call.Operator, " false"), inputs...)
}
