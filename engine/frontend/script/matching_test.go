package script

import (
	"cmp"
	"strings"
	"testing"
)

func TestNamesBindToOneFileEach(t *testing.T) {
	for _, c := range []struct{ loaded, read, want string }{
		{"a.csv", `/in/a.csv file:///in/a.csv \in\a.csv /in/./a.csv`, "a.csv a.csv a.csv a.csv"},
		{"a.csv", "/2023/a.csv /2024/a.csv a.csv", "a.csv - -"},
		{"a.csv 2024/a.csv", "s3://x/2024/a.csv s3://x/2023/a.csv", "2024/a.csv a.csv"},
		{"/2023/a.csv /2024/a.csv", "a.csv /2025/a.csv 2024/a.csv /2023/a.csv", "- - /2024/a.csv /2023/a.csv"},
		{"a.csv in/a.csv", "a.csv", "a.csv"},
		{"in/a.csv orders", "a.csv /lake/orders/ / aa.csv", "in/a.csv orders - -"},
		{"Orders.csv.gz b.snappy.parquet", "s3://x/orders/year=*/*.json /b.orc", "Orders.csv.gz b.snappy.parquet"},
		{"a.csv", "/a/dt=1 /a/dt=2 /a/dt=1/", "a.csv - a.csv"},
		{"a.csv a.parquet", "/x/a table:a /x/a.csv", "- - a.csv"},
		{"a.csv", "table:a table:default.A table:gold.a /a", "a.csv a.csv - -"},
		{"a.csv raw.a.csv gold/a.csv", "table:main.raw.a table:gold.a table:b.a", "raw.a.csv gold/a.csv a.csv"},
		{"2023/a.csv", "/2024/a/ /2023/a/", "- 2023/a.csv"},
	} {
		s, got := New(Files{Names: strings.Fields(c.loaded)}), []string{}
		for written := range strings.FieldsSeq(c.read) {
			wanted := pathNeed(written, 0)
			if name, isTable := strings.CutPrefix(written, "table:"); isTable {
				wanted = s.tableNeed(strings.Split(name, "."), 0)
			}
			got = append(got, cmp.Or(s.samples.bind(wanted).File, "-"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("with %s, %s gave %v", c.loaded, c.read, got)
		}
	}
}
