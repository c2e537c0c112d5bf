package api

import (
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/plan"
)

func (s *Service) whatIf(_ *call, request struct {
	aboutScenario
	Sizes map[string]float64
}) (any, error) {
	program, err := s.program(request.Scenario)
	if err != nil {
		return nil, err
	}
	for _, side := range plan.Sides {
		if err := assumeSize(program, side, request.Sizes[side.String()]); err != nil {
			return nil, err
		}
	}
	q, err := query.Of(program.Analyzer, program.Result)
	if err != nil {
		return nil, err
	}
	return query.Report{Query: q, Lines: program.Script().Lines}.Plan(), nil
}

// assumeSize makes Spark estimate a table at that many bytes, unless they are 0.
func assumeSize(program *scenario.Program, side plan.Side, bytes float64) error {
	analyzed, err := program.Analyzer.Analyze(program.Tables[side])
	if err != nil || bytes <= 0 {
		return err
	}
	program.Tables[side].Walk(func(f *frame.Frame) {
		if f.Table() != nil {
			// A generated table is wider than the range that it is made from, and Spark scales a size by that.
			f.Table().AssumedBytes = bytes
			f.Table().AssumedBytes *= bytes / plan.Size(analyzed)
		}
	})
	return nil
}

func (s *Service) estimate(c *call, request aboutScenario) (any, error) {
	written, err := scenario.Decode(request.Scenario)
	if err != nil {
		return nil, err
	}
	return s.runner(c).Estimate(written)
}
