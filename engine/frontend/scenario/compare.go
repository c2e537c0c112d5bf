package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/skew"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// Comparison is one join run in four ways.
type Comparison struct {
	Variants         []Variant     `json:"variants"`
	SkewedSide       string        `json:"skewedSide"`
	HotKeys          []skew.HotKey `json:"hotKeys"`
	SuggestedBuckets int           `json:"suggestedBuckets"`
}

// Variant is one of those.
type Variant struct {
	Name     string          `json:"name"`
	Scenario Scenario        `json:"scenario"`
	Remark   message.Message `json:"remark,omitzero"`
	skew.Measure
	Milliseconds float64 `json:"milliseconds"`
	SameResult   bool    `json:"sameResult"`
}

// Compare runs a scenario plain, broadcast, salted and adaptive. With 0 buckets it salts with the suggested number.
func (s Runner) Compare(written Scenario, buckets int) (*Comparison, error) {
	// By default Spark would plan a small table's skew away.
	plain := written.Plain().With(conf.ThresholdKey, "-1").With(conf.AdaptiveKey, "false")
	program, err := Build(plain, s.Loaded)
	if err != nil {
		return nil, err
	}
	subject, err := program.Subject()
	if err != nil {
		return nil, err
	}
	skewed, counted, err := skew.Find(s.Worker, subject)
	if err != nil {
		return nil, err
	}
	partitions := program.Settings.ShufflePartitions
	c := &Comparison{
		SkewedSide: skewed.String(), HotKeys: counted.Hot(partitions),
		SuggestedBuckets: counted.SuggestBuckets(partitions),
	}

	broadcast, salted := plain, plain
	broadcast.Table(skewed.Other()).Hint = plan.BroadcastHint
	salted.Salt = &Salt{Side: c.SkewedSide, Buckets: cmp.Or(buckets, c.SuggestedBuckets)}
	if written.Salt != nil && written.Salt.Side == c.SkewedSide {
		salted.Salt.HotKeys = written.Salt.HotKeys
	}
	c.Variants = []Variant{
		{Name: "plain", Scenario: plain}, {Name: "broadcast", Scenario: broadcast},
		{Name: "salted", Scenario: salted},
		{Name: "adaptive", Scenario: scaledForSplitting(plain, counted.Rows/partitions)},
	}
	for i := range c.Variants {
		v := &c.Variants[i]
		if err := v.measure(s); err != nil {
			return nil, err
		}
		v.SameResult = v.HasRowsOf(c.Variants[0].Measure)
	}
	return c, nil
}

// scaledForSplitting lowers Spark's sizes, which suit gigabytes, to about an even partition of this data.
func scaledForSplitting(plain Scenario, evenRows int) Scenario {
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

func (v *Variant) measure(s Runner) error {
	began := time.Now()
	o, err := s.Run(v.Scenario)
	if err != nil {
		return err
	}
	v.Milliseconds = float64(time.Since(began).Microseconds()) / 1000
	run := o.Ran()
	if v.Measure, err = skew.Measured(s.Worker, run); err != nil {
		return err
	}
	for _, copies := range physical.Collect[*physical.Generate](o.Result.Final) {
		if copies.Logical().Origin().Field == "salt" {
			v.RowsCopied += run.RowsOf(copies) - run.RowsOf(copies.Child)
		}
	}
	if join := run.Final(); join != nil {
		v.Remark = v.remark(join, run.Choice(), o.Notes)
	}
	return nil
}

func (v *Variant) remark(join *physical.Join, choice physical.Choice, notes []Note) message.Message {
	switch {
	case v.Name != "adaptive":
	case join.Skewed:
		return message.New("compare.estimate")
	case join.Type == plan.FullOuter:
		return message.New("compare.fullJoin")
	default:
		return message.New("compare.nothingSplit")
	}
	for _, note := range slices.Backward(notes) {
		if note.Kind == saltNote {
			return note.Text
		}
	}
	if len(choice.IgnoredHints) > 0 {
		return choice.IgnoredHints[0]
	}
	return message.Message{}
}
