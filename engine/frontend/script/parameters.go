package script

import (
	"slices"
	"strings"
)

// parameter is a widget, an argument of the command line, or a :name in SQL.
type parameter struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Default is nil for one that is required.
	Default *string  `json:"default,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

// parameters has those that the user has given, and those that the script asks for.
type parameters struct {
	given map[string]string
	asked []parameter
}

// declare lists a parameter, and gives all that is known of it.
func (p *parameters) declare(declared parameter) parameter {
	at := slices.IndexFunc(p.asked, func(known parameter) bool { return known.Name == declared.Name })
	switch {
	case at >= 0 && declared.Default == nil:
		return p.asked[at]
	case at >= 0:
		p.asked[at] = declared
	case declared.Name != "":
		p.asked = append(p.asked, declared)
	}
	return declared
}

func (p *parameters) ask(name string, line int) (value string, exists bool) {
	known := p.declare(parameter{Name: name, Line: line})
	if value, exists = p.given[name]; !exists && known.Default != nil {
		return *known.Default, true
	}
	return value, exists
}

// substitute fills each ${name} in some SQL. Otherwise gives the text for one that has no value.
func (p *parameters) substitute(text string, line int, otherwise func(name string) string) string {
	var out strings.Builder
	for {
		before, rest, opens := strings.Cut(text, "${")
		name, after, closes := strings.Cut(rest, "}")
		if !opens || !closes {
			return out.String() + text
		}
		value, exists := p.given[name]
		// A name with a dot or a prefix is one of Spark's settings or variables.
		if !strings.ContainsAny(name, ".:") {
			value, exists = p.ask(name, line)
		}
		if !exists {
			value = otherwise(name)
		}
		out.WriteString(before + value)
		text = after
	}
}

type givenParameters struct{}

func (givenParameters) answer(r *request) (any, error) { return r.parameters.given, nil }

// widget declares a parameter, and gives its value or nil.
type widget struct{ parameter }

func (w widget) answer(r *request) (any, error) {
	w.Line = r.line
	r.parameters.declare(w.parameter)
	if value, exists := r.parameters.ask(w.Name, r.line); exists {
		return value, nil
	}
	return nil, nil
}
