package exec

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/plan"
)

// mergePartition joins one unit of a sort-merge join. Its rows come out in order of their keys.
func mergePartition(j *joiner, inputs [2]input, unit int, out emit) error {
	var keys [2]table.Batch
	for side, in := range inputs {
		batch, sideKeys, err := in.keyed(unit, j.node.Keys[side])
		if err != nil {
			return err
		}
		j.take(plan.Side(side), batch)
		keys[side] = sideKeys
	}
	keys = asOneKey(asFields(keys))
	var order [2][]int32
	var codes [2][]uint64
	for side, in := range inputs {
		if order[side] = inOrder(keys[side].Rows); in.sorter != nil {
			s := j.run.startSort(in.sorter, keys[side], slices.Repeat(ascending, len(keys[side].Columns)))
			order[side], codes[side] = s.all(), s.wholeCodes()
		}
	}
	probe := plan.Left
	if j.node.Type == plan.RightOuter {
		probe = plan.Right
	}
	other := probe.Other()
	c := candidates{probe: probe, rows: order[probe], others: order[other]}
	if codes[probe] == nil || codes[other] == nil {
		c.merge(keys[probe], keys[other])
	} else if j.takesOneEach() && !j.hasLoneRows(other) && !hasRepeats(codes[other]) {
		// Where no partner is used twice, the rows are no larger than the inputs, and each column is read only once.
		atOnce := chunkRows
		if len(c.rows) > chunkRows && !hasRepeats(codes[probe]) {
			atOnce = len(c.rows)
		}
		return j.joinInOrder(probe, c.rows, c.partners(codes[probe], codes[other]), atOnce, out)
	} else {
		c.pairAll()
		c.narrow(codes[probe], codes[other])
	}
	if j.hasLoneRows(other) {
		c = withSweeps(c, table.ValidInAll(keys[probe].Columns...))
	}
	return j.join(c, out)
}

// asFields opens each struct in which nothing is NULL. A NULL field would match another, as a NULL key must not.
func asFields(keys [2]table.Batch) [2]table.Batch {
	for k := 0; k < len(keys[0].Columns); k++ {
		left, right := keys[0].Columns[k], keys[1].Columns[k]
		if left.Type.Kind != table.Struct || len(left.Type.Fields) == 0 {
			continue
		}
		fields := [2][]*table.Column{left.Children(), right.Children()}
		if table.ValidInAll(append(fields[0], left)...) == nil && table.ValidInAll(append(fields[1], right)...) == nil {
			for side, own := range keys {
				keys[side].Columns = slices.Concat(own.Columns[:k], fields[side], own.Columns[k+1:])
			}
			k--
		}
	}
	return keys
}

// asOneKey packs several keys, if it can and none is NULL, so that one pass sorts and merges them all.
func asOneKey(keys [2]table.Batch) [2]table.Batch {
	if len(keys[0].Columns) == 1 || table.ValidInAll(keys[0].Columns...) != nil ||
		table.ValidInAll(keys[1].Columns...) != nil {
		return keys
	}
	packed, _ := table.Pack(keys[:]...)
	for side, numbers := range packed {
		keys[side] = table.BatchOfColumn(table.NewColumn(table.LongType, numbers, nil))
	}
	return keys
}

// joinInOrder is joinOneEach, for so many rows at once.
func (j *joiner) joinInOrder(probe plan.Side, rows, partners []int32, atOnce int, out emit) (err error) {
	chunked := func(joined table.Batch) error { return inChunks(joined, chunkRows, out) }
	for from := 0; from < len(rows) && err == nil; from += atOnce {
		to := min(from+atOnce, len(rows))
		err = j.joinOneEach(probe, rows[from:to], partners[from:to], chunked)
	}
	return err
}

// withSweeps puts the other side's unmatched rows in their place in the order, as a full join needs.
func withSweeps(c candidates, hasKey table.Bitmap) candidates {
	swept := candidates{probe: c.probe, others: c.others}
	done := 0
	for i, row := range c.rows {
		start := int(c.starts[i])
		if start > done && hasKey.Has(int(row)) {
			swept.add(table.NoRow, done, start)
			done = start
		}
		swept.add(row, start, start+int(c.counts[i]))
	}
	swept.add(table.NoRow, done, len(c.others))
	return swept
}
