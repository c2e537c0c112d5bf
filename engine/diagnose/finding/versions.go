package finding

import (
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// An ordering is a column that may tell the versions of a row apart.
type ordering struct {
	*expr.Expr
	kind orderKind
	// current is the SQL of a flag's value in the current row.
	current string
}

type orderKind int

// The kinds, the surest first.
const (
	flag orderKind = iota
	version
	// ending is when a version ceased to hold, and is NULL in the current one.
	ending
	lastChange
	anyDate
)

var orderWords = [][]string{
	flag:       strings.Fields("current curr latest active islast isvalid"),
	version:    strings.Fields("version revision validfrom effective efffrom effdate startat"),
	ending:     strings.Fields("validto validuntil validthru effto expir endat"),
	lastChange: strings.Fields("updat modif chang asof snapshot load ingest extract sync"),
}

// findOrder takes the surest column that singles out one row of each sampled key.
func (r *repeats) findOrder() (best *ordering) {
	for place, ref := range r.sample.Refs {
		o := &ordering{Expr: ref}
		if r.KeyOf(r.side, ref) >= 0 || !o.classify(r.sample.Columns[place]) || best != nil && o.kind >= best.kind {
			continue
		}
		ranking := o.rank(r.sample, r.groups, len(r.Sizes[r.side]))
		if lineage.Marked(len(r.groups), func(row int) bool { return ranking(int32(row)) == tied }) == nil {
			best = o
		}
	}
	return best
}

// classify reports whether the column could be an ordering at all.
func (o *ordering) classify(column *table.Column) bool {
	name := plan.Spelling(strings.ReplaceAll(o.Name, " ", ""))
	isNamedAs := func(kind orderKind) bool {
		return slices.ContainsFunc(orderWords[kind], func(word string) bool { return strings.Contains(name, word) })
	}
	// Text is in order of time only if it starts with the year.
	isTime := o.Type.IsTemporal() || o.Type.Kind == table.String
	for row := 0; row < column.Len() && isTime && o.Type.Kind == table.String; row++ {
		text, _ := column.Value(row).(string)
		isTime = column.IsNull(row) || len(text) >= len("2024-01-31") && text[4] == '-' && text[7] == '-'
	}
	isNamedAsTime := strings.HasSuffix(name, "at") || strings.HasSuffix(name, "ts")
	switch {
	case isNamedAs(flag) && !strings.Contains(name, "inactive") && o.findCurrent(column):
		o.kind = flag
	case isTime && (isNamedAs(ending) || name == "effectiveto" || name == "enddate"):
		o.kind = ending
	case (isTime || o.Type.IsNumeric()) && (isNamedAs(version) || name == "rev" || name == "ver"):
		o.kind = version
	case (isTime || o.Type.IsNumeric() && isNamedAsTime) && isNamedAs(lastChange):
		o.kind = lastChange
	default:
		o.kind = anyDate
		return isTime
	}
	return true
}

// findCurrent reports whether the column holds nothing but yes and no.
func (o *ordering) findCurrent(column *table.Column) bool {
	for row := range column.Len() {
		if value := column.Value(row); value != nil {
			truth, isBoolean := table.ParseBoolean(table.Format(o.Type, value))
			if !isBoolean {
				return false
			} else if truth {
				o.current = lineage.Quote(column, row)
			}
		}
	}
	return o.current != ""
}

// standing is that of a row among those of its key.
type standing int

const (
	newest standing = iota
	// older is also a copy of the newest, and tied a different row that is as new.
	older
	tied
)

// rank takes rows with the numbers of their keys, which are below keyCount.
func (o *ordering) rank(rows lineage.Rows, groups []int32, keyCount int) func(row int32) standing {
	column := rows.Columns[slices.IndexFunc(rows.Refs, o.Same)]
	compare, differ := table.NewComparer(column, column), table.NewRowComparer(rows.Columns, rows.Columns)
	newer := func(a, b int32) int {
		if o.kind == ending && column.IsNull(int(a)) != column.IsNull(int(b)) {
			return -compare(a, b)
		}
		return compare(a, b)
	}
	best := slices.Repeat([]int32{table.NoRow}, keyCount)
	for row, group := range groups {
		if best[group] == table.NoRow || newer(int32(row), best[group]) > 0 {
			best[group] = int32(row)
		}
	}
	return func(row int32) standing {
		switch top := best[groups[row]]; {
		case row == top:
			return newest
		case newer(row, top) == 0 && differ(row, top) != 0:
			return tied
		}
		return older
	}
}
