package physical

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
	"joinlab/engine/sql/tree"
)

// Cache is a cached DataFrame, as plans see it.
type Cache struct {
	StorageLevel string
	// Plan fills it.
	Plan     *Plan
	Estimate plan.Statistics
	// Rows is nil until it has been filled. Partition i has those from Bounds[i] up to Bounds[i+1].
	Rows   *table.Source
	Bounds []int
}

func (c *Cache) Level() string               { return c.StorageLevel }
func (c *Cache) Statistics() plan.Statistics { return c.Estimate }
func (c *Cache) Lines() tree.Line            { return printer{verbose: true}.plan(c.Plan) }

// InMemoryTableScan reads a cache. It is told of the Filters, which a Filter applies.
type InMemoryTableScan struct {
	Rows
	Cache   *Cache
	Filters []*expr.Expr
}

func cacheScan(relation *plan.InMemoryRelation, read, filters []*expr.Expr) *InMemoryTableScan {
	cache := relation.Cache.(*Cache)
	scan := &InMemoryTableScan{Rows: Rows{Source: cache.Rows, Stored: relation.Columns, Columns: read}, Cache: cache}
	if scan.Filters = filters; cache.Rows != nil {
		scan.Partitions = table.Ranges(cache.Bounds)
	}
	return scan
}

func (m *InMemoryTableScan) clone() Node         { return new(*m) }
func (*InMemoryTableScan) supportsCodegen() bool { return false }
func (m *InMemoryTableScan) slots(s *expr.Slots) { m.Rows.slots(s); s.List(&m.Filters) }

func (m *InMemoryTableScan) Describe() (name, detail string) {
	return "InMemoryTableScan", spaced(expr.Bracketed(m.Columns), expr.Bracketed(m.Filters))
}
