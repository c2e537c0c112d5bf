package pairing

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// place is where a row stands in its table before any step: in the order that was asked for, or else as it was given.
// Two rows belong together if they have the same place.
func (in input) place(row int) int {
	switch {
	case in.places != nil:
		return int(in.places[row])
	case in.ranks != nil:
		return int(in.ranks[row])
	}
	return row
}

// findPlaces follows the rows back through their tables' steps.
func findPlaces(w *cluster.Worker, s Subject, inputs []input) error {
	if s.Study == nil {
		return nil
	}
	study, err := s.Study()
	if err != nil || !w.Leads() {
		return err
	} else if err := study.Match(); err != nil {
		return err
	}
	for _, side := range plan.Sides {
		in, source := &inputs[side], study.Source(side)
		if len(in.OrderBy) == 0 {
			in.places = study.SourceRows(side)
		} else if keys := orderKeys(study, side, in.OrderBy); keys != nil {
			values, err := source.Eval(keys...)
			if err != nil {
				return err
			}
			ranks := inverse(exec.SortedRows(values, keys))
			in.places = expr.Map(study.SourceRows(side), func(row int32) int32 { return ranks[row] })
		}
	}
	return nil
}

// orderKeys is nil if a step has made one of the columns, so that the table has no such order before it.
func orderKeys(study *lineage.Study, side plan.Side, names []string) (keys []*expr.Expr) {
	refs := study.Sides[side].Unnumbered.Refs
	for _, name := range names {
		at := slices.IndexFunc(refs, func(ref *expr.Expr) bool { return study.Settings.SameName(ref.Name, name) })
		if at < 0 || !refs[at].In(study.Source(side).Refs) {
			return nil
		}
		keys = append(keys, refs[at])
	}
	return keys
}

func inverse(order []int32) []int32 {
	ranks := make([]int32, len(order))
	for rank, row := range order {
		ranks[row] = int32(rank)
	}
	return ranks
}

// placeColumn is the key that the table would have if it had carried its places from the start.
func (in input) placeColumn() *table.Column {
	places := make([]int32, in.rows())
	for row := range places {
		places[row] = int32(in.place(row))
	}
	return table.NewColumn(table.IntType, places, nil)
}
