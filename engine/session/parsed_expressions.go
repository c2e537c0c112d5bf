package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// expressionPrinter writes unresolved expressions. Operators stand between their operands if they were parsed from
// SQL, and are plain calls if they came from Python.
type expressionPrinter struct {
	*parsedPrinter
	isSQL bool
}

func lacksName(e *expr.Expr) bool {
	return !slices.Contains([]expr.Kind{expr.Name, expr.Star, expr.Column, expr.Alias}, e.Kind)
}

func isUnresolved(e *expr.Expr) bool { return e.Kind != expr.Alias || e.Args[0].Kind != expr.Literal }

func (p expressionPrinter) list(list []*expr.Expr) string {
	return expr.Shorten(expr.Map(list, p.print), ", ")
}

func (p expressionPrinter) named(list []*expr.Expr) string {
	return expr.Shorten(expr.Map(list, func(e *expr.Expr) string {
		if lacksName(e) {
			return "unresolvedalias(" + p.print(e) + ")"
		}
		return p.print(e)
	}), ", ")
}

// keys are those of a grouping or a sort, where SQL takes a number for the place of a column.
func (p expressionPrinter) keys(keys []*expr.Expr) string {
	var byPlace func(key *expr.Expr) *expr.Expr
	byPlace = func(key *expr.Expr) *expr.Expr {
		if key.Kind == expr.Order {
			return key.MapArgs(byPlace)
		}
		if place, isPlace := key.WholeNumber(); isPlace && p.isSQL {
			return expr.Text(fmt.Sprintf("unresolvedordinal(%d)", place))
		}
		return key
	}
	return p.list(expr.Map(keys, byPlace))
}

func (p expressionPrinter) join(call frame.Join) string {
	switch t, _ := plan.ParseJoinType(call.How); {
	case call.Using != nil:
		return fmt.Sprintf("UsingJoin(%s, [%s])", t, strings.Join(call.Using, ", "))
	case call.Natural:
		return fmt.Sprintf("NaturalJoin(%s)", t)
	case call.Condition != nil:
		return fmt.Sprintf("%s, %s", t, p.print(call.Condition))
	default:
		return string(t)
	}
}

func (p expressionPrinter) print(e *expr.Expr) string {
	p.isSQL = p.isSQL || e.Source != ""
	args := expr.Map(e.Args, p.print)
	switch {
	case e.Kind == expr.Name:
		return "'" + e.String()
	case e.Kind == expr.Literal, e.Kind == expr.Star && len(args) == 0, e.TakenFrom != nil:
		return e.String()
	case e.Kind == expr.Alias && e.Names == nil:
		return fmt.Sprintf("%s AS %s#%d", args[0], e.Name, p.NewID())
	case e.Kind == expr.Cast, e.Kind == expr.Order:
		return e.WithArgs(expr.Verbatim(args[0], e.Type)).String()
	case e.Kind == expr.Subquery && p.isSQL:
		return p.subquery(e, args)
	case e.Kind != expr.Call || e.Filter != nil:
		p.refuse()
		return ""
	case p.isSQL:
		return p.sqlCall(e, args)
	case e.Is("case", "getitem", function.Negative) || e.Distinct:
		p.refuse()
	}
	name := cmp.Or(map[string]string{"not": "!", "isnull": "isNull", "isnotnull": "isNotNull"}[e.Name], e.Name)
	return "'" + expr.QuoteIfNeeded(name) + "(" + strings.Join(args, ", ") + ")"
}

func (p expressionPrinter) subquery(e *expr.Expr, tested []string) string {
	rows := p.plan(frame.Of(e))
	p.subqueries = append(p.subqueries, rows)
	switch {
	case e.Query.Form == expr.Exists:
		return fmt.Sprintf("exists#%d []", p.NewID())
	case e.Query.Form == expr.ScalarSubquery:
		return fmt.Sprintf("scalar-subquery#%d []", p.NewID())
	case len(tested) != 1:
		p.refuse()
		return ""
	}
	return fmt.Sprintf("%s IN (list#%d [])", tested[0], p.NewID())
}

var infixes = strings.Fields("= <=> < <= > >= + - * / % div & | ^ and or")

func (p expressionPrinter) sqlCall(e *expr.Expr, args []string) string {
	switch {
	case e.Is("count") && slices.Equal(args, []string{"*"}):
		return "'count(1)"
	case e.Is("!="):
		return "NOT (" + args[0] + " = " + args[1] + ")"
	case e.Is(infixes...):
		return "(" + args[0] + " " + strings.ToUpper(e.Name) + " " + args[1] + ")"
	case e.Is("not"):
		return "NOT " + args[0]
	case e.Is(function.Negative):
		return "-" + args[0]
	case e.Is("isnull", "isnotnull"):
		return e.Name + "(" + args[0] + ")"
	case e.Is("in"):
		return args[0] + " IN (" + strings.Join(args[1:], ",") + ")"
	case e.Is("like") && len(args) == 2:
		return args[0] + " LIKE " + args[1]
	case e.Is("case"):
		text := "CASE"
		for ; len(args) > 1; args = args[2:] {
			text += " WHEN " + args[0] + " THEN " + args[1]
		}
		return strings.Join(append([]string{text}, args...), " ELSE ") + " END"
	case e.Is("like", "ilike", "rlike", "negative", "struct", "collate", "extract", "getitem", "rollup", "cube",
		frame.GroupingSets):
		p.refuse()
	case e.Distinct:
		return "'" + e.Name + "(distinct " + strings.Join(args, ", ") + ")"
	}
	return "'" + expr.QuoteIfNeeded(e.Name) + "(" + strings.Join(args, ", ") + ")"
}
