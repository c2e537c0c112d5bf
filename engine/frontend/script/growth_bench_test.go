package script

import (
	"fmt"
	"strings"
	"testing"
)

// repeated writes a text once for each number from 1, with that for # and the one before for @.
func repeated(count int, text string) (all string) {
	for i := 1; i <= count; i++ {
		all += strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i-1)).Replace(text)
	}
	return all
}

var growingJobs = map[string]func(count int) string{
	"star": func(count int) string {
		return "SELECT count(*) FROM (SELECT id" + repeated(count, ", (id + #) % 9 AS k#") + " FROM range(200)) f" +
			repeated(count, " JOIN range(9) d# ON d#.id = k#")
	},
	"chain": func(count int) string {
		return "SELECT sum(n0) FROM (SELECT id % 9 AS n0 FROM range(200))" +
			repeated(count, " JOIN (SELECT id AS k#, (id + 1) % 9 AS n# FROM range(9)) ON k# = n@")
	},
	"one key": func(count int) string {
		return "SELECT * FROM range(200) t0" + repeated(count, " LEFT JOIN (SELECT id, id AS c# FROM range(9)) t# USING (id)")
	},
	"views": func(count int) string {
		return "CREATE TEMP VIEW v0 AS SELECT id, string(id % 10) AS k FROM range(200);\n" +
			repeated(count, "CREATE TEMP VIEW v# AS SELECT * FROM v@ LEFT JOIN (SELECT string(id) AS k, id AS c# "+
				"FROM range(9)) USING (k) WHERE c# IS NULL OR c# >= 0;\n") + fmt.Sprint("SELECT count(*) FROM v", count)
	},
	"subqueries": func(count int) string {
		return "SELECT id" + repeated(count, ", (SELECT max(id + #) FROM range(9))") + " FROM range(9)"
	},
}

// BenchmarkGrowth is for finding what grows faster than the number of joins.
func BenchmarkGrowth(b *testing.B) {
	for name, write := range growingJobs {
		for _, count := range []int{30, 60} {
			run := func(b *testing.B) *Session {
				s := New(Files{})
				if ending, err := s.RunSQL(SQLJob{Code: write(count)}); err != nil || ending.Error != nil {
					b.Fatal(err, ending.Error)
				}
				return s
			}
			b.Run(fmt.Sprint("run/", name, "/", count), func(b *testing.B) {
				for b.Loop() {
					run(b)
				}
			})
			b.Run(fmt.Sprint("steps/", name, "/", count), func(b *testing.B) {
				s := run(b)
				for b.Loop() {
					s.job.graph = nil
					if _, err := s.Answer([]byte(`{"op": "steps", "args": {}}`)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
