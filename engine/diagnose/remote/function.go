// Package remote diagnoses a join whose data cannot leave its cluster. It writes a PySpark function that counts there
// what a study counts here, and reads the report that the function prints.
package remote

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/diagnose/unmatched"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

//go:embed function.py.txt
var template string

// writer names the columns that the condition reads.
type writer struct {
	*lineage.Study
	columns [2][]*expr.Expr
	lines   []string
}

// Function is self-contained. It takes the keys and the cleanings from the study, and no value of its rows but the
// affixes that were learnt from them.
func Function(s *lineage.Study, recovery *unmatched.Recovery) (string, error) {
	switch {
	case s.IsPositional():
		return "", fault.Unsupported("remote.byPosition")
	case s.Join.Condition != nil && hasNoSQL(s.Join.Condition):
		return "", fault.Unsupported("remote.noSql")
	case s.IsNotIn() && (len(s.Keys) != 1 || s.Residual != nil):
		return "", fault.Unsupported("remote.wideNotIn")
	}
	w := &writer{Study: s}
	equalities, residual := s.Terms()
	var keys, written [2][]string
	var isNull [2]string
	for _, side := range plan.Sides {
		keys[side], written[side], isNull[side] = w.keysOf(equalities, side)
	}
	rest := "true"
	if residual != nil {
		rest = w.sql(function.And(residual...))
	}
	sign := func(key plan.Equality) string { return []string{"=", "<=>"}[table.Bit(key.NullSafe)] }
	head, _ := json.Marshal(headerOf(s))
	w.set("report", "json.loads("+pyspark.Quote(string(head))+")")
	w.set("columns", bothSides(func(side plan.Side) []string {
		return expr.Map(w.columns[side], func(column *expr.Expr) string { return expr.QuoteIfNeeded(column.Name) })
	}))
	w.set("keys", bothSides(func(side plan.Side) []string { return keys[side] }))
	w.set("signs", list(expr.Map(equalities, sign)))
	w.set("rest", pyspark.Quote(rest))
	w.lines = append(w.lines, "", "    # What tells why a row has no partner.")
	w.set("written", bothSides(func(side plan.Side) []string { return written[side] }))
	w.set("is_null", list(isNull[:]))
	w.set("looked_up", strconv.Itoa(int(s.LookedUp())))
	w.set("placeholder", pyspark.Quote(spelling.PlaceholderSQL("<key>")))
	cleanings := expr.Map(spelling.ForAnyKeys(recovery.Cleanings()), func(c spelling.Cleaning) string {
		return "\n        (" + pyspark.Quote(c.Name()) + ", " + pyspark.Quote(c.SQL("<key>")) + "),"
	})
	w.set("cleanings", "["+strings.Join(cleanings, "")+"\n    ]")
	return strings.Replace(template, "<join>", strings.Join(w.lines, "\n"), 1), nil
}

func hasNoSQL(e *expr.Expr) bool {
	return e.Kind == expr.Subquery || e.Traits != nil && e.Traits.PythonID > 0 || slices.ContainsFunc(e.Args, hasNoSQL)
}

func (w *writer) set(name, value string) { w.lines = append(w.lines, "    "+name+" = "+value) }

// keysOf follows Study.WrittenKeys and Study.HasNullKey.
func (w *writer) keysOf(equalities []plan.Equality, side plan.Side) (keys, written []string, isNull string) {
	nulls := []string{"false"}
	for _, key := range equalities {
		operand := key.Operands[side]
		keys = append(keys, w.sql(operand))
		for _, column := range expr.Columns(operand) {
			if term := w.sql(column) + " IS NULL"; !key.NullSafe && lineage.Uncast(operand).Same(column) {
				nulls = append(nulls, term)
			} else if !key.NullSafe {
				nulls = append(nulls, term+" AND ("+w.sql(operand)+") IS NULL")
			}
		}
		if operand.Kind == expr.Cast {
			operand = operand.Args[0]
		}
		written = append(written, w.sql(operand))
	}
	return keys, written, strings.Join(nulls[min(1, len(nulls)-1):], " OR ")
}

func (w *writer) sql(e *expr.Expr) string {
	text := sparksql.Expression(e, func(column *expr.Expr) string {
		side := plan.Side(table.Bit(!slices.ContainsFunc(w.Sides[plan.Left].Refs, column.Same)))
		if !slices.ContainsFunc(w.columns[side], column.Same) {
			w.columns[side] = append(w.columns[side], column)
		}
		return side.String()[:1] + strconv.Itoa(slices.IndexFunc(w.columns[side], column.Same))
	})
	// Spark would replace ${...} even within a literal.
	return strings.ReplaceAll(text, "${", `$\u007B`)
}

func list(texts []string) string {
	return "[" + strings.Join(expr.Map(texts, pyspark.Quote), ", ") + "]"
}

func bothSides(of func(plan.Side) []string) string {
	return "[" + list(of(plan.Left)) + ", " + list(of(plan.Right)) + "]"
}
