package parser

import (
	"unicode/utf16"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// Rewrite gives a parsed expression's text, with new text for the outermost parts for which change has any.
func Rewrite(e *expr.Expr, change func(part *expr.Expr) string) string {
	var edits []*expr.Expr
	e.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Source == "" {
			return nil
		}
		text := change(part)
		if text == "" {
			return nil
		}
		edits = append(edits, &expr.Expr{Place: part.Place, Source: text})
		return part
	})
	edits = table.Sorted(edits, func(a, b *expr.Expr) int { return a.Place.Start - b.Place.Start })
	units, rewritten, copied := utf16.Encode([]rune(e.Source)), "", 0
	for _, edit := range edits {
		// The subject of a CASE is in the tree once for each branch.
		if start := edit.Place.Start - e.Place.Start; start >= copied {
			rewritten, copied = rewritten+string(utf16.Decode(units[copied:start]))+edit.Source, edit.Place.End-e.Place.Start
		}
	}
	return rewritten + string(utf16.Decode(units[copied:]))
}
