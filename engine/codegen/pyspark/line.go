package pyspark

import (
	"slices"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// Line prints calls as one expression, to stand in someone else's script, with the imports that it needs. If it is long
// it breaks only within brackets, so it is valid at any indentation.
//
// The calls start from the frames of variables, which has the code for each. Empty code continues a chain. A name whose
// qualifier is among the indexed is printed as df["k"]. The text is empty if one would have to stand within SQL.
func Line(f *frame.Frame, variables map[*frame.Frame]string, indexed []string) (text string, imports []string) {
	const longestFlat = 100
	p := &printer{imports: map[string][]string{}, given: variables, indexed: indexed}
	calls := p.calls(f)
	if p.hasIndexedInSQL {
		return "", nil
	}
	out := &page{places: map[*frame.Frame]frame.Lines{}}
	if p.writeImports(out); p.usesFunctions && len(p.imports) == 0 {
		out.newLine(importFunctions)
	}
	if imports = out.lines; calls.leaves(longestFlat) >= 0 {
		return calls.flat(), imports
	}
	out.lines = []string{""}
	out.draw(join(calls.parts...), "", 0, false)
	return strings.Join(out.lines, "\n"), imports
}

func (p *printer) isIndexed(e *expr.Expr) bool {
	return e.Kind == expr.Name && len(e.Path) == 2 && slices.Contains(p.indexed, e.Path[0])
}
