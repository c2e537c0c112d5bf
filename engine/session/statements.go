package session

import (
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/session/catalog"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// SQL parses and performs a statement that is on a line of a script.
func (s *Session) SQL(text string, parameters parser.Parameters, line int) (*frame.Frame, error) {
	statement, err := s.Parse(text, parameters)
	if err != nil {
		return nil, err
	}
	if query := parser.QueryOf(statement); query != nil {
		query.Walk(func(f *frame.Frame) { f.Line = line })
	}
	return s.Perform(statement)
}

// Parse reads one statement.
func (s *Session) Parse(text string, parameters parser.Parameters) (parser.Statement, error) {
	if strings.Contains(text, "${") && s.Settings.SubstitutesVariables {
		return nil, fault.Unsupported("session.variable")
	}
	return parser.SQL(text, parameters)
}

// Perform runs a command at once, and only analyses a query.
func (s *Session) Perform(statement parser.Statement) (*frame.Frame, error) {
	if query := parser.QueryOf(statement); query != nil {
		query.Walk(func(f *frame.Frame) { s.parsed[f] = true })
	}
	result, err := s.perform(statement)
	if err != nil {
		return nil, err
	}
	if result == nil {
		result = commandResult(nil, nil)
	}
	_, err = s.Analyze(result)
	return result, err
}

// perform gives nil for a command that answers nothing.
func (s *Session) perform(statement parser.Statement) (result *frame.Frame, err error) {
	switch statement := statement.(type) {
	case parser.Query:
		result = statement.Frame
	case parser.Explain:
		result, err = s.explainStatement(statement)
	case parser.Set:
		err = s.Set(statement.Key, statement.Value)
		result = commandResult(table.Schema{textField("key"), textField("value")}, [][]any{{statement.Key, statement.Value}})
	case parser.Reset:
		err = s.Unset(statement.Key)
	case parser.CreateView:
		err = s.createView(statement)
	case parser.CreateTable:
		err = s.createTable(statement)
	case parser.Insert:
		err = s.Insert(statement, nil)
	case parser.CacheTable:
		err = s.cacheTable(statement)
	case parser.UncacheTable:
		err = s.uncacheTable(statement)
	case parser.Describe:
		result, err = s.describe(statement.Query)
	case parser.Upkeep:
	case parser.Truncate:
		err = s.truncate(statement.Path)
	case parser.Drop:
		err = s.drop(statement)
	case parser.CreateDatabase:
		err = s.Catalog.CreateDatabase(statement)
	case parser.DropDatabase:
		err = s.Catalog.DropDatabase(statement)
	case parser.Use:
		err = s.Catalog.Use(statement.Path)
	case parser.UseCatalog:
		s.Catalog.UseCatalog(statement.Name)
	case parser.ShowTables:
		result, err = s.showTables(statement.Path)
	case parser.ShowDatabases:
		rows := expr.Map(s.Catalog.Databases(), func(name string) []any { return []any{name} })
		result = commandResult(table.Schema{textField("namespace")}, rows)
	}
	return result, err
}

func (s *Session) describe(relation *frame.Frame) (*frame.Frame, error) {
	rows, err := s.Analyze(relation)
	if err != nil {
		return nil, err
	}
	described := expr.Map(rows.Output(), func(column *expr.Expr) []any {
		return []any{column.Name, column.Type.String(), nil}
	})
	if scan, isTable := rows.Children()[0].(*plan.Scan); isTable && len(scan.Table.Source.File.PartitionKeys) > 0 {
		columns := described
		described = append(described, []any{"# Partition Information", "", ""}, []any{"# col_name", "data_type", "comment"})
		for _, place := range s.placesIn(scan.Table.Source.Schema, scan.Table.Source.File.PartitionKeys) {
			described = append(described, columns[place])
		}
	}
	comment := table.Field{Name: "comment", Type: table.StringType, Nullable: true}
	return commandResult(table.Schema{textField("col_name"), textField("data_type"), comment}, described), nil
}

// cacheTable fills the cache at once.
func (s *Session) cacheTable(cache parser.CacheTable) error {
	if cache.Query != nil {
		if err := s.createView(parser.CreateView{Path: cache.Path, Query: cache.Query, Temporary: true}); err != nil {
			return err
		}
	}
	rows, err := s.Analyze(frame.New(frame.Relation{Path: cache.Path}))
	if err == nil {
		err = s.Persist(rows, "StorageLevel(disk, memory, deserialized, 1 replicas)")
	}
	if err != nil || cache.IsLazy {
		return err
	}
	_, used := s.useCaches(rows)
	return s.fill(used)
}

func (s *Session) uncacheTable(uncache parser.UncacheTable) error {
	if uncache.Path == nil {
		s.ClearCache()
	} else if !uncache.IfExists || s.Catalog.Has(uncache.Path) {
		rows, err := s.Analyze(frame.New(frame.Relation{Path: uncache.Path}))
		if err != nil {
			return err
		}
		s.Unpersist(rows)
	}
	return nil
}

func textField(name string) table.Field { return table.Field{Name: name, Type: table.StringType} }

func commandResult(schema table.Schema, rows [][]any) *frame.Frame {
	return frame.New(frame.CommandResult{Schema: schema, Rows: table.BatchOf(schema, rows)})
}

func (s *Session) explainStatement(explain parser.Explain) (*frame.Frame, error) {
	if _, err := s.Analyze(explain.Query); err != nil {
		// Spark answers with the text of its own error.
		return nil, fault.Unsupported("session.explainFailing", "condition", fault.From(err).Condition)
	}
	text, err := s.Explain(explain.Query, nil, explain.Mode)
	return commandResult(table.Schema{{Name: "plan", Type: table.StringType, Nullable: true}}, [][]any{{text}}), err
}

func (s *Session) showTables(database []string) (*frame.Frame, error) {
	relations, err := s.Catalog.Relations(database)
	schema := table.Schema{textField("namespace"), textField("tableName"), {Name: "isTemporary", Type: table.BooleanType}}
	return commandResult(schema, expr.Map(relations, func(relation *analyze.Relation) []any {
		path := append([]string{""}, relation.Path...)
		return []any{path[len(path)-2], path[len(path)-1], catalog.IsTemporary(relation)}
	})), err
}
