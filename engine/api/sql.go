package api

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/frontend/script"
	"joinlab/engine/sql/analyze"
)

// sqlJob is SQL with all that its answer depends on, so that new workers can run it again.
type sqlJob struct {
	script.SQLJob
	// Files has the ref of each loaded table, by its name.
	Files map[string]string
	// Now is in milliseconds. With Seed, it gives every worker the same time and the same random numbers.
	Now  int64
	Seed uint64
}

type aboutSQL struct{ Job json.RawMessage }

// sqlRun is the last job that ran.
type sqlRun struct {
	job     json.RawMessage
	session *script.Session
	// shared has the session's own copies of the loaded tables that are still dealt out among the workers.
	shared []*table.Source
}

// changesTables is true of any SQL that adds to a table or takes from it, which needs that table whole on each worker.
func changesTables(code string) bool {
	code = strings.ToLower(code)
	return strings.Contains(code, "insert") || strings.Contains(code, "truncate")
}

func (s *Service) openSQL(c *call, request aboutSQL) (run *sqlRun, job sqlJob, _ error) {
	if err := json.Unmarshal(request.Job, &job); err != nil {
		return nil, job, unreadable(err)
	}
	run, worker := &sqlRun{job: request.Job}, c.Worker
	opened := map[string]*table.Source{}
	open := func(name string) (*table.Source, error) {
		if opened[name] != nil {
			return opened[name], nil
		}
		loaded, err := s.loaded(job.Files[name])
		if err != nil {
			return nil, err
		}
		own := *loaded
		own.File = new(*loaded.File)
		own.File.Name = name
		if changesTables(job.Code) {
			err = makeWhole(worker, &own, true)
		} else {
			run.shared = append(run.shared, &own)
		}
		opened[name] = &own
		return &own, err
	}
	run.session = script.New(script.Files{Names: table.SortedKeys(job.Files), Table: open})
	run.session.Link = c.Link
	run.session.Moment = &analyze.Moment{Time: time.UnixMilli(job.Now), Seed: rand.New(rand.NewPCG(job.Seed, 0)).Int64}
	return run, job, nil
}

// makeWhole gives the leader, or every worker, all rows of a table.
func makeWhole(w *cluster.Worker, source *table.Source, isForAll bool) error {
	if source.Starts == nil || w.Size() == 1 {
		source.Starts = nil
		return nil
	} else if cells := source.Rows() * len(source.Schema); cells > lineage.MaxCells {
		return fault.New(fault.LimitExceeded, "steps.tableTooLarge", "table", source.File.Name, "limit", lineage.MaxCells)
	}
	types, out := source.Schema.Types(), make([][]byte, w.Size())
	if out[0] = table.Encode(types, []table.Span{source.Held.All()}); isForAll {
		out = slices.Repeat(out[:1], w.Size())
	}
	in, err := w.Exchange(out)
	if err == nil && (isForAll || w.Leads()) {
		shares := make([]table.Batch, len(in))
		for i, block := range in {
			shares[i] = table.Decode(types, block)
		}
		source.Held, source.Starts = table.Concat(types, shares), nil
	}
	return err
}

func (s *Service) surveySQL(c *call, request aboutSQL) (any, error) {
	run, job, err := s.openSQL(c, request)
	if err != nil {
		return nil, err
	}
	return run.session.Survey(job.SQLJob)
}

func (s *Service) runSQL(c *call, request aboutSQL) (any, error) {
	s.latest, s.sql = latestRun{}, nil
	run, job, err := s.openSQL(c, request)
	if err != nil {
		return nil, err
	}
	ending, err := run.session.RunSQL(job.SQLJob)
	if err == nil {
		s.sql = run
	}
	return ending, err
}

// inspectSQL brings the job's tables to the leader, which then answers as the session of a Python script does.
func (s *Service) inspectSQL(c *call, request struct {
	aboutSQL
	Question json.RawMessage
}) (any, error) {
	// A cancellation may have left the workers with different jobs.
	isLatest, err := cluster.Gather(c.Worker, s.sql != nil && bytes.Equal(s.sql.job, request.Job))
	if err == nil && slices.Contains(isLatest, false) {
		_, err = s.runSQL(c, request.aboutSQL)
	}
	if err != nil {
		return nil, err
	}
	run := s.sql
	s.sql = nil
	for _, source := range run.shared {
		if err := makeWhole(c.Worker, source, false); err != nil {
			return nil, err
		}
	}
	if run.shared, s.sql = nil, run; !c.Leads() {
		return nil, nil
	}
	return cluster.Alone(c.Link, func(w *cluster.Worker) (any, error) {
		run.session.Link = w.Link
		return run.session.Answer(request.Question)
	})
}

// exportBlock writes rows that a script's session has given.
func (*Service) exportBlock(c *call, request struct {
	Format  string
	Fields  []blockField
	Content []byte
}) (any, error) {
	schema, err := blockSchema(request.Fields)
	if err != nil || !c.Leads() {
		return nil, err
	}
	rows := table.Decode(schema.Types(), request.Content)
	if err := checkExport(request.Format, rows.Rows, len(schema)); err != nil {
		return nil, err
	}
	return attach(c, request.Format, schema, rows)
}
