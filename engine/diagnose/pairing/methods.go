package pairing

import (
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// Score is how one method does on the user's tables.
type Score struct {
	Method        string          `json:"method"`
	PairedRightly int             `json:"pairedRightly"`
	Pairable      int             `json:"pairable"`
	RowsShuffled  int             `json:"rowsShuffled"`
	LargestTask   int             `json:"largestTask"`
	Passes        int             `json:"passes"`
	NeedsRDD      bool            `json:"needsRdd"`
	Recommended   bool            `json:"recommended"`
	Verdict       message.Message `json:"verdict"`
}

// manyRows is where one task for a whole table starts to hurt.
const manyRows = 100_000

// scoreMethods runs the join by each method. Rightly means with the row at the same place, or in the chosen order.
func scoreMethods(s Subject, inputs []input) (scores []Score, _ error) {
	left, right := inputs[plan.Left], inputs[plan.Right]
	pairable := min(left.rows(), right.rows())
	isLarge := max(left.rows(), right.rows()) > manyRows
	isOrdered := left.order != nil || right.order != nil
	for _, method := range []string{frame.RowNumber, frame.MonotonicID, frame.ZipWithIndex} {
		run, err := s.RunBy(method)
		if err != nil {
			return nil, err
		}
		score := Score{Method: method, Pairable: pairable, RowsShuffled: run.Load().Shuffled, Passes: 1}
		for _, stage := range run.Result.Stages {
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
			score.Recommended = !isLarge || isOrdered
			score.Verdict = message.New("pairing.rowNumber", "isLarge", isLarge)
		case frame.MonotonicID:
			score.PairedRightly = pairedByID(left, right)
			score.Verdict = message.New("pairing.monotonicId", "wrong", pairable-score.PairedRightly, "pairs", pairable)
		default:
			score.NeedsRDD, score.Recommended = true, isLarge && !isOrdered
			score.Verdict = message.New("pairing.zipWithIndex")
		}
		scores = append(scores, score)
	}
	// A stored row number is shuffled just as zipWithIndex's is, but needs no counting.
	key := scores[len(scores)-1]
	key.Method, key.Passes, key.NeedsRDD, key.Recommended = "key", 1, false, false
	key.Verdict = message.New("pairing.key")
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
