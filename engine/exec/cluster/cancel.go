package cluster

import (
	"slices"

	"joinlab/engine/data/fault"
)

// An interruption unwinds a whole request. As an error, it could be taken for the failure of one query among several.
type interruption struct{ isKnownToAll bool }

// Checkpoint abandons the request if it has been cancelled.
func Checkpoint(link Link) {
	if link.IsCancelled() {
		panic(interruption{})
	}
}

// ServeCancellable is Serve for a whole request. The first worker to stop at a checkpoint says so in place of
// its next message, so all leave in the same round, and are in step for the next request.
func ServeCancellable[T any](link Link, work func(*Worker) (T, error)) (_ T, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interruption:
			if !cause.isKnownToAll {
				link.Swap(slices.Repeat([][]byte{{holdsInterruption}}, link.Size()))
			}
			err = fault.New(fault.Cancelled, "exec.cancelled")
		default:
			panic(cause)
		}
	}()
	return Serve(link, work)
}
