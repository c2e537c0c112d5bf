package parser_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/tree"
)

// TestParser runs the cases in testdata. The command names what the input is: an expression, a schema or a statement.
// With the argument "fails" it must be refused, and the text is the condition and the part of the input that is blamed.
func TestParser(t *testing.T) {
	parsers := map[string]func(string) (string, error){
		"expression": parseExpression, "schema": parseSchema, "statement": parseStatement,
	}
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			parse := parsers[d.Cmd]
			if parse == nil {
				d.Fatalf(t, "unknown command %s", d.Cmd)
			}
			text, err := parse(d.Input)
			if d.HasArg("fails") != (err != nil) {
				d.Fatalf(t, "got %q and the error %v", text, err)
			}
			if err != nil {
				failure := fault.From(err)
				return fmt.Sprintf("%s at %q", failure.Condition, d.Input[failure.Place.Start:failure.Place.End])
			}
			return text
		})
	})
}

func parseExpression(source string) (string, error) {
	e, err := parser.Expression(source, "")
	if err != nil {
		return "", err
	}
	if e.Kind == expr.Literal {
		return e.String() + ": " + e.Type.String(), nil
	}
	return e.String(), nil
}

func parseSchema(source string) (string, error) {
	schema, err := parser.Schema(source, "")
	return schema.Tree(), err
}

func parseStatement(source string) (string, error) {
	statement, err := parser.SQL(source, nil)
	if err != nil {
		return "", err
	}
	root := tree.Over(describe(statement))
	if query := parser.QueryOf(statement); query != nil {
		root.Children = []tree.Line{draw(query)}
	}
	return root.String(), nil
}

func draw(f *frame.Frame) tree.Line {
	return tree.Line{Text: describe(f.Call), Inner: expr.Map(f.Subqueries(), draw), Children: expr.Map(f.Inputs, draw)}
}

// describe writes the type of a struct, and those of its fields that are set.
func describe(call any) string {
	value := reflect.ValueOf(call)
	words := []string{value.Type().Name()}
	for field, content := range value.Fields() {
		if field.IsExported() && !content.IsZero() && field.Type != reflect.TypeFor[*frame.Frame]() {
			words = append(words, fmt.Sprintf("%s=%v", field.Name, content.Interface()))
		}
	}
	return strings.Join(words, " ")
}
