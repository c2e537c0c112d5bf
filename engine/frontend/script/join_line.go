package script

import (
	"cmp"
	"slices"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// joinLine is a script's call of join, while a remedy changes it.
type joinLine struct {
	adviser
	call frame.Join
	// starts stand for the script's two DataFrames, and sides are those after any calls that the remedy adds.
	starts, sides [2]*frame.Frame
	// wrapped has the hints and aliases that the call itself gives each side.
	wrapped [2][]frame.Call
	// condition is in SQL, once the remedy has changed it. Dropped has the keys that a join by names would have hidden.
	condition string
	dropped   []*expr.Expr
	// uncast has, for each side, the place of a key whose written cast is left out, or -1.
	uncast [2]int
	// removes is the line of a filter that becomes needless.
	removes int

	// A column with a namesake is written as df["k"] or, if usesAliases is set, under a new alias of its table.
	usesAliases bool
	qualified   [2]bool
	// columns has what each name that was written means. IsLost is set if some column has no name that reaches it.
	columns map[string]*expr.Expr
	isLost  bool
}

func (a adviser) newLine(usesAliases bool) *joinLine {
	starts := [2]*frame.Frame{{}, {}}
	return &joinLine{
		adviser: a, call: a.call(), starts: starts, sides: starts, uncast: [2]int{-1, -1}, usesAliases: usesAliases,
		columns: map[string]*expr.Expr{}, wrapped: [2][]frame.Call{a.wrappers(plan.Left), a.wrappers(plan.Right)},
	}
}

func (l *joinLine) then(side plan.Side, call frame.Call) { l.sides[side] = l.sides[side].Then(call) }

func (l *joinLine) named(column *expr.Expr, text string) string {
	l.columns[text] = column
	return text
}

// column writes a column of either side in the plainest way that reaches it.
func (l *joinLine) column(column *expr.Expr) string {
	isNamesake := func(other *expr.Expr) bool { return l.Session.Settings.SameName(other.Name, column.Name) }
	side := plan.Side(table.Bit(!plan.OutputSet(l.node.Left()).Has(column)))
	switch {
	case len(column.Path) > 0:
		return l.named(column, sparksql.Qualified(column.Path[len(column.Path)-1], column.Name))
	case len(expr.Keep(plan.Inputs(l.node), isNamesake)) == 1:
		return l.named(column, pyspark.SQLName(column.Name))
	}
	// In a self-join, df["k"] could be of either side.
	isIndexable := l.variable(side) == l.Names[side] && !l.sharesTables()
	isAlone := len(expr.Keep(l.node.Sides[side].Output(), isNamesake)) == 1
	l.qualified[side], l.isLost = true, l.isLost || !isAlone || !isIndexable && !l.usesAliases
	return l.named(column, sparksql.Qualified(l.Names[side], column.Name))
}

func (l *joinLine) sharesTables() (shares bool) {
	inLeft := map[*frame.Frame]bool{}
	l.origin.Inputs[plan.Left].Walk(func(f *frame.Frame) { inLeft[f] = true })
	l.origin.Inputs[plan.Right].Walk(func(f *frame.Frame) { shares = shares || inLeft[f] })
	return shares
}

// setKeys writes the condition with changed keys, and with another operator between them if one is given.
func (l *joinLine) setKeys(templates remedy.Templates, operator string) bool {
	keys, residual := l.node.Equalities()
	if len(keys) != len(l.study.Keys) {
		return false
	}
	var terms []*expr.Expr
	for i, key := range keys {
		operands := make([]*expr.Expr, 2)
		for side, operand := range key.Operands {
			if l.uncast[side] == i {
				operand = operand.Args[0]
			}
			if operands[side] = operand; templates[side][i] != "" {
				text := templates.Apply(plan.Side(side), i, sparksql.Expression(operand, l.column))
				operands[side] = expr.Verbatim(text, operand.Type)
			}
		}
		written := map[bool]string{false: "=", true: "<=>"}[key.NullSafe]
		terms = append(terms, expr.Apply(cmp.Or(operator, written), operands...))
	}
	all := terms[0]
	for _, term := range slices.Concat(terms[1:], residual) {
		all = expr.Apply("and", all, term)
	}
	l.condition = sparksql.Expression(all, l.column)
	if l.call.Using == nil && !l.call.Natural {
		return true
	}
	// A join by names gives each key once. Only a select could do that for a full join, or in SQL.
	for _, key := range keys {
		if hidden := lineage.Uncast(key.Operands[l.study.Base().Other()]); !l.node.Type.IsExistence() {
			l.dropped = append(l.dropped, l.parse(l.column(hidden)))
		}
	}
	return l.node.Type != plan.FullOuter && l.variables != nil
}

// parse reads SQL that was written here. It gives nil unless Spark would take it.
func (l *joinLine) parse(text string) *expr.Expr {
	parsed, err := parser.Expression(text, "")
	if err == nil {
		_, err = l.Resolve(parsed.Replace(func(part *expr.Expr) *expr.Expr {
			if part.Kind != expr.Name {
				return nil
			}
			return l.columns[sparksql.Expression(part, nil)]
		}), l.node.Left(), l.node.Right())
	}
	if err != nil {
		return nil
	}
	return parsed
}

// code is empty if the line cannot be written.
func (l *joinLine) code() string {
	isChanged := l.condition != ""
	if !isChanged && l.call.Condition != nil {
		if l.node == nil {
			return ""
		}
		l.condition = sparksql.Expression(l.node.Condition, l.column)
	}
	if l.condition != "" {
		if l.call.Using, l.call.Condition = nil, l.parse(l.condition); l.call.Condition == nil {
			return ""
		}
	}
	switch {
	case l.isLost:
		return ""
	case l.variables != nil:
		return l.inPython()
	case isChanged && l.qualified == [2]bool{}:
		return "ON " + l.condition
	}
	return ""
}

// inPython continues the script's chain of calls if the left side has no variable. Dots stand for such a right side.
func (l *joinLine) inPython() string {
	var indexed []string
	for _, side := range plan.Sides {
		for _, call := range l.wrapped[side] {
			l.then(side, call)
		}
		if l.qualified[side] && l.usesAliases {
			l.sides[side] = l.sides[side].As(l.Names[side])
		} else if l.qualified[side] {
			indexed = append(indexed, l.Names[side])
		}
	}
	joined := l.sides[plan.Left].Then(l.call, l.sides[plan.Right])
	if l.dropped != nil {
		joined = joined.Then(frame.Drop{Columns: l.dropped})
	}
	left := l.variable(plan.Left)
	if frame.Is[frame.Hint](l.sides[plan.Left]) {
		left = cmp.Or(left, "…")
	}
	text, ok := pyspark.Line(joined, map[*frame.Frame]string{
		l.starts[plan.Left]: left, l.starts[plan.Right]: cmp.Or(l.variable(plan.Right), "(…)"),
	}, indexed)
	if !ok {
		return ""
	}
	return text
}
