package api

import (
	"fmt"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
)

const revenue = `SET spark.sql.autoBroadcastJoinThreshold = -1;
CREATE TEMP VIEW recent AS SELECT * FROM main.sales.orders WHERE id >= :least AND rand() < 2;
%s
SELECT city, count(*) n FROM recent o
LEFT JOIN shops s ON s.shop = o.shop
WHERE city <> 'Bern'
GROUP BY city ORDER BY city;
SELECT 1,
  nope`

func TestSQLGivesTheSameAnswerAndStepsOnAnyNumberOfWorkers(t *testing.T) {
	orders := "id,shop\n"
	for id := range 100 {
		orders += fmt.Sprintf("%d,%d\n", id, id%4)
	}
	for _, c := range []struct{ insert, printed, counts string }{
		{"", "|Oslo| 22|\n|Rome| 22|", "2:[100]90 5:[90 3]90 6:[90]44"},
		{"INSERT INTO main.sales.orders VALUES (100, 0);", "|Oslo| 23|\n|Rome| 22|", "2:[101]91 5:[91 3]91 6:[91]45"},
	} {
		for _, workers := range []int{1, 3} {
			pool := NewLocal(workers)
			if _, err := pool.Call(`{"op": "load", "ref": "r", "filename": "o.csv"}`, []byte(orders), nil); err != nil {
				t.Fatal(err)
			}
			job := map[string]any{
				"code": fmt.Sprintf(revenue, c.insert), "parameters": map[string]string{"least": "10"},
				"files": map[string]string{"orders.csv": "r", "unread.csv": "absent"},
				"tables": []any{map[string]any{
					"name": "shops", "schema": "shop int, city string", "rows": [][]any{{0, "Oslo"}, {1, "Rome"}, {2, "Bern"}},
				}},
			}
			var ending struct {
				Stdout string
				Error  *fault.Error
				Line   int
			}
			_, err := pool.Call(map[string]any{"op": "runSql", "job": job}, nil, &ending)
			if err != nil || !strings.Contains(ending.Stdout, c.printed) || strings.Count(ending.Stdout, "|city|") != 1 ||
				!strings.HasPrefix(ending.Error.Condition, "UNRESOLVED_COLUMN") || ending.Line != 9 {
				t.Fatalf("%d workers gave %+v, %v", workers, ending, err)
			}
			// The second time, the workers no longer have the run.
			for range 2 {
				var steps []struct {
					Line, RowsOut int
					Op            string
					RowsIn        []int
				}
				question := map[string]any{"op": "steps", "args": struct{}{}}
				_, err = pool.Call(map[string]any{"op": "inspectSql", "job": job, "question": question}, nil, &steps)
				var counts []string
				for _, step := range steps {
					if step.Op == "join" || step.Op == "filter" {
						counts = append(counts, fmt.Sprintf("%d:%v%d", step.Line, step.RowsIn, step.RowsOut))
					}
				}
				if got := strings.Join(counts, " "); err != nil || got != c.counts {
					t.Errorf("%d workers counted %s, and not %s: %v", workers, got, c.counts, err)
				}
				_, _ = pool.Call(`{"op": "drop", "ref": "other"}`, nil, nil)
			}
		}
	}
}

func TestAViewHasThePartitionsOfItsTableInTheForm(t *testing.T) {
	var ending struct {
		Stdout string
		Error  *fault.Error
	}
	_, err := NewLocal(2).Call(`{"op": "runSql", "job": {
		"code": "select max(p) last from (select spark_partition_id() p from t)",
		"views": [{"name": "t", "schema": "k int", "rows": [[1], [2], [3], [4]], "partitions": 3}]}}`, nil, &ending)
	if err != nil || !strings.Contains(ending.Stdout, "|   2|") {
		t.Error(ending, err)
	}
}

func TestAnOuterMapThatWouldBeJoinedOnIsSparksError(t *testing.T) {
	const code = `CREATE TEMP VIEW prices AS SELECT map(id, 5) AS by_item FROM range(2);
SELECT (SELECT max(id) FROM range(3) WHERE by_item[id] > 1) FROM prices`
	var ending struct{ Error fault.Error }
	_, err := NewLocal(1).Call(object{"op": "runSql", "job": object{"code": code}}, nil, &ending)
	if err != nil || !strings.HasSuffix(ending.Error.Condition, "UNSUPPORTED_CORRELATED_REFERENCE_DATA_TYPE") {
		t.Errorf("got %+v, %v", ending, err)
	}
}
