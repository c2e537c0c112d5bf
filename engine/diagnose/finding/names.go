package finding

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

const ambiguous = "AMBIGUOUS_REFERENCE"

// columnNames lists each side's columns after its steps. A side with a mistake has none.
func (x *exam) columnNames() (names [2][]string, settings conf.Settings) {
	program, err := scenario.Build(x.Written, x.Loaded)
	if err != nil {
		return names, settings
	}
	for side, input := range program.Inputs {
		if node, err := program.Analyzer.Analyze(input); err == nil {
			names[side] = expr.Map(node.Output(), nameOf)
		}
	}
	return names, program.Settings
}

func (x *exam) nameCase() {
	if !strings.HasPrefix(x.Failure.Condition, "UNRESOLVED") {
		return
	}
	ignoreCase := func(s *scenario.Scenario) { *s = s.With(conf.CaseKey, "false") }
	if _, q := x.plan(ignoreCase); q == nil {
		return
	}
	x.report("name-case", failure, "Names differ only in case", "With %s on, a name must be spelled just as its column is.", conf.CaseKey)
	names, _ := x.columnNames()
	var renames [2][]scenario.Step
	for _, key := range x.Written.Join.On {
		for _, side := range plan.Sides {
			at := slices.IndexFunc(names[side], func(name string) bool { return strings.EqualFold(name, key) })
			if at >= 0 && !slices.Contains(names[side], key) {
				x.say("%s has %s, and the join asks for %s.", x.Written.Table(side).Name, names[side][at], key)
				renames[side] = append(renames[side], scenario.Step{Rename: &scenario.Rename{From: names[side][at], To: key}})
			}
		}
	}
	x.offer("Rename to match", func(s *scenario.Scenario) {
		s.Left.Steps, s.Right.Steps = append(s.Left.Steps, renames[plan.Left]...), append(s.Right.Steps, renames[plan.Right]...)
	})
	x.offer("Ignore case in names", ignoreCase)
}

// ambiguity qualifies each name that both tables have. A name compared with itself means one from each.
func (x *exam) ambiguity() {
	field, written := x.Failure.Place.Field, x.Written
	if x.Failure.Condition != ambiguous || field != conditionField && laterStep(field) < 0 {
		return
	}
	names, settings := x.columnNames()
	var unclear []string
	isUnclear := func(part *expr.Expr) bool {
		isIn := func(list []string) bool {
			return slices.ContainsFunc(list, func(name string) bool { return settings.SameName(name, part.Path[0]) })
		}
		if part.Kind != expr.Name || len(part.Path) != 1 || !isIn(names[plan.Left]) || !isIn(names[plan.Right]) || isIn(written.Join.On) {
			return false
		} else if !isIn(unclear) {
			unclear = append(unclear, part.Path[0])
		}
		return true
	}
	how, _ := written.Join.Spelled()
	t, _ := plan.ParseJoinType(how)
	preferred := either(t == plan.RightOuter, written.Right.Name, written.Left.Name)
	qualify := func(part *expr.Expr) string {
		switch {
		case len(part.Args) == 2 && part.Kind == expr.Call && (part.IsComparison() || part.Is("!=")) && isUnclear(part.Args[0]) && isUnclear(part.Args[1]):
			return qualified(written.Left.Name, part.Args[0].Path[0]) + " " + part.Name + " " + qualified(written.Right.Name, part.Args[1].Path[0])
		case isUnclear(part):
			return qualified(preferred, part.Path[0])
		}
		return ""
	}
	// Each round mends the field that fails now. Later steps may have made a name clear, so no others are touched.
	written.Steps = slices.Clone(written.Steps)
	for last := ""; field != last && (field == conditionField || laterStep(field) >= 0); last, field = field, x.ambiguousField(written) {
		if field == conditionField {
			written.Join.Condition = new(rewrite(*written.Join.Condition, field, qualify))
		} else {
			written.Steps[laterStep(field)] = rewriteStep(written.Steps[laterStep(field)], qualify)
		}
	}
	if unclear != nil {
		x.report("ambiguous-name", failure, "A name could mean either table", "Both %s and %s have %s. Say which one you mean, as in %s.",
			written.Left.Name, written.Right.Name, inWords(unclear), qualified(preferred, unclear[0]))
		x.offer("Add the table's name", func(s *scenario.Scenario) { *s = written })
	}
}

// ambiguousField is where a scenario fails on an ambiguous name, or "".
func (x *exam) ambiguousField(s scenario.Scenario) string {
	program, err := scenario.Build(s, x.Loaded)
	if err == nil {
		_, err = program.Analyzer.Analyze(program.Result)
	}
	if err == nil || fault.From(err).Condition != ambiguous {
		return ""
	}
	return fault.From(err).Place.Field
}

// duplicateColumns fires for names that the result has twice.
func (x *exam) duplicateColumns() {
	output, copied := x.Output(), x.CopiedColumns()
	count := map[string]int{}
	folded := func(name string) string { return either(x.Settings.CaseSensitive, name, strings.ToLower(name)) }
	var repeated []string
	for _, column := range output {
		if count[folded(column.Name)]++; count[folded(column.Name)] == 2 {
			repeated = append(repeated, column.Name)
		}
	}
	if repeated == nil {
		return
	}
	x.report("duplicate-columns", tip, "Columns share a name", "The result has more than one column called %s. Using such a name fails with AMBIGUOUS_REFERENCE, and the result cannot be saved as Parquet.",
		inWords(repeated))
	if x.Written.Join.Position != "" {
		if !x.Written.Join.RenameClashes {
			x.offer("Rename those of "+x.Name(plan.Right), func(s *scenario.Scenario) { s.Join.RenameClashes = true })
		}
		return
	}
	other, label := x.Base().Other(), "Keep one of each"
	var list []string
	for i, column := range output {
		if count[folded(column.Name)] == 1 {
			list = append(list, pyspark.SQLName(column.Name))
			continue
		}
		switch {
		case copied[i] == nil:
			return
		case !x.Owns(other, copied[i]):
			list = append(list, qualified(x.Name(x.Base()), column.Name))
		case !x.Type.IsInner() || x.twinOf(other, copied[i]) == nil || !x.Settings.SameName(x.twinOf(other, copied[i]).Name, column.Name):
			name := expr.Fresh(column.Name+"_"+x.Name(other), expr.Map(output, nameOf))
			list, label = append(list, qualified(x.Name(other), column.Name)+" AS "+pyspark.SQLName(name)), "Rename those of "+x.Name(other)
		}
	}
	x.offer(label, func(s *scenario.Scenario) { s.Steps = append(s.Steps, scenario.Step{Select: list}) })
}

// twinOf is the column of the other side that a side's key must equal, or nil.
func (x *exam) twinOf(side plan.Side, column *expr.Expr) *expr.Expr {
	if key := x.keyOf(side, column); key >= 0 {
		if twin := uncast(x.Keys[key].Operands[side.Other()]); twin.Kind == expr.Column {
			return twin
		}
	}
	return nil
}

// paddedKey fires when a select takes the key from the side that is padded, and no longer has the other side's.
func (x *exam) paddedKey() {
	copied := x.CopiedColumns()
	for place, column := range copied {
		for _, side := range plan.Sides {
			twin, kept := x.twinOf(side, column), side.Other()
			if twin == nil || x.Type.IsExistence() || !x.KeepsUnmatched(kept) || x.reachesResult(twin) || !x.paddingSurvives(side) {
				continue
			}
			rows := x.where(kept, func(row int) bool { return x.Matches[kept][row] == 0 && x.Comparable[kept].Has(row) })
			if rows == nil {
				continue
			}
			better := qualified(x.Name(kept), twin.Name)
			x.report("padded-key", warning, "The key comes from the padded side", "%s is taken from %s, so it is NULL where %s no match. %s has the key in those rows.",
				x.Output()[place].Name, x.Name(side), x.rowsOf(kept, len(rows), "has", "have"), better)
			x.show(kept, rows)
			if x.Type == plan.FullOuter {
				better = "coalesce(" + qualified(x.Name(side), column.Name) + ", " + better + ")"
			}
			x.offerOtherKey(column, better)
		}
	}
}

func (x *exam) reachesResult(column *expr.Expr) bool {
	return slices.ContainsFunc(x.Output(), func(output *expr.Expr) bool { return expr.References(x.AtJoin(output, len(x.Later))).Has(column) })
}

// offerOtherKey replaces a column in the first step that selects it, under the same name.
func (x *exam) offerOtherKey(column *expr.Expr, better string) {
	for _, node := range x.Later {
		step := laterStep(node.Origin().Field)
		for i := 0; step >= 0 && plan.Is[*plan.Project](node) && i < len(plan.Expressions(node)); i++ {
			list := slices.Clone(x.Written.Steps[step].Select)
			if item := plan.Expressions(node)[i]; len(list) == len(plan.Expressions(node)) && item.Unaliased().Same(column) {
				name := pyspark.SQLName(item.Name)
				list[i] = better + either(strings.HasSuffix(better, "."+name), "", " AS "+name)
				x.offer("Select "+better, func(s *scenario.Scenario) { s.Steps[step].Select = list })
				return
			}
		}
	}
}
