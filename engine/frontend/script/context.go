package script

import (
	"strconv"

	"joinlab/engine/data/conf"
)

// start is a new SparkContext.
type start struct {
	Settings    map[string]string
	Parallelism int
}

func (s start) answer(r *request) (any, error) {
	if r.isStopped = false; s.Parallelism != conf.Default().Parallelism {
		s.Settings[conf.ParallelismKey] = strconv.Itoa(s.Parallelism)
	}
	return nil, r.Configure(s.Settings)
}

type stop struct{}

func (stop) answer(r *request) (any, error) {
	r.isStopped = true
	r.Reset()
	return nil, nil
}

type (
	set   struct{ Key, Value string }
	unset struct{ Key string }
	get   struct {
		Key        string
		HasDefault bool
	}
)

func (s set) answer(r *request) (any, error)   { return nil, r.Set(s.Key, s.Value) }
func (u unset) answer(r *request) (any, error) { return nil, r.Unset(u.Key) }
func (g get) answer(r *request) (any, error)   { return r.Get(g.Key, g.HasDefault) }
