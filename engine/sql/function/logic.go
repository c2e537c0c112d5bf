package function

import (
	"slices"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	Define("and or", Definition{
		Traits: expr.Traits{Print: infix}, Least: 2, Most: 2, Gives: boolean, lazy: connect,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) {
			return call, matchOperandsAs(call, boolean.Equal, boolean, message.Verbatim("BOOLEAN"))
		},
	})
	Define("not", Definition{Traits: printed(strict, printNot), Takes: types(boolean), Gives: boolean, Kernel: negate})
	Define("isnull isnotnull", Definition{
		Traits: expr.Traits{Nullable: never, Print: printNullTest}, Least: 1, Most: 1, Gives: boolean, Kernel: testNull,
	})
	Define("isnan", Definition{
		Traits: expr.Traits{Nullable: never}, Least: 1, Most: 1, Gives: boolean, Resolve: expectFloating,
		Kernel: Total(func(v []any) any { return isNaN(v[0]) }),
	})
	// The filter of dropna. Its first argument is the count.
	Define("atleastnnonnulls", Definition{
		Traits: expr.Traits{Nullable: never}, Least: 1, Most: Variadic, Gives: boolean,
		Kernel: Total(func(v []any) any {
			wanted := v[0].(int64)
			for _, value := range v[1:] {
				wanted -= int64(table.Bit(value != nil && !isNaN(value)))
			}
			return wanted <= 0
		}),
	})
	Define("case", Definition{
		Traits: expr.Traits{Nullable: caseNullable, Print: printCase}, Least: 2, Most: Variadic,
		Resolve: resolveCase, lazy: choose,
	})
	Define("if", Definition{
		Traits: expr.Traits{Nullable: caseNullable, Print: printIf}, Least: 3, Most: 3, Resolve: resolveCase, lazy: choose,
	})
	Define("coalesce", Definition{
		Traits: expr.Traits{Nullable: allNullable}, Least: 1, Most: Variadic, Resolve: resolveUnified, lazy: coalesce,
	})
	Define("nvl ifnull", Definition{Least: 2, Most: 2, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("coalesce", args...)
	})})
	Define("nvl2", Definition{Least: 3, Most: 3, Resolve: Means(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("if", expr.Apply("isnotnull", args[0]), args[1], args[2])
	})})
	Define("nullif", Definition{Least: 2, Most: 2, Resolve: meansWith(func(args []*expr.Expr) *expr.Expr {
		return expr.Apply("if", expr.Apply("=", args...), expr.NewLiteral(args[0].Type, nil), args[0])
	})})
	Define("nanvl", Definition{Least: 2, Most: 2, Resolve: expectFloating, lazy: nanvl})
}

func nanvl(ev *Evaluator, call *expr.Expr, batch table.Batch) (*table.Column, error) {
	value, batch, err := ev.once(call.Args[0], batch)
	if err != nil {
		return nil, err
	}
	return ev.Eval(Call("if", Call("isnan", value), call.Args[1], value), batch)
}

func isNaN(value any) bool {
	number, ok := value.(float64)
	return ok && number != number
}

func expectFloating(call *expr.Expr) (*expr.Expr, error) {
	want := double
	if expr.All(call.Args, func(arg *expr.Expr) bool { return arg.Type.Kind == table.Float || arg.IsNull() }) {
		want = table.FloatType
	}
	for i := range call.Args {
		if err := Expect(call, i, want); err != nil {
			return nil, err
		}
	}
	if call.Type.Kind == table.Null {
		call.Type = want
	}
	return call, nil
}

func allNullable(call *expr.Expr) bool { return expr.All(call.Args, (*expr.Expr).Nullable) }

func resolveUnified(call *expr.Expr) (_ *expr.Expr, err error) {
	call.Type, err = unify(call)
	return call, err
}

func printNot(_ *expr.Expr, args []string, sql bool) string {
	if sql {
		return "(NOT " + args[0] + ")"
	}
	return "NOT " + args[0]
}

func printNullTest(call *expr.Expr, args []string, sql bool) string {
	switch {
	case !sql:
		return call.Name + "(" + args[0] + ")"
	case call.Name == "isnull":
		return "(" + args[0] + " IS NULL)"
	}
	return "(" + args[0] + " IS NOT NULL)"
}

func printCase(_ *expr.Expr, args []string, _ bool) string {
	var out strings.Builder
	for ; len(args) > 1; args = args[2:] {
		out.WriteString(" WHEN " + args[0] + " THEN " + args[1])
	}
	if len(args) == 1 {
		out.WriteString(" ELSE " + args[0])
	}
	return "CASE" + out.String() + " END"
}

func printIf(_ *expr.Expr, args []string, sql bool) string {
	if sql {
		return "(IF(" + strings.Join(args, ", ") + "))"
	}
	return "if (" + args[0] + ") " + args[1] + " else " + args[2]
}

// IsOutcome tells whether an argument of a CASE or IF is a value, not a condition.
func IsOutcome(call *expr.Expr, place int) bool { return place%2 == 1 || place == len(call.Args)-1 }

func caseNullable(call *expr.Expr) bool {
	for i, arg := range call.Args {
		if IsOutcome(call, i) && arg.Nullable() {
			return true
		}
		if i%2 == 1 && call.Is("case") && call.Args[i-1].IsBool(true) {
			return false
		}
	}
	return len(call.Args)%2 == 0
}

func resolveCase(call *expr.Expr) (_ *expr.Expr, err error) {
	var outcomes []int
	for i := range call.Args {
		if IsOutcome(call, i) {
			outcomes = append(outcomes, i)
		} else if call.Is("if") && call.Args[0].Type.Kind == table.Null {
			call.Args[0] = expr.NewLiteral(boolean, nil)
		}
	}
	if call.Type, err = unify(call, outcomes...); err != nil && call.Is("case") {
		return nil, err
	}
	for i, arg := range call.Args {
		if !IsOutcome(call, i) && arg.Type.Kind != table.Boolean {
			return nil, WrongInput(call, i, message.New("function.wanted.condition", "place", i/2+1))
		}
	}
	return call, err
}

// connect is AND and OR: one operand with the deciding value settles it, even beside a NULL.
func connect(ev *Evaluator, call *expr.Expr, batch table.Batch) (*table.Column, error) {
	deciding := table.Bit(call.Name == "or")
	if deciding == 1 && call.Args[1].Is("=", "or") {
		if subject, constants := equalities(call.Terms("or")); subject != nil {
			return ev.isAmongConstants(call, subject, constants, batch)
		}
	}
	left, err := ev.Eval(call.Args[0], batch)
	if err != nil {
		return nil, err
	}
	as, hasA := table.Values[int8](left), left.Valid()
	right, err := ev.evalWhere(call.Args[1], batch, func(row int) bool { return as[row] != deciding || !hasA.Has(row) })
	if err != nil {
		return nil, err
	}
	bs, hasB := table.Values[int8](right), right.Valid()
	out, valid := make([]int8, batch.Rows), table.Bitmap(nil)
	if hasA == nil && hasB == nil {
		// The answer is the majority of the two truths and the deciding value, which takes no branch.
		for i, b := range bs[:len(out)] {
			out[i] = (as[i] + b&1 + deciding) >> 1
		}
		return table.NewColumn(boolean, out, nil), nil
	}
	for i := range out {
		switch knowsA, knowsB := hasA.Has(i), hasB.Has(i); {
		case knowsA && as[i] == deciding, knowsB && bs[i] == deciding:
			out[i] = deciding
		case knowsA && knowsB:
			out[i] = 1 - deciding
		default:
			valid.Clear(i, len(out))
		}
	}
	return table.NewColumn(boolean, out, valid), nil
}

func negate(_ *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	out := make([]int8, rows)
	for i, truth := range table.Values[int8](args[0]) {
		out[i] = truth ^ 1
	}
	return table.NewColumn(boolean, out, args[0].Valid()), nil
}

func testNull(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	out, valid, wanted := make([]int8, rows), args[0].Valid(), call.Name == "isnotnull"
	for i := range out {
		out[i] = table.Bit(valid.Has(i) == wanted)
	}
	return table.NewColumn(boolean, out, nil), nil
}

// assembly collects a column whose rows come from several expressions.
type assembly struct {
	// open lists the rows that have no value yet.
	open    []int32
	pieces  []table.Batch
	sources []int32
	size    int32
}

func newAssembly(rows int) *assembly {
	return &assembly{open: table.Sequence(0, rows), sources: slices.Repeat([]int32{table.NoRow}, rows)}
}

// add takes the values of the given rows.
func (a *assembly) add(values *table.Column, rows []int32) {
	for i, row := range rows {
		a.sources[row] = a.size + int32(i)
	}
	a.pieces = append(a.pieces, table.BatchOfColumn(values))
	a.size += int32(len(rows))
}

// addLiteral gives some rows one value.
func (a *assembly) addLiteral(literal *expr.Expr, rows []int32) {
	for _, row := range rows {
		a.sources[row] = a.size
	}
	a.pieces = append(a.pieces, table.BatchOfColumn(table.Constant(literal.Type, literal.Value, 1)))
	a.size++
}

// settle takes out of the open rows those whose value is not NULL, and if there are truths is true.
func (a *assembly) settle(valid table.Bitmap, truths []int8) []int32 {
	open, settled, taken := a.open, make([]int32, len(a.open)), 0
	for i, row := range open {
		passes := table.Bit(valid.Has(i))
		if truths != nil {
			passes &= truths[i]
		}
		open[i-taken], settled[taken] = row, row
		taken += int(passes)
	}
	a.open = open[:len(open)-taken]
	return settled[:taken]
}

func (a *assembly) finish(t table.Type) *table.Column {
	return table.Concat(types(t), a.pieces).Columns[0].Take(a.sources)
}

// choose evaluates each branch only on the rows that reach it.
func choose(ev *Evaluator, call *expr.Expr, batch table.Batch) (*table.Column, error) {
	if chosen, err := ev.chooseByLookUp(call, batch); chosen != nil || err != nil {
		return chosen, err
	}
	result := newAssembly(batch.Rows)
	for branch := range slices.Chunk(call.Args, 2) {
		rows := result.open
		if len(branch) == 2 {
			verdicts, err := ev.evalRows(branch[0], batch, result.open)
			if err != nil {
				return nil, err
			}
			rows = result.settle(verdicts.Valid(), table.Values[int8](verdicts))
		}
		if outcome := branch[len(branch)-1]; outcome.Kind == expr.Literal {
			result.addLiteral(outcome, rows)
		} else if values, err := ev.evalRows(outcome, batch, rows); err == nil {
			result.add(values, rows)
		} else {
			return nil, err
		}
	}
	return result.finish(call.Type), nil
}

func coalesce(ev *Evaluator, call *expr.Expr, batch table.Batch) (*table.Column, error) {
	result := newAssembly(batch.Rows)
	for i, arg := range call.Args {
		if arg.Kind == expr.Literal && !arg.IsNull() && i > 0 {
			result.addLiteral(arg, result.open)
			break
		}
		values, err := ev.evalRows(arg, batch, result.open)
		if err != nil || i == 0 && values.Valid() == nil {
			return values, err
		}
		result.add(values, result.open)
		result.settle(values.Valid(), nil)
	}
	return result.finish(call.Type), nil
}
