package parser

import (
	"cmp"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// Statement is a query, or a command for the session.
//
//sumtype:decl
type Statement interface{ isStatement() }

// The statements.
type (
	// Query gives rows.
	Query struct{ *frame.Frame }
	// Explain has the mode as it is called in Python.
	Explain struct {
		Query *frame.Frame
		Mode  string
	}
	// Set changes a setting.
	Set struct{ Key, Value string }
	// Reset gives a setting its default.
	Reset struct{ Key string }
	// CreateView may rename the query's Columns. A global temporary view has its database in its Path.
	CreateView struct {
		Path, Columns                    []string
		Query                            *frame.Frame
		Temporary, Replaces, IfNotExists bool
	}
	// CreateTable has a Schema or a Query. A Temporary one is a view of a data source.
	CreateTable struct {
		Path   []string
		Schema table.Schema
		// Format is empty if none is named. Options has a LOCATION as its path.
		Format                           string
		Options                          map[string]string
		PartitionBy                      []string
		Buckets                          *table.Buckets
		Query                            *frame.Frame
		Temporary, Replaces, IfNotExists bool
	}
	// Insert adds rows, for the named Columns or for all.
	Insert struct {
		Path, Columns      []string
		Query              *frame.Frame
		Overwrites, ByName bool
		// Partition has an alias for each column that the statement itself gives a value.
		Partition []*expr.Expr
	}
	// CacheTable first makes a temporary view, if it has a Query.
	CacheTable struct {
		Path   []string
		Query  *frame.Frame
		IsLazy bool
	}
	// UncacheTable forgets the cache of a table, or without a Path all caches.
	UncacheTable struct {
		Path     []string
		IfExists bool
	}
	// Describe lists the columns of a table or a view.
	Describe struct{ Query *frame.Frame }
	// Upkeep is a statement such as OPTIMIZE, which has no effect on rows in memory.
	Upkeep struct{}
	// Truncate removes a table's rows.
	Truncate struct{ Path []string }
	// Drop removes a table or a view.
	Drop struct {
		Path             []string
		IsView, IfExists bool
	}
	// CreateDatabase makes an empty one.
	CreateDatabase struct {
		Path        []string
		IfNotExists bool
	}
	// DropDatabase removes one that is empty, or if it Cascades with all that it holds.
	DropDatabase struct {
		Path               []string
		IfExists, Cascades bool
	}
	// Use makes a database the current one.
	Use struct{ Path []string }
	// UseCatalog makes a catalog the current one.
	UseCatalog struct{ Name string }
	// ShowTables lists those of a database, or of the current one.
	ShowTables struct{ Path []string }
	// ShowDatabases lists them.
	ShowDatabases struct{}
)

func (Query) isStatement()          {}
func (Explain) isStatement()        {}
func (Set) isStatement()            {}
func (Reset) isStatement()          {}
func (CreateView) isStatement()     {}
func (CreateTable) isStatement()    {}
func (Insert) isStatement()         {}
func (CacheTable) isStatement()     {}
func (UncacheTable) isStatement()   {}
func (Describe) isStatement()       {}
func (Upkeep) isStatement()         {}
func (Truncate) isStatement()       {}
func (Drop) isStatement()           {}
func (CreateDatabase) isStatement() {}
func (DropDatabase) isStatement()   {}
func (Use) isStatement()            {}
func (UseCatalog) isStatement()     {}
func (ShowTables) isStatement()     {}
func (ShowDatabases) isStatement()  {}

// QueryOf gives the query within a statement, or nil.
func QueryOf(statement Statement) *frame.Frame {
	switch statement := statement.(type) {
	case Query:
		return statement.Frame
	case Describe:
		return statement.Query
	case Explain:
		return statement.Query
	case CreateView:
		return statement.Query
	case CreateTable:
		return statement.Query
	case CacheTable:
		return statement.Query
	case Insert:
		return statement.Query
	default:
		return nil
	}
}

// GlobalDatabase holds the global temporary views.
const GlobalDatabase = "global_temp"

var otherStatements = strings.Fields(`add alter analyze begin cache call clear comment commit declare delete desc
	describe execute grant list load merge msck refresh repair replace revoke set show uncache update`)

var otherDescriptions = strings.Fields(`catalog database detail extended formatted function history namespace
	procedure query schema select values with`)

func (p *parser) statement() Statement {
	switch {
	case p.accept("explain"):
		mode := cmp.Or(p.acceptAny("extended", "formatted", "cost", "codegen", "logical"), "simple")
		if p.peek().isAny("create", "drop", "insert") {
			p.refuseStatement("EXPLAIN")
		}
		return Explain{p.query(), mode}
	case p.seesUpkeep():
		for p.peek().kind != end && !p.sees(";") {
			p.next()
		}
		return Upkeep{}
	case !p.ahead(1).isAny(otherDescriptions...) && p.acceptAny("describe", "desc") != "":
		first := p.peek()
		p.accept("table")
		defer p.refuseClauses(message.Verbatim("DESCRIBE"))
		return Describe{p.clause(first, frame.Relation{Path: p.path()})}
	case p.accept("cache"):
		return p.cacheTable()
	case p.accept("uncache", "table"):
		return UncacheTable{IfExists: p.accept("if", "exists"), Path: p.path()}
	case p.accept("clear", "cache"):
		return UncacheTable{}
	case p.accept("create"):
		return p.create()
	case p.accept("drop"):
		return p.drop()
	case p.accept("insert"):
		return p.insert()
	case p.accept("truncate", "table"):
		return Truncate{p.path()}
	case p.accept("reset"):
		if p.peek().kind == end {
			p.refuseStatement("RESET")
		}
		return Reset{strings.Join(p.path(), ".")}
	case p.ahead(2).kind != end && p.accept("use", "catalog"):
		return UseCatalog{p.path()[0]}
	case p.accept("use"):
		p.acceptAny("database", "schema", "namespace")
		return Use{p.path()}
	case p.accept("show", "tables"):
		return p.showTables()
	case p.accept("show", "databases"), p.accept("show", "schemas"):
		p.refuseClauses(message.Verbatim("SHOW DATABASES"))
		return ShowDatabases{}
	}
	if keyword := p.acceptAny(otherStatements...); keyword != "" {
		p.refuseStatement(strings.ToUpper(keyword))
	}
	return Query{p.query()}
}

func (p *parser) refuseStatement(keyword string) {
	p.fail(fault.Unsupported("parser.statement",
		"statement", strings.TrimSpace(keyword+" "+strings.ToUpper(p.peek().text))))
}

// refuseClauses refuses any keyword that comes next.
func (p *parser) refuseClauses(statement message.Message) {
	if p.peek().kind == word {
		p.fail(fault.Unsupported("parser.clause", "clause", strings.ToUpper(p.next().text), "statement", statement))
	}
}

func (p *parser) showTables() (show ShowTables) {
	if p.acceptAny("in", "from") != "" {
		show.Path = p.path()
	}
	p.refuseClauses(message.Verbatim("SHOW TABLES"))
	return show
}

func (p *parser) create() Statement {
	replaces, isGlobal := p.accept("or", "replace"), p.accept("global")
	isTemporary := p.acceptAny("temp", "temporary") != ""
	switch {
	case p.accept("view"):
		return p.createView(CreateView{Temporary: isTemporary, Replaces: replaces}, isGlobal)
	case isTemporary:
	case p.accept("table"), p.accept("external", "table"):
		create := CreateTable{Replaces: replaces, IfNotExists: p.accept("if", "not", "exists"), Path: p.path()}
		return p.tableDefinition(create)
	case p.acceptAny("database", "schema", "namespace") != "":
		create := CreateDatabase{IfNotExists: p.accept("if", "not", "exists"), Path: p.path()}
		for p.accept("with") || p.accept("managed") || p.skipRemark() || p.accept("location") && p.textLiteral() != "" {
		}
		p.refuseClauses(message.Verbatim("CREATE DATABASE"))
		return create
	}
	p.refuseStatement("CREATE")
	return nil
}

func (p *parser) createView(view CreateView, isGlobal bool) Statement {
	view.IfNotExists, view.Path = p.accept("if", "not", "exists"), p.path()
	switch {
	case view.Temporary && len(view.Path) > 1:
		p.fail(fault.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "parser.qualifiedTemporaryView",
			"name", strings.Join(view.Path, ".")))
	case view.IfNotExists && (view.Temporary || view.Replaces):
		p.fail(fault.Unsupported("parser.ifNotExists"))
	case isGlobal:
		view.Path = []string{GlobalDatabase, view.Path[0]}
	}
	hasTypes := p.sees("(") && !p.ahead(2).isAny(",", ")", "comment")
	if view.Temporary && (hasTypes || p.sees("using")) {
		return p.tableDefinition(CreateTable{Path: view.Path, Temporary: true, Replaces: view.Replaces})
	}
	if view.Columns = p.columnNames(); !p.accept("as") {
		p.refuseClauses(message.Verbatim("CREATE VIEW"))
		p.expect("as")
	}
	view.Query = p.query()
	return view
}

func (p *parser) drop() Statement {
	switch kind := p.acceptAny("table", "view", "database", "schema", "namespace"); kind {
	case "":
		p.refuseStatement("DROP")
		return nil
	case "table", "view":
		defer p.accept("purge")
		return Drop{IsView: kind == "view", IfExists: p.accept("if", "exists"), Path: p.path()}
	}
	return DropDatabase{
		IfExists: p.accept("if", "exists"), Path: p.path(), Cascades: p.acceptAny("cascade", "restrict") == "cascade",
	}
}
