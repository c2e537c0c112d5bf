package api

import (
	"strings"
	"testing"

	"joinlab/engine/data/fault"
)

func TestBucketsAndRecursionGiveOneAnswerOnAnyNumberOfWorkers(t *testing.T) {
	const code = `SET spark.sql.autoBroadcastJoinThreshold = -1;
CREATE TABLE b USING parquet CLUSTERED BY (k) INTO 5 BUCKETS AS SELECT id % 40 AS k FROM range(200);
WITH RECURSIVE r(k) AS (SELECT 1L UNION ALL SELECT k + 1 FROM r WHERE k < 50)
SELECT count(*) AS pairs, count(b.k) AS matched FROM r LEFT JOIN b USING (k)`
	for _, workers := range []int{1, 3} {
		var ending struct {
			Stdout string
			Error  *fault.Error
		}
		_, err := NewLocal(workers).Call(map[string]any{"op": "runSql", "job": map[string]any{"code": code}}, nil, &ending)
		// The keys from 1 to 39 have five rows each, and the other eleven none.
		if err != nil || !strings.Contains(ending.Stdout, "|  206|    195|") {
			t.Errorf("%d workers gave %+v, %v", workers, ending, err)
		}
	}
}
