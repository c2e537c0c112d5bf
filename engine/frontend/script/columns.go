package script

import (
	"cmp"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// column is a Python Column. Its Kind says which other fields are in use.
type column struct {
	Kind string
	Name string
	Args []column
	// Frame is the DataFrame that a column was taken from, or that is a subquery.
	Frame int
	// Function is the ID of a UDF.
	Function int
	// Type belongs to a literal and a cast.
	Type  wireType
	Value any
	Tries bool
	// Names and Metadata belong to an alias.
	Names    []string
	Metadata string

	Distinct, Descending, NullsLast bool
	// Ends and ByRows are a window's frame.
	Ends   []int64
	ByRows bool
}

// columns gives expressions whose names are not yet resolved. The star of a DataFrame gives all its columns.
func (r *request) columns(sent []column) (list []*expr.Expr) {
	for _, c := range sent {
		switch {
		case c.Kind != "all":
			list = append(list, r.column(c))
		case r.dataFrames[c.Frame].plan == nil:
			r.fail(errLazy)
		default:
			// These do not remember their DataFrame, so no self-join makes them ambiguous.
			list = append(list, r.dataFrames[c.Frame].plan.Output()...)
		}
	}
	return list
}

// names keeps nil apart from an empty list.
func (r *request) names(names []string) []*expr.Expr {
	if names == nil {
		return nil
	}
	named := func(name string) *expr.Expr { return r.column(column{Kind: "name", Name: name}) }
	return append([]*expr.Expr{}, expr.Map(names, named)...)
}

func (r *request) allOf(conditions []column) (all *expr.Expr) {
	for _, condition := range r.columns(conditions) {
		if all != nil {
			condition = expr.Apply("and", all, condition)
		}
		all = condition
	}
	return all
}

// column gives a NULL in place of one that fails.
func (r *request) column(c column) *expr.Expr {
	args := r.columns(c.Args)
	if r.err == nil {
		var e *expr.Expr
		if e, r.err = r.decode(c, args); r.err == nil {
			return e
		}
	}
	return expr.Null(table.NullType)
}

var subqueryForms = map[string]expr.Form{"scalar": expr.ScalarSubquery, "exists": expr.Exists, "in": expr.InSubquery}

func (r *request) decode(c column, args []*expr.Expr) (*expr.Expr, error) {
	switch c.Kind {
	case "name", "outer":
		name, err := parser.ColumnName(c.Name)
		if err == nil {
			name.Lazy, name.Source = c.Kind == "outer", ""
		}
		return name, err
	case "all":
		return &expr.Expr{Kind: expr.Star}, nil
	case "sql":
		return parser.ScriptExpression(c.Name)
	case "column":
		return r.columnOf(r.dataFrames[c.Frame].plan, c.Name)
	case "subquery":
		if len(args) == 1 && args[0].Is("struct") {
			args = args[0].Args
		}
		return expr.NewSubquery(subqueryForms[c.Name], r.dataFrames[c.Frame].Frame, args...), nil
	case "udf":
		return r.udfs[c.Function-1].Apply(r.NewID(), args...), nil
	case "literal":
		return decodeLiteral(c)
	case "cast":
		t, err := c.Type.decode()
		cast := args[0].Unaliased().CastTo(t)
		if c.Tries {
			cast.Mode = expr.Try
		}
		return cast, err
	case "alias":
		alias := args[0].Unaliased().As(c.Names[0], 0)
		if alias.Metadata = c.Metadata; len(c.Names) > 1 {
			alias.Names = c.Names
		}
		return alias, nil
	case "order":
		key := args[0].Ascending()
		key.Descending, key.NullsLast = c.Descending, c.NullsLast
		return key, nil
	case "over":
		window := &expr.Expr{Kind: expr.Over, Args: args}
		if c.Ends != nil {
			window.Frame = &expr.Frame{ByRows: c.ByRows, Lower: c.Ends[0], Upper: c.Ends[1]}
		}
		return window, nil
	}
	if c.Name == "negative" {
		c.Name = function.Negative
	}
	if c.Name == "count" && len(c.Args) == 1 && c.Args[0].Kind == "all" && !c.Distinct {
		args = []*expr.Expr{expr.Integer(1)}
	}
	call := &expr.Expr{Kind: expr.Call, Name: c.Name, Args: args, Distinct: c.Distinct}
	return call, call.CheckSize()
}

func decodeLiteral(c column) (*expr.Expr, error) {
	t, err := c.Type.decode()
	if err != nil {
		return nil, err
	}
	value, err := decodeValue(t, c.Value)
	return expr.NewLiteral(t, value), err
}

// columnOf is df[name].
func (s *Session) columnOf(node plan.Node, name string) (*expr.Expr, error) {
	e, err := parser.ColumnName(name)
	if err != nil || e.Kind == expr.Star {
		return e, err
	}
	if e, err = s.ColumnOf(node, e); err == nil {
		e.Source = ""
	}
	return e, err
}

// findColumn checks df[name], and gives the name that it is shown by.
type findColumn struct{ Name string }

func (f findColumn) answer(r *request) (any, error) {
	e, err := r.columnOf(r.input(), f.Name)
	if err != nil {
		return nil, err
	}
	return strings.Join(append(slices.Clip(e.Path), e.Name), "."), nil
}

// numericColumns checks the columns of groupBy().sum() and the like. Without Names it lists all that are numeric.
type numericColumns struct {
	Function string
	Names    []string
}

func (n numericColumns) answer(r *request) (any, error) {
	if len(n.Names) == 0 {
		numeric := expr.Keep(r.input().Output(), func(column *expr.Expr) bool { return column.Type.IsNumeric() })
		return expr.Map(numeric, func(column *expr.Expr) string { return expr.Quote(column.Name) }), nil
	}
	for _, name := range r.names(n.Names) {
		column, err := r.Resolve(name, r.input())
		if err = cmp.Or(r.err, err); err != nil {
			return nil, err
		}
		if !column.Type.IsNumeric() {
			return nil, fault.New("_LEGACY_ERROR_TEMP_1323", "script.needsNumericColumn",
				"function", n.Function, "column", column.SQL(), "type", column.Type.SQL())
		}
	}
	return n.Names, nil
}

// mapOrder orders names as the keys of a Scala map.
type mapOrder struct{ Names []string }

func (m mapOrder) answer(*request) (any, error) { return analyze.InSetOrder(m.Names), nil }
