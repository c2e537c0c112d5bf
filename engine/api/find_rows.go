package api

import (
	"encoding/json"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/diagnose/lineage"
	"joinlab/engine/diagnose/steps"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// rowSearch asks for rows of the result or, with a Side, of that table.
type rowSearch struct {
	Scenario    json.RawMessage
	Side, Cause string
	Only        lineage.Kind
	query.Arrangement
}

// foundRows is kept so that scrolling does not search and sort again. Only the leader has the rows.
type foundRows struct {
	search string
	schema table.Schema
	mode   expr.Mode
	all    table.Batch
	order  []int32
}

func (s *Service) findRows(c *call, request struct {
	rowSearch
	query.Window
}) (any, error) {
	search, err := json.Marshal(request.rowSearch)
	if err == nil && s.latest.found.search != string(search) {
		var found foundRows
		found, err = s.find(c, request.rowSearch)
		found.search = string(search)
		s.latest.found = found
	}
	if err != nil || !c.Leads() {
		return nil, err
	}
	found := s.latest.found
	from, to := request.Bounds(len(found.order))
	answer := steps.Found{Schema: found.schema, RowCount: len(found.order), Rows: []steps.Row{}}
	for i, cells := range function.Cells(found.all.Take(found.order[from:to]), found.mode) {
		answer.Rows = append(answer.Rows, steps.Row{Row: found.order[from+i], Cells: cells})
	}
	return answer, nil
}

func (s *Service) find(c *call, request rowSearch) (found foundRows, err error) {
	s.latest.found, found.mode = foundRows{}, expr.ModeOf(conf.Default())
	var source rowSource
	if request.Side == "" {
		o, err := s.outcome(c, request.Scenario)
		if err != nil {
			return found, err
		}
		source, found.mode = resultSource(c, o), expr.ModeOf(o.Settings)
	} else if source, err = s.sideSource(c, request); err != nil {
		return found, err
	}
	if lineage.IsTooLarge(source.rowCount, len(source.schema)) {
		return found, fault.New(fault.LimitExceeded, "api.tooLargeToSearch",
			"rows", lineage.MaxRows, "cells", lineage.MaxCells)
	}
	if found.all, err = source.collect(0, source.rowCount); err != nil {
		return found, err
	}
	rows := table.Sequence(0, found.all.Rows)
	if request.Only != "" || request.Cause != "" {
		rows, err = s.rowsBehind(c, request)
	}
	if err != nil || !c.Leads() {
		return found, err
	}
	found.schema = source.schema
	found.order, err = request.Arrange(c.Link, source.schema, rows, func(column int, rows []int32) (*table.Column, error) {
		return found.all.Columns[column].Take(rows), nil
	})
	return found, err
}

// sideSource reads only that table, so that it can be searched while the join is wrong.
func (s *Service) sideSource(c *call, request rowSearch) (rowSource, error) {
	var parts map[string]json.RawMessage
	if _, err := diagnose.SideNamed(request.Side); err != nil {
		return rowSource{}, err
	} else if err := json.Unmarshal(request.Scenario, &parts); err != nil {
		return rowSource{}, unreadable(err)
	}
	return s.tableSource(c, parts[request.Side], request.Side)
}

// rowsBehind gives the leader the rows behind a figure of the ledger or a cause.
func (s *Service) rowsBehind(c *call, request rowSearch) ([]int32, error) {
	study, err := s.tracing(c, request.Scenario)
	if study == nil {
		return nil, err
	} else if request.Side == "" {
		return study.ResultsOf(request.Only)
	}
	side, err := diagnose.SideNamed(request.Side)
	if request.Cause != "" {
		return study.SourcesWithCause(side, request.Cause), err
	}
	return study.SourcesOf(side, request.Only), err
}
