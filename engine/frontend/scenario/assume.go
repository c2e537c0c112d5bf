package scenario

import (
	"cmp"

	"joinlab/engine/data/fault"
	"joinlab/engine/diagnose/skew"
	"joinlab/engine/sql/plan"
)

// Assume is what the tables and the cluster are in production. It changes no result. 0 stands for the default.
type Assume struct {
	// Left, Right and ExecutorMemory are in bytes.
	Left           float64 `json:"left,omitempty"`
	Right          float64 `json:"right,omitempty"`
	ExecutorMemory float64 `json:"executorMemory,omitempty"`
	ExecutorCores  int     `json:"executorCores,omitempty"`
	Partitions     int     `json:"partitions,omitempty"`
}

// Estimate scales the sample up to the assumed sizes. It is nil for a join without keys.
func (s Runner) Estimate(written Scenario) (*skew.Estimate, error) {
	const leastMemory, mostCores, mostPartitions = 450 << 20, 1024, 100_000
	assumed := *cmp.Or(written.Assume, &Assume{})
	p := skew.Production{
		Bytes: [2]float64{assumed.Left, assumed.Right}, Memory: cmp.Or(assumed.ExecutorMemory, 16<<30),
		Cores: cmp.Or(assumed.ExecutorCores, 4), Partitions: cmp.Or(assumed.Partitions, 200), MostBuckets: MaxBuckets,
	}
	if min(p.Bytes[0], p.Bytes[1]) < 0 || max(p.Bytes[0], p.Bytes[1], p.Memory) > 1<<63 || p.Memory < leastMemory ||
		p.Cores < 1 || p.Cores > mostCores || p.Partitions < 1 || p.Partitions > mostPartitions {
		return nil, fault.New(fault.InvalidScenario, "assume.outOfRange",
			"megabytes", leastMemory>>20, "cores", mostCores, "partitions", mostPartitions)
	}
	program, err := Build(written.Plain(), s.Loaded)
	if err != nil {
		return nil, err
	}
	for side, source := range program.Tables {
		result, err := s.Execute(program, source.Select())
		if err != nil {
			return nil, err
		}
		p.SampleRows[side] = result.RowCount()
		if analyzed, err := program.Analyzer.Analyze(source); err == nil {
			p.Bytes[side] = cmp.Or(p.Bytes[side], plan.Size(analyzed))
		}
	}
	subject, err := program.Subject()
	if err != nil {
		return nil, err
	}
	return skew.Estimated(s.Worker, subject, p)
}
