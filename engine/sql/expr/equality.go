package expr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/table"
)

// Mirrored gives each comparison with its sides swapped.
var Mirrored = map[string]string{"=": "=", "<=>": "<=>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}

// IsComparison tells whether this is one of the six comparisons.
func (e *Expr) IsComparison() bool { return e.Kind == Call && Mirrored[e.Name] != "" }

// Key is equal for expressions that mean the same, whatever the order of their operands.
func (e *Expr) Key() string {
	if number, isWhole := e.Value.(int64); isWhole && e.Kind == Literal && e.Type.Kind == table.Long {
		return strconv.FormatInt(number, 10)
	}
	name, args := e.Name, Map(e.Args, (*Expr).Key)
	switch e.Kind {
	case Column:
		return "#" + strconv.Itoa(e.ID)
	case Outer, Inner:
		return "^" + strconv.Itoa(e.ID)
	case Literal:
		return e.Type.String() + either(e.Value == nil, "", counted(table.Format(e.Type.In(nil), e.Value)))
	case RuntimeReplaceable:
		if args == nil {
			return name // It is Verbatim.
		}
		return args[0]
	case Cast:
		name = e.castName() + e.Type.String()
	case Order:
		return e.printed(args, false)
	case Over:
		name = e.WindowFrame().Text(false)
	case Alias:
		name = strconv.Itoa(e.ID)
	case Subquery:
		name = cmp.Or(e.Query.Signature, strconv.Itoa(e.ID))
	case Call:
		if e.Traits != nil && e.Traits.PythonID > 0 {
			name += strconv.Itoa(e.Traits.PythonID)
		} else if set, isSet := e.Value.(*LiteralSet); isSet {
			name += set.fullKey()
		}
	case Name, Star:
	}
	if !e.Zone.IsUTC() && e.ReadsZone() {
		name += " in " + e.Zone.String()
	}
	if e.Filter != nil {
		name += " where " + e.Filter.Key()
	}
	if e.IsComparison() && args[0] > args[1] {
		name = Mirrored[name]
	}
	if e.IsComparison() || e.Is("and", "or", "+", "*") {
		args = table.Ascending(args)
	}
	return name + either(e.Distinct, " distinct", "") + "(" + strings.Join(args, ",") + ")"
}

// counted marks where a text ends, more cheaply than quotes do.
func counted(text string) string { return " " + strconv.Itoa(len(text)) + ":" + text }

// Same tells whether two expressions always give the same value.
func (e *Expr) Same(other *Expr) bool {
	if e.Kind == Column && other.Kind == Column {
		return e.ID == other.ID
	}
	return e.Kind == other.Kind && e.leafSum() == other.leafSum() && e.Key() == other.Key() && e.Deterministic()
}

// leafSum tells most expressions apart far more cheaply than Key, whose cost grows with the square of their depth.
func (e *Expr) leafSum() (sum int) {
	for _, arg := range e.Args {
		sum += arg.leafSum()
	}
	switch number, _ := e.Value.(int64); {
	case e.Kind == Column:
		return e.ID<<16 + 1
	case len(e.Args) == 0:
		return int(number)<<8 + 1
	}
	return sum
}

// In tells whether a list has the same expression.
func (e *Expr) In(list []*Expr) bool { return slices.ContainsFunc(list, e.Same) }

// Unique drops expressions that mean the same as an earlier one.
func Unique(list []*Expr) []*Expr { return Without(list, nil) }

// Without is Unique, less the expressions of another list.
func Without(list, unwanted []*Expr) []*Expr {
	seen := map[string]bool{}
	for _, e := range unwanted {
		seen[e.Key()] = true
	}
	return Keep(list, func(e *Expr) bool {
		key := e.Key()
		isNew := !seen[key]
		seen[key] = true
		return isNew || !e.Deterministic()
	})
}

// ReplaceSame swaps each outermost part that is the same as one of a list for the expression at its place in another.
func (e *Expr) ReplaceSame(from, to []*Expr) *Expr {
	return e.Replace(func(part *Expr) *Expr {
		if at := slices.IndexFunc(from, part.Same); at >= 0 {
			return to[at]
		}
		return nil
	})
}
