package parser

import (
	"strconv"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// The statements that define tables and fill them.

func (p *parser) tableDefinition(create CreateTable) CreateTable {
	if p.sees("(") && !p.seesEnclosedQuery() {
		p.next()
		create.Schema = list(p, (*parser).commentedColumn)
		p.refuseClauses(message.New("parser.tableColumn"))
		p.expect(")")
	}
	create.Options = map[string]string{}
	for p.tableClause(&create) {
	}
	if p.accept("as") || p.seesQuery(0) || p.sees("(") {
		create.Query = p.query()
	}
	p.refuseClauses(message.Verbatim("CREATE TABLE"))
	return create
}

// tableClause reads one, if there is any.
func (p *parser) tableClause(create *CreateTable) bool {
	switch {
	case p.accept("using"), p.accept("stored", "as"):
		create.Format = strings.ToLower(p.name())
	case p.accept("options"):
		p.properties(create.Options)
	case p.accept("location"):
		create.Options["path"] = p.textLiteral()
	case p.accept("partitioned", "by", "("):
		create.PartitionBy = list(p, func(p *parser) string {
			if p.ahead(1).isAny(",", ")") {
				return p.name()
			}
			create.Schema = append(create.Schema, p.commentedColumn())
			return create.Schema[len(create.Schema)-1].Name
		})
		p.expect(")")
	case p.accept("clustered", "by"):
		create.Buckets = &table.Buckets{Keys: p.columnNames()}
		if p.accept("sorted", "by") {
			create.Buckets.SortKeys = p.columnNames()
		}
		p.expect("into")
		create.Buckets.Count, _ = strconv.Atoi(p.next().text)
		p.expect("buckets")
	default:
		return p.skipRemark()
	}
	return true
}

// skipRemark passes over a clause that has no effect on rows.
func (p *parser) skipRemark() bool {
	switch {
	case p.accept("comment"):
		p.textLiteral()
	case p.acceptAny("tblproperties", "dbproperties") != "":
		p.properties(map[string]string{})
	default:
		return false
	}
	return true
}

// properties reads (key = value, …), and puts the keys in lower case.
func (p *parser) properties(into map[string]string) {
	p.expect("(")
	list(p, func(p *parser) string {
		key := p.next().text
		for p.accept(".") {
			key += "." + p.next().text
		}
		p.accept("=")
		into[strings.ToLower(key)] = p.next().text
		return key
	})
	p.expect(")")
}

func (p *parser) commentedColumn() table.Field {
	defer p.skipRemark()
	return p.tableColumn()
}

func (p *parser) insert() (insert Insert) {
	if insert.Overwrites = p.accept("overwrite"); !insert.Overwrites {
		p.expect("into")
	}
	p.accept("table")
	if insert.Path = p.path(); p.accept("partition", "(") {
		list(p, func(p *parser) string {
			name := p.name()
			if p.accept("=") {
				insert.Partition = append(insert.Partition, p.expression().As(name, 0))
			}
			return name
		})
		p.expect(")")
	}
	if insert.ByName = p.accept("by", "name"); !p.seesEnclosedQuery() {
		insert.Columns = p.columnNames()
	}
	if !p.seesQuery(0) {
		p.refuseClauses(message.Verbatim("INSERT"))
	}
	insert.Query = p.query()
	return insert
}

// cacheTable reads what follows CACHE.
func (p *parser) cacheTable() CacheTable {
	isLazy := p.accept("lazy")
	p.expect("table")
	cache := CacheTable{Path: p.path(), IsLazy: isLazy}
	if p.accept("as") || p.seesQuery(0) {
		cache.Query = p.query()
	}
	p.refuseClauses(message.Verbatim("CACHE TABLE"))
	return cache
}

// seesUpkeep is true of the statements that only tidy files, or tell the catalog of them.
func (p *parser) seesUpkeep() bool {
	return p.peek().isAny("optimize", "vacuum", "grant") || p.sees("refresh", "table") || p.sees("msck", "repair") ||
		p.sees("analyze", "table") || p.sees("create", "catalog") || p.sees("comment", "on")
}
