package script

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/session/catalog"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/parser"
)

// temporaryView names one.
type temporaryView struct {
	Name     string
	IsGlobal bool
}

func (v temporaryView) path(name string) []string {
	if v.IsGlobal {
		return []string{parser.GlobalDatabase, name}
	}
	return []string{name}
}

type createView struct {
	temporaryView
	Replaces bool
}

func (c createView) answer(r *request) (any, error) {
	path, err := namePath(c.Name)
	switch {
	case err != nil || path[0] == c.Name && strings.ContainsAny(c.Name, " -"):
		return nil, fault.New("_LEGACY_ERROR_TEMP_1321", "script.invalidViewName", "name", c.Name)
	case len(path) > 1:
		return nil, fault.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "script.viewNameParts", "name", c.Name)
	}
	return nil, r.Catalog.AddTemporary(&analyze.Relation{Path: c.path(path[0]), Plan: r.input()}, c.Replaces)
}

type dropView struct{ temporaryView }

func (d dropView) answer(r *request) (any, error) {
	return r.Catalog.DropTemporary(d.path(d.Name)), nil
}

type tableExists struct{ Name string }

func (t tableExists) answer(r *request) (any, error) {
	path, err := namePath(t.Name)
	if err != nil {
		return nil, err
	}
	known := len(r.samples.needs)
	found, _ := r.Lookup(path)
	if found == nil {
		// The script can do without it, so it is not missing.
		r.samples.needs = r.samples.needs[:known]
	}
	return found != nil, nil
}

// currentDatabase gives the catalog too.
type currentDatabase struct{}

func (currentDatabase) answer(r *request) (any, error) { return r.Catalog.CurrentNames(), nil }

// listTables gives the parts of each one's name, and then its kind.
type listTables struct{ Database []string }

func (l listTables) answer(r *request) (any, error) {
	relations, err := r.Catalog.Relations(l.Database)
	return append([][]string{}, expr.Map(relations, func(relation *analyze.Relation) []string {
		kind := "MANAGED"
		if catalog.IsTemporary(relation) {
			kind = "TEMPORARY"
		} else if relation.Table == nil {
			kind = "VIEW"
		}
		return append(slices.Clip(relation.Path), kind)
	})...), err
}
