package remote

import (
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/finding"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/unmatched"
	"joinlab/engine/sql/plan"
)

// Finding has the id of the usual one, and says what counts alone can.
type Finding struct {
	ID       string           `json:"id"`
	Severity finding.Severity `json:"severity"`
	Title    message.Message  `json:"title"`
	Message  message.Message  `json:"message"`
}

func (r *Report) add(kind string, isGrave bool, title, text message.Message) {
	r.Findings = append(r.Findings, Finding{kind, finding.WarningIf(isGrave), title, text})
}

func (r *Report) check() {
	r.fanOut()
	if base := r.tally.Base(); r.tally.Undecided > 0 {
		r.add("not-in-null", true, message.New("notInNull.title", "isEmpty", r.Ledger.Joined == 0),
			message.New("notInNull.lost", "rows", r.tally.Undecided, "table", r.Names[base]))
	}
	for _, side := range plan.Sides {
		r.nearMisses(side)
		r.nullKeys(side)
		r.hotKey(side)
	}
}

func (r *Report) share(side plan.Side, rows int) float64 {
	return float64(rows) / float64(max(1, r.Sides[side].Rows))
}

// fanOut cannot see whether repeats are accidental, but only how common they are.
func (r *Report) fanOut() {
	for _, entry := range r.Ledger.Entries {
		base := r.tally.Base()
		matched := r.tally.Rows[base] - r.tally.Unmatched[base]
		if entry.Kind == lineage.Extra && entry.Rows > 0 {
			r.add("fan-out", r.Ledger.Cardinality == "n:m" || 5*entry.Rows < matched, message.New("graph.explosion.title"),
				message.New("remote.fanOut", "rows", entry.Rows, "table", r.Names[base], "other", r.Names[base.Other()],
					"isBoth", r.Ledger.Cardinality == "n:m"))
		}
	}
}

func (r *Report) nearMisses(side plan.Side) {
	var labels []message.Message
	rows := 0
	for _, group := range [][]*unmatched.Group{r.Unmatched.Left, r.Unmatched.Right}[side] {
		if group.IsRecoverable {
			rows, labels = rows+group.Rows, append(labels, group.Label)
		}
	}
	if rows > 0 && side == r.tally.Base() {
		r.add("near-miss", true, message.New("remote.nearMissTitle"),
			message.New("remote.nearMiss", "rows", rows, "table", r.Names[side], "commonest", labels[0]))
	}
}

func (r *Report) nullKeys(side plan.Side) {
	if rows := r.Sides[side].Nulls; rows > 0 && r.tally.Returns(side) && !r.tally.IsNotIn {
		r.add("null-keys", !r.tally.KeepsUnmatched(side), message.New("nullKeys.title"), message.New("remote.nulls",
			"rows", rows, "table", r.Names[side], "share", r.share(side, rows), "isKept", r.tally.KeepsUnmatched(side)))
	}
}

// hotKey fires for a key that is ten times a task's fair share at Spark's 200 partitions.
func (r *Report) hotKey(side plan.Side) {
	const leastRows, leastShare = 50_000, 0.05
	for _, hot := range r.Sides[side].HotKeys {
		// Spark drops the NULL keys that the join would, before it shuffles.
		if hot.IsNull && !r.tally.KeepsUnmatched(side) || hot.Rows < leastRows || r.share(side, hot.Rows) < leastShare {
			continue
		}
		kind := "skew"
		if hot.IsNull {
			kind = "null-hot-key"
		}
		r.add(kind, true, message.New("hotKey.title", "isNull", hot.IsNull), message.New("remote.hotKey",
			"rows", hot.Rows, "table", r.Names[side], "share", r.share(side, hot.Rows), "isNull", hot.IsNull))
		return
	}
}
