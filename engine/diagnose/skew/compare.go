package skew

import (
	"cmp"
	"fmt"
	"time"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/exec"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Comparison is one join run in four ways.
type Comparison struct {
	Variants         []Variant `json:"variants"`
	SkewedSide       string    `json:"skewedSide"`
	HotKeys          []HotKey  `json:"hotKeys"`
	SuggestedBuckets int       `json:"suggestedBuckets"`
}

// Variant is what was counted in one run.
type Variant struct {
	Name              string            `json:"name"`
	Scenario          scenario.Scenario `json:"scenario"`
	Strategy          physical.Strategy `json:"strategy"`
	Remark            string            `json:"remark,omitempty"`
	TaskRows          []int             `json:"taskRows"`
	LargestTask       int               `json:"largestTask"`
	LargestOverMedian float64           `json:"largestOverMedian"`
	RowsShuffled      int               `json:"rowsShuffled"`
	RowsCopied        int               `json:"rowsCopied"`
	Milliseconds      float64           `json:"milliseconds"`
	RowCount          int               `json:"rowCount"`
	SameResult        bool              `json:"sameResult"`

	checksum uint64
}

// Compare runs a scenario plain, broadcast, salted and adaptive. With 0 buckets it salts with the suggested number.
func Compare(s scenario.Runner, written scenario.Scenario, buckets int) (*Comparison, error) {
	// By default Spark would plan a small table's skew away.
	plain := written.Plain().With(conf.ThresholdKey, "-1").With(conf.AdaptiveKey, "false")
	program, err := scenario.Build(plain, s.Loaded)
	if err != nil {
		return nil, err
	}
	skewed, counted, err := findSkew(s, program)
	if err != nil {
		return nil, err
	}
	partitions := program.Settings.ShufflePartitions
	c := &Comparison{SkewedSide: skewed.String(), HotKeys: counted.hot(partitions), SuggestedBuckets: counted.suggestBuckets(partitions)}

	broadcast, salted := plain, plain
	broadcast.Table(skewed.Other()).Hint = plan.BroadcastHint
	salted.Salt = &scenario.Salt{Side: c.SkewedSide, Buckets: cmp.Or(buckets, c.SuggestedBuckets)}
	if written.Salt != nil && written.Salt.Side == c.SkewedSide {
		salted.Salt.HotKeys = written.Salt.HotKeys
	}
	c.Variants = []Variant{
		{Name: "plain", Scenario: plain}, {Name: "broadcast", Scenario: broadcast}, {Name: "salted", Scenario: salted},
		{Name: "adaptive", Scenario: scaledForSplitting(plain, counted.rows/partitions)},
	}
	for i := range c.Variants {
		v := &c.Variants[i]
		if err := v.measure(s); err != nil {
			return nil, err
		}
		v.SameResult = v.RowCount == c.Variants[0].RowCount && v.checksum == c.Variants[0].checksum
	}
	return c, nil
}

// findSkew gives the scenario's side with the commonest key.
func findSkew(s scenario.Runner, program *scenario.Program) (skewed plan.Side, largest census, _ error) {
	analyzed, err := program.AsJoins()
	if err != nil {
		return skewed, largest, err
	}
	join := scenario.MainJoin(analyzed)
	if equalities, _ := join.Equalities(); equalities == nil {
		return skewed, largest, nil
	}
	for _, side := range plan.Sides {
		counted, err := takeCensus(s, program, join, program.JoinSide(side))
		if err != nil {
			return skewed, largest, err
		}
		if side == plan.Left || counted.largest() > largest.largest() {
			skewed, largest = side, counted
		}
	}
	return skewed, largest, nil
}

// scaledForSplitting lowers Spark's sizes, which suit gigabytes, to about an even partition of this data.
func scaledForSplitting(plain scenario.Scenario, evenRows int) scenario.Scenario {
	const adaptive, compressedRow = "spark.sql.adaptive.", 6
	scaled := plain.With(conf.AdaptiveKey, "true")
	for key, value := range map[string]string{
		"skewJoin.skewedPartitionThresholdInBytes": fmt.Sprint(1+evenRows*compressedRow/1024, "k"),
		"advisoryPartitionSizeInBytes":             fmt.Sprint(1+evenRows*compressedRow/1024, "k"),
		"coalescePartitions.enabled":               "false",
	} {
		if _, isSet := plain.Conf[adaptive+key]; !isSet {
			scaled = scaled.With(adaptive+key, value)
		}
	}
	return scaled
}

func (v *Variant) measure(s scenario.Runner) error {
	began := time.Now()
	o, err := s.Run(v.Scenario)
	if err != nil {
		return err
	}
	if o.Explosion != nil {
		return fault.New(fault.LimitExceeded, "The join has %d rows, too many to build and compare. The limit is %d.", o.RowCount, exec.MaxRows)
	}
	v.Milliseconds, v.RowCount = float64(time.Since(began).Microseconds())/1000, o.RowCount
	load := o.Load()
	v.TaskRows, v.RowsShuffled, v.RowsCopied, v.LargestTask = load.TaskRows, load.Shuffled, load.Copied, load.LargestTask
	if ordered := table.Ascending(v.TaskRows); len(ordered) > 0 {
		v.LargestOverMedian = float64(v.LargestTask) / max(1, float64(ordered[len(ordered)/2]+ordered[(len(ordered)-1)/2])/2)
	}
	v.explain(o)
	v.checksum, err = checksum(s.Worker, o.Result)
	return err
}

func (v *Variant) explain(o *scenario.Outcome) {
	join := scenario.MainOperator(o.Result.Final)
	if join == nil {
		return
	}
	v.Strategy = join.Strategy
	for _, choice := range o.Planner.Choices {
		if choice.Node == join.ID() && len(choice.IgnoredHints) > 0 {
			v.Remark = choice.IgnoredHints[0].String()
		}
	}
	for _, note := range o.Notes {
		if note.Kind == "salt" {
			v.Remark = note.Text
		}
	}
	switch {
	case v.Name != "adaptive":
	case join.Skewed:
		v.Remark = "An estimate, with Spark's size thresholds lowered to suit this data."
	case join.Type == plan.FullOuter:
		v.Remark = "Spark cannot split a partition of a full join."
	default:
		v.Remark = "Nothing was split. A partition must be over five times the median, come from several input partitions, and be on a side whose partner could be broadcast."
	}
}

// checksum adds up a hash of each row, so it does not depend on their order or their partitions.
func checksum(w *cluster.Worker, result *exec.Result) (sum uint64, _ error) {
	for p := range result.Partitions() {
		for _, batch := range result.Held(p) {
			rows := make([]uint64, batch.Rows)
			for _, column := range batch.Columns {
				valid := column.Valid()
				for i, hash := range table.Hash([]*table.Column{column}, batch.Rows) {
					mixed := (rows[i] + uint64(hash)<<1 + uint64(table.Bit(valid.Has(i))) + 1) * 0x9e3779b97f4a7c15
					rows[i] = mixed ^ mixed>>29
				}
			}
			for _, hash := range rows {
				sum += hash
			}
		}
	}
	sums, err := cluster.Gather(w, int(sum))
	sum = 0
	for _, part := range sums {
		sum += uint64(part)
	}
	return sum, err
}
