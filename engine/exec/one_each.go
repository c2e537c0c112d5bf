package exec

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/plan"
)

// takesOneEach tells whether joinOneEach will do, provided that no key repeats among the partners.
func (j *joiner) takesOneEach() bool {
	return j.condition == nil && !j.node.NullAware && !j.isCounted() && j.node.Type != plan.Existence
}

// joinOneEach is join for the commonest case, in which there is no condition and each of some rows has
// one partner or NoRow. If the join keeps a whole side in order, that side needs no copying at all.
func (j *joiner) joinOneEach(probe plan.Side, rows, partners []int32, out emit) error {
	other := probe.Other()
	if marks := j.matched[other]; marks != nil {
		for _, partner := range partners {
			if partner != table.NoRow {
				marks[partner] = true
			}
		}
	}
	keepsAlone, keepsPair := int(table.Bit(j.wantsAlone[probe][0])), int(table.Bit(j.node.Type != plan.LeftAnti))
	if keepsPair == 0 || keepsAlone == 0 && table.HasNoRow(partners) {
		j.pairs[probe] = sized(j.pairs[probe], len(rows))
		kept := keepRows(j.pairs[probe], rows, partners, keepsAlone)
		rows, partners = j.pairs[probe][:kept], partners[:kept]
	}
	var sides [2]table.Batch
	if sides[probe] = j.rowsOf(probe, rows); !j.node.Type.IsExistence() {
		sides[other] = j.rowsOf(other, partners)
	}
	return out(sides[plan.Left].Beside(sides[plan.Right].Columns...))
}

// keepRows lists the rows that have a partner, or if alone is 1 those that have none. It closes up their partners.
func keepRows(list, rows, partners []int32, alone int) (kept int) {
	for i, partner := range partners[:len(rows)] {
		list[kept], partners[kept] = rows[i], partner
		kept += (1 + int(partner>>31)) ^ alone
	}
	return kept
}
