// Package catalog holds a session's databases, tables and views, all in memory. It is Spark's SessionCatalog.
package catalog

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/parser"
)

const (
	catalogName     = "spark_catalog"
	defaultDatabase = "default"
)

// Catalog finds relations by name.
type Catalog struct {
	settings *conf.Settings
	// Current is the database of a name that has none.
	Current string
	// temporary and global have the temporary views.
	temporary, global namespace
	// databases has those of other catalogs than Spark's own as catalog.database.
	databases map[string]namespace
	// isOpen says that the script was written for a catalog which is not here, and whose databases all exist.
	isOpen bool
	// dropped has the keys of the tables that have been dropped, for which no sample stands in.
	dropped map[string]bool
}

type namespace map[string]*analyze.Relation

// New has just the default database. It follows the settings as they change.
func New(settings *conf.Settings) *Catalog {
	return &Catalog{
		settings: settings, Current: defaultDatabase, temporary: namespace{}, global: namespace{},
		databases: map[string]namespace{defaultDatabase: {}}, dropped: map[string]bool{},
	}
}

func (c *Catalog) key(name string) string {
	if c.settings.CaseSensitive {
		return name
	}
	return strings.ToLower(name)
}

// slot is where a name points, whether or not anything is there. Its namespace is nil if the database does not exist.
type slot struct {
	namespace namespace
	key       string
	// path is the full name.
	path []string
}

func (s slot) relation() *analyze.Relation { return s.namespace[s.key] }

func (c *Catalog) temporarySlot(path []string) slot {
	switch {
	case len(path) == 1:
		return slot{c.temporary, c.key(path[0]), []string{c.key(path[0])}}
	case len(path) == 2 && c.key(path[0]) == parser.GlobalDatabase:
		return slot{c.global, c.key(path[1]), []string{parser.GlobalDatabase, c.key(path[1])}}
	}
	return slot{}
}

func (c *Catalog) permanentSlot(path []string) (slot, error) {
	last := len(path) - 1
	database, err := c.databaseName(path[:last])
	return slot{c.databases[database], c.key(path[last]), append(qualified(database), c.key(path[last]))}, err
}

// find prefers a temporary view.
func (c *Catalog) find(path []string) (slot, error) {
	if temporary := c.temporarySlot(path); temporary.relation() != nil {
		return temporary, nil
	}
	return c.permanentSlot(path)
}

// Lookup finds a table or a view.
func (c *Catalog) Lookup(path []string) (*analyze.Relation, error) {
	found, err := c.find(path)
	if err == nil && found.relation() == nil {
		err = errNotFound(path)
	}
	return found.relation(), err
}

// Permanent finds a table or a view of a database, even under a temporary view of its name. It may give nil.
func (c *Catalog) Permanent(path []string) *analyze.Relation {
	at, _ := c.permanentSlot(path)
	return at.relation()
}

// Has tells whether Lookup would find anything.
func (c *Catalog) Has(path []string) bool {
	_, err := c.Lookup(path)
	return err == nil
}

func errNotFound(path []string) error {
	return fault.New("TABLE_OR_VIEW_NOT_FOUND", "session.noSuchTable", "name", expr.QuotePath(path))
}

// IsTemporary tells whether a relation belongs to no database.
func IsTemporary(relation *analyze.Relation) bool {
	return len(relation.Path) < 3
}

// AddTemporary adds a view, whose Path is its name as it was written.
func (c *Catalog) AddTemporary(view *analyze.Relation, replaces bool) error {
	at := c.temporarySlot(view.Path)
	if at.relation() != nil && !replaces {
		return fault.New("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "session.temporaryViewExists",
			"name", expr.QuotePath(view.Path))
	}
	at.namespace[at.key] = view
	return nil
}

// DropTemporary tells whether there was such a view.
func (c *Catalog) DropTemporary(path []string) bool {
	at := c.temporarySlot(path)
	existed := at.relation() != nil
	delete(at.namespace, at.key)
	return existed
}

// Existing says what to do about a name that is taken.
type Existing uint8

// The choices: CREATE, CREATE IF NOT EXISTS, and CREATE OR REPLACE.
const (
	Fail Existing = iota
	Keep
	Replace
)

// Create adds a permanent table or view. It calls define with the full name, unless the name is taken.
func (c *Catalog) Create(
	path []string, existing Existing, define func(path []string) (*analyze.Relation, error),
) error {
	c.presume(path[:len(path)-1])
	at, err := c.permanentSlot(path)
	switch taken := at.relation(); {
	case err != nil:
		return err
	case at.namespace == nil:
		return errNoDatabase(at.path[1])
	case taken == nil:
	case existing == Keep:
		return nil
	case existing == Fail:
		return fault.New("TABLE_OR_VIEW_ALREADY_EXISTS", "session.tableExists", "name", expr.QuotePath(at.path))
	case taken.Table != nil:
		return fault.New("EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", "session.notAView", "name", expr.QuotePath(at.path))
	}
	if err := checkName(at.key); err != nil {
		return err
	}
	relation, err := define(at.path)
	if err == nil {
		at.namespace[at.key] = relation
	}
	return err
}

func checkName(name string) error {
	isOther := func(r rune) bool {
		return r != '_' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	if name == "" || strings.ContainsFunc(name, isOther) {
		return fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "session.invalidName", "name", expr.Quote(name))
	}
	return nil
}

// Drop removes a table or a view. A temporary view answers to both words.
func (c *Catalog) Drop(drop parser.Drop) error {
	at, err := c.find(drop.Path)
	switch found := at.relation(); {
	case err != nil:
		return err
	case found == nil && !drop.IfExists:
		return errNotFound(drop.Path)
	case found == nil || IsTemporary(found):
	case drop.IsView && found.Table != nil:
		return fault.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "session.useDropTable", "name", expr.QuotePath(at.path))
	case !drop.IsView && found.Table == nil:
		return fault.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "session.useDropView", "name", expr.QuotePath(at.path))
	}
	if found := at.relation(); !drop.IsView && (found == nil || !IsTemporary(found)) {
		c.dropped[c.Key(drop.Path)] = true
	}
	delete(at.namespace, at.key)
	return nil
}

// Relations lists those of a database, and then the temporary views.
func (c *Catalog) Relations(database []string) (relations []*analyze.Relation, _ error) {
	name, err := c.databaseName(database)
	listed := c.databases[name]
	switch {
	case err != nil:
		return nil, err
	case name == parser.GlobalDatabase:
		listed = c.global
	case listed == nil:
		return nil, errNoDatabase(name)
	}
	for _, space := range []namespace{listed, c.temporary} {
		for _, key := range slices.Sorted(maps.Keys(space)) {
			relations = append(relations, space[key])
		}
	}
	return relations, nil
}
