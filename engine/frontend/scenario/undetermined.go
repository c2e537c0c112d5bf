package scenario

import (
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/physical"
)

func hasShuffle(f *frame.Frame) (found bool) {
	f.Walk(func(f *frame.Frame) {
		switch f.Call.(type) {
		case frame.Repartition, frame.DropDuplicates, frame.CountBy, frame.Join, frame.Exclude:
			found = true
		default:
			found = found || expr.AnyIn(f.Call.Expressions(), expr.OfKind(expr.Over))
		}
	})
	return found
}

var placeDependent = strings.Fields(`rand random monotonically_increasing_id spark_partition_id row_number ntile
	lag lead first last first_value last_value any_value max_by min_by collect_list collect_set array_agg`)

// ReadsPlacement tells whether a call's values depend on which partition a row is in, or where in it.
func ReadsPlacement(call *frame.Frame) bool {
	return frame.Is[frame.WithIndex](call) || expr.AnyIn(call.Call.Expressions(), func(e *expr.Expr) bool {
		return e.Is(placeDependent...) || e.Frame != nil && e.Frame.ByRows
	})
}

// noteUndetermined says where Spark's own answer could differ from run to run, or from ours.
func (b *builder) noteUndetermined() {
	b.Result.Walk(func(call *frame.Frame) {
		isFile := frame.Is[frame.Read](call) && call.Table().Source.File != nil
		repartition, _ := call.Call.(frame.Repartition)
		duplicates, _ := call.Call.(frame.DropDuplicates)
		index, _ := call.Call.(frame.WithIndex)
		switch {
		case len(repartition.Keys) == 0 && repartition.Count > 1:
			b.note(undeterminedNote, "undetermined.repartition")
		case duplicates.Names != nil:
			b.note(undeterminedNote, "undetermined.dropDuplicates")
		case expr.AnyIn(call.Call.Expressions(), isUnseeded):
			b.note(undeterminedNote, "undetermined.rand")
		case isFile && call.Table().Partitions > 0:
			b.note(undeterminedNote, "undetermined.filePartitions", "table", call.Table().Name)
		case isFile && physical.HasTies(call.Table().Source.File, b.Settings) && b.dependsOnSlicing():
			b.note(undeterminedNote, "undetermined.fileOrder", "table", call.Table().Name)
		case ReadsPlacement(call) && call.Field != "salt" && hasShuffle(call.Inputs[0]) && len(index.OrderBy) == 0:
			known := len(b.Notes)
			if b.note(undeterminedNote, "undetermined.order"); len(b.Notes) > known {
				b.Notes[known].RetoldBy = "unpromised-order"
			}
		}
	})
}

func isUnseeded(e *expr.Expr) bool { return e.Is("rand", "random") && len(e.Args) == 0 }
