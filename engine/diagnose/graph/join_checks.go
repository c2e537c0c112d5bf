package graph

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// The checks on a join's own line. Their code calls its sides left and right.

var wholeTypes = []string{"tinyint", "smallint", "int", "bigint"}

// castKeys is quiet where a whole number is only widened.
func (x *exam) castKeys(j *Join) {
	for _, side := range plan.Sides {
		for _, key := range j.keys[side] {
			key, _ = within(key, "knownfloatingpointnormalized(")
			key, _ = within(key, "normalizenanandzero(")
			cast, isCast := within(key, "cast(")
			at := strings.LastIndex(cast, " as ")
			if !isCast || at < 0 {
				continue
			}
			column, to := cast[:at], cast[at+len(" as "):]
			from := x.columnTypes[column]
			if from == "" && strings.HasSuffix(column, "L") {
				from = "bigint"
			}
			if slices.Contains(wholeTypes, from) && (slices.Contains(wholeTypes, to) || strings.HasPrefix(to, "decimal")) {
				continue
			}
			severity, name := finding.Warning, query.WithoutIDs(column)
			if from == "" {
				severity = finding.Tip
			}
			x.suspect("hidden-cast", severity, j.node, "graph.cast.title").
				say("graph.cast.types", "key", name, "table", j.Tables[side], "from", from, "isKnown", from != "", "to", to).
				say("graph.cast.risk", "from", from, "isFloating", to == "double" || to == "float").
				Code = "# Count the values that the cast loses or merges.\n" + side.String() + ".selectExpr(" +
				pyspark.Quote("count(DISTINCT "+pyspark.SQLName(name)+")") + ", " +
				pyspark.Quote("count(DISTINCT try_cast("+pyspark.SQLName(name)+" AS "+to+"))") + ").show()"
		}
	}
}

// isOneRow tells whether an input is an aggregate with no keys.
func isOneRow(input *Node) bool {
	source := input.below(func(n *Node) bool { return n.keepsRows() || n.Is("Filter") })
	hasNoKeys := strings.Contains(source.Detail, "keys=[]") || strings.Contains(source.Detail, "key=[]")
	return source.Is("Agg") && hasNoKeys || strings.Contains(source.Detail, "OneRowRelation")
}

func (x *exam) everyPair(j *Join) {
	if !j.testsEveryPair() || j.isNullAware || isOneRow(j.input(plan.Left)) || isOneRow(j.input(plan.Right)) ||
		j.node.IsCutShort {
		return
	}
	left, right, how := j.Tables[plan.Left], j.Tables[plan.Right], pyspark.Quote(j.howOrInner())
	if j.condition == "" && !j.joinType().IsExistence() || j.condition == "" && j.Type == "" {
		x.suspect("cross-product", finding.Warning, j.node, "graph.product.title").
			say("graph.product.pairs", "left", left, "right", right).
			Code = `left.join(right, on="the key", how=` + how + ")"
		return
	} else if j.condition == "" {
		return
	}
	f := x.suspect("nested-loop", finding.Warning, j.node, "graph.loop.title").
		say("graph.loop.pairs", "left", left, "right", right, "condition", j.Condition)
	has := func(operators ...string) bool {
		return slices.ContainsFunc(operators, func(operator string) bool { return strings.Contains(j.condition, operator) })
	}
	switch {
	case has(" OR ") && has(" = "):
		f.say("graph.loop.either", "isInner", j.howOrInner() == "inner")
		f.Code = "# first and second are the two sides of the OR.\n" +
			"by_first = left.join(right, first)\n" +
			"by_second = left.join(right, second & ~F.coalesce(first, F.lit(False)))\n" +
			"pairs = by_first.union(by_second)"
	case has(" >= ", " > ") && has(" <= ", " < "):
		f.say("graph.loop.range")
		f.Code = "# points has the value, and ranges has low and high. WIDTH is about a range's length.\n" +
			`points = points.withColumn("bin", F.floor(F.col("value") / WIDTH))` + "\n" +
			`bins = F.sequence(F.floor(F.col("low") / WIDTH), F.floor(F.col("high") / WIDTH))` + "\n" +
			`ranges = ranges.withColumn("bin", F.explode(bins))` + "\n" +
			`pairs = points.join(ranges, (points["bin"] == ranges["bin"]) & condition)`
	default:
		f.say("graph.loop.addKey")
		f.Code = `left.join(right, (left["key"] == right["key"]) & condition, ` + how + ")"
	}
}

func (j *Join) howOrInner() string {
	if how := j.How(); how != "" && how != "cross" {
		return how
	}
	return "inner"
}

func (x *exam) notIn(j *Join) {
	if j.isNullAware {
		x.suspect("not-in-null", finding.Warning, j.node, "graph.notIn.title").
			say("graph.notIn.risk", "table", j.Tables[plan.Right], "testsEveryPair", j.testsEveryPair()).
			Code = "left.join(right, on=" + j.on() + `, how="left_anti")`
	}
}

// KeyColumns is the keys if all are plain columns, and else stands in for them.
func (j *Join) KeyColumns() [2][]string {
	isComputed := func(key string) bool { return strings.ContainsAny(key, "()") || strings.HasPrefix(key, "...") }
	left, right := j.Keys[plan.Left], j.Keys[plan.Right]
	if len(left) == 0 || len(left) != len(right) || slices.ContainsFunc(slices.Concat(left, right), isComputed) {
		return [2][]string{{"key"}, {"key"}}
	}
	return j.Keys
}

// on writes the keys for a call of join.
func (j *Join) on() string {
	keys := j.KeyColumns()
	terms := make([]string, len(keys[plan.Left]))
	for i, name := range keys[plan.Left] {
		if terms[i] = pyspark.Quote(name); !slices.Equal(keys[plan.Left], keys[plan.Right]) {
			terms[i] = "left[" + terms[i] + "] == right[" + pyspark.Quote(keys[plan.Right][i]) + "]"
		}
	}
	return "[" + strings.Join(terms, ", ") + "]"
}

// shuffledTwice fires for a repartition that the join's own shuffle undoes, with no work in between.
func (x *exam) shuffledTwice(j *Join) {
	isIdle := func(n *Node) bool { return !n.isShuffle() && (n.keepsRows() || n.Is("Filter")) }
	for _, side := range plan.Sides {
		second := j.input(side).below(isIdle)
		if !second.isShuffle() || len(second.Children) != 1 {
			continue
		}
		if first := second.Children[0].below(isIdle); first.isShuffle() {
			x.suspect("double-shuffle", finding.Warning, second, "graph.twice.title").
				say("graph.twice.undone", "table", j.Tables[side], "first", first.partitioning(), "second", second.partitioning()).
				Code = "# Remove the repartition or the sort before the join, or repartition by its keys.\n" +
				side.String() + ".repartition(" + strings.Join(expr.Map(j.KeyColumns()[side], pyspark.Quote), ", ") + ")"
		}
	}
}

func (n *Node) partitioning() string { return query.WithoutIDs(append(Split(n.Detail), "")[0]) }

func setting(name string, value any) string {
	text, isText := value.(string)
	if !isText {
		text = strconv.Itoa(value.(int))
	}
	return "spark.conf.set(" + pyspark.Quote(name) + ", " + pyspark.Quote(text) + ")"
}
