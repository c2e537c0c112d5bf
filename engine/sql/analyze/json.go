package analyze

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/parser"
)

// withJSONSchema reads the text of from_json's schema, and puts a NULL of that type in its place.
func withJSONSchema(call *expr.Expr) (*expr.Expr, error) {
	if len(call.Args) < 2 || call.Args[1].IsNull() && call.Args[1].Type.IsNested() {
		return call, nil
	}
	schema := call.Args[1]
	if schema.Constant() {
		var err error
		if schema, err = function.Fold(schema); err != nil {
			return nil, err
		}
	}
	text, isText := schema.Value.(string)
	if !isText {
		return nil, fault.New("INVALID_SCHEMA.NON_STRING_LITERAL", "analyze.jsonSchema")
	}
	t, err := parser.ScriptType(text, true)
	return call.WithArgs(slices.Replace(slices.Clone(call.Args), 1, 2, expr.Null(t))...), err
}
