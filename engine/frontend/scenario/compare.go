package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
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
	Name string `json:"name"`
	// Scenario is the user's with this one change. Demonstration also has the settings that it ran under.
	Scenario      Scenario `json:"scenario"`
	Demonstration Scenario `json:"demonstration"`
	// IsImpossible is set if the join does not allow it. It is then the plain join once more.
	IsImpossible bool            `json:"impossible,omitempty"`
	Remark       message.Message `json:"remark,omitzero"`
	skew.Measure
	Milliseconds float64 `json:"milliseconds"`
	SameResult   bool    `json:"sameResult"`
}

// Compare runs a scenario plain, broadcast, salted and adaptive. With 0 buckets it salts with the suggested number.
func (s Runner) Compare(written Scenario, buckets int) (*Comparison, error) {
	plain := written.Plain()
	program, err := Build(plain, s.Loaded)
	if err != nil {
		return nil, err
	}
	subject, err := program.Subject()
	if err != nil {
		return nil, err
	}
	advice, err := skew.Advise(s.Worker, subject)
	if err != nil {
		return nil, err
	}
	c := &Comparison{SkewedSide: advice.Side.String(), HotKeys: advice.HotKeys, SuggestedBuckets: advice.Buckets}
	salted, adaptive := plain, plain
	salted.Salt = &Salt{Side: c.SkewedSide, Buckets: cmp.Or(buckets, c.SuggestedBuckets)}
	for _, hot := range advice.HotKeys {
		salted.Salt.HotKeys = append(salted.Salt.HotKeys, Scalars(hot.Key))
	}
	if own := written.Salt; own != nil && own.Side == c.SkewedSide && own.HotKeys != nil {
		salted.Salt.HotKeys = own.HotKeys
	}
	if !program.Settings.Adaptive {
		adaptive = plain.With(conf.AdaptiveKey, "true")
	}
	broadcast, err := s.broadcastVariant(program)
	if err != nil {
		return nil, err
	}
	c.Variants = []Variant{
		{Name: "plain", Scenario: plain}, broadcast,
		{Name: "salted", Scenario: salted}, {Name: "adaptive", Scenario: adaptive},
	}
	for i := range c.Variants {
		v := &c.Variants[i]
		// By default Spark would plan a small table's skew away.
		v.Demonstration = v.Scenario.With(conf.ThresholdKey, "-1").With(conf.AdaptiveKey, "false")
		if v.Name == "adaptive" {
			v.Demonstration = scaledForSplitting(v.Demonstration, advice.Rows/program.Settings.ShufflePartitions)
		}
		if err := v.measure(s); err != nil {
			return nil, err
		}
		v.SameResult = v.HasRowsOf(c.Variants[0].Measure)
	}
	return c, nil
}

// broadcastVariant hints the smaller of the tables that can be broadcast.
func (s Runner) broadcastVariant(program *Program) (Variant, error) {
	v := Variant{Name: "broadcast", Scenario: program.Written}
	rows, err := s.countInputs(program)
	if err != nil {
		return v, err
	}
	how, _ := v.Scenario.Join.Spelled()
	t, _ := plan.ParseJoinType(how)
	smaller := plan.Side(table.Bit(rows[plan.Right] <= rows[plan.Left]))
	for _, side := range []plan.Side{smaller, smaller.Other()} {
		if !t.CanBroadcast(program.JoinSide(side)) {
			continue
		}
		if v.Scenario.Table(side).Hint = plan.BroadcastHint; rows[side] > rows[smaller] {
			v.Remark = message.New("compare.onlyLarger",
				"table", v.Scenario.Table(side).Name, "smaller", v.Scenario.Table(smaller).Name)
		}
		return v, nil
	}
	v.IsImpossible, v.Remark = true, message.New("compare.noBroadcast")
	return v, nil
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
	o, err := s.Run(v.Demonstration)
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
	if join := run.Final(); join != nil && v.Remark.IsZero() {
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
