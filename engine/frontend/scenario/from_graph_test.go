package scenario

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"joinlab/engine/diagnose/graph"
	"joinlab/engine/sql/plan"
)

var saltsFile = flag.String("salts", "", "write the code to this file, for scripts/spark/check_cluster.py")

func TestSaltCodeFindsTheHotKeyItself(t *testing.T) {
	var all [][2]string
	for _, joinType := range strings.Fields("Inner LeftOuter RightOuter FullOuter LeftSemi LeftAnti") {
		for _, side := range plan.Sides {
			root := &graph.Node{Name: "SortMergeJoin", Detail: "[k#1, j#2], [k#3, j#4], " + joinType}
			join := graph.Diagnose(root, nil).Joins[0]
			code := SaltCode(graph.Salt{Join: join, Side: side, Buckets: 4})
			isSalted := strings.HasPrefix(code, "hot = "+side.String()) && strings.Contains(code, ".eqNullSafe(hot[1])")
			needsSalt := side == plan.Left || !plan.JoinType(joinType).IsExistence()
			if isSalted != needsSalt || code == "" || strings.Contains(code, "9000") {
				t.Errorf("%s, salting the %s:\n%s", joinType, side, code)
			}
			all = append(all, [2]string{join.How(), code})
		}
	}
	if text, _ := json.Marshal(all); *saltsFile != "" {
		if err := os.WriteFile(*saltsFile, text, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
