package session

import (
	"math"
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// cache is a cached DataFrame. It changes later plans: its size is known, and it keeps its partitions.
type cache struct {
	physical.Cache
	cachedPlan
	// A plan is this one if it has the same signature. Counting its operators first is far cheaper.
	signature string
	operators int
}

// cachedPlan is a DataFrame with what decides how it runs.
type cachedPlan struct {
	// source is the analysed plan with a scan for each of the caches that it uses.
	analyzed, source plan.Node
	uses             []*cache
	settings         conf.Settings
}

// unnamed looks through aliases, views and hints, which share the cache of what they name.
func unnamed(node plan.Node) plan.Node {
	for plan.Is[*plan.SubqueryAlias](node) || plan.Is[*plan.View](node) || plan.Is[*plan.ResolvedHint](node) {
		node = node.Children()[0]
	}
	return node
}

type operatorCounts map[plan.Node]int

func (counts operatorCounts) of(node plan.Node) int {
	if counts[node] == 0 {
		total := 1
		for _, child := range node.Children() {
			total += counts.of(child)
		}
		counts[node] = total
	}
	return counts[node]
}

func (s *Session) cacheOf(node plan.Node, counts operatorCounts) *cache {
	for _, c := range s.caches {
		if c.operators == counts.of(node) && c.signature == plan.Signature(node) {
			return c
		}
	}
	return nil
}

// Persist caches a plan, unless it is cached. The first action on it computes the rows.
func (s *Session) Persist(analyzed plan.Node, storageLevel string) error {
	node, counts := unnamed(analyzed), operatorCounts{}
	if s.cacheOf(node, counts) != nil {
		return nil
	}
	c := &cache{signature: plan.Signature(node), operators: counts.of(node)}
	c.analyzed, c.settings = node, s.Settings
	c.source, c.uses = s.useCaches(node)
	// Spark does not let adaptive execution change the partitions of a cached plan.
	c.settings.Coalesce, c.settings.LocalReads = false, false
	q, err := s.planCached(node, c.source, c.settings)
	if err != nil {
		return err
	}
	c.Cache = physical.Cache{StorageLevel: storageLevel, Plan: q.Physical, Estimate: plan.Estimate(q.Optimized)}
	s.caches = append(s.caches, c)
	return nil
}

// Unpersist forgets a plan's cache.
func (s *Session) Unpersist(analyzed plan.Node) {
	unwanted := s.cacheOf(unnamed(analyzed), operatorCounts{})
	s.caches = slices.DeleteFunc(s.caches, func(c *cache) bool { return c == unwanted })
}

// ClearCache forgets them all.
func (s *Session) ClearCache() { s.caches = nil }

// IsCached tells the analyzer whether the DataFrame that a call made is.
func (s *Session) IsCached(origin *frame.Frame) bool {
	return slices.ContainsFunc(s.caches, func(c *cache) bool { return c.analyzed.Origin() == origin })
}

// emptyCachesOf has the caches that read a table computed again.
func (s *Session) emptyCachesOf(changed *frame.Table) {
	for _, c := range s.caches {
		if tablesOf(c.analyzed)[changed] {
			c.Rows = nil
		}
	}
}

// useCaches puts a scan in place of each cached plan, and lists the caches.
func (s *Session) useCaches(root plan.Node) (_ plan.Node, used []*cache) {
	if len(s.caches) == 0 {
		return root, nil
	}
	counts := operatorCounts{}
	var replace func(node plan.Node) plan.Node
	replace = func(node plan.Node) plan.Node {
		if c := s.cacheOf(node, counts); c != nil {
			used = append(used, c)
			return plan.Claim(s.cacheScan(c, node.Output()), node.Origin())
		}
		return plan.MapSubqueries(plan.MapChildren(node, replace), func(subquery *expr.Expr) *expr.Expr {
			return subquery.WithPlan(replace(plan.Of(subquery)))
		})
	}
	return replace(root), used
}

// cacheScan gives the same columns. One that is there twice is read once.
func (s *Session) cacheScan(c *cache, output []*expr.Expr) plan.Node {
	stored, seen := slices.Clone(output), expr.Set{}
	for i, column := range output {
		if seen.Has(column) {
			stored[i] = column.WithID(s.NewID())
		}
		seen[column.ID] = true
	}
	scan := &plan.InMemoryRelation{Leaf: plan.Leaf{Columns: stored}, Cache: &c.Cache}
	if slices.Equal(stored, output) {
		return scan
	}
	return plan.NewProject(scan, output)
}

func (s *Session) fill(caches []*cache) error {
	for _, c := range caches {
		if c.Rows != nil {
			continue
		}
		q, err := s.prepare(c.cachedPlan)
		if err != nil {
			return err
		}
		e, err := s.run(q, math.MaxInt)
		if err != nil {
			return err
		}
		c.Rows, c.Bounds = &table.Source{Schema: e.Schema(), Held: e.Rows}, table.BoundsOf(e.Result.Partitions())
		c.Plan = e.Ran().Physical
		c.Estimate = plan.Statistics{Bytes: max(1, float64(e.Rows.StoredBytes())), Rows: new(float64(e.Rows.Rows))}
	}
	return nil
}
