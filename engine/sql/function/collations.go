package function

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// CollationKey gives bytes that are equal where strings are under their collation, so that a join can hash them.
const CollationKey = "collationkey"

func init() {
	Define("collate", Definition{
		Traits: strict, Takes: types(text, text),
		Resolve: func(call *expr.Expr) (_ *expr.Expr, err error) {
			name, _ := call.Args[1].Value.(string)
			call.Type = text
			call.Type.Collation, err = CollationNamed(name)
			return call, err
		},
		Kernel: func(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) { return args[0], nil },
	})
	Define("collation", Definition{Takes: types(text), Resolve: func(call *expr.Expr) (*expr.Expr, error) {
		_, err := uncast(call)
		return Replaceable(call.SQL(), expr.Text("SYSTEM.BUILTIN."+call.Args[0].Type.Collation.String())), err
	}})
	Define(CollationKey, Definition{
		Least: 1, Most: 1, Gives: bytesType,
		Kernel: func(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) { return args[0].Collated(), nil },
	})
}

// CollationNamed fails on a name that Spark does not know.
func CollationNamed(name string) (table.Collation, error) {
	collation, ok := table.FindCollation(name)
	if !ok {
		return "", fault.New("COLLATION_INVALID_NAME", "function.unknownCollation", "name", name)
	}
	return collation, nil
}

// What the functions do with a collated argument. Any other would search or compare by bytes, and is refused.
var (
	// ignoringCollations look at no letter, or only stand for other calls.
	ignoringCollations = append(strings.Fields(`collate collation typeof struct named_struct getitem size cardinality
		isnull isnotnull atleastnnonnulls count first last first_value last_value any_value collect_list lag lead explode
		explode_outer posexplode posexplode_outer length len char_length character_length octet_length hash md5 sha1 sha2
		crc32 to_json != equal_null between nullif nvl ifnull nvl2 left right string int bigint double date to_date
		to_timestamp + - * / % and or not`), CollationKey, With, fieldOfEach, ReplicateRows)
	// keepingCollations give the collation on which their arguments agree.
	keepingCollations = strings.Fields(`coalesce case if array concat concat_ws upper ucase lower lcase substring substr
		lpad rpad repeat reverse`)
)

func isCollated(e *expr.Expr) bool { return e.Type.IsCollated() }

// resolveCollated is Spark's CollationTypeCoercion: the strings among the arguments take the strongest's collation.
func resolveCollated(call *expr.Expr, d *Definition) (*expr.Expr, error) {
	looksUpKey := call.Is("getitem") && call.Args[0].Type.Kind == table.Map
	if call.Distinct || call.Is(ignoringCollations...) && !looksUpKey {
		resolved, err := d.resolve(call)
		if err == nil && call.Distinct {
			err = CheckComparable(call.Args)
		}
		return resolved, err
	}
	winner, err := unifyCollations(call)
	if err != nil {
		return nil, err
	} else if winner == table.Indeterminate && (call.IsComparison() || call.Is("in")) && !setsTextBesideRecord(call) {
		return nil, errIndeterminate("INDETERMINATE_COLLATION_IN_EXPRESSION", call)
	}
	resolved, err := d.resolve(call)
	trimsSpaces := call.Is("trim", "ltrim", "rtrim") && len(call.Args) == 1
	switch {
	case err != nil:
		return nil, err
	case !comparesArguments(call) && !call.Is(keepingCollations...) && !trimsSpaces:
		return nil, fault.Unsupported("function.collatedArgument", "function", call.Name)
	case resolved.Type.Kind == table.String:
		resolved.Type.Collation = winner
	}
	return resolved, nil
}

// setsTextBesideRecord is true of a string beside a struct or a map, whose types Spark faults before their collations.
func setsTextBesideRecord(call *expr.Expr) bool {
	has := func(kind table.Kind) bool {
		return slices.ContainsFunc(call.Args, func(arg *expr.Expr) bool { return arg.Type.Kind == kind })
	}
	return has(table.String) && (has(table.Struct) || has(table.Map))
}

// collationsIn lists that of each string within a type.
func collationsIn(t table.Type) (all []table.Collation) {
	if t.Kind == table.String {
		return []table.Collation{t.Collation}
	}
	for _, field := range t.Fields {
		all = append(all, collationsIn(field.Type)...)
	}
	return all
}

// unifyCollations casts the arguments that are strings, or have one string within them.
func unifyCollations(call *expr.Expr) (table.Collation, error) {
	texts := expr.Keep(call.Args, holdsText)
	first := collationsIn(texts[0].Type)
	if expr.All(texts, func(e *expr.Expr) bool { return slices.Equal(collationsIn(e.Type), first) }) {
		return first[0], nil
	} else if !expr.All(texts, func(e *expr.Expr) bool { return len(collationsIn(e.Type)) == 1 }) {
		return "", fault.Unsupported("function.nestedCollations")
	}
	winner, err := strongestCollation(texts)
	for i, arg := range call.Args {
		if collated := arg.Type.Collate(winner); arg.Kind == expr.Literal && arg.Type.Kind == table.String {
			call.Args[i] = expr.NewLiteral(collated, arg.Value)
		} else {
			call.Args[i] = Coerce(arg, collated, call.Mode)
		}
	}
	return winner, err
}

func isIndeterminate(e *expr.Expr) bool {
	return slices.Contains(collationsIn(e.Type), table.Indeterminate)
}

func errIndeterminate(condition string, e *expr.Expr) error {
	return fault.New(condition, "function.indeterminateCollation", "expression", e.SQL())
}

// CheckComparable refuses values whose collation the engine cannot compare by.
func CheckComparable(list []*expr.Expr) error {
	for _, e := range list {
		if isIndeterminate(e) {
			return errIndeterminate("INDETERMINATE_COLLATION", e)
		} else if e.Type.Holds(func(t table.Type) bool { return !t.Collation.IsComparable() }) {
			return fault.Unsupported("function.icuCollation", "type", e.Type)
		}
	}
	return nil
}

// A strength says which of two collations prevails.
type strength int

const (
	ofLiteral strength = iota
	ofColumn
	ofCollate
)

func holdsText(e *expr.Expr) bool {
	return e.Type.Holds(func(t table.Type) bool { return t.Kind == table.String })
}

func strengthOf(e *expr.Expr) (strongest strength) {
	switch {
	case e.Is("collate"):
		return ofCollate
	case e.Kind == expr.Cast && !e.Implicit && holdsText(e.Args[0]):
		return ofColumn
	case e.Kind == expr.Column || e.Kind == expr.Outer || e.Kind == expr.Inner || e.Kind == expr.Subquery:
		return ofColumn
	}
	for _, arg := range expr.Keep(e.Args, holdsText) {
		strongest = max(strongest, strengthOf(arg))
	}
	return strongest
}

func strongestCollation(args []*expr.Expr) (winner table.Collation, _ error) {
	strongest := strength(-1)
	for _, arg := range args {
		switch own, collation := strengthOf(arg), collationsIn(arg.Type)[0]; {
		case own > strongest:
			winner, strongest = collation, own
		case own < strongest || collation == winner:
		case own == ofCollate:
			return "", fault.New("COLLATION_MISMATCH.EXPLICIT", "function.collationsDiffer",
				"first", winner.String(), "second", collation.String())
		default:
			winner = table.Indeterminate
		}
	}
	return winner, nil
}
