package api

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// loaded finds this worker's share of a loaded table.
func (s *Service) loaded(ref string) (*table.Source, error) {
	source, found := s.tables[ref]
	if !found {
		return nil, fault.New("TABLE_OR_VIEW_NOT_FOUND", "load.notLoaded", "ref", ref)
	}
	return source, nil
}

func (s *Service) drop(_ *call, request struct{ Ref string }) (any, error) {
	delete(s.tables, request.Ref)
	s.latest, s.sql = latestRun{}, nil
	return nil, nil
}
