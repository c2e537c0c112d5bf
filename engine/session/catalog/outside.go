package catalog

import (
	"slices"
	"strings"

	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/frame"
)

// A job is written for a catalog that is not here. Samples stand in for its tables, and its databases are taken to
// exist.

// Open says that the script is such a job.
func (c *Catalog) Open() { c.isOpen = true }

// presume makes a database that an open catalog is taken to have.
func (c *Catalog) presume(database []string) {
	if name, err := c.databaseName(database); err == nil && c.isOpen && c.databases[name] == nil {
		c.databases[name] = namespace{}
	}
}

// UseCatalog makes the default database of a catalog the current one.
func (c *Catalog) UseCatalog(name string) {
	c.Open()
	_ = c.Use([]string{name, defaultDatabase})
}

// Key is the same for all spellings of a table's name.
func (c *Catalog) Key(path []string) string {
	return c.key(strings.Join(slices.Concat(qualified(c.Current)[:min(2, max(0, 3-len(path)))], path), "."))
}

// WasDropped tells whether the script has dropped a table of that name.
func (c *Catalog) WasDropped(path []string) bool { return c.dropped[c.Key(path)] }

// Adopt makes a sample the table of a name. A name that no table can have, such as parquet.`/a`, is not kept.
func (c *Catalog) Adopt(path []string, sample *frame.Table) *analyze.Relation {
	c.Open()
	relation := &analyze.Relation{Path: path, Table: sample}
	if strings.ContainsAny(path[len(path)-1], "/.") {
		return relation
	}
	c.presume(path[:len(path)-1])
	if at, err := c.permanentSlot(path); err == nil {
		relation.Path, sample.Identifier, at.namespace[at.key] = at.path, strings.Join(at.path, "."), relation
	}
	return relation
}

// IsSparks is false of a table in another catalog than Spark's own.
func (c *Catalog) IsSparks(path []string) bool {
	return strings.HasPrefix(c.Key(path), catalogName+".")
}
