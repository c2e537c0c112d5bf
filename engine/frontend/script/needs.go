package script

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// A run stops at the first table that is missing. So that the user learns of them all at once, what the run asked for
// is put together with what can be seen in the source.

// prepare is what the user gives a run.
type prepare struct{ Parameters, Bindings map[string]string }

func (p prepare) answer(r *request) (any, error) {
	r.parameters.given, r.samples.chosen = p.Parameters, p.Bindings
	return nil, nil
}

type unsupportedLine struct {
	Line int `json:"line"`
	// What and Instead are text from Python, or messages.
	What    any `json:"what"`
	Instead any `json:"instead"`
}

// survey is what the source shows. It replaces any earlier one.
type survey struct {
	// Each Text is a table's name, a path, or some SQL.
	Tables, Paths, Statements []parser.Piece
	MadeTables, MadePaths     []string
	Parameters                []parameter
	Unsupported               []unsupportedLine
	// IsNotebook says that the script was written for a workspace, whose catalogs and databases exist.
	IsNotebook bool
}

func (v survey) answer(r *request) (any, error) {
	r.survey, r.IsDatabricks = v, v.IsNotebook
	for _, declared := range v.Parameters {
		r.parameters.declare(declared)
	}
	hasSample := func(n *need) bool { return n.File != "" }
	if v.IsNotebook || slices.ContainsFunc(r.foreseen(), hasSample) {
		r.Catalog.Open()
	}
	return nil, nil
}

// unknownText stands in a survey for a part of a name that only a run could tell.
const unknownText = "__unknown__"

// foreseen binds, after those that the run has met, the needs that the survey shows. It changes no binding.
func (s *Session) foreseen() []*need {
	var seen []*need
	made := map[string]bool{}
	for _, piece := range s.survey.Paths {
		seen = append(seen, pathNeed(piece.Text, piece.Line))
	}
	for _, written := range s.survey.MadePaths {
		made[pathKey(written)] = true
	}
	for _, piece := range s.survey.Tables {
		if parts, err := namePath(piece.Text); err == nil {
			seen = append(seen, s.tableNeed(parts, piece.Line))
		}
	}
	for _, name := range s.survey.MadeTables {
		if parts, err := namePath(name); err == nil {
			made[s.Catalog.Key(parts)] = true
		}
	}
	for _, script := range s.survey.Statements {
		for _, piece := range parser.Split(script.Text, script.Line) {
			read, created := s.surveyStatement(piece)
			if seen = append(seen, read...); created != nil {
				made[s.Catalog.Key(created)] = true
			}
		}
	}
	trial := s.samples
	trial.needs = slices.Clone(trial.needs)
	for _, wanted := range table.Sorted(seen, func(a, b *need) int { return a.Line - b.Line }) {
		isMet := func(known *need) bool { return known.Name == wanted.Name }
		folder, _ := splitPattern(wanted.Name)
		isMade := made[wanted.key] || wanted.Kind == byPath && made[pathKey(strings.Join(folder, "/"))] || s.hasMade(wanted)
		if !isMade && !strings.Contains(wanted.Name, unknownText) && !slices.ContainsFunc(trial.needs, isMet) {
			trial.bind(wanted)
		}
	}
	return trial.needs
}

func (s *Session) hasMade(wanted *need) bool {
	if wanted.Kind == byPath {
		return s.writtenAt(wanted.Name) != nil
	}
	return s.Catalog.Has(wanted.parts)
}

// surveyStatement also notes the parameters of a statement. One that is refused has its line marked.
func (s *Session) surveyStatement(piece parser.Piece) (read []*need, created []string) {
	text := s.parameters.substitute(piece.Text, piece.Line, func(string) string { return unknownText })
	statement, err := parser.SQL(text, func(name string) (*expr.Expr, error) {
		value, _ := s.parameters.ask(name, piece.Line)
		return expr.Text(value), nil
	})
	if err != nil {
		isMarked := func(known unsupportedLine) bool { return known.Line == piece.Line }
		if failure := fault.From(err); failure.Condition == fault.NotSupported && !strings.Contains(text, unknownText) &&
			!slices.ContainsFunc(s.survey.Unsupported, isMarked) {
			refused := unsupportedLine{piece.Line, failure.Text.Args["feature"], message.New("script.rewriteSql")}
			s.survey.Unsupported = append(s.survey.Unsupported, refused)
		}
		return nil, nil
	}
	if query := parser.QueryOf(statement); query != nil {
		parser.SetLines(query, text, piece.Line)
		read = expr.Map(namedTables(query), s.needOf)
	}
	switch statement := statement.(type) {
	case parser.CreateTable:
		if created = statement.Path; statement.Query == nil && statement.Schema == nil && statement.Options["path"] != "" {
			read = append(read, pathNeed(statement.Options["path"], piece.Line))
		}
	case parser.CacheTable:
		if statement.Query != nil {
			created = statement.Path
		}
	case parser.CreateView:
		created = statement.Path
	case parser.Insert:
		read = append(read, s.tableNeed(statement.Path, piece.Line))
	default:
	}
	return read, created
}

func (s *Session) needOf(relation *frame.Frame) *need {
	parts := relation.Call.(frame.Relation).Path
	if isFileInSQL(parts) {
		return pathNeed(parts[1], relation.Line)
	}
	return s.tableNeed(parts, relation.Line)
}

// namedTables lists the frames that name a table, and not a query of a WITH clause.
func namedTables(query *frame.Frame) (relations []*frame.Frame) {
	defined := map[string]bool{}
	query.Walk(func(f *frame.Frame) {
		if frame.Is[frame.Relation](f) {
			relations = append(relations, f)
		}
		for i := 0; frame.Is[frame.With](f) && i < len(f.Inputs)-1; i++ {
			defined[strings.ToLower(f.Inputs[i].Call.(frame.Alias).Name)] = true
		}
	})
	return slices.DeleteFunc(relations, func(f *frame.Frame) bool {
		parts := f.Call.(frame.Relation).Path
		return len(parts) == 1 && defined[strings.ToLower(parts[0])]
	})
}

// bindAll asks for every table that a query names. Its analysis would stop at the first that is missing.
func (s *Session) bindAll(query *frame.Frame) error {
	defer func(line int) { s.Line = line }(s.Line)
	for _, f := range namedTables(query) {
		relation := f.Call.(frame.Relation)
		s.Line = f.Line
		if _, err := s.Lookup(relation.Path); err != nil || relation.Version == "" {
			continue
		}
		if err := s.ignoreVersion(s.needOf(f), relation.Version); err != nil {
			return err
		}
	}
	return nil
}

// ignoreVersion notes that a sample has only one. A table that the script made has a history, which is not kept.
func (s *Session) ignoreVersion(of *need, option string) error {
	bound := s.samples.bound(of.key)
	if bound == nil {
		return fault.Unsupported("script.earlierVersion", "name", of.Name)
	}
	bound.ignore(option)
	return nil
}

type listNeeds struct{}

func (listNeeds) answer(r *request) (any, error) {
	tables := slices.DeleteFunc(r.foreseen(), func(n *need) bool { return n.File == "" && r.hasMade(n) })
	return map[string]any{
		"tables":      append([]*need{}, tables...),
		"parameters":  append([]parameter{}, r.parameters.asked...),
		"unsupported": append([]unsupportedLine{}, r.survey.Unsupported...),
	}, nil
}
