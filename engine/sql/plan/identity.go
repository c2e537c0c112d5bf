package plan

import (
	"encoding/json"
	"fmt"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Renumber gives columns and aliases other ids throughout a plan and its subqueries. The columns of an enclosing query
// keep theirs.
func Renumber(root Node, newID func(old int) int) Node { return renumber(root, newID, false) }

func renumber(root Node, newID func(old int) int, isNested bool) Node {
	change := func(part *expr.Expr) *expr.Expr {
		switch {
		case part.Kind == expr.Subquery:
			return part.WithPlan(renumber(Of(part), newID, true))
		case part.Kind == expr.Column, part.Kind == expr.Alias, part.Kind == expr.Inner,
			part.Kind == expr.Outer && isNested:
			return part.WithID(newID(part.ID))
		}
		return part
	}
	return Up(root, func(node Node) Node {
		return mapSlots(node, true, func(e *expr.Expr) *expr.Expr { return e.Up(change) })
	})
}

// FreshIDs gives each id a new one, the same each time that it is asked.
func FreshIDs(newID func() int) func(old int) int {
	fresh := map[int]int{}
	return func(old int) int {
		if _, isKnown := fresh[old]; !isKnown {
			fresh[old] = newID()
		}
		return fresh[old]
	}
}

// Signature is equal for plans that read the same tables and do the same with them, whatever their columns are called.
// It is Spark's canonical form.
func Signature(root Node) string {
	var out strings.Builder
	places := 0
	ids := FreshIDs(func() int { places++; return places })
	var write func(node Node)
	write = func(node Node) {
		out.WriteString("(")
		for _, child := range node.Children() {
			write(child)
		}
		if Is[*SubqueryAlias](node) || Is[*View](node) || Is[*CTERelationRef](node) || Is[*CTERelationDef](node) {
			out.WriteString(")")
			return
		}
		anonymous := mapSlots(node, true, func(e *expr.Expr) *expr.Expr { return Anonymous(e, ids) })
		out.WriteString(anonymous.Describe() + SourceOf(node) + ")")
	}
	write(root)
	return out.String()
}

// Anonymous takes the names out of an expression, and renumbers its columns.
func Anonymous(e *expr.Expr, ids func(old int) int) *expr.Expr {
	return e.Up(func(part *expr.Expr) *expr.Expr {
		switch part.Kind {
		case expr.Column, expr.Alias, expr.Inner:
			part = part.WithID(ids(part.ID))
			part.Name = ""
		case expr.Outer:
			return expr.Verbatim(part.SQL(), part.Type)
		case expr.Literal:
			return expr.Verbatim(part.Key(), part.Type)
		case expr.Subquery:
			return expr.Apply("subquery "+part.Query.Signature, part.Args...)
		case expr.Call:
			if function.IsPythonUDF(part) {
				return part.WithID(part.Traits.PythonID)
			}
		case expr.RuntimeReplaceable:
			return part.Args[0]
		default:
		}
		return part
	})
}

// SourceOf tells apart the leaves that print alike but have different rows. It is empty for any other node.
func SourceOf(node Node) string {
	switch leaf := node.(type) {
	case *Scan:
		return fmt.Sprintf("%p", leaf.Table)
	case *UnionLoop:
		return fmt.Sprintf("%p %d", leaf.Previous, leaf.Limit)
	case *InMemoryRelation:
		return fmt.Sprintf("%p", leaf.Cache)
	case *LocalRelation:
		// Two large ones are taken to differ, unless they share their columns.
		const mostCompared = 1000
		if leaf.Rows.Rows > mostCompared && len(leaf.Rows.Columns) > 0 {
			return fmt.Sprintf("%d %v", leaf.Rows.Rows, expr.Map(leaf.Rows.Columns, address))
		}
		cells, _ := json.Marshal(leaf.Rows.In(nil).Cells())
		return fmt.Sprint(leaf.Rows.Types(), string(cells))
	default:
		return ""
	}
}

func address(column *table.Column) string { return fmt.Sprintf("%p", column) }
