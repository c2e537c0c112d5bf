package function

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// A list of constants is searched through an index, however it was written.
//
//	k IN (1, 2, …)      k = 1 OR k = 2 OR …      CASE k WHEN 1 THEN …
//	map(1, 'a', …)[k]   array_contains(array(1, 2, …), k)

// leastLookedUp is the fewest comparisons that are worth an index.
const leastLookedUp = 4

// placesAmong gives the place of the first of a call's constants that equals each value, or NoRow.
func (ev *Evaluator) placesAmong(call *expr.Expr, constants []any, values *table.Column) []int32 {
	if values.Type.IsIntegral() {
		values = table.NewColumn(long, Int64s(values), values.Valid())
	}
	if ev.indexes[call] == nil {
		listed := columnOf(values.Type, constants)
		ev.indexes[call], _, _ = table.NewIndex(table.BatchOfColumn(listed), listed.Valid())
	}
	return ev.indexes[call].Find(table.BatchOfColumn(values))
}

func columnOf(t table.Type, values []any) *table.Column {
	column := table.NewBuilder(t, len(values))
	for _, value := range values {
		column.Append(value)
	}
	return column.Finish()
}

func literalValue(literal *expr.Expr) any { return literal.Value }

// isAmongConstants is NULL for a NULL, and for any value that it does not find if some constant is NULL.
func (ev *Evaluator) isAmongConstants(
	call, subject *expr.Expr, constants []any, batch table.Batch,
) (*table.Column, error) {
	values, err := ev.Eval(subject, batch)
	if err != nil {
		return nil, err
	}
	places, valid := ev.placesAmong(call, constants, values), values.Valid()
	if slices.ContainsFunc(constants, isNil) {
		valid = table.Constant(boolean, true, len(constants)).Take(places).Valid()
	}
	return table.NewColumn(boolean, areFound(places), valid), nil
}

// areFound has a 1 for each place but NoRow, which alone is negative.
func areFound(places []int32) []int8 {
	found := table.Uncleared[int8](len(places))
	from, to := table.Reinterpret[[4]int32](places), table.Reinterpret[[4]int8](found)
	for i := range to[:len(from)] {
		p, f := &from[i], &to[i]
		f[0], f[1], f[2], f[3] = int8(1+p[0]>>31), int8(1+p[1]>>31), int8(1+p[2]>>31), int8(1+p[3]>>31)
	}
	for i := 4 * len(from); i < len(places); i++ {
		found[i] = int8(1 + places[i]>>31)
	}
	return found
}

// equalities finds the one subject that many conditions each compare with a literal. It is nil if there is none.
func equalities(conditions []*expr.Expr) (subject *expr.Expr, constants []any) {
	if len(conditions) < leastLookedUp {
		return nil, nil
	}
	for _, condition := range conditions {
		if !condition.Is("=") || condition.Args[1].Kind != expr.Literal || !condition.Args[0].Same(conditions[0].Args[0]) {
			return nil, nil
		}
		subject, constants = condition.Args[0], append(constants, condition.Args[1].Value)
	}
	if !subject.Deterministic() {
		return nil, nil
	}
	return subject, constants
}

// lookUp computes the calls that search a constant array or map. It gives nil for any other.
func (ev *Evaluator) lookUp(call *expr.Expr, batch table.Batch) (*table.Column, error) {
	if !call.Is("array_contains", mapValue) || call.Args[0].Kind != expr.Literal {
		return nil, nil
	}
	constants, _ := call.Args[0].Value.([]any)
	if len(constants) == 0 || call.Args[1].Type.Kind == table.Null {
		return nil, nil
	} else if call.Is("array_contains") {
		return ev.isAmongConstants(call, call.Args[1], constants, batch)
	}
	keys, err := ev.Eval(call.Args[1], batch)
	if err != nil {
		return nil, err
	}
	parts := func(place int) []any { return expr.Map(constants, func(entry any) any { return entry.([]any)[place] }) }
	return columnOf(call.Type, parts(1)).Take(ev.placesAmong(call, parts(0), keys)), nil
}

// chooseByLookUp is a CASE whose conditions are such equalities, and whose outcomes are literals but for its ELSE.
// It gives nil for any other.
func (ev *Evaluator) chooseByLookUp(call *expr.Expr, batch table.Batch) (*table.Column, error) {
	var conditions, outcomes []*expr.Expr
	for i := 0; i+1 < len(call.Args); i += 2 {
		conditions, outcomes = append(conditions, call.Args[i]), append(outcomes, call.Args[i+1])
	}
	subject, constants := equalities(conditions)
	if subject == nil || !expr.All(outcomes, expr.OfKind(expr.Literal)) {
		return nil, nil
	}
	values, err := ev.Eval(subject, batch)
	if err != nil {
		return nil, err
	}
	result := assembly{
		pieces:  []table.Batch{table.BatchOfColumn(columnOf(call.Type, expr.Map(outcomes, literalValue)))},
		sources: ev.placesAmong(call, constants, values), size: int32(len(outcomes)),
	}
	if len(call.Args)%2 == 1 {
		rest := slices.DeleteFunc(table.Sequence(0, batch.Rows), func(row int32) bool { return result.sources[row] >= 0 })
		if values, err = ev.evalRows(call.Args[len(call.Args)-1], batch, rest); err != nil {
			return nil, err
		}
		result.add(values, rest)
	}
	return result.finish(call.Type), nil
}
