package function

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// The functions here look for one text, or for its characters, in another.

func init() {
	Define("translate", Definition{Traits: strict, Takes: types(text, text, text), Gives: text, Kernel: translate})
	Define("substring_index", Definition{
		Traits: strict, Takes: types(text, text, integer), Gives: text, Kernel: substringIndexes,
	})
	Define("instr", Definition{
		Traits: strict, Takes: types(text, text), Gives: integer,
		Kernel: func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
			return locate(call, []*table.Column{args[1], args[0], table.Constant(integer, int64(1), rows)}, rows)
		},
	})
	Define("locate position", Definition{
		Traits: expr.Traits{Nullable: func(call *expr.Expr) bool {
			return slices.ContainsFunc(call.Args[:2], (*expr.Expr).Nullable)
		}},
		Takes: types(text, text, integer), Defaults: []*expr.Expr{expr.Integer(1)}, Gives: integer, Kernel: locate,
	})
}

func translate(call *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
	in, froms, tos := args[0].Strings(), args[1].Strings(), args[2].Strings()
	isFixed := expr.All(call.Args[1:], expr.OfKind(expr.Literal))
	var from, to []rune
	return buildText(args, func(out []byte, row int) []byte {
		if from == nil || !isFixed {
			from, to = []rune(froms.At(row)), []rune(tos.At(row))
		}
		for _, r := range in.At(row) {
			if at := slices.Index(from, r); at < 0 {
				out = utf8.AppendRune(out, r)
			} else if at < len(to) {
				out = utf8.AppendRune(out, to[at])
			}
		}
		return out
	}), nil
}

func substringIndexes(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
	in, delimiters, counts := args[0].Strings(), args[1].Strings(), Int64s(args[2])
	return buildText(args, func(out []byte, row int) []byte {
		return table.AppendText(out, substringIndex(in.At(row), delimiters.At(row), counts[row]))
	}), nil
}

// substringIndex counts delimiters that overlap too, as Spark does.
func substringIndex(s, delimiter string, count int64) string {
	if delimiter == "" || count == 0 {
		return ""
	}
	if count > 0 {
		at := -1
		for ; count > 0; count-- {
			found := strings.Index(s[at+1:], delimiter)
			if at += 1 + found; found < 0 {
				return s
			}
		}
		return s[:at]
	}
	end := len(s) + 1
	for ; count < 0; count++ {
		found := strings.LastIndex(s[:end-1], delimiter)
		if end = found + len(delimiter); found < 0 {
			return s
		}
	}
	return s[end:]
}

// locate takes the needle, the haystack and where to start. It gives 0 where that is NULL.
func locate(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	needles, haystacks, starts := args[0].Strings(), args[1].Strings(), Int64s(args[2])
	hasTexts, hasStart := table.ValidInAll(args[:2]...), args[2].Valid()
	places, valid := make([]int32, rows), table.Bitmap(nil)
	for row := range places {
		switch {
		case !hasStart.Has(row):
		case !hasTexts.Has(row):
			valid.Clear(row, rows)
		case starts[row] >= 1:
			places[row] = int32(placeOf(needles.At(row), haystacks.At(row), starts[row]))
		}
	}
	return table.NewColumn(call.Type, places, valid), nil
}

func placeOf(needle, haystack string, start int64) int64 {
	if needle == "" {
		return 1
	} else if start > 1 {
		haystack = substring(haystack, start, math.MaxInt32)
	}
	if at := strings.Index(haystack, needle); at >= 0 {
		return start + characters(haystack[:at])
	}
	return 0
}
