package api

import (
	"encoding/json"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/io/datasource"
)

// Local is a pool of workers within this process.
type Local []*Service

// NewLocal makes a pool of that many workers.
func NewLocal(workers int) Local {
	pool := make(Local, workers)
	for rank := range pool {
		pool[rank] = New(func([]datasource.BlockField, []byte) (table.Part, error) {
			return table.Part{}, fault.Unsupported("api.parquetOutsideBrowser")
		})
	}
	return pool
}

// Call serves a request and unmarshals its answer. The request is JSON text, or a value that marshals to it.
func (pool Local) Call(request any, payload []byte, answer any) (attachment []byte, err error) {
	if text, isText := request.(string); isText {
		request = json.RawMessage(text)
	}
	message, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	text, err := cluster.Local(len(pool), func(w *cluster.Worker) (text []byte, _ error) {
		if w.Leads() {
			text, attachment = pool[0].Handle(w.Link, message, payload)
		} else {
			pool[w.Rank()].Handle(w.Link, message, nil)
		}
		return text, nil
	})
	if err != nil {
		return nil, err
	}
	var got struct {
		Answer json.RawMessage
		Error  *fault.Error
	}
	switch err := json.Unmarshal(text, &got); {
	case err != nil:
		return nil, err
	case got.Error != nil:
		return nil, got.Error
	case answer == nil || got.Answer == nil:
		return attachment, nil
	}
	return attachment, json.Unmarshal(got.Answer, answer)
}
