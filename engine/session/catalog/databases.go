package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/parser"
)

func errNoDatabase(name string) error {
	return fault.New("SCHEMA_NOT_FOUND", "session.noSuchDatabase", "name", expr.Quote(name))
}

// databaseName takes a name with or without the catalog's before it.
func (c *Catalog) databaseName(path []string) (string, error) {
	full := qualified(c.Current)
	switch {
	case len(path) == 1 && c.key(path[0]) == catalogName:
	case len(path) == 1:
		full[1] = c.key(path[0])
	case len(path) == 2 && (c.isOpen || c.key(path[0]) == catalogName):
		full = expr.Map(path, c.key)
	case len(path) > 0:
		return "", fault.New("REQUIRES_SINGLE_PART_NAMESPACE", "session.databaseNameParts", "name", expr.QuotePath(path))
	}
	return strings.TrimPrefix(strings.Join(full, "."), catalogName+"."), nil
}

// qualified gives the catalog and the name of a database.
func qualified(database string) []string {
	if catalog, name, isElsewhere := strings.Cut(database, "."); isElsewhere {
		return []string{catalog, name}
	}
	return []string{catalogName, database}
}

// CurrentNames gives the current catalog and database.
func (c *Catalog) CurrentNames() []string { return qualified(c.Current) }

// Databases lists their names in order.
func (c *Catalog) Databases() []string { return slices.Sorted(maps.Keys(c.databases)) }

// CreateDatabase adds an empty one.
func (c *Catalog) CreateDatabase(create parser.CreateDatabase) error {
	name, err := c.databaseName(create.Path)
	switch err = cmp.Or(err, checkName(qualified(name)[1])); {
	case err != nil:
		return err
	case name == parser.GlobalDatabase:
		return fault.New("_LEGACY_ERROR_TEMP_1066", "session.reservedDatabase", "name", name)
	case c.databases[name] == nil:
		c.databases[name] = namespace{}
	case !create.IfNotExists:
		return fault.New("SCHEMA_ALREADY_EXISTS", "session.databaseExists", "name", expr.Quote(name))
	}
	return nil
}

// DropDatabase removes one. As in Spark, it may be the current one.
func (c *Catalog) DropDatabase(drop parser.DropDatabase) error {
	name, err := c.databaseName(drop.Path)
	switch {
	case err != nil:
		return err
	case c.databases[name] == nil && !drop.IfExists:
		return errNoDatabase(name)
	case len(c.databases[name]) > 0 && !drop.Cascades:
		return fault.New("SCHEMA_NOT_EMPTY", "session.databaseNotEmpty", "name", expr.Quote(name))
	case name == defaultDatabase:
		return fault.New("UNSUPPORTED_FEATURE.DROP_DATABASE", "session.dropDefaultDatabase")
	}
	delete(c.databases, name)
	return nil
}

// Use makes a database the current one.
func (c *Catalog) Use(path []string) error {
	c.presume(path)
	name, err := c.databaseName(path)
	switch {
	case err != nil:
		return err
	case c.databases[name] == nil:
		return errNoDatabase(name)
	}
	c.Current = name
	return nil
}
