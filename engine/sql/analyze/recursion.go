package analyze

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// namesItself tells whether a part of a query of WITH RECURSIVE reads that query.
func (a *Analyzer) namesItself(part *frame.Frame, name string) (found bool) {
	part.Walk(func(f *frame.Frame) {
		relation, _ := f.Call.(frame.Relation)
		found = found || len(relation.Path) == 1 && a.Settings.SameName(relation.Path[0], name)
	})
	return found
}

// recursive analyses name(columns) AS (anchor UNION ALL step).
func (a *Analyzer) recursive(definition *frame.Frame, maxLevel int, seeing func(*context)) (plan.Node, error) {
	name, union := definition.Call.(frame.Alias).Name, definition.Inputs[0]
	renaming, isRenamed := union.Call.(frame.ToDF)
	if isRenamed {
		union = union.Inputs[0]
	}
	named := func(rows plan.Node) (_ plan.Node, err error) {
		if isRenamed {
			rows, err = a.toDF(rows, renaming.Names)
		}
		return plan.NewAlias(rows, name), err
	}
	switch operation, _ := union.Call.(frame.SetOperation); {
	case frame.Is[frame.With](union) || frame.Is[frame.Limit](union):
		return nil, fault.Unsupported("analyze.recursionWithinClause")
	case operation.Operator != frame.Union || a.namesItself(union.Inputs[0], name):
		return nil, fault.New("INVALID_RECURSIVE_CTE", "analyze.recursionWithoutAnchor", "name", expr.Quote(name))
	case !operation.All:
		return nil, fault.New("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "analyze.recursionNeedsUnionAll")
	}
	anchor, err := a.within(seeing, union.Inputs[0])
	if err != nil {
		return nil, err
	}
	schema := expr.Schema(anchor.Output())
	for i := range schema {
		schema[i].Nullable = true
	}
	loop := &plan.UnionLoop{
		ID: a.ctes, Anchor: anchor, Previous: &frame.Table{Source: &table.Source{Schema: schema}},
		MaxLevel: cmp.Or(maxLevel, a.Settings.MaxRecursion),
	}
	previous, err := named(a.read(loop.Previous))
	if err != nil {
		return nil, err
	}
	itself := &plan.CTERelationDef{Unary: plan.Over(plan.Claim(previous, definition)), ID: a.ctes}
	step, err := a.within(func(c *context) { seeing(c); c.named = append(c.named, itself) }, union.Inputs[1])
	if err != nil {
		return nil, err
	}
	sides, err := a.widened(anchor, step, true)
	if err != nil {
		return nil, err
	}
	loop.Step = plan.Claim(sides[1], union)
	if err := checkLoop(loop); err != nil {
		return nil, err
	}
	for i, column := range loop.Step.Output() {
		field := anchor.Output()[i].Field()
		field.Nullable = field.Nullable || column.MayBeNull
		if field.Type.IsNested() {
			field.Type = mergedNullability(field.Type, column.Type)
		}
		loop.Columns = append(loop.Columns, expr.NewColumn(field, a.NewID()))
	}
	rows, err := named(plan.Claim(loop, union))
	a.number(union)
	a.number(definition)
	return plan.Claim(rows, definition), err
}

// mergedNullability takes two types that differ in nothing else.
func mergedNullability(a, b table.Type) table.Type {
	a.Fields = slices.Clone(a.Fields)
	for i, field := range a.Fields {
		a.Fields[i].Nullable = field.Nullable || b.Fields[i].Nullable
		a.Fields[i].Type = mergedNullability(field.Type, b.Fields[i].Type)
	}
	return a
}

func checkLoop(loop *plan.UnionLoop) error {
	first, later := loop.Anchor.Output(), loop.Step.Output()
	for i, column := range first {
		if !column.Type.Equal(later[i].Type) {
			return fault.New("Py4JJavaError", "analyze.recursionChangesType",
				"column", expr.Quote(column.Name), "first", column.Type.SQL(), "second", later[i].Type.SQL())
		}
	}
	isPrevious := func(node plan.Node) bool {
		scan, isScan := node.(*plan.Scan)
		return isScan && scan.Table == loop.Previous
	}
	hidesRounds := func(node plan.Node) bool {
		switch node := node.(type) {
		case *plan.Aggregate:
			return plan.Find(node, isPrevious) != nil
		case *plan.Join:
			return slices.ContainsFunc(plan.Sides[:], func(side plan.Side) bool {
				return !node.Type.IsIntact(side) && plan.Find(node.Sides[side], isPrevious) != nil
			})
		default:
			return false
		}
	}
	switch {
	case plan.Find(loop.Step, hidesRounds) != nil:
		return fault.New("INVALID_RECURSIVE_REFERENCE.PLACE", "analyze.misplacedRecursion")
	case plan.IsCorrelated(loop.Anchor) || plan.IsCorrelated(loop.Step):
		return fault.Unsupported("analyze.correlatedRecursion")
	}
	return nil
}
