package session

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/session/catalog"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

func (s *Session) createView(create parser.CreateView) error {
	if create.Temporary {
		view, err := s.defineView(create, &analyze.Relation{Path: create.Path})
		if err != nil {
			return err
		}
		return s.Catalog.AddTemporary(view, create.Replaces)
	}
	existing := onExisting(create.Replaces, create.IfNotExists)
	return s.Catalog.Create(create.Path, existing, func(path []string) (*analyze.Relation, error) {
		return s.defineView(create, &analyze.Relation{Path: path})
	})
}

func onExisting(replaces, keeps bool) catalog.Existing {
	switch {
	case replaces:
		return catalog.Replace
	case keeps:
		return catalog.Keep
	}
	return catalog.Fail
}

// defineView fixes a view's columns.
func (s *Session) defineView(create parser.CreateView, view *analyze.Relation) (*analyze.Relation, error) {
	view.Query = create.Query
	rows, err := s.AnalyzeView(view)
	if err != nil {
		return nil, err
	}
	const arity = "CREATE_VIEW_COLUMN_ARITY_MISMATCH."
	if !create.Temporary {
		// Later uses look its tables up in this database. Its first analysis did not, so as to find any temporary view.
		view.Database = s.Catalog.Current
		if err := checkPermanent(create.Query, rows); err != nil {
			return nil, err
		}
	}
	schema := expr.Schema(rows.Output())
	switch {
	case create.Columns == nil:
	case len(create.Columns) > len(schema):
		return nil, fault.New(arity+"NOT_ENOUGH_DATA_COLUMNS", "session.viewArity",
			"named", len(create.Columns), "given", len(schema))
	case len(create.Columns) < len(schema):
		return nil, fault.New(arity+"TOO_MANY_DATA_COLUMNS", "session.viewArity",
			"named", len(create.Columns), "given", len(schema))
	}
	for i, column := range rows.Output() {
		if create.Columns != nil {
			schema[i].Name = create.Columns[i]
		}
		view.Columns = append(view.Columns, analyze.ViewColumn{Field: schema[i], Source: column.Name})
	}
	return view, s.CheckUnique(s.NewColumns(schema))
}

// checkPermanent refuses what could change after the session: temporary views, and the names that Spark makes up.
func checkPermanent(query *frame.Frame, rows plan.Node) (err error) {
	plan.Visit(rows, func(node plan.Node) {
		if view, isView := node.(*plan.View); isView && catalog.IsTemporary(&analyze.Relation{Path: view.Path}) {
			err = fault.New("INVALID_TEMP_OBJ_REFERENCE", "session.permanentReadsTemporary",
				"name", expr.Quote(view.Path[len(view.Path)-1]))
		}
	})
	if err == nil && hasUnnamedColumn(query) {
		return fault.New("CREATE_PERMANENT_VIEW_WITHOUT_ALIAS", "session.viewNeedsAliases")
	}
	return err
}

func hasUnnamedColumn(query *frame.Frame) bool {
	isUnnamed := func(e *expr.Expr) bool {
		for e.Kind == expr.Cast {
			e = e.Args[0]
		}
		return lacksName(e) && e.Kind != expr.Literal && !function.NamesGenerator(e.Name)
	}
	switch call := query.Call.(type) {
	case frame.Select:
		return slices.ContainsFunc(call.List, isUnnamed)
	case frame.Aggregate:
		return slices.ContainsFunc(call.Results, isUnnamed)
	case frame.With:
		return hasUnnamedColumn(query.Inputs[len(query.Inputs)-1])
	default:
		return len(query.Inputs) > 0 && hasUnnamedColumn(query.Inputs[0])
	}
}
