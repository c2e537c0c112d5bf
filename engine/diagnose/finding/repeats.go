package finding

import (
	"slices"
	"strings"
	"sync"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/keys"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/proof"
	"joinlab/engine/exec"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// repeats is the rows of one table that share their key with another.
type repeats struct {
	*exam
	side               plan.Side
	keys, repeatedKeys int
	// sample has all rows of some of those keys. Of the rows after the first of each, copies are the same as another.
	sample          []int32
	surplus, copies int
	// order tells the newest row of each key, or is nil.
	order *ordering
}

// repeatsOf is nil unless a side's repeats give some row of the other several partners.
func (x *exam) repeatsOf(side plan.Side) *repeats {
	const sampleRows = 20_000
	if !slices.ContainsFunc(x.Matches[side.Other()], func(matches int32) bool { return matches > 1 }) {
		return nil
	}
	r := &repeats{exam: x, side: side}
	isSampled, sampled := make([]bool, len(x.Sizes[side])), 0
	for group, first := range x.Firsts(side) {
		size := int(x.Sizes[side][group])
		if first == table.NoRow || !x.Comparable[side].Has(int(first)) {
			continue
		}
		if r.keys++; size > 1 {
			r.repeatedKeys++
		}
		if size > 1 && sampled < sampleRows {
			isSampled[group], sampled, r.surplus = true, sampled+size, r.surplus-1
		}
	}
	r.sample = x.where(side, func(row int) bool { return isSampled[x.Groups[side][row]] })
	r.sample = r.sample[:min(len(r.sample), 2*sampleRows)]
	_, distinct := exec.Group(x.Sides[side].Take(r.sample))
	r.surplus, r.copies = r.surplus+len(r.sample), len(r.sample)-len(distinct)
	if x.Residual == nil {
		r.order = r.findOrder()
	}
	return r
}

func (r *repeats) areAllCopies() bool { return r.copies >= r.surplus }

func (r *repeats) areMostlyCopies() bool { return 2*r.copies >= r.surplus }

// judge tells whether the repeats look accidental. It is told whether the other table has some too.
func (r *repeats) judge(otherRepeats bool) bool {
	const fewOutOf = 5
	// Facts may well refer to one thing twice, and the rows of a child table have ids of their own.
	mayBeFacts := r.side == r.Base() && !otherRepeats || r.hasOwnID() && !otherRepeats
	switch hasOnlyKeys := len(r.Sides[r.side].Refs) <= len(r.Keys); {
	case r.side == r.Base() && !otherRepeats:
		if r.areAllCopies() && !hasOnlyKeys {
			return true
		}
	case r.areAllCopies() || r.areMostlyCopies() && r.side != r.Base():
		return true
	}
	switch {
	case r.order != nil && r.order.kind <= ending:
		return true
	case mayBeFacts || r.Residual != nil:
		return false
	case r.order != nil && r.order.kind == lastChange && !r.hasOwnID():
		return true
	}
	// If both tables repeat a few keys, it is that which is looked up that must not.
	return fewOutOf*r.repeatedKeys <= r.keys && (r.side != r.Base() || r.side == r.LookedUp())
}

// hasOwnID tells whether a column that is named like a key tells the repeats apart.
func (r *repeats) hasOwnID() bool {
	for place, ref := range r.Sides[r.side].Refs {
		if r.KeyOf(r.side, ref) < 0 && keys.IsNamedAsKey(ref.Name) {
			if _, distinct := exec.Group(lineage.Alone(r.Sides[r.side].Columns[place].Take(r.sample))); len(distinct) == len(r.sample) {
				return true
			}
		}
	}
	return false
}

// An ordering is a column that may tell the versions of a row apart.
type ordering struct {
	*expr.Expr
	kind   orderKind
	column *table.Column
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
	for place, ref := range r.Sides[r.side].Refs {
		o := &ordering{Expr: ref, column: r.Sides[r.side].Columns[place]}
		if r.KeyOf(r.side, ref) < 0 && o.classify(r.sample) && (best == nil || o.kind < best.kind) && r.isDecidedBy(o) {
			best = o
		}
	}
	return best
}

func (o *ordering) classify(rows []int32) bool {
	name := plan.Spelling(strings.ReplaceAll(o.Name, " ", ""))
	isNamedAs := func(kind orderKind) bool {
		return slices.ContainsFunc(orderWords[kind], func(word string) bool { return strings.Contains(name, word) })
	}
	// Text is in order of time only if it starts with the year.
	isTime := o.Type.IsTemporal() || o.Type.Kind == table.String && !slices.ContainsFunc(rows, func(row int32) bool {
		text, _ := o.column.Value(int(row)).(string)
		return !o.column.IsNull(int(row)) && (len(text) < len("2024-01-31") || text[4] != '-' || text[7] != '-')
	})
	switch isOrdered := isTime || o.Type.IsNumeric(); {
	case isNamedAs(flag) && !strings.Contains(name, "inactive") && o.findCurrent(rows):
		o.kind = flag
	case isTime && (isNamedAs(ending) || name == "effectiveto" || name == "enddate"):
		o.kind = ending
	case isOrdered && (isNamedAs(version) || name == "rev" || name == "ver"):
		o.kind = version
	case isOrdered && isNamedAs(lastChange) && (isTime || strings.HasSuffix(name, "at") || strings.HasSuffix(name, "ts")):
		o.kind = lastChange
	default:
		o.kind = anyDate
		return isTime
	}
	return true
}

// findCurrent reports whether the column holds nothing but yes and no.
func (o *ordering) findCurrent(rows []int32) bool {
	for _, row := range rows {
		if value := o.column.Value(int(row)); value != nil {
			truth, isBoolean := table.ParseBoolean(table.Format(o.Type, value))
			if !isBoolean {
				return false
			} else if truth {
				o.current = lineage.Quote(o.column, int(row))
			}
		}
	}
	return o.current != ""
}

// newer is above 0 if the first row is the newer.
func (o *ordering) newer() table.Comparer {
	compare := table.NewComparer(o.column, o.column)
	return func(a, b int32) int {
		if o.kind == ending && o.column.IsNull(int(a)) != o.column.IsNull(int(b)) {
			return -compare(a, b)
		}
		return compare(a, b)
	}
}

// newest has one of the newest of some rows for each key.
func (r *repeats) newest(o *ordering, rows []int32) []int32 {
	newest, newer := slices.Repeat([]int32{table.NoRow}, len(r.Sizes[r.side])), o.newer()
	for _, row := range rows {
		if best := &newest[r.Groups[r.side][row]]; *best == table.NoRow || newer(row, *best) > 0 {
			*best = row
		}
	}
	return newest
}

func (r *repeats) isDecidedBy(o *ordering) bool {
	columns := r.Sides[r.side].Columns
	newest, newer, differ := r.newest(o, r.sample), o.newer(), table.NewRowComparer(columns, columns)
	return !slices.ContainsFunc(r.sample, func(row int32) bool {
		best := newest[r.Groups[r.side][row]]
		return newer(row, best) == 0 && differ(row, best) != 0
	})
}

// atFault blames the rows of the join that have a row of the table which a test, made when first needed, marks.
func (r *repeats) atFault(makeTest func() func(row int32) bool) proof.Fault {
	test := sync.OnceValue(makeTest)
	return func(rows [2]int32) bool {
		row := rows[r.side]
		return row != table.NoRow && r.Comparable[r.side].Has(int(row)) && test()(row)
	}
}

func (r *repeats) isCopy() proof.Fault {
	return r.atFault(func() func(int32) bool {
		groups, firsts := exec.Group(r.Sides[r.side].Batch)
		return func(row int32) bool { return firsts[groups[row]] != row }
	})
}

// isOutdated spares a different row that ties with the newest.
func (r *repeats) isOutdated() proof.Fault {
	return r.atFault(func() func(int32) bool {
		columns, newer := r.Sides[r.side].Columns, r.order.newer()
		newest, differ := r.newest(r.order, table.Sequence(0, r.Size(r.side))), table.NewRowComparer(columns, columns)
		return func(row int32) bool {
			best := newest[r.Groups[r.side][row]]
			return newer(row, best) < 0 || row != best && differ(row, best) == 0
		}
	})
}
