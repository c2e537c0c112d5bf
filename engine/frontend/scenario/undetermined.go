package scenario

import (
	"slices"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Undetermined is the kind of a note that Spark may answer otherwise.
const Undetermined = "undetermined"

// Shuffles tells whether a table's steps shuffle it, after which Spark promises no order.
func (p *Program) Shuffles(side plan.Side) bool { return hasShuffle(p.Inputs[side]) }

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

var placeDependent = strings.Fields(`rand random monotonically_increasing_id spark_partition_id row_number ntile lag lead
	first last first_value last_value any_value max_by min_by collect_list collect_set array_agg`)

// ReadsPlacement tells whether a call's values depend on which partition a row is in, or where in it.
func ReadsPlacement(call *frame.Frame) bool {
	return frame.Is[frame.WithIndex](call) || expr.AnyIn(call.Call.Expressions(), func(e *expr.Expr) bool {
		return e.Is(placeDependent...) || e.Frame != nil && e.Frame.ByRows
	})
}

// noteUndetermined says where Spark's own answer could differ from run to run, or from ours.
func (b *builder) noteUndetermined() {
	b.Result.Walk(func(call *frame.Frame) {
		var text string
		isFile := frame.Is[frame.Read](call) && call.Table().Source.File != nil
		repartition, _ := call.Call.(frame.Repartition)
		duplicates, _ := call.Call.(frame.DropDuplicates)
		index, _ := call.Call.(frame.WithIndex)
		switch {
		case len(repartition.Keys) == 0 && repartition.Count > 1:
			text = "repartition without columns deals the rows out evenly, but which row goes where is not determined. The placement here is our own."
		case duplicates.Names != nil:
			text = "dropDuplicates keeps one row for each key, but which one is not determined."
		case expr.AnyIn(call.Call.Expressions(), func(e *expr.Expr) bool { return e.Is("rand", "random") && len(e.Args) == 0 }):
			text = "rand() without a seed gives other numbers on each run of Spark. Give it one, as in rand(42)."
		case isFile && call.Table().Partitions > 0:
			text = "Spark cuts a file into partitions by its bytes, so it will not give " + call.Table().Name +
				" the partitions that are set here."
		case isFile && physical.HasTies(call.Table().Source.File, b.Settings) && b.dependsOnSlicing():
			text = "Some files of " + call.Table().Name + " are cut into equally large pieces. Spark takes those in the " +
				"order that the file system lists them, so which partition each is in is not determined."
		case ReadsPlacement(call) && call.Field != "salt" && hasShuffle(call.Inputs[0]) && len(index.OrderBy) == 0:
			text = "Spark promises no order of rows after a shuffle, so what depends on a row's place is not determined."
		}
		if note := (Note{Undetermined, text}); text != "" && !slices.Contains(b.Notes, note) {
			b.Notes = append(b.Notes, note)
		}
	})
}
