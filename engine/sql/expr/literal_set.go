package expr

import (
	"strings"

	"joinlab/engine/data/table"
)

// A LiteralSet is the Value of a call of inset. Its literals are no arguments, so that no walk of a plan visits them.
type LiteralSet struct {
	Items []*Expr
	// These are made on first need.
	texts []string
	key   string
}

// Texts has the items as a plan prints them, in Spark's order.
func (s *LiteralSet) Texts() []string {
	if s.texts == nil {
		s.texts = table.Ascending(Map(s.Items, (*Expr).String))
	}
	return s.texts
}

func (s *LiteralSet) fullKey() string {
	if s.key == "" {
		s.key = strings.Join(table.Ascending(Map(s.Items, (*Expr).Key)), ",")
	}
	return s.key
}

// Listed gives what a call compares its first argument with, such as the list of an IN or an INSET.
func (e *Expr) Listed() []*Expr {
	if set, isSet := e.Value.(*LiteralSet); isSet {
		return set.Items
	}
	return e.Args[1:]
}

// WithListed copies an IN or an INSET.
func (e *Expr) WithListed(subject *Expr, items []*Expr) *Expr {
	if !e.Is("inset") {
		return e.WithArgs(append([]*Expr{subject}, items...)...)
	}
	changed := e.WithArgs(subject)
	changed.Value = &LiteralSet{Items: items}
	return changed
}
