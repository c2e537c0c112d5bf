package optimize

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// booleanSimplification removes literals and repeated terms from AND and OR, factors out common terms, and pushes NOT
// inwards.
//
//	p AND true               =>   p
//	NOT (x > 1 OR p)         =>   x <= 1 AND NOT p
//	(p AND q) OR (p AND r)   =>   p AND (q OR r)
func booleanSimplification(e *expr.Expr) *expr.Expr {
	switch {
	case e.Is("and", "or"):
		return simplifyConnective(e)
	case !e.Is("not"):
		return e
	}
	switch inner := e.Args[0]; {
	case inner.Is("not"):
		return inner.Args[0]
	case inner.Is("and", "or"):
		return function.Call(opposites[inner.Name], expr.Map(inner.Args, not)...)
	case inner.Kind == expr.Call && opposites[inner.Name] != "":
		return function.Call(opposites[inner.Name], inner.Args...)
	case isLiteral(inner) && !inner.IsNull():
		return expr.Bool(inner.IsBool(false))
	}
	return e
}

var opposites = map[string]string{
	"<": ">=", "<=": ">", ">": "<=", ">=": "<", "isnull": "isnotnull", "isnotnull": "isnull", "and": "or", "or": "and",
}

// simplifyConnective handles AND and OR alike. The deciding value is false for AND, and true for OR.
func simplifyConnective(e *expr.Expr) *expr.Expr {
	deciding := e.Is("or")
	for i, operand := range e.Args {
		switch other := e.Args[1-i]; {
		case operand.IsBool(!deciding):
			return other
		case operand.IsBool(deciding), !operand.Nullable() && other.Is("not") && other.Args[0].Same(operand):
			return expr.Bool(deciding)
		case other.Is("not") && other.Args[0].Same(operand):
			test := function.Call(map[bool]string{true: "isnotnull", false: "isnull"}[deciding], operand)
			return e.WithArgs(test, expr.NewLiteral(table.BooleanType, nil))
		}
	}
	if e.Args[0].Same(e.Args[1]) {
		return e.Args[0]
	}
	// (a OR b) AND (a OR c) is a OR (b AND c).
	inner := opposites[e.Name]
	lefts, rights := e.Args[0].Terms(inner), e.Args[1].Terms(inner)
	if common, onlyLeft := expr.Split(lefts, func(term *expr.Expr) bool { return term.In(rights) }); common != nil {
		if onlyRight := expr.Without(rights, common); onlyLeft != nil && onlyRight != nil {
			common = append(common, e.WithArgs(function.Chain(inner, onlyLeft), function.Chain(inner, onlyRight)))
		}
		return function.Chain(inner, common)
	}
	if terms := e.Terms(e.Name); len(expr.Unique(terms)) < len(terms) {
		return balanced(e.Name, expr.Unique(terms))
	}
	return e
}

// balanced joins terms into a balanced tree, which is the shape that Spark prints after it drops repeated ones.
func balanced(operator string, terms []*expr.Expr) *expr.Expr {
	for len(terms) > 1 {
		var pairs []*expr.Expr
		for pair := range slices.Chunk(terms, 2) {
			pairs = append(pairs, function.Chain(operator, pair))
		}
		terms = pairs
	}
	return terms[0]
}

// simplifyBinaryComparison settles a comparison of a value with itself, and removes one with true or false.
//
//	x <=> x     =>   true
//	p = false   =>   NOT p
func simplifyBinaryComparison(e *expr.Expr) *expr.Expr {
	if !e.IsComparison() {
		return e
	}
	if a, b := e.Args[0], e.Args[1]; a.Same(b) && (e.Is("<=>") || !a.Nullable()) {
		return expr.Bool(!e.Is("<", ">"))
	}
	for i, operand := range e.Args {
		if other := e.Args[1-i]; e.Is("=") || e.Is("<=>") && !other.Nullable() {
			switch {
			case operand.IsBool(true):
				return other
			case operand.IsBool(false):
				return not(other)
			}
		}
	}
	return e
}

// replaceNullWithFalseInPredicate treats NULL as false in the condition of a filter or a join, where only true keeps a
// row. Spark's rule also does so in the condition of any IF or WHEN.
//
//	Filter (p OR NULL)   =>   Filter (p OR false)
func replaceNullWithFalseInPredicate(node plan.Node) plan.Node {
	if !plan.Is[*plan.Filter](node) && !plan.Is[*plan.Join](node) {
		return node
	}
	var rewrite func(e *expr.Expr) *expr.Expr
	rewrite = func(e *expr.Expr) *expr.Expr {
		switch {
		case e.IsNull():
			return expr.Bool(false)
		case e.Is("in") && isLiteral(e.Args[0]) && e.Args[0].IsNull(),
			e.Is("not") && e.Args[0].Is("in", "inset") &&
				(e.Args[0].Args[0].IsNull() || slices.ContainsFunc(e.Args[0].Listed(), (*expr.Expr).IsNull)):
			return expr.Bool(false)
		case e.Is("case") && len(e.Args)%2 == 0 && e.Type.Kind == table.Boolean:
			return e.WithArgs(append(expr.Map(e.Args, rewrite), expr.Bool(false))...)
		case e.Is("and", "or", "case", "if"):
			return e.MapArgs(rewrite)
		}
		return e
	}
	return plan.MapExpressions(node, rewrite)
}
