package pairing

import (
	"fmt"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// Score is how one method does on the user's tables.
type Score struct {
	Method        string `json:"method"`
	PairedRightly int    `json:"pairedRightly"`
	Pairable      int    `json:"pairable"`
	RowsShuffled  int    `json:"rowsShuffled"`
	LargestTask   int    `json:"largestTask"`
	Passes        int    `json:"passes"`
	NeedsRDD      bool   `json:"needsRdd"`
	Recommended   bool   `json:"recommended"`
	Verdict       string `json:"verdict"`
}

// manyRows is where one task for a whole table starts to hurt.
const manyRows = 100_000

// scoreMethods runs the join by each method. Rightly means with the row at the same place, or in the chosen order.
func scoreMethods(s scenario.Runner, written scenario.Scenario, inputs []input) (scores []Score, _ error) {
	left, right := inputs[plan.Left], inputs[plan.Right]
	isLarge := max(left.rows(), right.rows()) > manyRows
	isOrdered := left.order != nil || right.order != nil
	// Adaptive execution would merge the tasks of small tables, and hide the difference.
	written = written.With(conf.AdaptiveKey, "false")
	written.Steps, written.Join.CheckCounts = nil, false
	for _, method := range []string{frame.RowNumber, frame.MonotonicID, frame.ZipWithIndex} {
		written.Join.Position = method
		o, err := s.Run(written)
		if err != nil {
			return nil, err
		}
		score := Score{Method: method, Pairable: min(left.rows(), right.rows()), RowsShuffled: o.Load().Shuffled, Passes: 1}
		for _, stage := range o.Result.Stages {
			for _, task := range stage.Tasks {
				if rows := sum(task.InputRows); stage.Joins || method == frame.RowNumber && len(stage.Tasks) == 1 {
					score.LargestTask = max(score.LargestTask, rows)
				}
			}
			score.Passes = max(score.Passes, 1+int(table.Bit(stage.Counts)))
		}
		score.PairedRightly = score.Pairable
		switch method {
		case frame.RowNumber:
			score.Recommended, score.Verdict = !isLarge || isOrdered, "Right, and simple. One task numbers a whole table, which is fine at this size."
			if isLarge {
				score.Verdict = "Right, but one task numbers a whole table while the others wait."
			}
		case frame.MonotonicID:
			score.PairedRightly, score.Verdict = pairedByID(left, right), "Right here only because the partitions happen to line up. A filter or another cluster would break it."
			if wrong := score.Pairable - score.PairedRightly; wrong > 0 {
				score.Verdict = fmt.Sprintf("Wrong: the partitions differ, so %d of %s are lost or mispaired, with no error.", wrong, table.Count(score.Pairable, "pair"))
			}
		default:
			score.NeedsRDD, score.Recommended = true, isLarge && !isOrdered
			score.Verdict = "Right at any size, on all workers. It needs the RDD API, which Spark Connect lacks."
		}
		scores = append(scores, score)
	}
	// A stored row number is shuffled just as zipWithIndex's is, but needs no counting.
	key := scores[len(scores)-1]
	key.Method, key.Passes, key.NeedsRDD, key.Recommended = "key", 1, false, false
	key.Verdict = "Best, if both tables can carry a key from their source: no shuffle or filter can then change the pairs."
	return append(scores, key), nil
}

func sum(numbers []int) (total int) {
	for _, number := range numbers {
		total += number
	}
	return total
}

// pairedByID counts the rows of the partitions that start at the same row in both tables.
func pairedByID(left, right input) (rows int) {
	for p := range min(len(left.starts), len(right.starts)) - 1 {
		if left.starts[p] == right.starts[p] {
			rows += min(left.starts[p+1], right.starts[p+1]) - left.starts[p]
		}
	}
	return rows
}
