package function

import (
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	Define("like", Definition{
		Traits: printed(strict, printLike), Takes: types(text), Least: 2, Most: 3, Gives: boolean,
		Resolve: resolveLike, Kernel: like,
	})
	Define("ilike", Definition{Takes: types(text), Least: 2, Most: 3, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		lowered := []*expr.Expr{expr.Apply("lower", args[0]), expr.Apply("lower", args[1])}
		return expr.Apply("like", append(lowered, args[2:]...)...)
	})})
	defineTextTest("startswith", "StartsWith", strings.HasPrefix)
	defineTextTest("endswith", "EndsWith", strings.HasSuffix)
	defineTextTest("contains", "Contains", strings.Contains)
}

func defineTextTest(name, inPlans string, test func(s, part string) bool) {
	Define(name, Definition{
		Traits: printed(strict, spelled(inPlans, name)), Takes: types(text, text), Gives: boolean,
		Kernel: func(_ *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
			out, whole, parts := make([]int8, rows), args[0].Strings(), args[1].Strings()
			for i := range out {
				out[i] = table.Bit(test(whole.At(i), parts.At(i)))
			}
			return table.NewColumn(boolean, out, table.ValidInAll(args...)), nil
		},
	})
}

func printLike(_ *expr.Expr, args []string, _ bool) string {
	if len(args) == 3 {
		return args[0] + " LIKE " + args[1] + " ESCAPE '" + args[2] + "'"
	}
	return args[0] + " LIKE " + args[1]
}

func resolveLike(call *expr.Expr) (*expr.Expr, error) {
	if len(call.Args) == 3 {
		if escape, _ := call.Args[2].Value.(string); len([]rune(escape)) != 1 {
			return nil, fault.New("INVALID_ESC", "function.likeEscapeLength")
		}
	}
	return call, nil
}

// In a compiled pattern, these stand for _ and %.
const (
	anyOne  rune = -1
	anyMany rune = -2
)

// compileLike appends to a buffer, since a join may bring another pattern in every row.
func compileLike(compiled []rune, pattern string, escape rune) ([]rune, error) {
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped && r != '_' && r != '%' && r != escape:
			return nil, fault.New("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "function.likeStrayEscape",
				"pattern", pattern, "escape", string(escape))
		case escaped:
			escaped = false
		case r == escape:
			escaped = true
			continue
		case r == '_':
			r = anyOne
		case r == '%':
			r = anyMany
		}
		compiled = append(compiled, r)
	}
	if escaped {
		return nil, fault.New("INVALID_FORMAT.ESC_AT_THE_END", "function.likeEndsInEscape", "pattern", pattern)
	}
	return compiled, nil
}

// matchLike backs up only to the latest %, so no pattern takes exponential time.
func matchLike(s, pattern []rune) bool {
	at, step, retryAt, retryStep := 0, 0, 0, -1
	for at < len(s) || step < len(pattern) {
		switch {
		case step < len(pattern) && pattern[step] == anyMany:
			step++
			retryAt, retryStep = at, step
		case step < len(pattern) && at < len(s) && (pattern[step] == anyOne || pattern[step] == s[at]):
			at, step = at+1, step+1
		case retryStep >= 0 && retryAt < len(s):
			retryAt++
			at, step = retryAt, retryStep
		default:
			return false
		}
	}
	return true
}

func like(call *expr.Expr, args []*table.Column, rows int) (_ *table.Column, err error) {
	escape := '\\'
	if len(args) == 3 {
		escape = []rune(call.Args[2].Value.(string))[0]
	}
	out, valid := make([]int8, rows), table.ValidInAll(args...)
	subjects, patterns := args[0].Strings(), args[1].Strings()
	pattern, varies := "", call.Args[1].Kind != expr.Literal
	var compiled, subject []rune
	for i := 0; i < rows && err == nil; i++ {
		if valid.Has(i) && (compiled == nil || varies) && patterns.At(i) != pattern {
			pattern = patterns.At(i)
			compiled, err = compileLike(compiled[:0], pattern, escape)
		}
		subject = subject[:0]
		for _, r := range subjects.At(i) {
			subject = append(subject, r)
		}
		out[i] = table.Bit(matchLike(subject, compiled))
	}
	return table.NewColumn(boolean, out, valid), err
}
