package function

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

const mapValue = "map-value"

// forMaps has the functions that are right about an argument with a map in it.
var forMaps = append(strings.Fields(`map map_keys map_values map_entries map_contains_key getitem element_at
	size cardinality explode explode_outer posexplode posexplode_outer isnull isnotnull atleastnnonnulls
	struct array coalesce case if first last count collect_list`), mapValue, fieldOfEach)

func holdsMap(t table.Type) bool {
	return t.Kind == table.Map || slices.ContainsFunc(t.Fields.Types(), holdsMap)
}

// HoldsMap tells whether a resolved expression has a map anywhere in its type.
func HoldsMap(e *expr.Expr) bool { return holdsMap(e.Type) }

// SuitsMaps is false of a call or a cast that would compare, hash or convert a map as the array that it is stored as.
func SuitsMaps(e *expr.Expr) bool {
	switch {
	case e.Kind == expr.Cast && e.Type.Kind != table.String && (HoldsMap(e) || HoldsMap(e.Args[0])):
		return e.Args[0].Type.Kind == table.Null ||
			e.Type.Kind == table.Map && e.Args[0].Type.Kind == table.Map &&
				entryOf(e.Type)[0].Type.Equal(entryOf(e.Args[0].Type)[0].Type)
	case e.Kind == expr.Over:
		return !slices.ContainsFunc(e.Args[1:], HoldsMap)
	}
	return e.Kind != expr.Call || e.Is(forMaps...) && !e.Distinct || !slices.ContainsFunc(e.Args, HoldsMap)
}

func entryOf(t table.Type) table.Schema { return t.Element().Type.Fields }

func onMap(gives func(entry table.Schema) table.Type) resolver {
	return func(call *expr.Expr) (*expr.Expr, error) {
		if call.Args[0].Type.Kind != table.Map {
			return nil, WrongInput(call, 0, message.New("function.wanted.map"))
		}
		entry := entryOf(call.Args[0].Type)
		if call.Type = gives(entry); len(call.Args) == 1 {
			return call, nil
		}
		key := call.Args[1].Type
		if !key.Equal(entry[0].Type) && key.Kind != table.Null && (!key.IsIntegral() || !entry[0].Type.IsIntegral()) {
			return nil, fault.Unsupported("function.mapLookup", "key", key, "map", call.Args[0].Type)
		}
		return call, nil
	}
}

func findEntry(entries []any, key any) []any {
	for _, entry := range entries {
		if table.Compare(entry.([]any)[0], key) == 0 {
			return entry.([]any)
		}
	}
	return nil
}

func init() {
	for place, name := range []string{"map_keys", "map_values"} {
		givesParts := func(entry table.Schema) table.Type { return table.ArrayType(entry[place].Type, true) }
		defineOnArray(name, strict, 1, 1, onMap(givesParts), func(entries, _ []any) any {
			return append([]any{}, expr.Map(entries, func(entry any) any { return entry.([]any)[place] })...)
		})
	}
	defineOnArray("map_entries", strict, 1, 1, onMap(func(entry table.Schema) table.Type {
		return table.ArrayType(table.Type{Kind: table.Struct, Fields: entry}, false)
	}), func(entries, _ []any) any { return entries })
	givesBoolean := func(table.Schema) table.Type { return boolean }
	defineOnArray("map_contains_key", strict, 2, 2, onMap(givesBoolean), func(entries, v []any) any {
		return findEntry(entries, v[1]) != nil
	})
	givesValue := func(entry table.Schema) table.Type { return entry[1].Type }
	defineOnArray(mapValue, partial, 2, 2, onMap(givesValue), func(entries, v []any) any {
		if entry := findEntry(entries, v[1]); entry != nil {
			return entry[1]
		}
		return nil
	})
	Define("map", Definition{
		Traits: expr.Traits{Nullable: never}, Most: Variadic, Resolve: resolveMap, Kernel: RowByRow(buildMap),
	})
}

// lookUpInMap resolves a call of getitem or element_at on a map. It keeps that name.
func lookUpInMap(call *expr.Expr) (*expr.Expr, error) {
	lookup, err := Resolve(expr.Apply(mapValue, call.Args...), call.Mode)
	if err != nil {
		return nil, err
	}
	lookup.Traits = new(printed(partial, func(_ *expr.Expr, args []string, _ bool) string {
		if call.Is("getitem") {
			return args[0] + "[" + args[1] + "]"
		}
		return call.Name + "(" + args[0] + ", " + args[1] + ")"
	}))
	return lookup, nil
}

// resolveMap takes keys and values in turn.
func resolveMap(call *expr.Expr) (*expr.Expr, error) {
	if len(call.Args)%2 == 1 {
		return nil, fault.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "function.mapPairs")
	}
	var entry [2]table.Field
	for part := range entry {
		var given []*expr.Expr
		for pair := range slices.Chunk(call.Args, 2) {
			given = append(given, pair[part])
		}
		common, ok := coercionOf(call).CommonType(expr.Types(given)...)
		if !ok {
			return nil, Mismatch([]string{"CREATE_MAP_KEY_DIFF_TYPES", "CREATE_MAP_VALUE_DIFF_TYPES"}[part], call,
				"function.mapTypesDiffer")
		}
		for i := part; i < len(call.Args); i += 2 {
			call.Args[i] = Coerce(call.Args[i], common, call.Mode)
			entry[part].Type, entry[part].Nullable = common, entry[part].Nullable || call.Args[i].Nullable()
		}
	}
	call.Type = table.MapType(entry[0].Type, entry[1])
	return call, nil
}

func buildMap(_ *expr.Expr, v []any) (any, error) {
	entries := []any{}
	for pair := range slices.Chunk(v, 2) {
		switch {
		case pair[0] == nil:
			return nil, fault.New("NULL_MAP_KEY", "function.nullMapKey")
		case findEntry(entries, pair[0]) != nil:
			return nil, fault.New("DUPLICATED_MAP_KEY", "function.repeatedMapKey", "key", fmt.Sprint(pair[0]))
		}
		entries = append(entries, slices.Clone(pair))
	}
	return entries, nil
}
