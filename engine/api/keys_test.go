package api

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// export is a table with a header, whose cells come from a row's number.
func export(header string, rows int, line func(row int) string) string {
	lines := []string{header}
	for row := range rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}

func TestSuggestKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	status := func() string { return []string{"open", "held", "closed"}[random.IntN(3)] }
	account := func(n int) int { return 10_000 + n*7919%90_000 }
	customers := export("id,account,email,status,staff", 3000, func(n int) string {
		return fmt.Sprintf("%d,%d,p%d@example.org,%s,%d", n+1, account(n), n, status(), random.IntN(90))
	})
	events := func(header string, key func(n int) string) string {
		return export("id,"+header+",status,qty", 5000, func(n int) string {
			return fmt.Sprintf("%d,%s,%s,%d", n+1, key(random.IntN(3300)), status(), random.IntN(99))
		})
	}
	stock := export("row,shop,day,size,left", 3000, func(n int) string {
		return fmt.Sprintf("%d,s%d,2025-01-%02d,%s,%d", n, n%50, 1+n/50%20, "SML"[n/1000:n/1000+1], random.IntN(9))
	})
	sales := func(rows int) string {
		return export("n,store,sold_on,size,qty", rows, func(n int) string {
			return fmt.Sprintf("%d,s%d,2025-01-%02d,%c,%d",
				n, random.IntN(50), 1+random.IntN(20), "SML"[random.IntN(3)], random.IntN(9))
		})
	}
	plain := events("f2", func(n int) string { return fmt.Sprint(account(n)) })
	shouted := events("who", func(n int) string { return fmt.Sprintf(" P%d@EXAMPLE.ORG", n) })
	prefixed := events("who", func(n int) string { return fmt.Sprintf("C-%08d", account(n)) })
	dense := events("customer_id", func(n int) string { return fmt.Sprint(n + 1) })
	for _, test := range []struct{ name, left, right, want string }{
		{"opaque names", plain, customers, "[f2] [account] sure"},
		{"either way round", customers, plain, "[account] [f2] sure"},
		{"after cleaning", shouted, customers, "[who] [email] sure"},
		{"with a prefix", prefixed, customers, "[who] [account] sure"},
		{"a dense id, by its name", dense, customers, "[customer_id] [id] sure"},
		{"nothing in common", events("note", func(n int) string { return fmt.Sprint("x", n, "y") }), customers, "unsure"},
		{"three columns", sales(4000), stock, "[store sold_on size] [shop day size] sure"},
		{"two columns", sales(40), strings.Join(strings.Split(stock, "\n")[:1001], "\n"), "[store sold_on] [shop day] sure"},
		{"no rows yet", "a,order_id\n", "order_id,b\n", "[order_id] [order_id] unsure"},
	} {
		t.Run(test.name, func(t *testing.T) {
			pool, scenario := NewLocal(2), object{"version": 1, "join": object{"on": []string{"id"}}}
			for side, text := range map[string]string{"left": test.left, "right": test.right} {
				name := map[bool]string{true: "customers.csv", false: "export.csv"}[text == customers]
				if _, err := pool.Call(object{"op": "load", "ref": side, "filename": name}, []byte(text), nil); err != nil {
					t.Fatal(err)
				}
				scenario[side] = object{"name": side[:1], "ref": side}
			}
			var suggested []struct {
				Left, Right []string
				Sure        bool
				Score       float64
			}
			if _, err := pool.Call(object{"op": "suggestKeys", "scenario": scenario}, nil, &suggested); err != nil {
				t.Fatal(err)
			}
			best := suggested[0]
			got := fmt.Sprint(best.Left, " ", best.Right, " ", map[bool]string{true: "sure", false: "unsure"}[best.Sure])
			if !strings.HasSuffix(" "+got, " "+test.want) {
				t.Errorf("got %v, want %s", suggested, test.want)
			}
		})
	}
}
