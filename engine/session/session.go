// Package session is Spark's SparkSession: settings, a catalog and caches, and the statements and actions that use
// them.
package session

import (
	"math/rand/v2"
	"time"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/catalog"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// Session is the state of one script.
type Session struct {
	*analyze.Analyzer
	Catalog *catalog.Catalog
	// Samples may be nil.
	Samples Samples
	// Link, if set, leads to other workers, whose sessions all get the same calls.
	Link cluster.Link
	// IsDatabricks makes Delta the format of tables that name none.
	IsDatabricks bool
	// Line is where the script has the call that is being served.
	Line int
	// OnAction, if set, hears of each query that runs for the script's own sake, and how it ended.
	OnAction func(acted plan.Node, failure error)
	// Stored has all that the script has written, also what it has since deleted.
	Stored []*Stored
	// folders finds those that have a path, and filesOf the one whose files a table has listed.
	folders map[string]*Stored
	filesOf map[*frame.Table]*Stored
	// originals has what each sample held before the script wrote to it.
	originals    map[*Stored]*contents
	filesWritten int
	// values has the settings as they were written.
	values map[string]string
	caches []*cache
	// parsed has the frames that were written as SQL.
	parsed map[*frame.Frame]bool
}

// New starts a session with the playground's default settings.
func New() *Session {
	s := &Session{Analyzer: analyze.New(conf.Default()), values: map[string]string{}, parsed: map[*frame.Frame]bool{}}
	s.Analyzer.Catalog, s.Moment = s, &analyze.Moment{Time: time.Now(), Seed: rand.Int64}
	s.folders, s.filesOf, s.originals = map[string]*Stored{}, map[*frame.Table]*Stored{}, map[*Stored]*contents{}
	s.Reset()
	return s
}

// Reset forgets all tables, views and caches.
func (s *Session) Reset() { s.Catalog, s.caches = catalog.New(&s.Settings), nil }

// Samples has the tables that stand in for those which a script reads and never makes.
type Samples interface {
	// Sample fails with the given condition if the name has none.
	Sample(path []string, condition string) (*frame.Table, error)
	// Located gives the rows at the path of a new table, or nil.
	Located(create parser.CreateTable, layout Layout) (*frame.Table, error)
}

// Lookup finds a table or a view. A sample becomes a table of the catalog when it is first named.
func (s *Session) Lookup(path []string) (*analyze.Relation, error) {
	found, err := s.Catalog.Lookup(path)
	if err == nil || s.Samples == nil || s.Catalog.WasDropped(path) {
		return found, err
	}
	sample, err := s.Samples.Sample(path, fault.From(err).Condition)
	if err != nil {
		return nil, err
	}
	return s.Catalog.Adopt(path, sample), nil
}

// MaxCollected is the most cells that a script may take at once.
const MaxCollected = 5_000_000

// Execution is a query that has run.
type Execution struct {
	*query.Query
	Result *exec.Result
	Rows   table.Batch
}

// Plan optimises and plans, with a scan in place of anything that is cached.
func (s *Session) Plan(analyzed plan.Node) (*query.Query, error) {
	cached, _ := s.useCaches(analyzed)
	return s.planCached(analyzed, cached, s.Settings)
}

func (s *Session) planCached(analyzed, cached plan.Node, settings conf.Settings) (*query.Query, error) {
	defer func(current conf.Settings) { s.Settings = current }(s.Settings)
	s.Settings = settings
	if err := s.settleFor(cached); err != nil {
		return nil, err
	}
	q, err := query.New(s.Analyzer, cached)
	if err != nil {
		return nil, err
	}
	q.Analyzed = analyzed
	return q, nil
}

// Act runs a plan for an action or a command of the script.
func (s *Session) Act(analyzed plan.Node, maxCells int) (*Execution, error) {
	e, err := s.Execute(analyzed, s.Settings, maxCells)
	if s.OnAction != nil {
		s.OnAction(analyzed, err)
	}
	return e, err
}

// Execute runs a plan, and takes all its rows if there are at most that many cells.
func (s *Session) Execute(analyzed plan.Node, settings conf.Settings, maxCells int) (*Execution, error) {
	cached, used := s.useCaches(analyzed)
	q, err := s.prepare(cachedPlan{analyzed, cached, used, settings})
	if err != nil {
		return nil, err
	}
	return s.run(q, maxCells)
}

// prepare fills the caches that a plan uses, and plans it.
func (s *Session) prepare(p cachedPlan) (*query.Query, error) {
	if err := s.fill(p.uses); err != nil {
		return nil, err
	}
	return s.planCached(p.analyzed, p.source, p.settings)
}

func (s *Session) run(q *query.Query, maxCells int) (*Execution, error) {
	return s.onWorkers(func(w *cluster.Worker) (_ *Execution, err error) {
		e := &Execution{Query: q}
		if e.Result, err = q.Run(w, exec.Options{Order: exec.SparksOrder{}}); err != nil {
			return nil, err
		}
		rows, columns := e.Result.RowCount(), len(q.Analyzed.Output())
		if rows*max(1, columns) > maxCells {
			return nil, fault.New(fault.LimitExceeded, "session.tooManyCells",
				"limit", maxCells, "rows", rows, "columns", columns)
		}
		e.Rows, err = allRows(w, e.Result)
		e.Rows = e.Rows.In(s.Settings.Zone)
		return e, err
	})
}

// Ran is the query without its rows, and with the plan that it ended up with.
func (e *Execution) Ran() *query.Query {
	ran := *e.Query
	ran.Physical = e.Physical.After(e.Result.Final)
	return &ran
}
