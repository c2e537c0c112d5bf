package script

import (
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

type schemaOf struct{}

func (schemaOf) answer(r *request) (any, error) {
	return describeType(table.Type{Kind: table.Struct, Fields: expr.Schema(r.input().Output())}), nil
}

// parseType reads a type, or if it TakesColumns a list of those too.
type parseType struct {
	Text         string
	TakesColumns bool
}

func (p parseType) answer(*request) (any, error) {
	t, err := parser.ScriptType(p.Text, p.TakesColumns)
	return describeType(t), err
}

// printSchema goes down to a Depth, if that is above 0.
type printSchema struct {
	Schema wireType
	Depth  int
}

func (p printSchema) answer(*request) (any, error) {
	t, err := p.Schema.decode()
	if err != nil {
		return nil, err
	}
	var kept strings.Builder
	for line := range strings.Lines(t.Fields.Tree()) {
		if indent, _, _ := strings.Cut(line, "--"); p.Depth <= 0 || strings.Count(indent, "|") <= p.Depth {
			kept.WriteString(line)
		}
	}
	return kept.String(), nil
}

// metadataOf lists the JSON that the script gave each column. A column keeps it through any renaming.
type metadataOf struct{}

func (metadataOf) answer(r *request) (any, error) {
	aliases := map[int]*expr.Expr{}
	plan.Visit(r.input(), func(node plan.Node) {
		for _, alias := range expr.Keep(plan.Expressions(node), expr.OfKind(expr.Alias)) {
			aliases[alias.ID] = alias
		}
	})
	list := make([]string, len(r.input().Output()))
	for i, column := range r.input().Output() {
		for list[i] == "" && column.Kind == expr.Column && aliases[column.ID] != nil {
			list[i], column = aliases[column.ID].Metadata, aliases[column.ID].Args[0]
		}
	}
	return list, nil
}
