package sparksql

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Qualified writes a column of a table.
func Qualified(table, column string) string {
	return pyspark.SQLName(table) + "." + pyspark.SQLName(column)
}

// Expression writes an expression so that it parses back to the same, given the text of each resolved column.
// The casts that Spark added are left out. A subquery has no such text, and is written as Spark names it.
func Expression(e *expr.Expr, column func(*expr.Expr) string) string {
	text, _ := expression(e, column)
	return text
}

// How tightly an expression binds. Arithmetic within arithmetic always gets its parentheses.
const (
	ofOr = iota
	ofAnd
	ofNot
	ofTest
	ofArithmetic
	ofAtom
)

var infixes = map[string]int{
	"or": ofOr, "and": ofAnd,
	"=": ofTest, "!=": ofTest, "<=>": ofTest, "<": ofTest, "<=": ofTest, ">": ofTest, ">=": ofTest,
	"+": ofArithmetic, "-": ofArithmetic, "*": ofArithmetic, "/": ofArithmetic, "%": ofArithmetic,
	"div": ofArithmetic, "&": ofArithmetic, "|": ofArithmetic, "^": ofArithmetic,
}

var tryNames = map[string]string{"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "mod"}

func expression(e *expr.Expr, column func(*expr.Expr) string) (text string, level int) {
	// operand writes an argument that must bind at least that tightly.
	operand := func(place, least int) string {
		text, level := expression(e.Args[place], column)
		if level < least {
			return "(" + text + ")"
		}
		return text
	}
	whole := func(list []*expr.Expr) []string {
		return expr.Map(list, func(arg *expr.Expr) string { return Expression(arg, column) })
	}
	if written := function.AsWritten(e); written != e {
		return expression(written, column)
	}
	switch level, isInfix := infixes[e.Name]; {
	case e.Kind == expr.Column:
		return column(e), ofAtom
	case e.Kind == expr.Name:
		return strings.Join(expr.Map(e.Path, pyspark.SQLName), "."), ofAtom
	case e.Kind == expr.Literal:
		return typedLiteral(e), ofAtom
	case e.Kind == expr.Cast && !e.Implicit:
		name := map[bool]string{false: "CAST(", true: "TRY_CAST("}[e.Mode == expr.Try]
		return name + operand(0, ofOr) + " AS " + e.Type.String() + ")", ofAtom
	case e.Kind == expr.Cast, e.Kind == expr.Alias, e.Kind == expr.RuntimeReplaceable && e.Args != nil:
		return expression(e.Args[0], column)
	case e.Kind != expr.Call:
		return e.SQL(), ofAtom
	case e.Is("gettimestamp"):
		name := map[bool]string{false: "to_timestamp(", true: "try_to_timestamp("}[e.Mode == expr.Try]
		return name + strings.Join(whole(e.Args), ", ") + ")", ofAtom
	case e.Mode == expr.Try:
		return "try_" + cmp.Or(tryNames[e.Name], e.Name) + "(" + strings.Join(whole(e.Args), ", ") + ")", ofAtom
	case e.Is("and", "or"):
		return operand(0, level) + " " + strings.ToUpper(e.Name) + " " + operand(1, level), level
	case isInfix:
		return operand(0, level+1) + " " + strings.ToUpper(e.Name) + " " + operand(1, level+1), level
	case e.Is("not") && e.Args[0].Is("="):
		return expression(expr.Apply("!=", e.Args[0].Args...), column)
	case e.Is("not"):
		return "NOT " + operand(0, ofArithmetic), ofNot
	case e.Is(function.Negative):
		return "- " + operand(0, ofAtom), ofArithmetic
	case e.Is("~"):
		return "~ " + operand(0, ofAtom), ofArithmetic
	case e.Is("isnull"):
		return operand(0, ofArithmetic) + " IS NULL", ofTest
	case e.Is("isnotnull"):
		return operand(0, ofArithmetic) + " IS NOT NULL", ofTest
	case e.Is("in"):
		return operand(0, ofArithmetic) + " IN (" + strings.Join(whole(e.Args[1:]), ", ") + ")", ofTest
	case e.Is("between"):
		bounds := operand(1, ofArithmetic) + " AND " + operand(2, ofArithmetic)
		return operand(0, ofArithmetic) + " BETWEEN " + bounds, ofTest
	case e.Is("getitem"):
		return operand(0, ofAtom) + "[" + operand(1, ofOr) + "]", ofAtom
	case e.Is("timestampadd", "timestampdiff"):
		return e.Name + "(" + e.Args[0].SQL() + ", " + strings.Join(whole(e.Args[1:]), ", ") + ")", ofAtom
	case e.Is("extract"):
		return "extract(" + e.Args[0].SQL() + " FROM " + operand(1, ofArithmetic) + ")", ofAtom
	case e.Is("case"):
		return caseWhen(whole(e.Args)), ofAtom
	}
	return e.Name + "(" + strings.Join(whole(e.Args), ", ") + ")", ofAtom
}

func caseWhen(args []string) string {
	text := "CASE"
	for branch := range slices.Chunk(args, 2) {
		if len(branch) == 2 {
			text += " WHEN " + branch[0] + " THEN " + branch[1]
		} else {
			text += " ELSE " + branch[0]
		}
	}
	return text + " END"
}

var escapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\x00", `\u0000`)

// typedLiteral has the literal's own type when it is read back.
func typedLiteral(e *expr.Expr) string {
	text := table.Display(e.Type, e.Value)
	quoted := "'" + escapes.Replace(text) + "'"
	switch number, _ := e.Value.(float64); {
	case e.Value == nil || e.Type.Kind == table.Int || e.Type.Kind == table.Boolean:
		return text
	case e.Type.Kind == table.String:
		return quoted
	case e.Type.IsInterval() || e.Type.Kind == table.Binary:
		return e.SQL()
	case e.Type.Kind == table.Timestamp && e.Name != "":
		return "TIMESTAMP '" + escapes.Replace(e.Name) + "'"
	case e.Type.IsTemporal():
		return e.Type.SQL() + " " + quoted
	case e.Type.Kind == table.Long:
		return text + "L"
	case e.Type.Kind == table.Double && !math.IsNaN(number) && !math.IsInf(number, 0):
		return text + "D"
	}
	return "CAST(" + quoted + " AS " + e.Type.String() + ")"
}
