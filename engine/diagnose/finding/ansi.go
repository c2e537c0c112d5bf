package finding

import (
	"slices"
	"strconv"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/remedy"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// Rerun gives a query's rows with ANSI mode on or off. They have no columns if the mode cannot matter, or if they are
// too many.
type Rerun func(ansi bool) (lineage.Rows, error)

// ansiDiffers fires when Spark 4 and Spark 3.5, each with its own default, would answer differently.
func (x *exam) ansiDiffers() {
	rerun, isOn := x.Rerun, x.Settings.ANSI
	if rerun == nil {
		rerun = x.rejoin
	}
	others, err := rerun(!isOn)
	if err != nil && !isOwnFailure(err) && !x.has("cast-fails") {
		x.report("ansi-differs", Tip, "ansiDiffers.failsTitle", "isOn", isOn)
		x.say("ansiDiffers.fails", "isOn", isOn, "condition", fault.From(err).Condition, "problem", fault.From(err).Text)
	}
	if err != nil || others.Refs == nil {
		return
	}
	own, err := rerun(isOn)
	if err != nil || len(own.Refs) != len(others.Refs) {
		return
	}
	texts := [2]table.Batch{comparableRows(own, others), comparableRows(others, own)}
	only := [2][]int32{lineage.Lacking(texts[0], texts[1]), lineage.Lacking(texts[1], texts[0])}
	if only[0] == nil && only[1] == nil {
		return
	}
	x.report("ansi-differs", Warning, "ansiDiffers.title")
	x.say("ansiDiffers.rows", "isOn", isOn, "rows", own.Rows, "otherRows", others.Rows,
		"here", len(only[0]), "there", len(only[1]))
	samples := &Samples{Schema: table.Schema{{Name: "ansi.enabled", Type: table.BooleanType}}}
	samples.Schema = append(samples.Schema, expr.Schema(own.Refs)...)
	for i, mode := range []bool{isOn, !isOn} {
		for _, cells := range texts[i].Take(firstFew(only[i])).Cells() {
			samples.Rows = append(samples.Rows, append([]*string{new(strconv.FormatBool(mode))}, cells...))
		}
	}
	x.latest().Samples = samples
	x.offerWrittenCasts()
}

// offerWrittenCasts pins the types in which the keys are compared, if those make the difference.
func (x *exam) offerWrittenCasts() {
	own, _ := x.rejoin(x.Settings.ANSI)
	others, err := x.rejoin(!x.Settings.ANSI)
	if err != nil || own.Refs == nil || others.Refs == nil || x.has("cast-merges") ||
		own.Rows == others.Rows && lineage.Lacking(own.Batch, others.Batch) == nil {
		return
	}
	var rekey remedy.Rekey
	for _, c := range x.keyCasts() {
		if c.Implicit {
			cast := either(c.raw.Type.Kind == table.String, remedy.TryCast, remedy.Cast)
			rekey.Keys = append(rekey.Keys, c.recast(c.side, cast(c.Type)).Keys...)
		}
	}
	x.offer(rekey, "hiddenCast.writeOut")
}

func isOwnFailure(err error) bool {
	return slices.Contains([]string{fault.LimitExceeded, fault.NotSupported}, fault.From(err).Condition)
}

// comparableRows writes the columns as text whose types depend on the mode.
func comparableRows(rows, others lineage.Rows) table.Batch {
	texts := table.Batch{Columns: slices.Clone(rows.Columns), Rows: rows.Rows}
	for place, column := range rows.Columns {
		if column.Type.Equal(others.Columns[place].Type) {
			continue
		}
		text := table.NewBuilder(table.StringType, texts.Rows)
		for row := range texts.Rows {
			value := column.Value(row)
			if value != nil {
				value = table.Format(column.Type, value)
			}
			text.Append(value)
		}
		texts.Columns[place] = text.Finish()
	}
	return texts
}

// rejoin is the Rerun of the join alone, for which only the casts in its condition can matter.
func (x *exam) rejoin(ansi bool) (rows lineage.Rows, err error) {
	isAdded := func(c keyCast) bool { return c.Implicit }
	if !slices.ContainsFunc(x.keyCasts(), isAdded) || x.Ledger().Joined > lineage.MaxRows || x.IsNotIn() {
		return rows, nil
	}
	local, analyzer, columns := x.Local(), *x.Analyzer, map[string]*expr.Expr{}
	written, err := parser.Expression(sparksql.Expression(x.Condition(), func(column *expr.Expr) string {
		columns["c"+strconv.Itoa(column.ID)] = column
		return "c" + strconv.Itoa(column.ID)
	}), "")
	if err != nil || x.Join.Condition.Has(expr.Subquery) {
		return rows, nil
	}
	written = written.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Kind == expr.Name {
			return columns[part.Path[0]]
		}
		return nil
	})
	join := local.Plan.(*plan.Join)
	// What cannot be read back as it is says nothing of the mode.
	if _, err := analyzer.Resolve(written, join.Left(), join.Right()); err != nil {
		return rows, nil
	}
	analyzer.Settings.ANSI = ansi
	condition, err := analyzer.Resolve(written, join.Left(), join.Right())
	if err != nil {
		return rows, err
	}
	rows.Refs = join.Output()
	rows.Batch, err = lineage.RunAlone(x.Request, x.Analyzer, join.WithCondition(condition))
	return rows, err
}
