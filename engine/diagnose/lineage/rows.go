package lineage

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Rows is a batch, and the columns by which expressions refer to it.
type Rows struct {
	Refs []*expr.Expr
	table.Batch
}

// Eval computes expressions for every row.
func (r Rows) Eval(list ...*expr.Expr) (table.Batch, error) {
	if expr.AnyIn(list, expr.OfKind(expr.Subquery)) {
		return table.Batch{}, fault.Unsupported("lineage.subquery")
	}
	return function.NewEvaluator(r.Refs, 0).EvalAll(list, r.Batch)
}

// Only keeps some rows.
func (r Rows) Only(rows []int32) Rows { return Rows{r.Refs, r.Take(rows)} }

// tagged is a plan of the rows with a number beside each, and that column. The ids of real columns are never negative.
func (r Rows) tagged(id int, numbers []int32) (plan.Node, *expr.Expr) {
	tag := expr.NewColumn(table.Field{Name: "tag", Type: table.IntType}, -1-id)
	rows := r.Beside(table.NewColumn(table.IntType, numbers, nil))
	return plan.NewLocalRelation(append(slices.Clip(r.Refs), tag), rows), tag
}

// runAlone runs a plan of local rows on this worker only.
func (s *Study) runAlone(node plan.Node, options exec.Options) (result *exec.Result, rows table.Batch, err error) {
	analyzer := *s.Analyzer
	analyzer.Settings = conf.Default()
	analyzer.Settings.Adaptive, analyzer.Settings.ShufflePartitions, analyzer.Settings.Parallelism = false, 1, 1
	q, err := query.New(&analyzer, node)
	if err != nil {
		return nil, rows, err
	}
	rows, err = cluster.Alone(s.Request, func(w *cluster.Worker) (_ table.Batch, err error) {
		if result, err = q.Run(w, options); err != nil {
			return rows, err
		}
		return result.Collect(w, 0, result.RowCount())
	})
	return result, rows, err
}

// Stack puts one batch's rows after another's.
func Stack(first, second table.Batch) table.Batch {
	return table.Concat(first.Types(), []table.Batch{first, second})
}

// Text is an expression as it was written, as far as that is known.
func Text(e *expr.Expr) string {
	switch {
	case e.Implicit:
		return Text(e.Args[0])
	case e.Kind == expr.Column:
		return e.Name
	case e.Source != "":
		return e.Source
	}
	return sparksql.Expression(e, func(column *expr.Expr) string { return column.Name })
}

// longestQuoted is how many characters of a value stand in a sentence.
const longestQuoted = 40

// Quote writes a value for a sentence, with text in quotes so that its spaces show.
func Quote(column *table.Column, row int) string {
	value := column.Value(row)
	if value == nil {
		return "NULL"
	}
	text := table.Format(column.Type, value)
	if letters := []rune(text); len(letters) > longestQuoted {
		text = string(letters[:longestQuoted]) + "…"
	}
	if column.Type.Kind == table.String {
		return "'" + strings.Join(expr.Map([]rune(text), shown), "") + "'"
	}
	return text
}

func shown(r rune) string {
	if at := strings.IndexRune("\t\n\r", r); at >= 0 {
		return `\` + "tnr"[at:at+1]
	} else if spelling.IsHidden(r) {
		return fmt.Sprintf(`\u%04X`, r)
	}
	return string(r)
}
