package physical

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

var sourceFilters = map[string]string{
	"isnotnull": "IsNotNull", "isnull": "IsNull", "=": "EqualTo", "<=>": "EqualNullSafe",
	"<": "LessThan", "<=": "LessThanOrEqual", ">": "GreaterThan", ">=": "GreaterThanOrEqual",
	"startswith": "StringStartsWith", "endswith": "StringEndsWith", "contains": "StringContains",
	"not": "Not", "and": "And", "or": "Or", "in": "In", "inset": "In",
}

// translateFilter writes a test as it stands in PushedFilters. It is empty unless the test compares columns with
// literals.
func translateFilter(test *expr.Expr) string {
	isLiteral := func(e *expr.Expr) bool { return e.Kind == expr.Literal }
	if test.IsComparison() && isLiteral(test.Args[0]) {
		test = function.Call(expr.Mirrored[test.Name], test.Args[1], test.Args[0])
	}
	name, args := sourceFilters[test.Name], expr.Map(test.Args, (*expr.Expr).String)
	switch {
	case test.Kind != expr.Call || name == "":
		return ""
	case test.Is("not", "and", "or"):
		if args = expr.Map(test.Args, translateFilter); slices.Contains(args, "") {
			return ""
		}
	case test.Args[0].Kind != expr.Column || !expr.All(test.Args[1:], isLiteral):
		return ""
	case test.Is("in", "inset"):
		texts := table.Ascending(args[1:])
		if set, isSet := test.Value.(*expr.LiteralSet); isSet {
			texts = set.Texts()
		}
		args = []string{test.Args[0].Name, " [" + strings.Join(texts, ",") + "]"}
	default:
		args[0] = test.Args[0].Name
	}
	return name + "(" + strings.Join(args, ",") + ")"
}
