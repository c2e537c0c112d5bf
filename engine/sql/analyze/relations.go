package analyze

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Catalog has the tables and views that a query may name.
type Catalog interface {
	Lookup(path []string) (*Relation, error)
	// IsCached tells whether the DataFrame that a call made is.
	IsCached(origin *frame.Frame) bool
}

// Relation is a table or a view. It has one of Table, Plan and Query.
type Relation struct {
	// Path is its full name, which qualifies its columns.
	Path  []string
	Table *frame.Table
	// Plan is that of a DataFrame.
	Plan plan.Node
	// Query is that of CREATE VIEW. It is analysed at each use, and must still give the Columns that it then did.
	Query   *frame.Frame
	Columns []ViewColumn
	// Database is where the names in the Query are looked up first.
	Database string
}

// ViewColumn is a column of a view, and its name in the view's query.
type ViewColumn struct {
	table.Field
	Source string
}

// read scans a table. Spark takes every column of a file as nullable.
func (a *Analyzer) read(input *frame.Table) plan.Node {
	columns := a.NewColumns(input.Source.Schema.In(a.Settings.Zone))
	for _, column := range columns {
		column.MayBeNull = column.MayBeNull || input.Source.File != nil
	}
	return &plan.Scan{Leaf: plan.Leaf{Columns: columns}, Table: input}
}

// padded fills the CHAR columns of a table with spaces.
func (a *Analyzer) padded(scan plan.Node) plan.Node {
	return projectIfChanged(scan, expr.Map(scan.Output(), func(column *expr.Expr) *expr.Expr {
		if column.Type.IsPadded {
			return function.Padded(column).As(column.Name, a.NewID())
		}
		return column
	}))
}

// MaxRange is the most numbers that a range may span.
const MaxRange = 1 << 40

func (a *Analyzer) series(input *frame.Table, series frame.Series, hasSplits bool) (plan.Node, error) {
	switch span := new(big.Int).Sub(big.NewInt(series.End), big.NewInt(series.Start)); {
	case series.Step == 0:
		return nil, fault.New("IllegalArgumentException", "analyze.zeroStep")
	case span.CmpAbs(big.NewInt(MaxRange)) > 0 || max(series.Step, -series.Step) > MaxRange:
		return nil, fault.New(fault.LimitExceeded, "analyze.rangeTooLong", "limit", int64(MaxRange))
	case input.Partitions < 1:
		return nil, fault.Unsupported("analyze.rangePartitions", "partitions", input.Partitions)
	}
	leaf := plan.Leaf{Columns: a.NewColumns(table.Schema{{Name: "id", Type: table.LongType}})}
	node := &plan.Range{Leaf: leaf, Table: input, Series: series, HasSplits: hasSplits}
	return node, conf.CheckPartitions(input.Partitions, message.New("analyze.range"))
}

func (a *Analyzer) relation(path []string) (plan.Node, error) {
	if named := a.namedQuery(path); named != nil {
		return plan.NewAlias(&plan.CTERelationRef{Unary: plan.Over(named.Child), ID: named.ID}, path[0]), nil
	}
	found, err := a.lookUpRelation(path)
	if err != nil {
		return nil, err
	}
	rows := found.Plan
	switch {
	case found.Table != nil:
		return plan.NewAlias(a.padded(a.read(found.Table)), found.Path...), nil
	case found.Query != nil:
		if rows, err = a.viewQuery(found); err != nil {
			return nil, err
		}
	}
	return plan.NewAlias(&plan.View{Unary: plan.Over(rows), Path: found.Path}, found.Path...), nil
}

// lookUpRelation reads a bare name within a permanent view in the database that was current when it was made.
func (a *Analyzer) lookUpRelation(path []string) (*Relation, error) {
	if a.context != nil && len(a.context.views) > 0 && len(path) == 1 {
		if database := a.context.views[len(a.context.views)-1].Database; database != "" {
			path = append(strings.Split(database, "."), path[0])
		}
	}
	return a.Catalog.Lookup(path)
}

// AnalyzeView resolves the query of a view, afresh each time, since the tables that it names may have changed.
func (a *Analyzer) AnalyzeView(view *Relation) (plan.Node, error) {
	isSame := func(other *Relation) bool { return slices.EqualFunc(other.Path, view.Path, a.Settings.SameName) }
	if a.context != nil && slices.ContainsFunc(a.context.views, isSame) {
		return nil, fault.New("RECURSIVE_VIEW", "analyze.recursiveView", "view", expr.QuotePath(view.Path))
	}
	return a.within(func(c *context) { *c = context{views: append(slices.Clip(c.views), view)} }, view.Query)
}

// viewQuery gives the columns that the view had when it was made.
func (a *Analyzer) viewQuery(view *Relation) (plan.Node, error) {
	rows, err := a.AnalyzeView(view)
	if err != nil {
		return nil, err
	}
	taken := map[string]int{}
	list, err := expr.TryMap(view.Columns, func(column ViewColumn) (*expr.Expr, error) {
		matches, earlier := a.called(rows.Output(), column.Source), taken[strings.ToLower(column.Source)]
		if taken[strings.ToLower(column.Source)]++; earlier >= len(matches) {
			return nil, fault.New("INCOMPATIBLE_VIEW_SCHEMA_CHANGE", "analyze.viewLostColumn",
				"view", expr.QuotePath(view.Path), "column", expr.Quote(column.Source))
		}
		if source := matches[earlier]; !source.Type.Equal(column.Type) && !function.CanUpCast(source.Type, column.Type) {
			return nil, fault.New("CANNOT_UP_CAST_DATATYPE", "analyze.viewColumnChangedType",
				"column", expr.Quote(column.Name), "view", expr.QuotePath(view.Path), "was", column.Type.SQL(),
				"now", source.Type.SQL())
		}
		return a.typed(matches[earlier].CastTo(column.Type).As(column.Name, 0))
	})
	return plan.NewProject(rows, list), err
}

func (a *Analyzer) namedQuery(path []string) *plan.CTERelationDef {
	if a.context == nil || len(path) > 1 {
		return nil
	}
	for _, named := range slices.Backward(a.context.named) {
		if a.Settings.SameName(named.Child.(*plan.SubqueryAlias).Name(), path[0]) {
			return named
		}
	}
	return nil
}

// with lets each query of a WITH clause see those before it.
func (a *Analyzer) with(f *frame.Frame) (plan.Node, error) {
	var own []*plan.CTERelationDef
	var inputs []plan.Node
	seeing := func(c *context) { c.named = slices.Concat(c.named, own) }
	last := len(f.Inputs) - 1
	for i, definition := range f.Inputs[:last] {
		name := definition.Call.(frame.Alias).Name
		isSame := func(other *frame.Frame) bool { return a.Settings.SameName(other.Call.(frame.Alias).Name, name) }
		if slices.ContainsFunc(f.Inputs[:i], isSame) {
			return nil, fault.New("DUPLICATED_CTE_NAMES", "analyze.repeatedCTE", "name", expr.Quote(name))
		}
		var rows plan.Node
		var err error
		if levels := f.Call.(frame.With).MaxLevels; levels != nil && a.namesItself(definition, name) {
			rows, err = a.recursive(definition, levels[i], seeing)
		} else {
			rows, err = a.within(seeing, definition)
		}
		if err != nil {
			return nil, err
		}
		named := &plan.CTERelationDef{Unary: plan.Over(rows), ID: a.ctes}
		own, inputs, a.ctes = append(own, named), append(inputs, named), a.ctes+1
	}
	query, err := a.within(seeing, f.Inputs[last])
	return &plan.WithCTE{Nary: plan.Nary{Inputs: append(inputs, query)}}, err
}

// constant resolves an expression that may use no column, and computes it.
func (a *Analyzer) constant(written *expr.Expr) (*expr.Expr, error) {
	resolved, err := a.resolveConstant(written, "NON_FOLDABLE_ARGUMENT")
	if err != nil {
		return nil, err
	}
	return function.Fold(resolved)
}

// resolveConstant fails with the given condition on a column of the enclosing query.
func (a *Analyzer) resolveConstant(written *expr.Expr, condition string) (*expr.Expr, error) {
	resolved, err := a.Resolve(written.Unaliased())
	if err == nil && resolved.Has(expr.Outer) {
		return nil, fault.New(condition, "analyze.outerColumnAsConstant", "expression", resolved.SQL())
	} else if err == nil && !resolved.Constant() {
		return nil, fault.Unsupported("analyze.notConstant", "expression", resolved.SQL())
	}
	return resolved, err
}

// inlineTable is VALUES.
func (a *Analyzer) inlineTable(values frame.InlineTable) (plan.Node, error) {
	schema, rows := make(table.Schema, len(values.Rows[0])), table.Batch{Rows: len(values.Rows)}
	if values.Names != nil {
		schema = make(table.Schema, len(values.Names))
	}
	for _, row := range values.Rows {
		if len(row) != len(schema) {
			return nil, fault.New("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "analyze.raggedValues",
				"columns", len(schema), "found", len(row))
		}
	}
	for place := range schema {
		column, field, err := a.inlineColumn(values.Rows, place)
		if err != nil {
			return nil, err
		}
		if values.Names != nil {
			field.Name = values.Names[place]
		}
		schema[place], rows = field, rows.Beside(column)
	}
	return plan.NewLocalRelation(a.NewColumns(schema), rows), nil
}

func (a *Analyzer) inlineColumn(rows [][]*expr.Expr, place int) (_ *table.Column, field table.Field, _ error) {
	cells, err := expr.TryMap(rows, func(row []*expr.Expr) (*expr.Expr, error) {
		return a.resolveConstant(row[place], "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE")
	})
	if err != nil {
		return nil, field, err
	}
	common, ok := a.coercion().CommonTypeWithoutText(expr.Types(cells)...)
	if !ok {
		return nil, field, fault.New("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
			"analyze.valuesWithoutCommonType", "place", place+1)
	}
	field = table.Field{Name: fmt.Sprint("col", place+1), Type: common}
	if first := rows[0][place]; first.Kind == expr.Alias {
		field.Name = first.Name
	}
	column := table.NewBuilder(common, len(cells))
	for _, cell := range cells {
		value, err := function.Fold(a.coerce(cell, common))
		if err != nil && !hasCondition(err, fault.NotSupported, fault.LimitExceeded) {
			return nil, field, fault.Of("INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION", fault.From(err).Text)
		} else if err != nil {
			return nil, field, err
		}
		field.Nullable = field.Nullable || cell.Nullable()
		column.Append(value.Value)
	}
	return column.Finish(), field, nil
}

func (a *Analyzer) tableFunction(call *expr.Expr) (plan.Node, error) {
	if function.NamesGenerator(call.Name) {
		return a.lateralView(&plan.OneRowRelation{}, frame.LateralView{Generator: call})
	}
	numbers := []int64{0, 0, 1, int64(a.Settings.Parallelism)}
	if call.Name != "range" || len(call.Args) == 0 || len(call.Args) > len(numbers) {
		return nil, fault.Unsupported("analyze.tableFunction", "function", call.Name, "arguments", len(call.Args))
	}
	for i, argument := range call.Args {
		literal, err := a.constant(argument.CastTo(table.LongType))
		if err != nil {
			return nil, err
		}
		numbers[i], _ = literal.Value.(int64)
	}
	if len(call.Args) == 1 {
		numbers[0], numbers[1] = 0, numbers[0]
	}
	series := frame.Series{Start: numbers[0], End: numbers[1], Step: numbers[2]}
	return a.series(&frame.Table{Partitions: int(numbers[3])}, series, len(call.Args) == len(numbers))
}
