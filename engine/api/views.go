package api

import "joinlab/engine/frontend/scenario"

func (s *Service) flows(c *call, request aboutScenario) (any, error) {
	program, err := s.program(request.Scenario)
	if err != nil {
		return nil, err
	}
	return s.runner(c).Flows(program)
}

func (s *Service) compare(c *call, request struct {
	aboutScenario
	Buckets int
}) (any, error) {
	written, err := scenario.Decode(request.Scenario)
	if err != nil {
		return nil, err
	}
	return s.runner(c).Compare(written, request.Buckets)
}

func (s *Service) pairing(c *call, request struct {
	aboutScenario
	RowsOnly bool
}) (any, error) {
	program, err := s.program(request.Scenario)
	if err != nil {
		return nil, err
	}
	return s.runner(c).Pairing(program, request.Bounds, !request.RowsOnly)
}
