package session

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/plan"
)

// Snapshot is what decides how a query runs, at one point of a script.
type Snapshot struct {
	Settings conf.Settings
	// Conf has the settings as they were written.
	Conf   map[string]string
	caches []*cache
}

// Snapshot takes one.
func (s *Session) Snapshot() Snapshot { return Snapshot{s.Settings, s.Conf(), slices.Clone(s.caches)} }

// Return goes back to a snapshot, until the function that it gives is called.
func (s *Session) Return(to Snapshot) (resume func()) {
	settings, caches := s.Settings, s.caches
	s.Settings, s.caches = to.Settings, to.caches
	return func() { s.Settings, s.caches = settings, caches }
}

// Rerun runs a plan with the join of a frame in focus, or with none if its id is 0. If a cache holds that join's rows,
// it runs the plan that filled the cache instead, which the query then has as Analyzed.
func (s *Session) Rerun(w *cluster.Worker, analyzed plan.Node, joinID int) (*query.Query, *exec.Result, error) {
	cached, used := s.useCaches(analyzed)
	settings := s.Settings
	holdsJoin := func(c *cache) bool {
		return plan.Find(c.analyzed, func(node plan.Node) bool { return plan.ComesFrom(node, joinID) }) != nil
	}
	for at := slices.IndexFunc(used, holdsJoin); at >= 0; at = slices.IndexFunc(used, holdsJoin) {
		c := used[at]
		analyzed, cached, used, settings = c.analyzed, c.source, c.uses, c.settings
	}
	if err := s.fill(used); err != nil {
		return nil, nil, err
	}
	q, err := s.planCached(analyzed, cached, settings)
	if err != nil {
		return nil, nil, err
	}
	result, err := q.Run(w, exec.Options{Focus: joinID, Order: exec.SparksOrder{}})
	return q, result, err
}
