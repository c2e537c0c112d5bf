package function

import (
	"math"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	casing := func(kernel Kernel) Definition {
		return Definition{Traits: strict, Takes: types(text), Gives: text, Kernel: kernel}
	}
	Define("upper ucase", casing(flippingASCII('a', eachText(toUpper))))
	Define("lower lcase", casing(flippingASCII('A', eachText(ToLower))))
	Define("initcap", casing(titlingASCII(eachText(toTitle))))
	Define("trim ltrim rtrim", Definition{
		Traits: expr.Traits{Nullable: anyNullable, Print: printTrim},
		Takes:  types(text), Least: 1, Most: 2, Gives: text, Kernel: trim,
	})
	Define("btrim", Definition{Least: 1, Most: 2, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("trim", slices.Concat(args[1:], args[:1])...)
	})})
	Define("length len char_length character_length", Definition{
		Traits: strict, Takes: types(text), Gives: integer, Kernel: length,
	})
	Define("concat", Definition{Most: Variadic, Resolve: resolveConcat, Kernel: concat})
	Define("concat_ws", Definition{
		Traits: expr.Traits{Nullable: firstNullable}, Least: 1, Most: Variadic, Gives: text,
		Resolve: resolveConcatWs, Kernel: concatWs,
	})
	Define("substring substr", Definition{
		Traits: strict, Takes: types(text, integer, integer), Defaults: []*expr.Expr{expr.Integer(math.MaxInt32)},
		Gives: text, Kernel: substrings,
	})
	Define("left", Definition{Takes: types(text, integer), Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("substring", args[0], expr.Integer(1), args[1])
	})})
	Define("right", Definition{Takes: types(text, integer), Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		tail := expr.Apply("substring", args[0], expr.Apply("negative", args[1]))
		tail = expr.Apply("if", expr.Apply("<=", args[1], expr.Integer(0)), expr.Text(""), tail)
		return expr.Apply("if", expr.Apply("isnull", args[0]), expr.NewLiteral(text, nil), tail)
	})})
	Define("lpad rpad", Definition{
		Traits: strict, Takes: types(text, integer, text), Defaults: []*expr.Expr{expr.Text(" ")}, Gives: text,
		Kernel: pad,
	})
	Define("repeat", Definition{
		Traits: strict, Takes: types(text, integer), Gives: text,
		Kernel: RowByRow(func(_ *expr.Expr, v []any) (any, error) {
			return repeat(v[0].(string), v[1].(int64))
		}),
	})
	Define("replace", Definition{
		Traits: strict, Takes: types(text, text, text), Defaults: []*expr.Expr{expr.Text("")}, Gives: text,
		Kernel: replace,
	})
}

func anyNullable(call *expr.Expr) bool { return slices.ContainsFunc(call.Args, (*expr.Expr).Nullable) }

func firstNullable(call *expr.Expr) bool { return call.Args[0].Nullable() }

func eachText(change func(string) string) Kernel {
	return func(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
		in := args[0].Strings()
		return buildText(args, func(out []byte, row int) []byte { return table.AppendText(out, change(in.At(row))) }), nil
	}
}

// buildText writes each row in which no argument is NULL.
func buildText(args []*table.Column, write func(out []byte, row int) []byte) *table.Column {
	valid := table.ValidInAll(args...)
	const likelyBytes = 16
	rows := args[0].Len()
	out := table.Strings{Offsets: make([]int32, rows+1), Bytes: table.Uncleared[byte](likelyBytes * rows)[:0]}
	for row := range rows {
		if valid.Has(row) {
			out.Bytes = write(out.Bytes, row)
		}
		out.Offsets[row+1] = int32(len(out.Bytes))
	}
	return table.NewStrings(out, valid)
}

var trimmedEnds = map[string]string{"trim": "BOTH", "ltrim": "LEADING", "rtrim": "TRAILING"}

func printTrim(call *expr.Expr, args []string, sql bool) string {
	switch {
	case sql && len(args) == 2:
		return "TRIM(" + trimmedEnds[call.Name] + " " + args[0] + " FROM " + args[1] + ")"
	case sql:
		return call.Name + "(" + args[0] + ")"
	case len(args) == 2:
		return call.Name + "(" + args[1] + ", Some(" + args[0] + "))"
	}
	return call.Name + "(" + args[0] + ", None)"
}

// trim removes only spaces, unless a first argument names other characters.
func trim(call *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
	cut := map[string]func(s, set string) string{
		"trim": strings.Trim, "ltrim": strings.TrimLeft, "rtrim": strings.TrimRight,
	}[call.Name]
	in, sets := args[len(args)-1].Strings(), args[0].Strings()
	return buildText(args, func(out []byte, row int) []byte {
		if len(args) == 2 {
			return table.AppendText(out, cut(in.At(row), sets.At(row)))
		}
		return table.AppendText(out, cut(in.At(row), " "))
	}), nil
}

func resolveConcat(call *expr.Expr) (*expr.Expr, error) {
	if slices.ContainsFunc(call.Args, func(arg *expr.Expr) bool { return arg.Type.Kind == table.Array }) {
		return resolveUnified(call)
	}
	call.Type = text
	for i, arg := range call.Args {
		if arg.Type.Kind != table.String {
			call.Args[i] = Coerce(arg, text, call.Mode)
		}
	}
	return call, nil
}

func concat(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	switch {
	case len(args) == 0:
		return table.Constant(text, "", rows), nil
	case call.Type.Kind == table.Array:
		joined, err := Total(func(v []any) any { return append([]any{}, flatten(v)...) })(call, args, rows)
		return joined.Relabel(call.Type, table.ValidInAll(args...)), err
	}
	parts := expr.Map(args, (*table.Column).Strings)
	return buildText(args, func(out []byte, row int) []byte {
		for _, part := range parts {
			out = table.AppendText(out, part.At(row))
		}
		return out
	}), nil
}

// flatten opens any arrays among values.
func flatten(values []any) (flat []any) {
	for _, value := range values {
		if elements, isArray := value.([]any); isArray {
			flat = append(flat, elements...)
		} else {
			flat = append(flat, value)
		}
	}
	return flat
}

func resolveConcatWs(call *expr.Expr) (*expr.Expr, error) {
	for i, arg := range call.Args {
		if i > 0 && arg.Type.Kind == table.Array {
			call.Args[i] = Coerce(arg, table.ArrayType(text, true), call.Mode)
		} else if err := Expect(call, i, text); err != nil {
			return nil, err
		}
	}
	return call, nil
}

func concatWs(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	if slices.ContainsFunc(call.Args, func(arg *expr.Expr) bool { return arg.Type.IsNested() }) {
		return Total(concatArraysWs)(call, args, rows)
	}
	parts, valid := expr.Map(args, (*table.Column).Strings), expr.Map(args, (*table.Column).Valid)
	return buildText(args[:1], func(out []byte, row int) []byte {
		separator := ""
		for i := 1; i < len(parts); i++ {
			if valid[i].Has(row) {
				out, separator = table.AppendText(table.AppendText(out, separator), parts[i].At(row)), parts[0].At(row)
			}
		}
		return out
	}), nil
}

func concatArraysWs(v []any) any {
	if v[0] == nil {
		return nil
	}
	var parts []string
	for _, value := range flatten(v[1:]) {
		if value != nil {
			parts = append(parts, value.(string))
		}
	}
	return strings.Join(parts, v[0].(string))
}

func replace(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
	in, searches, replacements := args[0].Strings(), args[1].Strings(), args[2].Strings()
	return buildText(args, func(out []byte, row int) []byte {
		rest, search := in.At(row), searches.At(row)
		for at := strings.Index(rest, search); at >= 0 && search != ""; at = strings.Index(rest, search) {
			out, rest = table.AppendText(table.AppendText(out, rest[:at]), replacements.At(row)), rest[at+len(search):]
		}
		return table.AppendText(out, rest)
	}), nil
}
