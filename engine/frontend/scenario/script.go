package scenario

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// Script prints the program, with just the settings that its answer or its plan depends on.
func (p *Program) Script() pyspark.Script {
	options := pyspark.Options{
		Settings:    map[string]string{conf.PartitionsKey: strconv.Itoa(p.Settings.ShufflePartitions)},
		Parallelism: p.Settings.Parallelism, PinsPartitions: p.dependsOnSlicing(), Remarks: p.VersionRemarks(),
	}
	for key, value := range p.Scenario.Settings() {
		if conf.Matters(key) && key != conf.ParallelismKey {
			options.Settings[key] = value
		}
	}
	if p.computes(dependsOnANSI) {
		options.Settings[conf.ANSIKey] = strconv.FormatBool(p.Settings.ANSI)
	}
	if p.computes(func(e *expr.Expr) bool { return e.Type.Kind == table.Timestamp }) {
		options.Settings[conf.ZoneKey] = "UTC"
	}
	if options.PinsPartitions && (p.Scenario.Left.Ref != "" || p.Scenario.Right.Ref != "") {
		least := cmp.Or(p.Settings.MinFilePartitions, p.Settings.Parallelism)
		options.Settings[conf.MinFilePartitionsKey] = strconv.Itoa(least)
	}
	for _, assertion := range p.Assertions {
		options.Assertions = append(options.Assertions, assertion.Assertion)
	}
	return pyspark.Print(p.Result, options)
}

// SQL prints the program as one query. It is empty if there is a mistake, or SQL cannot say the same.
func (p *Program) SQL() string { return sparksql.Print(p.Analyzer, p.Result, p.Tables[:]) }

// computes tells whether some part of some expression or column passes a test. If analysis fails, any might.
func (p *Program) computes(test func(*expr.Expr) bool) bool {
	root, err := p.Analyzer.Analyze(p.Result)
	return err != nil || plan.Find(root, func(node plan.Node) bool {
		return expr.AnyIn(slices.Concat(plan.Expressions(node), node.Output()), test)
	}) != nil
}

func dependsOnANSI(e *expr.Expr) bool {
	if e.Kind == expr.Cast {
		from := e.Args[0].Type
		widensWhole := from.IsIntegral() && (e.Type.Kind == table.Long || e.Type.Kind == table.Double) && !e.Args[0].Has(expr.Cast)
		return !widensWhole && !from.Equal(e.Type) && from.Kind != table.Null
	}
	return e.Kind == expr.Call && !e.IsComparison() && !e.Is(
		"and", "or", "not", "isnull", "isnotnull", "in", "like", "case", "if", "coalesce", "count", "atleastnnonnulls", "nanvl", "upper", "lower",
		"trim", "ltrim", "rtrim", "length", "concat", "concat_ws", "substring", "lpad", "rpad", "replace", "regexp_replace",
		"rand", "row_number", "monotonically_increasing_id", "array", "explode",
	)
}

func (p *Program) dependsOnSlicing() (depends bool) {
	for key := range p.Scenario.Conf {
		depends = depends || key == conf.ParallelismKey || strings.Contains(key, "skewJoin") ||
			strings.HasPrefix(key, "spark.sql.files.")
	}
	p.Result.Walk(func(call *frame.Frame) {
		isGenerator := len(call.Inputs) == 1 && frame.Is[frame.Range](call.Inputs[0])
		depends = depends || ReadsPlacement(call) && !isGenerator || frame.Is[frame.Coalesce](call)
	})
	return depends
}

// VersionRemarks says where Spark 3.5 is known to answer differently.
func (p *Program) VersionRemarks() (remarks []string) {
	if _, err := p.Analyzer.Analyze(p.Result); err != nil {
		return nil
	}
	for _, difference := range []struct {
		applies func(*expr.Expr) bool
		remark  string
	}{
		{dropsScale, "These decimals need more than 38 digits together. Spark 4 rounds them to fewer places; Spark 3.5 keeps the places, and may match other rows."},
		{isSpelledOutNullSafe, "Spark 4 plans this condition as <=>. Spark 3.5 gives the same rows, but tests every pair."},
		{isNewFunction, "try_to_date and try_mod are new in Spark 4, so Spark 3.5 cannot run this."},
	} {
		if p.computes(difference.applies) {
			remarks = append(remarks, difference.remark)
		}
	}
	return remarks
}

func dropsScale(e *expr.Expr) bool {
	return e.Implicit && e.Type.Kind == table.Decimal && e.Type.Scale < e.Args[0].Type.Scale
}

func isSpelledOutNullSafe(e *expr.Expr) bool {
	isNullTest := func(term *expr.Expr) bool { return term.Is("isnull") }
	return e.Is("or") && slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return arg.Is("=") }) &&
		slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return arg.Is("and") && expr.All(arg.Args, isNullTest) })
}

func isNewFunction(e *expr.Expr) bool {
	return e.Kind == expr.RuntimeReplaceable && (strings.HasPrefix(e.Name, "try_to_date(") || strings.HasPrefix(e.Name, "try_mod("))
}
