// Package cluster is all that the engine knows of workers.
//
// Every worker receives the same request and runs the same code on its own share of the
// data. They meet in rounds: in each, every worker sends one message to every other.
package cluster

import (
	"encoding/json"
	"fmt"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// Link connects one worker to its peers.
type Link interface {
	// Rank is this worker's number, from 0.
	Rank() int
	Size() int
	// Swap sends out[i] to worker i, and returns what each worker sent to this one.
	// Received messages start at an address that is a multiple of 8.
	Swap(out [][]byte) [][]byte
	// Report tells whoever waits how far the request has come, from 0 to 1.
	Report(label message.Message, done float64)
	// IsCancelled tells whether the request is no longer wanted. Workers may hear of that at different times.
	IsCancelled() bool
}

// The last byte of a message says what it holds.
const (
	holdsData byte = iota
	holdsFailure
	holdsInterruption
)

// sentFailure is an error between workers, with the field that its own JSON leaves out.
type sentFailure struct {
	Cause     *fault.Error
	Exception string
}

// Worker is one worker's part in one request.
type Worker struct {
	Link
	// stopped is set once every peer knows that the request failed.
	stopped bool
}

// Serve runs one worker's part in a request. If it fails or panics on any worker, it fails on all:
// the failure takes the place of that worker's next message, and a closing round makes sure there is one.
func Serve[T any](link Link, work func(*Worker) (T, error)) (T, error) {
	w := &Worker{Link: link}
	answer, err := guard(w, work)
	switch {
	case w.stopped:
	case err != nil:
		cause := fault.From(err)
		failure, _ := json.Marshal(sentFailure{cause, cause.Exception})
		_, err = w.open(w.Swap(slices.Repeat([][]byte{append(failure, holdsFailure)}, w.Size())))
	default:
		_, err = w.Share(nil)
	}
	return answer, err
}

func guard[T any](w *Worker, work func(*Worker) (T, error)) (answer T, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interruption:
			panic(cause)
		default:
			err = fault.New(fault.Internal, "exec.engineFailed", "cause", fmt.Sprint(cause))
		}
	}()
	return work(w)
}

// Leads tells whether this is the worker that answers the request.
func (w *Worker) Leads() bool { return w.Rank() == 0 }

// Exchange holds one round. It appends a byte to each message, so spare capacity saves a copy.
func (w *Worker) Exchange(out [][]byte) ([][]byte, error) {
	for i := range out {
		out[i] = append(out[i], holdsData)
	}
	return w.open(w.Swap(out))
}

// open gives the data of a round, or else its first failure, so that all workers agree on the cause.
func (w *Worker) open(in [][]byte) ([][]byte, error) {
	if slices.ContainsFunc(in, func(message []byte) bool { return message[len(message)-1] == holdsInterruption }) {
		panic(interruption{isKnownToAll: true})
	}
	received := make([][]byte, len(in))
	for i, message := range in {
		last := len(message) - 1
		received[i] = message[:last:last]
		if message[last] == holdsFailure {
			w.stopped = true
			var failure sentFailure
			if err := json.Unmarshal(received[i], &failure); err != nil {
				return nil, err
			}
			failure.Cause.Exception = failure.Exception
			return nil, failure.Cause
		}
	}
	return received, nil
}

// Share sends one message to every worker.
func (w *Worker) Share(message []byte) ([][]byte, error) {
	return w.Exchange(slices.Repeat([][]byte{message}, w.Size()))
}

// Gather gives every worker each worker's small value, in rank order.
func Gather[T any](w *Worker, value T) ([]T, error) {
	if w.Size() == 1 {
		return []T{value}, nil
	}
	message, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	in, err := w.Share(message)
	values := make([]T, len(in))
	for i := 0; i < len(in) && err == nil; i++ {
		err = json.Unmarshal(in[i], &values[i])
	}
	return values, err
}

// Sum adds up, place by place, the figures that each worker has. All must have equally many.
func Sum(w *Worker, figures []float64) ([]float64, error) {
	in, err := w.Share(table.Reinterpret[byte](figures))
	totals := make([]float64, len(figures))
	for _, message := range in {
		for i, figure := range table.Reinterpret[float64](message) {
			totals[i] += figure
		}
	}
	return totals, err
}
