package session

import (
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/plan"
)

// Probe runs a plan as an action would, and leaves its rows where they are. If wary, it stops at a join that explodes.
func (s *Session) Probe(w *cluster.Worker, analyzed plan.Node, isWary bool) (*exec.Result, error) {
	cached, used := s.useCaches(analyzed)
	q, err := s.prepare(cachedPlan{analyzed, cached, used, s.Settings})
	if err != nil {
		return nil, err
	}
	return q.Run(w, exec.Options{Wary: isWary, Order: exec.SparksOrder{}})
}
