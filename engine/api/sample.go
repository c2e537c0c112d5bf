package api

import (
	"encoding/json"

	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
)

// ReadSample reads a file for a script as load reads it for the form. About is JSON: what the host decoded, with the
// user's overrides as its options.
func ReadSample(name string, about, payload []byte) (*table.Source, error) {
	var sent struct {
		decoded
		Options readOptions
	}
	if err := json.Unmarshal(about, &sent); err != nil {
		return nil, err
	}
	return cluster.Local(1, func(w *cluster.Worker) (*table.Source, error) {
		request := loadRequest{Filename: name, readOptions: sent.Options, Decoded: sent.decoded}
		read, err := readPayload(&call{Worker: w, payload: payload}, request)
		if err != nil {
			return nil, err
		}
		file := read.Spark
		if file.Name = name; read.Obstacle != "" {
			file = table.EstimatedFile(name, "parquet", read.Rows)
		}
		return &table.Source{Schema: read.Schema, Held: read.Rows, File: &file}, nil
	})
}
