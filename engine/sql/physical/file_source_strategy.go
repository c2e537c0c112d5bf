package physical

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// fileSourceStrategy is Spark's FileSourceStrategy. It plans a file together with any filter and projection on it, so
// that only the needed columns are read. A term on partition columns alone picks the files, and needs no filter.
//
//	Project [x]                          Project [x]
//	+- Filter (day = 1 AND x > 0)   =>   +- Filter (x > 0)
//	   +- Relation [k, x, day]              +- FileScan [x, day] PartitionFilters: [day = 1]
func (p *Planner) fileSourceStrategy(top plan.Node) Node {
	leaf, list, terms := top, top.Output(), []*expr.Expr(nil)
	if project, isProject := leaf.(*plan.Project); isProject {
		leaf, list = project.Child, project.List
	}
	filter, isFilter := leaf.(*plan.Filter)
	if isFilter {
		leaf, terms = filter.Child, filter.Condition.Conjuncts()
	}
	read := expr.Keep(leaf.Output(), expr.References(slices.Concat(list, terms)...).Has)
	var node Node
	switch leaf := leaf.(type) {
	case *plan.InMemoryRelation:
		node = p.Add(cacheScan(leaf, read, terms), leaf)
	case *plan.Scan:
		if leaf.Table.Source.File == nil {
			return nil
		}
		scan := &FileScan{Rows: Rows{Source: leaf.Table.Source, Stored: leaf.Columns, Columns: read}, Table: leaf.Table}
		keys := expr.IDs(partitionColumns(leaf))
		scan.PartitionFilters, terms = expr.Split(terms, func(term *expr.Expr) bool {
			return keys.Feeds(term) && term.Deterministic() && !term.Has(expr.Subquery)
		})
		scan.DataFilters = expr.Keep(terms, func(term *expr.Expr) bool {
			return term.Deterministic() && !slices.ContainsFunc(expr.Columns(term), keys.Has)
		})
		scan.Partitions = p.filePartitions(leaf, scan.PartitionFilters)
		p.readByBucket(scan, leaf)
		node = p.Add(scan, leaf)
	default:
		return nil
	}
	if terms != nil {
		node = p.Add(&Filter{Unary: Over(node), Condition: function.And(terms...)}, filter)
	}
	if !slices.EqualFunc(list, read, (*expr.Expr).Same) {
		node = p.Add(&Project{Unary: Over(node), List: list, belongsToScan: true}, top)
	}
	return node
}

// partitionColumns lists the columns of a scan that come from the names of folders. A table whose
// partitions the user has fixed has none, since it is not read file by file.
func partitionColumns(scan *plan.Scan) []*expr.Expr {
	if hasFixedPartitions(scan) {
		return nil
	}
	return expr.Map(scan.Table.Source.File.PartitionKeys, func(key string) *expr.Expr {
		return scan.Columns[slices.IndexFunc(scan.Table.Source.Schema, func(f table.Field) bool { return f.Name == key })]
	})
}

func hasFixedPartitions(scan *plan.Scan) bool {
	return scan.Table.Bounds != nil || scan.Table.Partitions > 0
}

func (p *Planner) filePartitions(scan *plan.Scan, filters []*expr.Expr) (partitions [][]table.Range) {
	if hasFixedPartitions(scan) {
		return table.Ranges(p.tableBounds(scan.Table))
	}
	selected, err := selectParts(scan, filters)
	if err == nil {
		partitions, err = filePartitionsOf(scan.Table.Source.File, selected, p.Settings)
	}
	if p.err == nil {
		p.err = err
	}
	return partitions
}

func selectParts(scan *plan.Scan, filters []*expr.Expr) ([]int32, error) {
	file, keys := scan.Table.Source.File, partitionColumns(scan)
	values := table.Batch{Rows: len(file.Parts)}
	for place, key := range keys {
		column, err := file.PartitionValues(place, key.Field())
		if err != nil {
			return nil, err
		}
		values = values.Beside(column)
	}
	selected, all, err := function.NewEvaluator(keys, 0).Select(function.And(filters...), values)
	if all {
		return table.Sequence(0, values.Rows), nil
	}
	return selected, err
}
