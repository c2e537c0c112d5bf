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
		Parallelism: p.Settings.Parallelism, PinsPartitions: p.dependsOnSlicing(),
	}
	for _, difference := range p.versionDifferences() {
		options.Remarks = append(options.Remarks, difference.comment)
	}
	for key, value := range p.Scenario.Settings() {
		if conf.Matters(key) && key != conf.ParallelismKey {
			options.Settings[key] = value
		}
	}
	if p.computes(dependsOnANSI) {
		options.Settings[conf.ANSIKey] = strconv.FormatBool(p.Settings.ANSI)
	}
	if p.computes(dependsOnZone) {
		options.Settings[conf.ZoneKey] = p.Settings.Zone.String()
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

// readsANSI tells whether the rows could depend on ANSI mode. Those of a generator do not.
func (p *Program) readsANSI() bool {
	root, err := p.Analyzer.Analyze(p.Result)
	return err == nil && plan.Find(root, func(node plan.Node) bool {
		return !slices.Contains(p.Tables[:], node.Origin()) && expr.AnyIn(plan.Expressions(node), dependsOnANSI)
	}) != nil
}

func dependsOnZone(e *expr.Expr) bool {
	return e.Type.HoldsInstants() || e.Is("from_unixtime", "unix_timestamp", "to_unix_timestamp") ||
		e.Name == "current_timezone()"
}

func dependsOnANSI(e *expr.Expr) bool {
	if e.Kind == expr.Cast {
		from := e.Args[0].Type
		widensWhole := from.IsIntegral() && (e.Type.Kind == table.Long || e.Type.Kind == table.Double) &&
			!e.Args[0].Has(expr.Cast)
		return !widensWhole && !from.Equal(e.Type) && from.Kind != table.Null
	}
	return e.Kind == expr.Call && !e.IsComparison() && !e.Is(
		"and", "or", "not", "isnull", "isnotnull", "in", "like", "case", "if", "coalesce", "count", "atleastnnonnulls",
		"nanvl", "upper", "lower", "trim", "ltrim", "rtrim", "length", "concat", "concat_ws", "substring",
		"lpad", "rpad", "replace", "regexp_replace", "rand", "row_number", "monotonically_increasing_id",
		"array", "explode",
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
