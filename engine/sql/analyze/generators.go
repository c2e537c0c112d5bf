package analyze

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

func isWrittenGenerator(e *expr.Expr) bool {
	return e.Kind == expr.Call && function.NamesGenerator(e.Name)
}

// extractGenerators gives each generator of a select list an operator, and puts its columns in its place.
func (a *Analyzer) extractGenerators(input plan.Node, list []*expr.Expr) (_ plan.Node, rest []*expr.Expr, _ error) {
	for _, e := range list {
		call, names := e.Unaliased(), e.Names
		if !function.IsGenerator(call) {
			rest = append(rest, e)
			continue
		}
		if e.Kind == expr.Alias && names == nil {
			names = []string{e.Name}
		}
		if call.Has(expr.Over) {
			// The window is computed first.
			var operands []*expr.Expr
			call = call.MapArgs(func(arg *expr.Expr) *expr.Expr { return a.hoist(&operands, arg, "_gen_input_0") })
			below := input
			input = a.withWindows(slices.Concat(below.Output(), operands), func(regular []*expr.Expr) plan.Node {
				return plan.NewProject(below, regular)
			})
		}
		generate, err := a.generate(input, call, names, false)
		if err != nil {
			return nil, nil, err
		}
		input, rest = generate, append(rest, generate.Columns...)
	}
	return input, rest, nil
}

func (a *Analyzer) generate(input plan.Node, call *expr.Expr, names []string, isOuter bool) (*plan.Generate, error) {
	columns := a.NewColumns(function.Generated(call))
	if names != nil && len(names) != len(columns) {
		return nil, fault.New("UDTF_ALIAS_NUMBER_MISMATCH", "analyze.generatorNames", "function", call.Name)
	}
	isOuter = isOuter || function.IsOuterGenerator(call)
	for i, column := range columns {
		if column.MayBeNull = column.MayBeNull || isOuter; names != nil {
			column.Name = names[i]
		}
	}
	return &plan.Generate{Unary: plan.Over(input), Generator: call, Outer: isOuter, Columns: columns}, nil
}

func (a *Analyzer) lateralView(input plan.Node, view frame.LateralView) (plan.Node, error) {
	if !isWrittenGenerator(view.Generator) {
		return nil, fault.Unsupported("analyze.lateralView", "function", view.Generator.Name)
	}
	call, err := a.Resolve(view.Generator, input)
	if err != nil {
		return nil, err
	}
	generate, err := a.generate(expose(input, expr.Columns(call)), call, view.Columns, view.Outer)
	if err != nil {
		return nil, err
	}
	if view.Name != "" {
		generate.Qualifier, generate.Columns = view.Name, plan.Qualified(generate.Columns, view.Name)
	}
	return generate, checkItem(call)
}
