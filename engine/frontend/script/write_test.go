//go:build !js

package script

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestWhatAJobWritesIsListedAndReadFirst(t *testing.T) {
	s, end := runJob(t, "", `orders = spark.table("main.raw.orders")
orders.write.format("delta").partitionBy("store").saveAsTable("main.gold.orders")
spark.table("main.gold.orders").where("id > 1").write.mode("overwrite").saveAsTable("main.gold.orders")
spark.table("main.gold.orders").select("id").write.mode("append").saveAsTable("main.gold.orders")
orders.write.csv("s3://out/stores/")
spark.sql("insert into main.raw.orders values (3, 'c')")
orders.write.saveAsTable("gone")
spark.sql("drop table gone")
print(spark.read.csv("s3://out/stores").count(), orders.count())`)
	if end.Stdout != "2 3\n" {
		t.Fatalf("printed %q, %+v", end.Stdout, end.Error)
	}
	type listed struct {
		Index, Line, RowCount int
		Name                  string
	}
	expect(t, ask[[]listed](t, s, `{"op": "written", "args": {}}`), func(w listed) string {
		rows := ask[json.RawMessage](t, s, fmt.Sprintf(`{"op": "writtenRows", "args": {"index": %d, "offset": 1}}`, w.Index))
		return fmt.Sprintf("%d %s %d %s", w.Line, w.Name, w.RowCount, strings.ReplaceAll(string(rows), `"`, ""))
	}, "4 main.gold.orders 2 [[2,null]]; 5 s3://out/stores/ 2 [[2,b]]; 6 main.raw.orders 3 [[2,b],[3,c]]")
}

func TestAJoinIsExplainedOnTheRowsThatItRanOn(t *testing.T) {
	s, end := runJob(t, "", `from pyspark.sql.functions import udf
same = udf(lambda text: text)
spark.sql("create table copy as select * from orders")
spark.sql("create table both as select id from copy join orders using (id)")
cached = spark.table("copy").cache()
cached.join(spark.table("stores"), same(cached.id) == "1").select("id").write.parquet("/out")
spark.sql("insert into orders select * from orders")
spark.sql("insert into both select id from copy join orders using (id)")
spark.sql("truncate table copy")
spark.sql("drop table orders")`)
	if end.Error != nil {
		t.Fatal(end.Error)
	}
	expect(t, ask[[]joinSummary](t, s, `{"op": "joins", "args": {}}`), func(join joinSummary) string {
		request := fmt.Sprintf(`{"op": "explainJoin", "args": {"index": %d}}`, join.Index)
		return fmt.Sprint(join.Line, ask[struct{ Ledger struct{ Joined int } }](t, s, request).Ledger.Joined)
	}, "4 2; 6 1; 8 4")
}

func TestInsertsDoNotCopyTheirTable(t *testing.T) {
	allocated := func(rows int) uint64 {
		s := New(Files{})
		run := func(text string) { ask[int](t, s, fmt.Sprintf(`{"op": "sql", "args": {"text": %q}}`, text)) }
		run(fmt.Sprintf("create table t as select * from range(%d)", rows))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 20 {
			run("insert into t values (1)")
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(10), allocated(1_000_000); large > 2*small {
		t.Errorf("inserting took %d bytes into a small table, and %d into a large one", small, large)
	}
}

func TestAPathThatHasASampleExists(t *testing.T) {
	const read = "orders = spark.read.parquet('/lake/orders')\n"
	const appends = "orders.limit(1).write.parquet('/lake/orders/', 'append')\n"
	for code, want := range map[string]string{
		appends + read + "print(orders.count())":                           "3\n",
		"orders.write.parquet('/lake/orders')":                             "PATH_ALREADY_EXISTS",
		"orders.write.parquet('/lake/orders', 'overwrite')":                "Py4JJavaError",
		"import sys\ntry: spark.table('b')\nexcept Exception: sys.exit(1)": "TABLE_OR_VIEW_NOT_FOUND",
	} {
		_, end := runJob(t, "", read+code)
		if end.Error != nil {
			end.Stdout += end.Error.Condition
		}
		if end.Stdout != want {
			t.Errorf("%s gave %q, %+v", code, end.Stdout, end.Error)
		}
	}
}
