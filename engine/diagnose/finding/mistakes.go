package finding

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// Mistake is a query with a join that cannot be analysed, so there is no plan to study.
type Mistake struct {
	Analyzer *analyze.Analyzer
	Failure  *fault.Error
	// Result is the frame that fails, and Inputs are the join's tables.
	Result *frame.Frame
	Inputs [2]*frame.Frame
	Names  [2]string
	Type   plan.JoinType
	// Using has the keys of a join by names.
	Using []string
}

// inquiry is the checks' view of a Mistake.
type inquiry struct {
	Mistake
	findings
	// columns has the names of each side's. A side with a mistake has none.
	columns [2][]string
}

// Ambiguous is the condition of a name that could mean several columns.
const Ambiguous = "AMBIGUOUS_REFERENCE"

// Explain lists the findings that say why a query cannot be analysed.
func Explain(m Mistake) []*Finding {
	x := &inquiry{Mistake: m}
	for side, input := range m.Inputs {
		if node, err := m.Analyzer.Analyze(input); err == nil {
			x.columns[side] = expr.Map(node.Output(), nameOf)
		}
	}
	switch condition := m.Failure.Condition; {
	case strings.HasPrefix(condition, "UNRESOLVED") && m.Analyzer.Settings.CaseSensitive:
		x.nameCase()
	case condition == Ambiguous:
		x.ambiguity()
	}
	return x.found
}

func (x *inquiry) nameCase() {
	x.Analyzer.Settings.CaseSensitive = false
	_, err := x.Analyzer.Analyze(x.Result)
	if x.Analyzer.Settings.CaseSensitive = true; err != nil {
		return
	}
	x.report("name-case", Failure, "nameCase.title")
	x.say("nameCase.setting", "key", conf.CaseKey)
	var renames [2]frame.Rename
	for _, key := range x.Using {
		for side, names := range x.columns {
			at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
			if at >= 0 && !slices.Contains(names, key) {
				x.say("nameCase.key", "table", x.Names[side], "column", names[at], "key", key)
				renames[side].From = append(renames[side].From, names[at])
				renames[side].To = append(renames[side].To, key)
			}
		}
	}
	if renames[plan.Left].From != nil || renames[plan.Right].From != nil {
		x.offer(remedy.RenameKeys{Renames: renames}, "nameCase.rename")
	}
	x.isFallback = true
	x.offer(remedy.IgnoreCase{}, "nameCase.ignore")
}

// ambiguity looks for the names that both tables have, in the first call that fails and in those after it.
func (x *inquiry) ambiguity() {
	isIn := func(list []string, name string) bool {
		return slices.ContainsFunc(list, func(other string) bool { return x.Analyzer.Settings.SameName(name, other) })
	}
	var shared, unclear []string
	for _, name := range x.columns[plan.Left] {
		if isIn(x.columns[plan.Right], name) && !isIn(x.Using, name) {
			shared = append(shared, name)
		}
	}
	x.Result.Walk(func(f *frame.Frame) {
		if _, err := x.Analyzer.Analyze(f); err == nil {
			return
		}
		for _, name := range expr.Parts(f.Call.Expressions(), expr.OfKind(expr.Name)) {
			if len(name.Path) == 1 && isIn(shared, name.Path[0]) && !isIn(unclear, name.Path[0]) {
				unclear = append(unclear, name.Path[0])
			}
		}
	})
	if unclear == nil {
		return
	}
	preferred := either(x.Type == plan.RightOuter, plan.Right, plan.Left)
	x.report("ambiguous-name", Failure, "ambiguousName.title")
	x.say("ambiguousName.both", "left", x.Names[plan.Left], "right", x.Names[plan.Right],
		"names", diagnose.InWords(unclear), "example", sparksql.Qualified(x.Names[preferred], unclear[0]))
	x.offer(remedy.Qualify{Names: shared, Preferred: preferred}, "ambiguousName.qualify")
}
