package pairing

import (
	"slices"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

// Score is how one method does on the user's tables.
type Score struct {
	Method        string          `json:"method"`
	PairedRightly int             `json:"pairedRightly"`
	Mispaired     int             `json:"mispaired"`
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

// scoreMethods runs the join by each method, and on a real key. Rightly means with the row of the same place.
func scoreMethods(w *cluster.Worker, s Subject, inputs []input) (scores []Score, _ error) {
	for _, method := range []string{frame.RowNumber, frame.MonotonicID, frame.ZipWithIndex} {
		run, err := s.RunBy(method)
		if err != nil {
			return nil, err
		}
		scores = append(scores, measured(method, run))
	}
	if !w.Leads() {
		return nil, nil
	}
	left, right := inputs[plan.Left], inputs[plan.Right]
	run, err := cluster.Alone(w.Link, func(w *cluster.Worker) (*diagnose.Run, error) { return runOnKey(w, s, inputs) })
	if err != nil {
		return nil, err
	}
	key := measured("key", run)
	key.PairedRightly, key.Pairable, key.Verdict = run.RowCount, run.RowCount, message.New("pairing.key")
	isLarge, isOrdered := max(left.rows(), right.rows()) > manyRows, left.ranks != nil || right.ranks != nil
	for i := range scores {
		score := &scores[i]
		score.count(left, right, key.Pairable)
		switch wrong := max(score.Mispaired, score.Pairable-score.PairedRightly); {
		case wrong > 0:
			score.Verdict = message.New("pairing.wrong", "rows", wrong, "cause", score.whyWrong(left, right, isOrdered))
		case score.Method == frame.RowNumber:
			score.Recommended, score.Verdict = !isLarge || isOrdered, message.New("pairing.rowNumber", "isLarge", isLarge)
		case score.Method == frame.MonotonicID:
			score.Verdict = message.New("pairing.monotonicId")
		default:
			score.Recommended, score.Verdict = isLarge && !isOrdered, message.New("pairing.zipWithIndex")
		}
	}
	key.Recommended = !slices.ContainsFunc(scores, func(score Score) bool { return score.Recommended })
	return append(scores, key), nil
}

func measured(method string, run *diagnose.Run) Score {
	score := Score{Method: method, RowsShuffled: run.Load().Shuffled, Passes: 1, NeedsRDD: method == frame.ZipWithIndex}
	for _, stage := range run.Result.Stages {
		for _, task := range stage.Tasks {
			if rows := table.Sum(task.InputRows); stage.Joins || method == frame.RowNumber && len(stage.Tasks) == 1 {
				score.LargestTask = max(score.LargestTask, rows)
			}
		}
		score.Passes = max(score.Passes, 1+int(table.Bit(stage.Counts)))
	}
	return score
}

func (s *Score) count(left, right input, pairable int) {
	s.Pairable = pairable
	for row := range left.rows() {
		if partner, found := right.rowWith(s.Method, left.index(s.Method, row)); !found {
			continue
		} else if left.place(row) == right.place(partner) {
			s.PairedRightly++
		} else {
			s.Mispaired++
		}
	}
}

func (s *Score) whyWrong(left, right input, isOrdered bool) string {
	switch {
	case isOrdered && s.Method != frame.RowNumber:
		return "order"
	case s.Method == frame.MonotonicID && !slices.Equal(left.starts, right.starts):
		return "partitions"
	}
	return "steps"
}

// runOnKey joins two tables that have the rows' places as a column.
func runOnKey(w *cluster.Worker, s Subject, inputs []input) (*diagnose.Run, error) {
	analyzer, schema := analyze.New(s.Analyzer.Settings), table.Schema{{Name: "place", Type: table.IntType}}
	analyzer.Settings.Adaptive = false
	var tables [2]*frame.Frame
	for side, in := range inputs {
		source := &table.Source{Schema: schema, Held: lineage.Alone(in.placeColumn())}
		tables[side] = frame.New(frame.Read{Table: &frame.Table{Name: in.Name, Source: source, Bounds: in.starts}})
	}
	join := tables[plan.Left].Join(tables[plan.Right], "inner", []string{"place"}, nil)
	q, err := query.Of(analyzer, join)
	if err != nil {
		return nil, err
	}
	result, err := q.Run(w, exec.Options{Focus: join.ID})
	if err != nil {
		return nil, err
	}
	return &diagnose.Run{Query: q, JoinID: join.ID, Result: result, RowCount: result.RowCount()}, nil
}
