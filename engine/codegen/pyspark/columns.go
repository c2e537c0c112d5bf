package pyspark

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// signatures has the functions that PySpark 3.5 and 4 both have under their SQL names, with a letter for each
// argument: c for a column, v for a plain Python value. Those after a bar are optional, and + repeats the last.
var signatures = func() map[string]string {
	byName := map[string]string{}
	for signature, names := range map[string]string{
		"":   "monotonically_increasing_id spark_partition_id",
		"|v": "rand",
		"c": "abs ceil floor sqrt signum isnan upper lower initcap length trim ltrim rtrim reverse size explode " +
			"explode_outer year quarter month dayofmonth dayofyear dayofweek weekofyear hour minute second " +
			"last_day sum min max avg",
		"c+":  "coalesce concat hash array",
		"cc+": "greatest least",
		"cc": "nanvl nvl ifnull nullif datediff pmod power like startswith endswith contains left right " +
			"try_add try_subtract try_multiply try_divide",
		"cc|c": "replace",
		"c|v":  "round bround to_date to_timestamp",
		"cv":   "date_add date_sub add_months date_format trunc repeat instr split",
		"cvv":  "substring lpad rpad translate substring_index regexp_replace regexp_extract",
		"vc":   "date_trunc",
		"vc+":  "concat_ws",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = signature
		}
	}
	return byName
}()

var operators = map[string]string{
	"=": "==", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">=",
	"+": "+", "-": "-", "*": "*", "/": "/", "%": "%", "and": "&", "or": "|",
}

var methods = map[string]string{
	"<=>": "eqNullSafe", "isnull": "isNull", "isnotnull": "isNotNull", "in": "isin", "between": "between",
}

// isPlainValue tells whether Python has a value that Spark gives the literal's type. 1.1 is a double there, not a
// decimal.
func isPlainValue(e *expr.Expr) bool {
	if e.Kind != expr.Literal {
		return false
	}
	switch number, _ := e.Value.(int64); e.Type.Kind {
	case table.Long:
		return number != int64(int32(number))
	case table.Date:
		year := table.TimeOf(e.Type, number).Year()
		return year >= 1900 && year <= 9999
	case table.Null, table.Boolean, table.Int, table.Double, table.String:
		return true
	default:
		return false
	}
}

func needsSQL(e *expr.Expr) bool {
	return e.Kind == expr.Literal && !isPlainValue(e)
}

func (p *printer) function(name string, args ...code) code {
	p.usesFunctions = true
	return call("F."+name, args...)
}

// ColumnName writes a path as F.col reads it.
func ColumnName(e *expr.Expr) string {
	parts := expr.Map(e.Path, func(part string) string {
		if part == "" || part == "*" || strings.ContainsAny(part, ".`") {
			return expr.Quote(part)
		}
		return part
	})
	if e.Kind == expr.Star {
		parts = append(parts, "*")
	}
	return strings.Join(parts, ".")
}

func isReference(e *expr.Expr) bool { return e.Kind == expr.Name || e.Kind == expr.Star }

// columnOrName is for a parameter that takes a name in place of a Column.
func (p *printer) columnOrName(e *expr.Expr) code {
	if isReference(e) && !p.isIndexed(e) {
		return str(ColumnName(e))
	}
	return p.column(e)
}

// columnOrValue is for a parameter that takes a Python value in place of a Column.
func (p *printer) columnOrValue(e *expr.Expr) code {
	if isPlainValue(e) {
		return raw(p.value(e.Type, e.Value))
	}
	return p.column(e)
}

// column uses the Column API wherever it means exactly the same, and F.expr elsewhere.
func (p *printer) column(e *expr.Expr) code {
	switch {
	case p.isIndexed(e):
		return raw(e.Path[0] + "[" + Quote(ColumnName(expr.Named(e.Path[1]))) + "]")
	case isReference(e):
		return p.function("col", str(ColumnName(e)))
	case isPlainValue(e):
		return p.function("lit", raw(p.value(e.Type, e.Value)))
	case e.Kind == expr.Alias:
		return p.receiver(e.Args[0]).dot("alias", str(e.Name))
	case !isTranslatable(e):
		return p.inSQL(e)
	case e.Kind == expr.Cast:
		return p.receiver(e.Args[0]).dot("cast", str(e.Type.String()))
	case operators[e.Name] != "":
		return p.operation(e)
	case e.Is("not", "negative"):
		return join(raw(map[string]string{"not": "~", "negative": "-"}[e.Name]), p.receiver(e.Args[0]))
	case methods[e.Name] != "":
		return p.receiver(e.Args[0]).dot(methods[e.Name], expr.Map(e.Args[1:], p.columnOrValue)...)
	case e.Is("like", "startswith", "endswith", "contains") && isText(e.Args[1]):
		return p.receiver(e.Args[0]).dot(e.Name, p.columnOrValue(e.Args[1]))
	case e.Is("case"):
		return p.when(e.Args)
	case isCountingArray(e):
		return p.function("array", raw(fmt.Sprintf("*[F.lit(i) for i in range(%d)]", len(e.Args))))
	}
	args := make([]code, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = p.columnOrName(arg); parameter(signatures[e.Name], i) == 'v' {
			args[i] = p.columnOrValue(arg)
		}
	}
	return p.function(e.Name, args...)
}

func (p *printer) inSQL(e *expr.Expr) code {
	p.hasIndexedInSQL = p.hasIndexedInSQL || e.Any(p.isIndexed)
	return p.function("expr", str(p.sql(e.Source)))
}

func isText(e *expr.Expr) bool { return e.Kind == expr.Literal && e.Type.Kind == table.String }

func parameter(signature string, place int) byte {
	letters := strings.NewReplacer("|", "", "+", "").Replace(signature)
	return letters[min(place, len(letters)-1)]
}

// arities has the argument counts of the calls that are not written as functions. 0 means any.
var arities = map[string]int{
	"not": 1, "negative": 1, "isnull": 1, "isnotnull": 1, "<=>": 2, "between": 3, "in": 0, "case": 0,
}

// tallestChain is what is written with the Column API. Spark's stack overflows on a few hundred of its operators
// in a row, and Python's parser on as many nested calls, where the same in SQL still runs.
const tallestChain = 50

func isTranslatable(e *expr.Expr) bool {
	if e.Source != "" && !e.Is("and", "or") && e.Height() > tallestChain {
		return false
	}
	if e.Kind != expr.Call && e.Kind != expr.Cast || e.Mode == expr.Try || e.Distinct ||
		slices.ContainsFunc(e.Args, needsSQL) {
		return false
	}
	if arity, known := arities[e.Name]; known || e.Kind == expr.Cast || operators[e.Name] != "" {
		return e.Kind == expr.Cast || arity == 0 && len(e.Args) > 1 || arity > 0 && len(e.Args) == arity
	}
	signature, known := signatures[e.Name]
	required, optional, _ := strings.Cut(strings.TrimSuffix(signature, "+"), "|")
	if !known || len(e.Args) < len(required) || len(e.Args) > len(required+optional) &&
		!strings.HasSuffix(signature, "+") {
		return false
	}
	for i, arg := range e.Args {
		if parameter(signature, i) == 'v' && !suitsValueParameter(e, i, arg) {
			return false
		}
	}
	return true
}

// wantsNumber has the places of the plain values that are numbers. The others are text.
var wantsNumber = map[string][]int{
	"rand": {0}, "round": {1}, "bround": {1}, "date_add": {1}, "date_sub": {1}, "add_months": {1}, "repeat": {1},
	"substring": {1, 2}, "lpad": {1}, "rpad": {1}, "substring_index": {2}, "regexp_extract": {2},
}

func suitsValueParameter(e *expr.Expr, place int, arg *expr.Expr) bool {
	if slices.Contains(wantsNumber[e.Name], place) {
		return isPlainValue(arg) && (arg.Type.Kind == table.Int || arg.Type.Kind == table.Long && e.Is("rand"))
	}
	return isText(arg)
}

func isCountingArray(e *expr.Expr) bool {
	for i, arg := range e.Args {
		if arg.Type.Kind != table.Int || arg.Value != int64(i) {
			return false
		}
	}
	return e.Is("array") && len(e.Args) > 2
}

func (p *printer) when(args []*expr.Expr) code {
	chain := p.function("when", p.column(args[0]), p.columnOrValue(args[1]))
	for branch := range slices.Chunk(args[2:], 2) {
		if len(branch) == 1 {
			return chain.dot("otherwise", p.columnOrValue(branch[0]))
		}
		chain = chain.dot("when", p.column(branch[0]), p.columnOrValue(branch[1]))
	}
	return chain
}

// Python's precedences. Unlike in SQL, & and | bind tighter than comparisons.
const (
	comparing = iota
	connecting
	adding
	multiplying
	prefixed
	atomic
)

func precedence(e *expr.Expr) int {
	switch {
	case e.Kind != expr.Call || !isTranslatable(e):
		return atomic
	case e.Is("not", "negative"):
		return prefixed
	case e.Is("and", "or"):
		return connecting
	case e.Is("+", "-"):
		return adding
	case e.Is("*", "/", "%"):
		return multiplying
	case operators[e.Name] != "":
		return comparing
	}
	return atomic
}

func parenthesised(c code) code { return call("", c) }

// receiver is an expression that a method or a prefix can be put on.
func (p *printer) receiver(e *expr.Expr) code {
	if precedence(e) < atomic {
		return parenthesised(p.column(e))
	}
	return p.column(e)
}

func (p *printer) operation(e *expr.Expr) code {
	level, left, right := precedence(e), e.Args[0], e.Args[1]
	operands := code{shape: stacked, gap: " "}
	switch first := p.column(left); {
	case precedence(left) == level && level != comparing && (left.Name == e.Name || level != connecting):
		operands.parts = first.parts
	case precedence(left) <= level:
		operands.parts = []code{parenthesised(first)}
	default:
		operands.parts = []code{first}
	}
	second := p.columnOrValue(right)
	if right.IsNull() || right.Type.Kind == table.Boolean || level == connecting {
		second = p.column(right)
	}
	if precedence(right) <= level {
		second = parenthesised(second)
	}
	operands.parts = append(operands.parts, join(raw(operators[e.Name]+" "), second))
	return operands
}
