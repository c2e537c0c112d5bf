//go:build js && wasm

package main

import (
	"time"

	"github.com/hack-pad/safejs"

	"joinlab/engine/data/message"
)

// portLink reaches the other workers through the host's message ports.
type portLink struct {
	host       safejs.Value
	rank, size int
	// resume is the callback that puts its arguments on arrivals.
	resume   safejs.Value
	arrivals chan []safejs.Value
	// heard is when the engine last yielded to the host, and cancelled is the host's flag at that time.
	heard     time.Time
	cancelled bool
}

func newPortLink(host safejs.Value) *portLink {
	// The host may call back at once, before anyone receives.
	arrivals := make(chan []safejs.Value, 1)
	resume := must(safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
		arrivals <- args
		return nil
	}))
	number := func(name string) int { return must(must(host.Get(name)).Int()) }
	return &portLink{host: host, rank: number("rank"), size: number("size"), resume: resume.Value(), arrivals: arrivals}
}

// await calls a method of the host, and blocks until that calls back.
func (l *portLink) await(method string, args ...any) []safejs.Value {
	must(l.host.Call(method, append(args, l.resume)...))
	arrived := <-l.arrivals
	l.heard, l.cancelled = time.Now(), must(must(l.host.Get("cancelled")).Bool())
	return arrived
}

func (l *portLink) Rank() int { return l.rank }
func (l *portLink) Size() int { return l.size }

func (l *portLink) Report(label message.Message, done float64) {
	text, _ := label.MarshalJSON() // A message holds nothing that JSON cannot.
	must(l.host.Call("reportJSON", string(text), done))
}

// deafFor is how long the engine computes before it yields, so that the host can receive a cancellation.
const deafFor = 25 * time.Millisecond

func (l *portLink) IsCancelled() bool {
	if time.Since(l.heard) > deafFor {
		l.await("nextTurn")
	}
	return l.cancelled
}

// Swap hands this worker's own message back without a copy.
func (l *portLink) Swap(out [][]byte) [][]byte {
	in := make([][]byte, l.size)
	in[l.rank] = aligned(out[l.rank])
	if l.size == 1 {
		return in
	}
	for to, message := range out {
		if to != l.rank {
			array := must(l.host.Call("allocate", len(message)))
			must(safejs.CopyBytesToJS(array, message))
			must(l.host.Call("send", to, array))
		}
	}
	for from, message := range l.await("nextRound") {
		if from != l.rank {
			in[from] = bytesToGo(message)
			must(l.host.Call("release", from, message))
		}
	}
	return in
}
