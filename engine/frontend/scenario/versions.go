package scenario

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// A versionDifference is where Spark 3.5 is known to answer differently.
type versionDifference struct {
	applies func(*expr.Expr) bool
	note    message.Message
	// comment stands in the code, which is English on any page.
	comment string
}

var versionDifferences = []versionDifference{
	{dropsScale, message.New("version.dropsScale"), "These decimals need more than 38 digits together. " +
		"Spark 4 rounds them to fewer places; Spark 3.5 keeps the places, and may match other rows."},
	{isSpelledOutNullSafe, message.New("version.nullSafe"),
		"Spark 4 plans this condition as <=>. Spark 3.5 gives the same rows, but tests every pair."},
	{isNewFunction, message.New("version.newFunction"),
		"try_to_date and try_mod are new in Spark 4, so Spark 3.5 cannot run this."},
}

func (p *Program) versionDifferences() (found []versionDifference) {
	if _, err := p.Analyzer.Analyze(p.Result); err != nil {
		return nil
	}
	for _, difference := range versionDifferences {
		if p.computes(difference.applies) {
			found = append(found, difference)
		}
	}
	return found
}

// AllNotes adds those on Spark's versions.
func (p *Program) AllNotes() []Note {
	notes := slices.Clip(p.Notes)
	for _, difference := range p.versionDifferences() {
		notes = append(notes, Note{Kind: versionNote, Text: difference.note})
	}
	return notes
}

func dropsScale(e *expr.Expr) bool {
	return e.Implicit && e.Type.Kind == table.Decimal && e.Type.Scale < e.Args[0].Type.Scale
}

func isSpelledOutNullSafe(e *expr.Expr) bool {
	isNullTest := func(term *expr.Expr) bool { return term.Is("isnull") }
	areBothNull := func(term *expr.Expr) bool { return term.Is("and") && expr.All(term.Args, isNullTest) }
	return e.Is("or") && slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return arg.Is("=") }) &&
		slices.ContainsFunc(e.Args, areBothNull)
}

func isNewFunction(e *expr.Expr) bool {
	name, _, _ := strings.Cut(e.Name, "(")
	return e.Kind == expr.RuntimeReplaceable && (name == "try_to_date" || name == "try_mod")
}
