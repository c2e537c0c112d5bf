package sparksql

import (
	"slices"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/sql/expr"
)

// item is one column of a SELECT. Its text is empty if no name can reach it.
type item struct {
	id         int
	name, text string
}

func (it item) String() string {
	name := pyspark.SQLName(it.name)
	if it.text != name && !strings.HasSuffix(it.text, "."+name) ||
		strings.ContainsAny(strings.TrimSuffix(it.text, name), " (+-*/%<>=|&^~!:") {
		return it.text + " AS " + name
	}
	return it.text
}

// block is one SELECT.
type block struct {
	hints, from, where, groupBy []string
	// star is what * would select.
	items, star []item
	// scope has the text for each column of the FROM, by id.
	scope    map[int]string
	distinct bool
	union    *block
	// closed is set once a further filter or select list would change what its items mean.
	closed bool
}

// reading selects columns, which a relation has under the given names.
func reading(relation string, columns []*expr.Expr, names []string) *block {
	b := &block{from: []string{"FROM " + relation}, scope: map[int]string{}}
	for i, column := range columns {
		b.scope[column.ID] = pyspark.SQLName(names[i])
		b.items = append(b.items, item{column.ID, column.Name, b.scope[column.ID]})
		b.star = append(b.star, item{column.ID, names[i], b.scope[column.ID]})
	}
	return b
}

func (b *block) isStar() bool { return slices.Equal(b.items, b.star) }

func (b *block) String() string { return b.lines("") }

// width is how long a select list may be on one line.
const width = 70

// lines indents clauses, and never the text within them, where a line break may be inside quotes.
func (b *block) lines(indent string) string {
	head := "SELECT"
	if b.hints != nil {
		head += " /*+ " + strings.Join(b.hints, ", ") + " */"
	}
	if b.distinct {
		head += " DISTINCT"
	}
	list := expr.Map(b.items, item.String)
	if count := len(b.star); len(b.items) >= count && slices.Equal(b.items[:count], b.star) {
		list = append([]string{"*"}, list[count:]...)
	}
	clauses := []string{head + " " + strings.Join(list, ", ")}
	if len(clauses[0]) > width {
		clauses[0] = head + "\n  " + indent + strings.Join(list, ",\n  "+indent)
	}
	clauses = append(clauses, b.from...)
	if b.where != nil {
		clauses = append(clauses, "WHERE "+strings.Join(b.where, "\n  "+indent+"AND "))
	}
	if b.groupBy != nil {
		clauses = append(clauses, "GROUP BY "+strings.Join(b.groupBy, ", "))
	}
	text := indent + strings.Join(clauses, "\n"+indent)
	if b.union != nil {
		text += "\n" + indent + "UNION ALL\n" + b.union.lines(indent)
	}
	return text
}
