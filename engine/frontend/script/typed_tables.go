package script

import (
	"encoding/json"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/frame"
)

// addTables takes tables as a scenario has them. One with rows is a sample, and a generated one a temporary view.
type addTables struct{ Tables []json.RawMessage }

func (a addTables) answer(r *request) (any, error) {
	for _, text := range a.Tables {
		written, err := scenario.DecodeTable(text)
		if err != nil {
			return nil, err
		}
		made := func() (*frame.Frame, error) {
			return written.Frame("left", func(ref string) (*table.Source, error) {
				return nil, fault.New("TABLE_OR_VIEW_NOT_FOUND", "load.notLoaded", "ref", ref)
			}, r.Settings)
		}
		if written.Generate == nil {
			r.samples.addTyped(written.Name, made)
		} else if err := r.addGenerated(written.Name, made); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// addTyped reads the table only if the script does, so that a half-typed one troubles no other.
func (s *samples) addTyped(own string, made func() (*frame.Frame, error)) {
	others := s.Files
	if !slices.Contains(s.Names, own) {
		s.Names = append(slices.Clip(s.Names), own)
	}
	s.Table = func(name string) (*table.Source, error) {
		if name != own {
			return others.Table(name)
		}
		f, err := made()
		if err != nil {
			return nil, err
		}
		source := f.Table().Source
		source.File = new(table.EstimatedFile(name, "parquet", source.Held))
		return source, nil
	}
	if others.Read != nil {
		s.Read = func(name string) *File {
			if name != own {
				return others.Read(name)
			}
			return &File{Format: "typed"}
		}
	}
}

func (s *Session) addGenerated(name string, made func() (*frame.Frame, error)) error {
	f, err := made()
	if err != nil {
		return err
	}
	rows, err := s.Analyze(f)
	if err != nil {
		return err
	}
	return s.Catalog.AddTemporary(&analyze.Relation{Path: []string{name}, Plan: rows}, true)
}
