package session

import (
	"fmt"
	"strings"
	"testing"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
)

func repeated(count int, format, separator string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// None of these would ever end if each join or subquery doubled the work.
func TestLongQueriesRunOrAreRefused(t *testing.T) {
	const equal = "(SELECT max(id) + %d FROM t u WHERE u.id = t.id)"
	const unequal = "(SELECT max(id) + %d FROM t u WHERE u.id < t.id)"
	for query, condition := range map[string]string{
		"SELECT * FROM t " + repeated(50, "LEFT JOIN t t%d USING (id)", " "): "",
		"SELECT " + repeated(50, equal, ",") + " FROM t":                     "",
		"SELECT " + repeated(50, unequal, ",") + " FROM t":                   fault.LimitExceeded,
		"SELECT 1 FROM t, " + repeated(50, "LATERAL "+unequal, ","):          fault.LimitExceeded,
	} {
		s := New()
		if err := s.Set(conf.ThresholdKey, "-1"); err != nil {
			t.Fatal(err)
		}
		f, err := s.SQL("WITH t AS (SELECT * FROM range(3)) "+query, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		e, err := s.Execute(s.Analyzed(f), s.Settings, MaxCollected)
		switch {
		case err != nil && fault.From(err).Condition != condition:
			t.Errorf("%.60s: %v", query, err)
		case err == nil && (condition != "" || e.Rows.Rows != 3):
			t.Errorf("%.60s gave %d rows", query, e.Rows.Rows)
		}
	}
}
