package expr

import (
	"slices"

	"joinlab/engine/data/table"
)

// Any tells whether the test holds anywhere in the tree.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return e != nil && (test(e) || AnyIn(e.Args, test) || e.Filter.Any(test))
}

// AnyIn tells whether the test holds anywhere in any of the trees.
func AnyIn(list []*Expr, test func(*Expr) bool) bool {
	for _, e := range list {
		// This spares the leaves of a long list two calls each.
		if e != nil && (test(e) || len(e.Args) > 0 && AnyIn(e.Args, test) || e.Filter != nil && e.Filter.Any(test)) {
			return true
		}
	}
	return false
}

// OfKind is a test for one kind.
func OfKind(kind Kind) func(*Expr) bool { return func(e *Expr) bool { return e.Kind == kind } }

// Parts lists the nodes that pass a test, parents first.
func Parts(list []*Expr, test func(*Expr) bool) (parts []*Expr) {
	AnyIn(list, func(part *Expr) bool {
		if test(part) {
			parts = append(parts, part)
		}
		return false
	})
	return parts
}

// Has tells whether the tree holds a node of that kind.
func (e *Expr) Has(kind Kind) bool { return e.Any(func(part *Expr) bool { return part.Kind == kind }) }

// Visit calls a function on every node, parents first.
func (e *Expr) Visit(visit func(*Expr)) {
	e.Any(func(part *Expr) bool { visit(part); return false })
}

// MapArgs changes each argument. A node whose arguments all stay is returned itself.
func (e *Expr) MapArgs(change func(*Expr) *Expr) *Expr {
	return e.mapArgs(change, true)
}

func (e *Expr) mapArgs(change func(*Expr) *Expr, withLiterals bool) *Expr {
	var args []*Expr
	for i, arg := range e.Args {
		if !withLiterals && arg.Kind == Literal {
			continue
		}
		if changed := change(arg); changed != arg {
			if args == nil {
				args = slices.Clone(e.Args)
			}
			args[i] = changed
		}
	}
	if args != nil {
		e = e.WithArgs(args...)
	}
	if e.Filter != nil {
		if condition := change(e.Filter); condition != e.Filter {
			return e.WithFilter(condition)
		}
	}
	return e
}

// Up rewrites a tree from its leaves.
func (e *Expr) Up(rule func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	return rule(e.MapArgs(func(arg *Expr) *Expr { return arg.Up(rule) }))
}

// UpAboveLiterals is Up for a rule that changes no literal, of which a list may have thousands.
func (e *Expr) UpAboveLiterals(rule func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	return rule(e.mapArgs(func(arg *Expr) *Expr { return arg.UpAboveLiterals(rule) }, false))
}

// Replace swaps the outermost nodes for which the rule gives a replacement.
func (e *Expr) Replace(rule func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if replacement := rule(e); replacement != nil {
		return replacement
	}
	return e.MapArgs(func(arg *Expr) *Expr { return arg.Replace(rule) })
}

// Substitute swaps columns for expressions, by id.
func (e *Expr) Substitute(byID map[int]*Expr) *Expr {
	return e.Replace(func(part *Expr) *Expr {
		if part.Kind != Column {
			return nil
		}
		return byID[part.ID]
	})
}

// Recast turns each reference of one kind into another: an Outer into a Column, say.
func (e *Expr) Recast(from, to Kind) *Expr {
	return e.Replace(func(part *Expr) *Expr {
		if part.Kind != from {
			return nil
		}
		return part.WithKind(to)
	})
}

// SubstituteAll is Substitute for each of a list.
func SubstituteAll(list []*Expr, byID map[int]*Expr) []*Expr {
	return Map(list, func(e *Expr) *Expr { return e.Substitute(byID) })
}

// Map applies a function to each element.
func Map[From, To any](list []From, change func(From) To) []To {
	if list == nil {
		return nil
	}
	changed := make([]To, len(list))
	for i, element := range list {
		changed[i] = change(element)
	}
	return changed
}

// TryMap is Map for a function that can fail.
func TryMap[From, To any](list []From, change func(From) (To, error)) (changed []To, err error) {
	changed = make([]To, len(list))
	for i := 0; i < len(list) && err == nil; i++ {
		changed[i], err = change(list[i])
	}
	return changed, err
}

// Split parts a list by a test, in order.
func Split(list []*Expr, test func(*Expr) bool) (yes, no []*Expr) {
	for _, e := range list {
		if test(e) {
			yes = append(yes, e)
		} else {
			no = append(no, e)
		}
	}
	return yes, no
}

// Keep lists the expressions that pass a test.
func Keep(list []*Expr, test func(*Expr) bool) (kept []*Expr) {
	for _, e := range list {
		if test(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// All tells whether every expression passes a test.
func All(list []*Expr, test func(*Expr) bool) bool {
	return !slices.ContainsFunc(list, func(e *Expr) bool { return !test(e) })
}

// Terms flattens a chain of one operator. A nil expression has none.
func (e *Expr) Terms(operator string) []*Expr {
	switch {
	case e == nil:
		return nil
	case e.Is(operator):
		return append(e.Args[0].Terms(operator), e.Args[1].Terms(operator)...)
	}
	return []*Expr{e}
}

// Conjuncts lists the ANDed terms.
func (e *Expr) Conjuncts() []*Expr { return e.Terms("and") }

// Set holds columns by id.
type Set map[int]bool

// IDs collects the ids of columns or aliases.
func IDs(columns []*Expr) Set {
	set := make(Set, len(columns))
	for _, column := range columns {
		set[column.ID] = true
	}
	return set
}

// References collects the columns that expressions read.
func References(list ...*Expr) Set { return IDs(Columns(list...)) }

// Columns lists the columns that expressions read, each once, in order.
func Columns(list ...*Expr) (columns []*Expr) {
	seen := Set{}
	for _, e := range list {
		e.Visit(func(part *Expr) {
			if part.Kind == Column && !seen[part.ID] {
				seen[part.ID] = true
				columns = append(columns, part)
			}
		})
	}
	return columns
}

// Has tells whether the set holds a column.
func (s Set) Has(column *Expr) bool { return s[column.ID] }

// Covers tells whether an expression reads only columns of the set.
func (s Set) Covers(e *Expr) bool {
	return !e.Any(func(part *Expr) bool { return part.Kind == Column && !s[part.ID] })
}

// Feeds tells whether an expression reads some columns, all of them in the set.
func (s Set) Feeds(e *Expr) bool { return e.Has(Column) && s.Covers(e) }

// Outputs lists the columns that a select list yields.
func Outputs(list []*Expr) []*Expr { return Map(list, (*Expr).Output) }

// Types lists the expressions' types.
func Types(list []*Expr) []table.Type { return Map(list, func(e *Expr) table.Type { return e.Type }) }

// Schema describes columns.
func Schema(columns []*Expr) table.Schema {
	return append(table.Schema{}, Map(columns, (*Expr).Field)...)
}

// Definitions maps the aliases of a select list to what they stand for.
func Definitions(list []*Expr) map[int]*Expr {
	byID := map[int]*Expr{}
	for _, e := range list {
		if e.Kind == Alias {
			byID[e.ID] = e.Args[0]
		}
	}
	return byID
}

// Pair maps each column to the expression at the same place.
func Pair(columns, replacements []*Expr) map[int]*Expr {
	byID := make(map[int]*Expr, len(columns))
	for i, column := range columns {
		byID[column.ID] = replacements[i]
	}
	return byID
}
