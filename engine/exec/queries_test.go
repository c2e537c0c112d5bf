package exec_test

import (
	"fmt"
	"strings"
	"testing"

	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/physical"
)

// outcome is a query's rows in sorted order, and what left each operator from its first join up.
type outcome struct{ rows, figures string }

// run takes statements that end their line with a semicolon, of which the last is the query.
func run(t *testing.T, script string) outcome {
	t.Helper()
	got, err := cluster.Local(2, func(w *cluster.Worker) (got outcome, err error) {
		s := session.New()
		var q *query.Query
		for statement := range strings.SplitSeq(script, ";\n") {
			f, err := s.SQL(statement, nil, 0)
			if err != nil {
				return got, err
			}
			if strings.HasPrefix(statement, "SELECT") {
				if q, err = s.Plan(s.Analyzed(f)); err != nil {
					return got, err
				}
			}
		}
		result, err := q.Run(w, exec.Options{})
		if err != nil {
			return got, err
		}
		for _, node := range physical.Collect[physical.Node](result.Final) {
			if got.figures += fmt.Sprintln(result.Edge(node)); physical.Is[*physical.Join](node) {
				break
			}
		}
		rows, err := result.Collect(w, 0, result.RowCount())
		var lines []string
		for line := range strings.Lines(table.Show(q.Schema(), rows, 0, false)) {
			lines = append(lines, line)
		}
		got.rows = strings.Join(table.Ascending(lines), "")
		return got, err
	})
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return got
}

// events has two tables whose times repeat, and are now and then NULL.
func events(rows, keys int) (script string) {
	for seed, name := range []string{"a", "b"} {
		script += fmt.Sprintf(`CREATE TEMP VIEW %s AS SELECT id, pmod(hash(id, %d), %d) k,
			nullif(pmod(hash(id, 7 + %[2]d), %[4]d), 5) t, repeat('x', id %% 19) s FROM range(0, %[4]d, 1, 2);
`, name, seed, keys, rows)
	}
	return script
}

// A partition of more rows than a chunk is gathered at once, unless a partner is used twice.
func TestALargeMergeGivesTheRowsOfAHashJoin(t *testing.T) {
	for _, key := range []string{"id * 3 % 100003", "id % 50000"} {
		script := `SET spark.sql.shuffle.partitions = 1;
			CREATE TEMP VIEW a AS SELECT id, cast(id AS string) s, nvl(` + key + `, 0) k FROM range(90000);
			CREATE TEMP VIEW b AS SELECT id * 2 k, repeat('x', id % 19) t FROM range(40000);
SELECT /*+ HINT(b) */ count(*), count(t), sum(hash(id, s, t)) FROM a LEFT JOIN b ON a.k = b.k`
		merged := run(t, strings.Replace(script, "HINT", "MERGE", 1)).rows
		if hashed := run(t, strings.Replace(script, "HINT", "SHUFFLE_HASH", 1)).rows; merged != hashed {
			t.Errorf("on %s, the merge gives\n%s\nand the hash join\n%s", key, merged, hashed)
		}
	}
}

func TestAMergeOnStructsGivesTheRowsOfAHashJoin(t *testing.T) {
	for _, key := range []string{"struct(X.k, struct(X.s))", "struct(X.k, X.t)", "if(X.t > 9, struct(X.k, X.id), NULL)"} {
		script := events(90, 4) + "SELECT /*+ HINT(b) */ a.id, b.id FROM a FULL JOIN b ON " +
			strings.ReplaceAll(key, "X", "a") + " = " + strings.ReplaceAll(key, "X", "b")
		merged := run(t, strings.Replace(script, "HINT", "MERGE", 1)).rows
		if hashed := run(t, strings.Replace(script, "HINT", "SHUFFLE_HASH", 1)).rows; merged != hashed {
			t.Errorf("on %s, the merge gives\n%s\nand the hash join\n%s", key, merged, hashed)
		}
	}
}

// A further term that is always true makes the join build every row.
func TestAnAsOfJoinHasTheRowsAndFiguresOfThePlainOne(t *testing.T) {
	const ranked = "SELECT * FROM (SELECT HINT a.id, a.s, b.t, b.s z, RANK OVER (PARTITION BY a.id ORDER BY b.t"
	forms := []string{
		strings.Replace(ranked, "RANK", "row_number()", 1) + " DESC, b.id) n FROM JOIN) WHERE n = 1",
		strings.Replace(ranked, "RANK", "rank()", 1) + ") n FROM JOIN) WHERE n <= 3",
		strings.Replace(ranked, "RANK", "dense_rank()", 1) + " DESC) n FROM JOIN) WHERE n < 3",
		"SELECT HINT a.id, a.s, max(b.t), max_by(b.t, b.t) FROM JOIN GROUP BY a.id, a.s",
		"SELECT HINT a.id % 50, min(b.t) FROM JOIN GROUP BY 1",
	}
	joins := []string{"a JOIN b", "b JOIN a", "a LEFT JOIN b", "b RIGHT JOIN a", "a FULL JOIN b"}
	hints := []string{"MERGE(a)", "BROADCAST(a)", "BROADCAST(b)", "SHUFFLE_HASH(a)", "SHUFFLE_HASH(b)"}
	conditions := []string{
		"a.k = b.k AND b.t <= a.t", "a.k = b.k AND a.t < b.t", "b.t < a.t", "a.k = b.k AND b.t > a.t - 300 AND a.t > b.t",
	}
	for i := range len(joins) * len(hints) * 2 {
		join, hint := joins[i%len(joins)], "/*+ "+hints[i/len(joins)%len(hints)]+" */"
		with := func(more string) string {
			on := join + " ON " + conditions[i%len(conditions)] + more
			form := strings.NewReplacer("HINT", hint, "FROM JOIN", "FROM "+on).Replace(forms[i/3%len(forms)])
			return "SET spark.sql.adaptive.enabled = false;\nSET spark.sql.shuffle.partitions = 1;\n" + events(600, 2) + form
		}
		if got, want := run(t, with("")), run(t, with(" AND (a.t <> b.t OR a.t >= b.t)")); got != want {
			t.Errorf("%s gives other rows, or the figures\n%sand not\n%s", with(""), got.figures, want.figures)
		}
	}
}

func TestAnAsOfJoinCountsMorePairsThanAJoinMayBuild(t *testing.T) {
	got := run(t, `SELECT count(*), sum(latest) FROM (
		SELECT a.id, max(b.id) latest FROM range(100000) a JOIN range(0, 100000, 2) b ON b.id <= a.id GROUP BY a.id)`)
	if !strings.Contains(got.rows, "|100000  |4999900000 |") || !strings.Contains(got.figures, "{2500050000 ") {
		t.Errorf("got %+v", got)
	}
}
