package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/session"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/optimize"
	"joinlab/engine/sql/plan"
)

// joinRecord is a join that the script made, kept so that it can be explained afterwards.
type joinRecord struct {
	origin *frame.Frame
	// variables has the script's names for the two sides. It is nil unless the join was a call from Python.
	variables *[2]variable
	// node is the analysed join, or nil if the call failed.
	node *plan.Join
	// acted is the DataFrame of the first action that had the join in it, or of one that failed. It is nil if none ran.
	acted plan.Node
	session.Snapshot
	failure error
	// isOfStep marks a copy that has the join within the DataFrame of a step.
	isOfStep bool
}

// variable is what a script calls a DataFrame, if anything. A side of a join may be that under some hints and aliases.
type variable struct {
	Name     string
	Wrappers int
}

// noteJoin keeps a call of join.
func (s *Session) noteJoin(f *frame.Frame, variables *[2]variable, failure error) {
	if s.Analyzed(f.Inputs[plan.Left]) == nil || s.Analyzed(f.Inputs[plan.Right]) == nil {
		return
	}
	record := &joinRecord{origin: f, variables: variables, Snapshot: s.Snapshot(), failure: failure}
	if failure == nil {
		record.node, _ = diagnose.Locate(s.Analyzed(f), f.ID)
	}
	s.joins = append(s.joins, record)
}

// noteFailedStatement keeps the join at which the analysis of some SQL failed, if it did at one.
func (s *Session) noteFailedStatement(met []*frame.Frame, failure error) {
	for _, f := range met {
		if frame.Is[frame.Join](f) && s.Analyzed(f) == nil {
			s.noteJoin(f, nil, failure)
			return
		}
	}
}

// noteRun marks the joins of a DataFrame as run. Those of SQL and of subqueries are first met here.
func (s *Session) noteRun(acted plan.Node, failure error) {
	s.job.noteAction(acted, s.Snapshot(), failure)
	joined, err := optimize.AsJoins(acted, s.Settings, s.NewID)
	if err != nil {
		joined = acted
	}
	var joins []*plan.Join
	plan.Visit(joined, func(node plan.Node) {
		if join, isJoin := node.(*plan.Join); isJoin && !plan.IsCorrelated(join) {
			joins = append(joins, join)
		}
	})
	for _, join := range table.Sorted(joins, func(a, b *plan.Join) int { return a.Origin().ID - b.Origin().ID }) {
		if record := s.recordOf(join.Origin()); record.acted == nil || failure != nil && record.failure == nil {
			record.node, record.acted, record.Snapshot, record.failure = join, acted, s.Snapshot(), failure
		}
	}
}

func (s *Session) recordOf(origin *frame.Frame) *joinRecord {
	at := slices.IndexFunc(s.joins, func(record *joinRecord) bool { return record.origin == origin })
	if at < 0 {
		at, s.joins = len(s.joins), append(s.joins, &joinRecord{origin: origin})
	}
	return s.joins[at]
}

// aboutJoin is what the requests about one join share.
type aboutJoin struct{ Index int }

// record goes back to the settings and the caches that the join ran under, until resume is called.
func (a aboutJoin) record(r *request) (_ *joinRecord, resume func(), _ error) {
	if a.Index < 0 || a.Index >= len(r.joins) {
		return nil, nil, fault.New(fault.MalformedInput, "inspect.noJoin", "index", a.Index)
	}
	return r.joins[a.Index], r.Return(r.joins[a.Index].Snapshot), nil
}

// joinSummary names a join in a list.
type joinSummary struct {
	Index int    `json:"index"`
	Line  int    `json:"line"`
	Left  string `json:"left"`
	Right string `json:"right"`
	How   string `json:"how"`
	// Failure is the condition with which the join, or an action on it, failed.
	Failure string `json:"failure,omitempty"`
}

// MaxListed is the most joins that are offered. Those that a loop makes after that are left out.
const MaxListed = 100

// listJoins lists those that ran or failed. WithLast adds the last that was made, which an error may be about.
type listJoins struct{ WithLast bool }

func (l listJoins) answer(r *request) (any, error) {
	summaries := []joinSummary{}
	for index, record := range r.joins {
		hasRoom, isLast := len(summaries) < MaxListed, index == len(r.joins)-1
		if (record.failure != nil || record.acted != nil && hasRoom || l.WithLast && isLast) && !record.isOfStep {
			summaries = append(summaries, r.summary(index))
		}
	}
	return summaries, nil
}

func (s *Session) summary(index int) joinSummary {
	record := s.joins[index]
	names := record.tableNames()
	summary := joinSummary{index, record.origin.Line, names[plan.Left], names[plan.Right], record.spelling(), ""}
	if record.failure != nil {
		summary.Failure = fault.From(record.failure).Condition
	}
	return summary
}

// call is the join as it was written. That of a subquery or a set operation has no fields.
func (j *joinRecord) call() frame.Join {
	call, _ := j.origin.Call.(frame.Join)
	return call
}

var spellings = map[plan.JoinType]string{
	plan.Inner: "inner", plan.Cross: "cross", plan.LeftOuter: "left", plan.RightOuter: "right", plan.FullOuter: "full",
	plan.LeftSemi: "left_semi", plan.LeftAnti: "left_anti", plan.Existence: "existence", plan.LeftSingle: "single",
}

func (j *joinRecord) spelling() string {
	if j.node != nil {
		return spellings[j.node.Type]
	}
	t, _ := plan.ParseJoinType(j.call().How)
	return cmp.Or(spellings[t], j.call().How)
}

// tableNames prefers the script's variables, then the names of aliases and tables.
func (j *joinRecord) tableNames() (names [2]string) {
	for _, side := range plan.Sides {
		candidates := []string{
			j.variable(side), j.writtenName(side), j.qualifier(side), j.inheritedName(side), j.madeUpName(side),
		}
		if slices.ContainsFunc(j.wrappers(side), isCall[frame.Alias]) {
			candidates = candidates[1:]
		}
		names[side] = candidates[slices.IndexFunc(candidates, func(name string) bool {
			return expr.QuoteIfNeeded(name) == name && name[0] != '_'
		})]
	}
	if plan.Spelling(names[plan.Left]) == plan.Spelling(names[plan.Right]) {
		names[plan.Right] += "_2"
	}
	return names
}

func (j *joinRecord) variable(side plan.Side) string {
	if j.variables == nil {
		return ""
	}
	return j.variables[side].Name
}

// wrappers lists the hints and aliases between a side's variable and the join, innermost first.
func (j *joinRecord) wrappers(side plan.Side) (calls []frame.Call) {
	if j.variable(side) == "" {
		return nil
	}
	for input := j.origin.Inputs[side]; len(calls) < j.variables[side].Wrappers; input = input.Inputs[0] {
		calls = slices.Insert(calls, 0, input.Call)
	}
	return calls
}

func isCall[C frame.Call](call frame.Call) bool {
	_, is := call.(C)
	return is
}

// writtenName is that of the one alias or table that a side is made from.
func (j *joinRecord) writtenName(side plan.Side) string {
	if len(j.origin.Inputs) != len(plan.Sides) {
		return ""
	}
	for input := j.origin.Inputs[side]; ; input = input.Inputs[0] {
		switch call := input.Call.(type) {
		case frame.Alias:
			return call.Name
		case frame.Relation:
			return call.Path[len(call.Path)-1]
		}
		if len(input.Inputs) != 1 {
			return ""
		}
	}
}

// qualifier is the table that the condition takes a side's columns from, which is all that names a subquery's sides.
func (j *joinRecord) qualifier(side plan.Side) string {
	if j.node == nil || plan.First[*plan.Join](j.node.Sides[side]) != nil {
		return ""
	}
	for _, column := range expr.Columns(j.node.Condition) {
		if len(column.Path) > 0 && plan.OutputSet(j.node.Sides[side]).Has(column) {
			return column.Path[len(column.Path)-1]
		}
	}
	return ""
}

// input is the call that made a side.
func (j *joinRecord) input(side plan.Side) *frame.Frame {
	if len(j.origin.Inputs) == len(plan.Sides) {
		return j.origin.Inputs[side]
	}
	return cmp.Or(j.node.Sides[side].Origin(), j.origin)
}

// inheritedName is that of the DataFrame or the file that a side is made from.
func (j *joinRecord) inheritedName(side plan.Side) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, nameOf(j.input(side)))
}

func (j *joinRecord) madeUpName(side plan.Side) string {
	return "table_on_line_" + strconv.Itoa(j.input(side).Line)
}
