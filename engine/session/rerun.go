package session

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Snapshot is what decides how a query runs, at one point of a script.
type Snapshot struct {
	Settings conf.Settings
	// Conf has the settings as they were written.
	Conf   map[string]string
	caches []*cache
	// filled has the state of each cache, and tables that of each that has been written.
	filled []physical.Cache
	tables []tableState
}

type tableState struct {
	*contents
	schema    table.Schema
	isDeleted bool
}

// Snapshot takes one. It copies no rows.
func (s *Session) Snapshot() Snapshot {
	return Snapshot{
		s.Settings, s.Conf(), slices.Clone(s.caches), expr.Map(s.caches, func(c *cache) physical.Cache { return c.Cache }),
		expr.Map(s.Stored, func(t *Stored) tableState { return tableState{t.contents, t.Schema, t.IsDeleted} }),
	}
}

// Return goes back to a snapshot, until the function that it gives is called.
func (s *Session) Return(to Snapshot) (resume func()) {
	now := s.Snapshot()
	s.restore(to)
	return func() {
		// A cache that had to be filled need not be filled at the next return.
		for i, c := range to.caches {
			to.filled[i] = c.Cache
		}
		s.restore(now)
	}
}

func (s *Session) restore(to Snapshot) {
	s.Settings, s.caches = to.Settings, to.caches
	for i, c := range to.caches {
		c.Cache = to.filled[i]
	}
	for i, stored := range s.Stored {
		if i < len(to.tables) {
			stored.contents, stored.Schema, stored.IsDeleted = to.tables[i].contents, to.tables[i].schema, to.tables[i].isDeleted
		} else if original := s.originals[stored]; original != nil {
			stored.contents, stored.IsDeleted = original, false
		}
	}
	s.Settle()
}

// Rerun runs a plan with the join of a frame in focus, or with none if its id is 0. If a cache holds that join's rows,
// it runs the plan that filled the cache instead, which the query then has as Analyzed.
func (s *Session) Rerun(w *cluster.Worker, analyzed plan.Node, joinID int) (*query.Query, *exec.Result, error) {
	p := cachedPlan{analyzed: analyzed, settings: s.Settings}
	p.source, p.uses = s.useCaches(analyzed)
	holdsJoin := func(c *cache) bool {
		return plan.Find(c.analyzed, func(node plan.Node) bool { return plan.ComesFrom(node, joinID) }) != nil
	}
	for at := slices.IndexFunc(p.uses, holdsJoin); at >= 0; at = slices.IndexFunc(p.uses, holdsJoin) {
		p = p.uses[at].cachedPlan
	}
	q, err := s.prepare(p)
	if err != nil {
		return nil, nil, err
	}
	result, err := q.Run(w, exec.Options{Focus: joinID, Order: exec.SparksOrder{}})
	return q, result, err
}
