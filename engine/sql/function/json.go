package function

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/jackson"
)

// FromJSON has a NULL of the wanted type as its second argument, which the analyzer makes of a schema's text.
const FromJSON = "from_json"

func init() {
	forMaps = append(forMaps, FromJSON, "to_json")
	Define(FromJSON, Definition{
		Traits: expr.Traits{Nullable: always, Zoned: true, Print: printFromJSON}, Least: 2, Most: 3,
		Resolve: resolveFromJSON, Kernel: RowByRow(fromJSON),
	})
	Define("to_json", Definition{
		Traits: zoned(partial), Least: 1, Most: 2, Gives: text, Resolve: resolveToJSON,
		Kernel: RowByRow(func(call *expr.Expr, v []any) (any, error) {
			return jackson.Write(call.Args[0].Type.In(call.Zone), v[0]), nil
		}),
	})
	Define("get_json_object", Definition{
		Traits: partial, Takes: types(text, text), Gives: text, Kernel: compiling(compileJSONPath, getJSONObject),
	})
	Define("json_tuple", Definition{
		Traits: expr.Traits{Role: expr.Generator}, Least: 2, Most: Variadic, Resolve: resolveJSONTuple,
		Kernel: Total(jsonTuple),
	})
	Define("schema_of_json", Definition{
		Traits: expr.Traits{Nullable: never}, Least: 1, Most: 2, Gives: text, Resolve: resolveSchemaOfJSON,
		Kernel: RowByRow(schemaOfJSON),
	})
}

func withoutOptions(call *expr.Expr, arguments int) error {
	if len(call.Args) > arguments {
		return fault.Unsupported("function.jsonOptions", "function", call.Name)
	}
	return nil
}

func printFromJSON(call *expr.Expr, args []string, sql bool) string {
	if sql {
		return "from_json(" + args[0] + ")"
	}
	return "from_json(" + call.Type.String() + ", " + args[0] + ", " + printZone(call) + ", false)"
}

func hasOtherKeysThanText(t table.Type) bool {
	return t.Kind == table.Map && entryOf(t)[0].Type.Kind != table.String ||
		slices.ContainsFunc(t.Fields.Types(), hasOtherKeysThanText)
}

func resolveFromJSON(call *expr.Expr) (*expr.Expr, error) {
	isForCorrupt := func(field table.Field) bool { return field.Name == "_corrupt_record" }
	switch call.Type = call.Args[1].Type.AsNullable(); {
	case !call.Type.IsNested():
		return nil, Mismatch("INVALID_JSON_SCHEMA", call, "function.jsonNotNested")
	case hasOtherKeysThanText(call.Type):
		return nil, fault.New("INVALID_JSON_SCHEMA_MAP_TYPE", "function.jsonMapKeys")
	case slices.ContainsFunc(call.Type.Fields, isForCorrupt):
		return nil, fault.Unsupported("function.jsonCorruptRecord")
	}
	if err := withoutOptions(call, 2); err != nil {
		return nil, err
	}
	return call, Expect(call, 0, text)
}

func fromJSON(call *expr.Expr, v []any) (any, error) {
	written, _ := v[0].(string)
	if jackson.IsBlank(written) {
		return nil, nil
	}
	converter := jackson.Converter{Temporal: func(written string, t table.Type) (any, error) {
		return Convert(written, text, t, expr.Try)
	}}
	var result any
	if parsed, _, ok := jackson.Parse(written); ok {
		if parsed.Kind == jackson.Object && call.Type.Kind == table.Array && elementOf(call.Type).Kind == table.Struct {
			parsed = jackson.Value{Kind: jackson.Array, Items: []jackson.Value{parsed}}
		}
		result = converter.Convert(parsed, call.Type)
	}
	if result == nil && call.Type.Kind == table.Struct {
		result = make([]any, len(call.Type.Fields))
	}
	return result, converter.Err
}

func resolveToJSON(call *expr.Expr) (*expr.Expr, error) {
	if !call.Args[0].Type.IsNested() {
		return nil, Mismatch("INVALID_JSON_SCHEMA", call, "function.jsonNotNested")
	}
	return call, withoutOptions(call, 1)
}

// jsonStep is one step of a path such as $.a[0]['b'][*]: to a member if it has a name, and else to one element or all.
type jsonStep struct {
	name  string
	index int
}

const everyElement = -1

// compileJSONPath gives nil for a path that Spark cannot read, and so answers with NULL.
func compileJSONPath(written string) ([]jsonStep, error) {
	steps := []jsonStep{}
	rest, isValid := strings.CutPrefix(written, "$")
	for isValid && rest != "" {
		var step jsonStep
		switch {
		case strings.HasPrefix(rest, "['"):
			step.name, rest, isValid = strings.Cut(rest[2:], "']")
		case strings.HasPrefix(rest, "[*]"):
			step.index, rest = everyElement, rest[3:]
		case rest[0] == '[':
			var digits string
			digits, rest, isValid = strings.Cut(rest[1:], "]")
			index, err := strconv.ParseUint(digits, 10, 31)
			step.index, isValid = int(index), isValid && err == nil
		default:
			end := strings.IndexAny(rest[1:]+".", ".[") + 1
			step.name, rest, isValid = rest[1:end], rest[end:], rest[0] == '.' && end > 1
		}
		if step.name == "*" || step.index == everyElement && slices.Contains(steps, step) {
			return nil, fault.Unsupported("function.jsonPath", "path", written)
		}
		steps = append(steps, step)
	}
	if !isValid {
		return nil, nil
	}
	return steps, nil
}

func followJSONPath(v jackson.Value, steps []jsonStep) (_ jackson.Value, found bool) {
	if len(steps) == 0 {
		return v, true
	}
	step, matches := steps[0], []jackson.Value(nil)
	for i, item := range v.Items {
		isMember := v.Kind == jackson.Object && step.name != "" && v.Keys[i] == step.name && item.Kind != jackson.Null
		isElement := v.Kind == jackson.Array && step.name == "" && (step.index == i || step.index == everyElement)
		if !isMember && !isElement {
			continue
		}
		if match, found := followJSONPath(item, steps[1:]); found {
			matches = append(matches, match)
		}
	}
	switch {
	case matches == nil:
		return v, false
	case step.index != everyElement:
		return matches[0], true
	case len(matches) == 1:
		// Spark leaves the brackets off a lone match, but keeps its quotes.
		return jackson.Value{Kind: jackson.Text, Text: matches[0].Compact()}, true
	}
	return jackson.Value{Kind: jackson.Array, Items: matches}, true
}

func unquoted(v jackson.Value) string {
	if v.Kind == jackson.Text {
		return v.Text
	}
	return v.Compact()
}

func getJSONObject(_ *expr.Expr, steps []jsonStep, v []any) (any, error) {
	if parsed, _, ok := jackson.Parse(v[0].(string)); ok && steps != nil {
		if match, found := followJSONPath(parsed, steps); found {
			return unquoted(match), nil
		}
	}
	return nil, nil
}

func resolveJSONTuple(call *expr.Expr) (*expr.Expr, error) {
	if !expr.All(call.Args, func(arg *expr.Expr) bool { return arg.Type.Kind == table.String }) {
		return nil, Mismatch("NON_STRING_TYPE", call, "function.jsonTupleTakesText")
	}
	columns := make(table.Schema, len(call.Args)-1)
	for i := range columns {
		columns[i] = table.Field{Name: "c" + strconv.Itoa(i), Type: text, Nullable: true}
	}
	return generating(call, columns), nil
}

func jsonTuple(v []any) any {
	written, _ := v[0].(string)
	row := make([]any, len(v)-1)
	parsed, _, ok := jackson.Parse(written)
	for i := 0; ok && i < len(parsed.Keys); i++ {
		for place, name := range v[1:] {
			if name == parsed.Keys[i] && parsed.Items[i].Kind != jackson.Null {
				row[place] = unquoted(parsed.Items[i])
			}
		}
	}
	return []any{row}
}

func resolveSchemaOfJSON(call *expr.Expr) (*expr.Expr, error) {
	if err := Expect(call, 0, text); err != nil {
		return nil, err
	}
	value, err := ConstantArgument(call, 0)
	switch {
	case err != nil:
		return nil, err
	case value == nil:
		return nil, Mismatch("UNEXPECTED_NULL", call, "function.jsonIsNull")
	}
	return call, withoutOptions(call, 1)
}

func schemaOfJSON(_ *expr.Expr, v []any) (any, error) {
	parsed, _, ok := jackson.Parse(v[0].(string))
	if !ok {
		return nil, fault.New("Py4JJavaError", "function.notJson", "text", v[0])
	}
	var inference jackson.Inference
	inference.Add(parsed)
	t, _ := inference.Type()
	return typeDDL(t), nil
}

// typeDDL keeps the case of the names of fields.
func typeDDL(t table.Type) string {
	switch t.Kind {
	case table.Array:
		return "ARRAY<" + typeDDL(elementOf(t)) + ">"
	case table.Struct:
		describe := func(field table.Field) string { return expr.QuoteIfNeeded(field.Name) + ": " + typeDDL(field.Type) }
		return "STRUCT<" + strings.Join(expr.Map(t.Fields, describe), ", ") + ">"
	default:
		return t.SQL()
	}
}
