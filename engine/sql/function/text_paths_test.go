package function

import (
	"math/rand/v2"
	"strings"
	"testing"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// One letter outside ASCII sends a whole column down the general path.
func TestColumnsOfASCIIGiveWhatAnyOtherWould(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 200 {
		values := expr.Map(make([]int, 12), func(int) any {
			return string(expr.Map(make([]int, random.IntN(12)), func(int) byte { return "aAzZ@[`{ b1"[random.IntN(11)] }))
		})
		mixed := columnOf(text, append(values, "é"))
		s, number := columnLike(mixed, 0), func() *expr.Expr { return expr.Integer(random.Int64N(16) - 8) }
		for _, call := range []*expr.Expr{
			Call("upper", s), Call("lower", s), Call("initcap", s), Call("substring", s, number(), number()),
		} {
			ev := NewEvaluator([]*expr.Expr{s}, 0)
			general, err := ev.Eval(call, table.BatchOfColumn(mixed))
			got, want := outcome(ev.Eval(call, table.BatchOfColumn(mixed.Slice(1, 12)))), outcome(general.Slice(1, 12), err)
			if got != want {
				t.Fatalf("%s of %q gives\n%s, want\n%s", call, values[1:], got, want)
			}
		}
	}
}

func TestSubstringIndexCountsOverlappingDelimiters(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	draw := func(most int) string {
		return string(expr.Map(make([]int, random.IntN(most)), func(int) byte { return "aab"[random.IntN(3)] }))
	}
	for range 2000 {
		s, delimiter, count := draw(9), "a"+draw(2), random.IntN(7)-3
		var starts []int
		for i := range len(s) {
			if strings.HasPrefix(s[i:], delimiter) {
				starts = append(starts, i)
			}
		}
		want := ""
		switch {
		case max(count, -count) > len(starts):
			want = s
		case count > 0:
			want = s[:starts[count-1]]
		case count < 0:
			want = s[starts[len(starts)+count]+len(delimiter):]
		}
		if got := substringIndex(s, delimiter, int64(count)); got != want {
			t.Fatalf("substring_index(%q, %q, %d) is %q, want %q", s, delimiter, count, got, want)
		}
	}
}

func TestYearsOutsideFourDigitsHaveTheirSign(t *testing.T) {
	pattern, err := compileDatePattern("y yy yyyy yyyyy")
	if err != nil {
		t.Fatal(err)
	}
	for year, want := range map[int]string{
		-5: "-5 05 -0005 -00005", 2024: "2024 24 2024 02024", 12345: "12345 45 +12345 12345",
	} {
		days, _ := table.Days(year, 6, 1)
		if got := string(pattern.appendTo(nil, days*table.MicrosPerDay)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALiteralUnitOrPatternGivesWhatAColumnOfItWould(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 10))
	for _, c := range []struct {
		name, written string
		takes         table.Type
	}{
		{"trunc", "Quarter", date}, {"trunc", "week", date}, {"trunc", "hour", date},
		{"date_format", "E d MMM yy h:m a", timestamp}, {"unix_timestamp", "yyyy", timestamp},
		{"unix_timestamp", "yyyy-M-d HH:mm", text}, {"gettimestamp", "yyyy-M-d HH:mm", text},
	} {
		values := randomColumn(random, c.takes, 400)
		batch := table.BatchOfColumn(values).Beside(table.Constant(text, c.written, values.Len()))
		columns := []*expr.Expr{columnLike(values, 0), columnLike(batch.Columns[1], 1)}
		with := func(second *expr.Expr) string {
			return outcome(NewEvaluator(columns, 0).Eval(mustResolve(t, expr.Legacy, c.name, columns[0], second), batch))
		}
		if got, want := with(expr.Text(c.written)), with(columns[1]); got != want {
			t.Errorf("%s by %q gives\n%s, want\n%s", c.name, c.written, got, want)
		}
	}
}
