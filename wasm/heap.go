//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"
	"time"
)

// Garbage may take roomyBytes, or leastPercent of a heap that is larger. See the scale benchmark.
const (
	roomyBytes   = 96 << 20
	leastPercent = 20
	// idleBytes are worth collecting between requests.
	idleBytes = 8 << 20
)

// idleDelay is how long no request must have come before the collector takes a turn of its own.
const idleDelay = 50 * time.Millisecond

// paceCollector keeps a large heap from doubling, since WebAssembly's memory never shrinks.
// Collecting more often costs little, as columns hold no pointers. Much garbage is also collected while the user reads
// the answer, and not during the next request. The function that it gives calls that off.
func paceCollector() (stop func() bool) {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	debug.SetGCPercent(int(min(100, max(leastPercent, 100*roomyBytes/heap.HeapAlloc))))
	return time.AfterFunc(idleDelay, func() {
		if heap.TotalAlloc-collectedAt > idleBytes {
			collectedAt = heap.TotalAlloc
			runtime.GC()
		}
	}).Stop
}

// collectedAt is how many bytes had ever been allocated at the last such turn.
var collectedAt uint64
