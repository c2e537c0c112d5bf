package exec

import (
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// candidates is all that a join algorithm has to find: for each probing row, a run of rows of the other side.
// Entry i pairs rows[i] with others[starts[i]:][:counts[i]].
//
// An entry whose row is NoRow is a sweep: its run has met every row that could match it.
type candidates struct {
	probe                plan.Side
	rows, starts, counts []int32
	others               []int32
}

func (c *candidates) add(row int32, start, end int) {
	c.rows, c.starts, c.counts = append(c.rows, row), append(c.starts, int32(start)), append(c.counts, int32(end-start))
}

func (c *candidates) run(entry int) []int32 { return c.others[c.starts[entry]:][:c.counts[entry]] }

func (c *candidates) pairs() (total int) {
	for _, count := range c.counts {
		total += int(count)
	}
	return total
}

// A joiner turns candidates into rows, in the same way for every algorithm and join type.
//
//  1. Expand: list each pair, as two slices of row numbers. After a row's pairs, list the row alone,
//     with NoRow for its partner; a sweep lists each row of its run alone.
//  2. Settle: test the pairs against the residual condition, mark the rows that matched, and keep
//     a lone row only if its join type wants it. With no condition, expansion already knows all this.
//  3. Gather: copy the listed rows of both sides. NoRow gives the NULL padding.
//
// The list is settled and gathered a chunk at a time, so one key may give any number of rows.
type joiner struct {
	run       *run
	node      *physical.Join
	inputs    [2]table.Batch
	condition *expr.Expr
	// tested has the places of the columns that the condition reads, which evaluator expects in that order.
	tested    [2][]int
	evaluator *function.Evaluator
	// wantsAlone says, by side and by whether it matched, if a row is output without a partner.
	wantsAlone [2][2]bool
	// matched is nil for a side whose rows need no marks.
	matched [2][]bool
	pairs   [2][]int32
	// ranges has a search for each side that the condition bounds, if the join has keys.
	ranges [2]*keyedRange
	asOf   *asOf
	unread [2][]bool
	// emitted counts this task's rows.
	emitted int
}

func (r *run) newJoiner(node *physical.Join) *joiner {
	j := &joiner{run: r, node: node, condition: node.Condition}
	// Both of these need the marks that testing each pair leaves.
	if j.condition == nil && (node.Type.IsExistence() && node.Build == plan.Left || node.Type == plan.LeftSingle) {
		j.condition = expr.Bool(true)
	}
	// A nested loop that streams the partners past rows that it must keep has a better search of its own.
	if a := r.asOfs[node.ID()]; a != nil && !j.isCounted() &&
		(node.Keys[a.side] != nil || node.Build == a.side || node.Type.IsInner()) {
		j.asOf = a
	}
	var columns []*expr.Expr
	keepsMatched := node.Type == plan.LeftSemi || node.Type == plan.Existence
	for _, side := range plan.Sides {
		j.wantsAlone[side] = [2]bool{node.Type.KeepsUnmatched(side), keepsMatched && side == plan.Left}
		if node.Condition != nil && (node.Keys[side] != nil || j.asOf != nil) {
			j.ranges[side] = newKeyedRange(node, side)
		}
		j.unread[side] = r.unread(node, node.Sides[side].Output())
		read := expr.References(j.condition)
		for place, column := range node.Sides[side].Output() {
			if read.Has(column) {
				j.tested[side], columns = append(j.tested[side], place), append(columns, column)
			}
		}
	}
	j.evaluator = function.NewEvaluator(columns, 0)
	return j
}

func (j *joiner) hasLoneRows(side plan.Side) bool { return j.wantsAlone[side] != [2]bool{} }

// take sets the rows of one side.
func (j *joiner) take(side plan.Side, batch table.Batch) {
	if j.inputs[side] = batch; j.hasLoneRows(side) {
		j.matched[side] = make([]bool, batch.Rows)
	}
	j.run.meter.countInput(j.node, int(side), batch.Rows)
}

// join emits the rows that follow from some candidates.
func (j *joiner) join(c candidates, out emit) error {
	if j.condition == nil && j.node.Type.IsExistence() {
		return j.filterByCount(c, out)
	}
	if j.ranges != [2]*keyedRange{} && c.isWorthSearching() {
		c = j.search(c)
	}
	pairs := c.pairs()
	if proceed, err := j.run.admit(j, c, pairs); !proceed {
		return err
	}
	for at := (cursor{}); at.entry < len(c.rows) && !j.hasEnough(); {
		at = j.expand(c, at, min(pairs+len(c.rows), chunkRows))
		if j.condition != nil {
			if err := j.settle(); err != nil {
				return err
			}
		}
		// One match is all that a semi or anti join asks for.
		isMidRun := at.done > 0 && c.probe == plan.Left && c.rows[at.entry] != table.NoRow
		if isMidRun && j.node.Type.IsExistence() && j.matched[plan.Left][c.rows[at.entry]] {
			at.done = int(c.counts[at.entry])
		}
		if err := j.gather(out); err != nil {
			return err
		}
	}
	return nil
}

// search drops the candidates that an inequality rules out, and those that an as-of join has no use for.
func (j *joiner) search(c candidates) candidates {
	if j.asOf != nil && c.probe == j.asOf.side && j.node.Type.IsInner() {
		c = c.transposed()
	}
	search := j.ranges[c.probe.Other()]
	if j.asOf != nil && c.probe != j.asOf.side {
		c, ok := search.narrow(c, j.inputs, 1)
		if ok {
			j.trim(c, search)
		}
		return c
	} else if search != nil {
		c, _ = search.narrow(c, j.inputs, leastRun)
	}
	return c
}

// cursor is where expansion goes on: an entry, and how much of its run is done.
type cursor struct{ entry, done int }

// expand lists about that many pairs and lone rows.
func (j *joiner) expand(c candidates, at cursor, room int) cursor {
	probe, other := c.probe, c.probe.Other()
	knowsNow := j.condition == nil
	listsAlone := j.hasLoneRows(probe) && (!knowsNow || j.wantsAlone[probe][0])
	var marks []bool
	if knowsNow {
		marks = j.matched[other]
	}
	rows, partners, listed := sized(j.pairs[probe], room+1), sized(j.pairs[other], room+1), 0
	entry, done := at.entry, at.done
	isPlain, alone := knowsNow && marks == nil, int(table.Bit(listsAlone))
	for ; entry < len(c.rows) && listed < room; entry, done = entry+1, 0 {
		row, start, count := c.rows[entry], int(c.starts[entry]), int(c.counts[entry])
		if count <= 1 && isPlain && start < len(c.others) {
			// Whether the row has its partner takes no branch.
			rows[listed], partners[listed] = row, c.others[start]|int32(count-1)
			listed += count | alone
			continue
		}
		for ; done < count && listed < room; done++ {
			partner := c.others[start+done]
			rows[listed], partners[listed] = row, partner
			switch {
			case marks == nil:
				listed++
			case row != table.NoRow:
				marks[partner] = true
				listed++
			case !marks[partner]:
				listed++
			}
		}
		if done < count {
			break
		}
		if listsAlone && row != table.NoRow && (!knowsNow || count == 0) {
			rows[listed], partners[listed] = row, table.NoRow
			listed++
		}
	}
	j.pairs[probe], j.pairs[other] = rows[:listed], partners[:listed]
	return cursor{entry, done}
}

// filterByCount is a semi, anti or existence join with no condition, which needs no pairs.
func (j *joiner) filterByCount(c candidates, out emit) error {
	kept := j.pairs[plan.Left][:0]
	for i, count := range c.counts {
		if j.node.Type == plan.Existence {
			j.matched[plan.Left][c.rows[i]] = count > 0
		}
		if j.wantsAlone[plan.Left][table.Bit(count > 0)] {
			kept = append(kept, c.rows[i])
		}
	}
	j.pairs[plan.Left] = kept
	return j.gather(out)
}

func (j *joiner) gather(out emit) error {
	joined := j.rowsOf(plan.Left, j.pairs[plan.Left])
	if j.node.Type == plan.Existence {
		exists := expr.Map(j.pairs[plan.Left], func(row int32) int8 { return table.Bit(j.matched[plan.Left][row]) })
		joined = joined.Beside(table.NewColumn(table.BooleanType, exists, nil))
	} else if !j.node.Type.IsExistence() {
		joined = joined.Beside(j.rowsOf(plan.Right, j.pairs[plan.Right]).Columns...)
	}
	j.emitted += joined.Rows
	return out(joined)
}

// rowsOf shares the columns when adjacent rows are wanted in order, as when each row of a table finds one partner.
func (j *joiner) rowsOf(side plan.Side, rows []int32) table.Batch {
	batch := j.inputs[side]
	if len(rows) == 0 {
		return batch.Slice(0, 0)
	} else if !areAdjacent(rows) {
		return batch.TakeRead(rows, j.unread[side])
	}
	return batch.Slice(int(rows[0]), int(rows[0])+len(rows))
}

func areAdjacent(rows []int32) bool {
	if &rows[0] == &firstNumbers()[0] {
		return true
	}
	for i, row := range rows {
		if row != rows[0]+int32(i) {
			return false
		}
	}
	return rows[0] != table.NoRow
}

// sweep emits a side's rows that are wanted alone, once it has met all of the other.
func (j *joiner) sweep(side plan.Side, out emit) error {
	if !j.hasLoneRows(side) {
		return nil
	}
	c := candidates{probe: side.Other(), others: inOrder(j.inputs[side].Rows)}
	c.add(table.NoRow, 0, len(c.others))
	return j.join(c, out)
}
