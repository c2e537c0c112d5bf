package pyspark

import (
	"slices"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// Line prints calls as one expression, to stand in someone else's script.
//
// The calls start from the frames of variables, which has the code for each. Empty code continues a chain. A name whose
// qualifier is among the indexed is printed as df["k"]. Ok is false if one of those would have to stand within SQL.
func Line(f *frame.Frame, variables map[*frame.Frame]string, indexed []string) (text string, ok bool) {
	p := &printer{imports: map[string][]string{}, given: variables, indexed: indexed}
	text = p.calls(f).flat()
	// Only F can be taken for granted.
	return text, !p.hasIndexedInSQL && len(p.imports) == 0
}

func (p *printer) isIndexed(e *expr.Expr) bool {
	return e.Kind == expr.Name && len(e.Path) == 2 && slices.Contains(p.indexed, e.Path[0])
}
