package physical

import (
	"fmt"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// bucketing is what a scan makes of a table's buckets. If it reads by bucket, each task has the files of one, and the
// rows are as a shuffle by the keys would leave them.
type bucketing struct {
	// keys is nil unless it reads by bucket. Otherwise reason may say why not.
	keys   []*expr.Expr
	reason string
	// selected counts the buckets that a filter leaves, and byFile has the tasks of an ordinary scan.
	selected int
	byFile   [][]table.Range
}

func (f *FileScan) partitionings() []Partitioning {
	if f.keys == nil {
		return nil
	}
	return []Partitioning{{Hash, len(f.Partitions), f.keys}}
}

// bucketFields gives the two fields that the scan of a bucketed table has in a plan.
func (f *FileScan) bucketFields() (bucketed, selected string) {
	switch {
	case f.keys != nil:
		return "Bucketed: true", fmt.Sprintf("SelectedBucketsCount: %d out of %d", f.selected, len(f.Partitions))
	case f.reason != "":
		return "Bucketed: false (" + f.reason + ")", ""
	}
	return "", ""
}

// readByBucket regroups the files of a scan that has been planned as an ordinary one.
func (p *Planner) readByBucket(scan *FileScan, logical *plan.Scan) {
	file := scan.Source.File
	if file.Buckets == nil {
		return
	}
	keys := expr.Map(file.Buckets.Keys, func(key string) *expr.Expr {
		isKey := func(field table.Field) bool { return p.Settings.SameName(field.Name, key) }
		return scan.Stored[slices.IndexFunc(scan.Source.Schema, isKey)]
	})
	switch {
	case !p.Settings.Bucketing:
		scan.reason = "disabled by configuration"
	case !expr.All(keys, expr.IDs(scan.Columns).Has):
		scan.reason = "bucket column(s) not read"
	default:
		scan.bucketing = bucketing{keys, "", selectedBuckets(file.Buckets, keys, scan.DataFilters), scan.Partitions}
		scan.Partitions = make([][]table.Range, file.Buckets.Count)
		bounds := table.BoundsOf(expr.Map(file.Parts, func(part table.Part) int { return part.Rows }))
		parts, _ := selectParts(logical, scan.PartitionFilters)
		for _, i := range parts {
			bucket := &scan.Partitions[file.Parts[i].Bucket]
			*bucket = append(*bucket, table.Range{From: bounds[i], To: bounds[i+1]})
		}
	}
}

// selectedBuckets counts those that can hold a row which passes the filters. Spark only works that out for one key.
func selectedBuckets(buckets *table.Buckets, keys, filters []*expr.Expr) (count int) {
	var mayHold func(term *expr.Expr, bucket int) bool
	mayHold = func(term *expr.Expr, bucket int) bool {
		within := func(part *expr.Expr) bool { return mayHold(part, bucket) }
		values, others := expr.Split(term.Args, expr.OfKind(expr.Literal))
		switch {
		case term.Is("and"):
			return expr.All(term.Args, within)
		case term.Is("or"):
			return slices.ContainsFunc(term.Args, within)
		case len(keys) > 1 || !term.Is("=", "<=>", "in", "inset", "isnull") || len(others) != 1 || !others[0].Same(keys[0]):
			return true
		case term.Is("isnull"):
			values = []*expr.Expr{expr.Null(keys[0].Type)}
		case term.Is("inset"):
			values = term.Listed()
		}
		return slices.ContainsFunc(values, func(value *expr.Expr) bool {
			return buckets.Of(table.Hash([]*table.Column{table.Constant(value.Type, value.Value, 1)}, 1)[0]) == bucket
		})
	}
	for bucket := range buckets.Count {
		count += int(table.Bit(expr.All(filters, func(term *expr.Expr) bool { return mayHold(term, bucket) })))
	}
	return count
}

// bucketUse is what lies between a scan and the nearest operator above it that wants its rows clustered.
type bucketUse struct{ isWanted, hasExchange, hasOthers bool }

// disableUnnecessaryBucketedScan reads file by file where the buckets spare no shuffle.
//
//	SortMergeJoin [cast(k as bigint)]          SortMergeJoin [cast(k as bigint)]
//	+- Exchange                           =>   +- Exchange
//	   +- FileScan Bucketed: true                 +- FileScan Bucketed: false (disabled by query planner)
func disableUnnecessaryBucketedScan(node Node, above bucketUse) Node {
	switch node := node.(type) {
	case *FileScan:
		if node.keys == nil || above.isWanted && (!above.hasExchange || above.hasOthers) {
			return node
		}
		return Edit(node, func(scan *FileScan) {
			scan.Partitions, scan.bucketing = scan.byFile, bucketing{reason: "disabled by query planner"}
		})
	case *ShuffleExchange:
		above.hasExchange = true
	case *Join:
		if above.hasOthers = true; node.IsShuffled() {
			above = bucketUse{isWanted: true}
		}
	case *Sort, *Project, *Filter, *Aggregate:
	default:
		above.hasOthers = true
	}
	if requirementOf(node).distribution == clustered {
		above = bucketUse{isWanted: true}
	}
	return MapChildren(node, func(child Node) Node { return disableUnnecessaryBucketedScan(child, above) })
}

// ReadsHashedTable tells whether the tasks of a node get their rows, with no exchange between, from a table that is
// partitioned already: by its buckets, or as a checkpoint.
func ReadsHashedTable(node Node) bool {
	switch node.(type) {
	case *FileScan, *RDDScan:
		return slices.ContainsFunc(node.partitionings(), func(p Partitioning) bool { return p.Scheme != Single })
	case *ShuffleExchange, *BroadcastExchange:
		return false
	default:
		return slices.ContainsFunc(node.Children(), ReadsHashedTable)
	}
}
