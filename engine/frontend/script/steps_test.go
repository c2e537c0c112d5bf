//go:build !js

package script

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/steps"
)

// counted is a step as it arrives.
type counted struct {
	ID, Line         int
	Op, Name, Detail string
	RowsIn           []*int
	RowsOut          *int
	Schema           []struct{ Name string }
	Findings         []struct{ ID string }
	Note             message.Message
	Failure          *fault.Error
}

type listedRows struct {
	Step, RowCount, RowsIn int
	Rows                   []steps.Row
	Why                    message.Message
}

func countText(count *int) string {
	if count == nil {
		return "?"
	}
	return fmt.Sprint(*count)
}

func (c counted) String() string {
	text := fmt.Sprintf("line %d: %s", c.Line, strings.Join(strings.Fields(c.Op+" "+c.Name), " "))
	if c.Detail != "" {
		text += " (" + c.Detail + ")"
	}
	text += fmt.Sprintf(" %v -> %s", listOf(c.RowsIn, countText), countText(c.RowsOut))
	for _, found := range c.Findings {
		text += " " + found.ID
	}
	if c.Failure != nil {
		text += " " + c.Failure.Condition
	}
	return strings.TrimSpace(text+" "+c.Note.ID) + "\n"
}

func cellsOf(row steps.Row) string {
	return strings.Join(listOf(row.Cells, func(cell *string) string { return *cmp.Or(cell, new("NULL")) }), "|")
}

func (l listedRows) String() string { return fmt.Sprint(l.RowCount, listOf(l.Rows, cellsOf)) }

func stepsOf(t *testing.T, s *Session) []counted {
	return ask[[]counted](t, s, `{"op": "steps", "args": {}}`)
}

// Each case is a script. "steps" lists its steps. The others ask about the step with an id: "rows" with only= and
// search=, "follow" with row=, "total" with column=, and "advice".
func TestStepsOfJobs(t *testing.T) {
	var s *Session
	datadriven.RunTest(t, "testdata/steps.txt", func(t *testing.T, d *datadriven.TestData) (text string) {
		if d.Cmd == "steps" {
			s, _ = runPython(t, shop+d.Input, "")
			for _, step := range stepsOf(t, s) {
				text += fmt.Sprint(step.ID, ". ", step)
			}
			return text
		}
		var args []string
		for _, arg := range d.CmdArgs {
			format := `%q: %s`
			if arg.Key == "only" || arg.Key == "search" {
				format = `%q: %q`
			}
			args = append(args, fmt.Sprintf(format, arg.Key, arg.Vals[0]))
		}
		request := func(op string) string { return fmt.Sprintf(`{"op": %q, "args": {%s}}`, op, strings.Join(args, ",")) }
		switch d.Cmd {
		case "rows":
			rows := ask[listedRows](t, s, request("stepRows"))
			text = fmt.Sprintf("of %d: %s\n", rows.Step, rows)
		case "follow":
			trail := ask[struct{ Sources, Later []listedRows }](t, s, request("followRow"))
			for _, source := range trail.Sources {
				text += fmt.Sprintf("from %d: %s\n", source.Step, source)
			}
			for _, later := range trail.Later {
				text += strings.TrimSpace(fmt.Sprintf("at %d: %d -> %s %s", later.Step, later.RowsIn, later, later.Why)) + "\n"
			}
		case "total":
			for _, total := range ask[[]steps.Total](t, s, request("followTotal")) {
				text += fmt.Sprintf("%d. %s = %s\n", total.Step, total.Column, *total.Sum)
			}
		case "advice":
			for _, found := range ask[[]struct {
				advised
				Join joinSummary
			}](t, s, request("adviseStep")) {
				text += fmt.Sprintf("%s from line %d, suggests: %t\n", found.ID, found.Join.Line, found.Suggestion != nil)
			}
		}
		return text
	})
}

// The calls of random jobs. Each takes and gives the columns k and v, and stands for another such DataFrame by %s.
var randomCalls = []string{
	`join(%s.selectExpr("k", "v w"), "k", "left").selectExpr("k", "v + coalesce(w, 1) v")`,
	`join(%s.selectExpr("k", "v w"), "k", "full").selectExpr("k", "coalesce(v, w) v")`,
	`join(%s.selectExpr("k j", "v w"), F.expr("k = j and v < w + 9"), "right").selectExpr("j k", "w v")`,
	`join(%s.selectExpr("v k"), "k", "left_anti")`,
	`join(%s.selectExpr("k j"), F.expr("k <=> j"), "left_semi")`,
	`union(%s)`, `union(d0).union(%s.selectExpr("int(k)", "v"))`,
	`exceptAll(%s.where("v > 9"))`, `intersect(%s)`,
	`where("v % 3 <> 1")`, `where(F.rand(7) < 0.8)`, `where("k in (select id from orders) or v > 5")`,
	`distinct()`, `dropDuplicates(["k"])`, `repartition(3, "v").limit(15)`, `dropna()`,
	`groupBy("k").agg(F.sum("v").alias("v"))`, `groupBy("k").agg(F.first("v").alias("v"))`,
	`rollup("k").agg(F.count("*").alias("v"))`,
	`selectExpr("k", "explode(array(v, v + 1)) v")`,
	`selectExpr("k", "v + row_number() over (partition by k order by v % 2) v")`,
	`selectExpr("k", "sum(v) over (partition by k) v")`,
	`sample(0.8, 3)`, `localCheckpoint()`, `withColumn("v", F.udf(lambda v: v and v % 5, "long")("v"))`,
}

func TestStepsHaveTheRowsThatActionsGive(t *testing.T) {
	const calls = 5
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 0))
		code := `d0 = spark.range(24).selectExpr("nullif(id % 7, 3) k", "id * 5 % 17 v")` + "\n"
		for i := range calls {
			call := randomCalls[random.IntN(len(randomCalls))]
			call = strings.Replace(call, "%s", fmt.Sprint("d", random.IntN(i+1)), 1)
			code += fmt.Sprintf("d%d = d%d.%s\n", i+1, i, call)
		}
		code += fmt.Sprintf(`for r in d%d.selectExpr("k a", "v b").collect(): print(f"{r.a}|{r.b}")`, calls)
		s, end := runPython(t, shop+code, "")
		if end.Error != nil {
			t.Fatal(code, end.Error)
		}
		all := stepsOf(t, s)
		last := all[len(all)-1]
		rows := ask[listedRows](t, s, fmt.Sprintf(`{"op": "stepRows", "args": {"step": %d, "limit": 99999}}`, last.ID))
		tally := map[string]int{}
		for _, row := range strings.Fields(strings.ReplaceAll(end.Stdout, "None", "NULL")) {
			tally[row]++
		}
		for _, row := range rows.Rows {
			tally[cellsOf(row)]--
		}
		for row, surplus := range tally {
			if surplus != 0 {
				t.Fatalf("%s\nThe action has %d more of %s.\n%v", code, surplus, row, all)
			}
		}
	}
}
